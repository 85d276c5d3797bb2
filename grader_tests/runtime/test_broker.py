"""What the supervisor does on a submission's behalf, and what it says that it cannot do."""

import errno
import os
import tempfile
import uuid

import pytest

from autograder import api
from autograder.grading.grader import Grader
from autograder.model.limits import MEGABYTE, Limits
from autograder.model.result import Hold, Stop
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import current_environment
from autograder.runtime.sandbox import notifications
from support import FULL


def needing(attempt):
    """An answer that is right unless the attempt fails, and that no repair can save."""
    return f"import multiprocessing, pty, socket\nthree = [{attempt}, 3][1]\ndef triple(x): return three * x"


def test_link_gets_its_own_time_and_its_target_keeps_its_own(small, graders, tmp_path):
    target = tmp_path / "target"
    target.touch()
    before = target.stat()
    code = f"os.symlink({str(target)!r}, 'link')\nos.utime('link', (7, 7), follow_symlinks=False)\n"
    code += "import contextlib\nwith contextlib.suppress(OSError): os.chmod(f\"/proc/self/fd/{os.open('link', os.O_PATH | os.O_NOFOLLOW)}\", 0)\n"
    result = graders["sealed"].grade(small.work(middle=code + "assert os.lstat('link').st_mtime == 7"), Limits())
    assert (result.errors, target.stat()) == ([], before)


def test_truncate_cannot_outgrow_the_disk_limit(small, graders):
    work = small.work(middle="import time\nopen('big', 'w').close()\nif not os.truncate('big', 2**32): time.sleep(5)")
    result = graders["sealed"].grade(work, Limits(disk=32 * MEGABYTE))
    assert (result.scores, result.stops) == (FULL, [Stop("disk", 7, 3)])


def test_folder_that_the_notebook_locks_is_not_taken_for_a_full_disk(small, graders):
    work = small.work(middle="import time\nos.mkdir('locked')\nos.chmod('locked', 0)\ntime.sleep(0.3)")
    result = graders["sealed"].grade(work, Limits())
    assert (result.scores, result.stops, result.errors) == (FULL, [], [])


def test_shared_memory_stays_in_the_folder(small, graders, tmp_path):
    name, target = f"autograder-test-{uuid.uuid4().hex}", tmp_path / "target"
    target.touch()
    code = f"""
import _posixshmem as shm
home = os.environ["HOME"]
os.write(shm.shm_open("/{name}", os.O_RDWR | os.O_CREAT), b"mine")
assert open(home + "/.shm-{name}").read() == "mine" and not os.path.exists("/dev/shm/{name}")
shm.shm_unlink("/{name}")
os.symlink({str(target)!r}, home + "/.shm-{name}")
shm.shm_open("/{name}", os.O_RDWR)
"""
    [error] = graders["sealed"].grade(small.work(middle=code), Limits()).errors
    assert (error.line, error.message.partition("]")[0]) == (8, f"[Errno {errno.ELOOP}")


def test_bad_arguments_are_the_callers_error(small, graders):
    code = """
import ctypes, errno, socket
libc, wild = ctypes.CDLL(None, use_errno=True), [ctypes.c_void_p(each) for each in (8, 2**63, 2**64 - 1)]
link = socket.socket(socket.AF_UNIX)
for address in wild:
    assert libc.chmod(address, 0) == libc.utimensat(-100, b".", address, 0) == libc.bind(link.fileno(), address, -1) == -1
assert libc.fchmod(999, 0) == libc.chmod(b"", 0) == libc.truncate(b"data", ctypes.c_long(-1)) == libc.chmod(b"\\xff" * 5000, 0) == -1
"""
    result = graders["sealed"].grade(small.work(middle=code), Limits())
    assert (result.scores, result.errors, result.holds) == (FULL, [], [])


@pytest.mark.parametrize("mode", ["sealed", "unsealed"])
@pytest.mark.parametrize(
    ("triple", "feature"),
    [
        (needing("os.memfd_create('a')"), "files in memory (memfd_create)"),
        ("def triple(x): return os.memfd_create('a') and 3 * x", "files in memory (memfd_create)"),
        (needing("pty.openpty()"), "a pseudo-terminal"),
    ],
)
def test_points_lost_to_a_limit_of_ours_are_held(small, graders, mode, triple, feature):
    result = graders[mode].grade(small.work(triple=triple), Limits())
    assert result.holds == [Hold("second", "sandbox limit", 2, feature)]


def test_folder_too_deep_for_a_socket_holds_what_it_costs(small, tmp_path, monkeypatch):
    (deep := tmp_path / ("deep" * 20)).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(deep))
    with Grader(Bundle.open(small.zip), current_environment(), []) as grader:
        result = grader.grade(small.work(triple=needing("multiprocessing.Manager()")), Limits())
    assert [(hold.question, "too long" in hold.detail) for hold in result.holds] == [("second", True)]


def test_limit_of_ours_that_costs_nothing_holds_nothing(small, graders):
    result = graders["sealed"].grade(small.work(middle="os.memfd_create('a')"), Limits())
    assert (result.scores, result.holds) == (FULL, [])


@pytest.mark.parametrize("attempt", ["socket.socket()", "os.chmod(OUTSIDE, 0o700)", "os.listdir(OUTSIDE)"])
def test_network_and_outside_files_are_ordinary_errors(small, graders, tmp_path, attempt):
    result = graders["sealed"].grade(
        small.work(triple=needing(attempt.replace("OUTSIDE", repr(str(tmp_path))))), Limits()
    )
    assert (result.scores["second"], result.holds, result.errors[0].kind) == (0, [], "PermissionError")


def test_machine_that_forbids_tracing_holds_what_it_costs(small, graders, monkeypatch):
    def open_but_memory(path, *arguments, **keywords):
        if str(path).endswith("/mem"):
            raise PermissionError
        return really_open(path, *arguments, **keywords)

    really_open = os.open
    monkeypatch.setattr(notifications.os, "open", open_but_memory)
    work = small.work(middle="assert os.system('true') == 0", triple=needing("os.chmod('data', 0o700)"))
    result = graders["sealed"].grade(work, Limits())
    assert [(error.cell, error.kind) for error in result.errors] == [(8, "PermissionError")]
    assert [(hold.question, "forbids tracing" in hold.detail) for hold in result.holds] == [("second", True)]
    assert api.doctor().lines[-1].startswith("LIMITED ")
