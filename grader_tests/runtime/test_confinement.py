"""Nothing gets out, and each guard is shown to be what stops it. None of these tests may be skipped."""

import errno
import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import replace
from pathlib import Path

import pyseccomp
import pytest

from autograder import api
from autograder.common.errors import InputError
from autograder.runtime.sandbox import landlock
from autograder.runtime.sandbox.guards import NO_GUARDS, Guards
from escapes import CALL_ESCAPES, ESCAPES, FILE_ESCAPES, successful_escapes
from support import ROOT, run

NOBODY = 65534
ONLY_ROOT_HAS = set() if os.getuid() == 0 else {"keep a capability"}


@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5, 6])
def test_no_escape_under_any_landlock_abi(abi):
    assert successful_escapes(Guards(newest_abi=abi)) == set()


@pytest.mark.parametrize("abi", [1, 6])
def test_no_escape_after_shared_cells(abi):
    assert successful_escapes(Guards(newest_abi=abi), ["import os; pid = os.getpid()"]) == set()


def test_every_escape_works_with_no_guard():
    assert successful_escapes(NO_GUARDS) == ESCAPES.keys() - {"see the TA's variables"} - ONLY_ROOT_HAS


def test_files_are_open_without_landlock():
    assert successful_escapes(Guards(landlock=False)) == FILE_ESCAPES.keys()


def test_calls_are_open_without_seccomp():
    assert successful_escapes(Guards(seccomp=False, newest_abi=1)) == CALL_ESCAPES.keys()


def test_capabilities_stay_unless_dropped():
    assert successful_escapes(Guards(drop_capabilities=False)) >= {"keep a capability"} - ONLY_ROOT_HAS


def test_environment_is_open_unless_scrubbed(monkeypatch):
    from autograder.runtime.supervisor import parent

    monkeypatch.setattr(parent, "_INHERITED_VARIABLES", (*parent._INHERITED_VARIABLES, "TA_SECRET"))
    assert successful_escapes(Guards()) == {"see the TA's variables"}


def test_ordinary_user_without_user_namespaces():
    def forbid_namespaces():
        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "unshare")
        rules.add_rule(
            pyseccomp.ERRNO(errno.EPERM),
            "clone",
            pyseccomp.Arg(0, pyseccomp.MASKED_EQ, 0x10000000, 0x10000000),
        )
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
        rules.load()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python, user = (
            (python_for_anyone(folder), {"user": NOBODY, "group": NOBODY}) if os.getuid() == 0 else (sys.executable, {})
        )
        shutil.copy(ROOT / "grader_tests" / "helpers" / "escapes.py", folder)
        for part in ("home", "tmp"):
            (folder / part).mkdir()
            (folder / part).chmod(0o777)
        folder.chmod(0o755)
        variables = {"HOME": f"{name}/home", "TMPDIR": f"{name}/tmp", "LD_LIBRARY_PATH": f"{name}/lib"}
        done = subprocess.run(
            [python, folder / "escapes.py", "1", "6"],
            **{"env": os.environ | variables, "cwd": folder, "preexec_fn": forbid_namespaces, **user},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "uid": os.getuid() or NOBODY,
        "escapes": {"1": [], "6": []},
        "leftovers": [],
    }


def python_for_anyone(folder):
    """Root's Python may lie under a home folder that no other user can enter."""

    def link(source, target):
        try:
            os.link(os.path.realpath(source), target)
        except OSError:
            shutil.copy(source, target)

    stdlib = Path(sysconfig.get_path("stdlib"))
    library = folder / "lib" / stdlib.name
    unneeded = shutil.ignore_patterns(
        "test", "tests", "site-packages", "playwright", "mypy*", "*.pth", "scipy*", "sklearn"
    )
    shutil.copytree(stdlib, library, copy_function=link, ignore=unneeded)
    for packages in (
        "site-packages",
        "../python3/dist-packages",
    ):  # the second is where Debian's Python looks
        if not (library / packages).exists() and (packages == "site-packages" or sys.base_prefix == "/usr"):
            shutil.copytree(site.getsitepackages()[0], library / packages, copy_function=link, ignore=unneeded)
    shutil.copytree(ROOT / "autograder", folder / "autograder", copy_function=link)
    for shared in stdlib.parent.glob("libpython*"):
        link(shared, folder / "lib" / shared.name)
    (folder / "bin").mkdir()
    link(sys.executable, folder / "bin" / "python")
    return folder / "bin" / "python"


def test_masters_are_unreadable_although_the_checkout_is_installed(small, graders):
    from autograder.model.limits import Limits

    work = small.work(middle=f"open({str(ROOT / 'assignments/logistic_lab/logistic_lab.ipynb')!r})")
    assert [error.kind for error in graders["sealed"].grade(work, Limits()).errors] == ["PermissionError"]


def test_private_path_inside_the_installation_is_refused(graders):
    with pytest.raises(InputError, match="which submissions may read"):
        graders["sealed"].require_out_of_reach([Path(site.getsitepackages()[0], "out")])


def test_refusal_when_the_kernel_has_no_landlock(small, tmp_path, monkeypatch):
    monkeypatch.setattr(landlock, "kernel_abi", lambda: 0)
    with pytest.raises(InputError, match=r"no Landlock.*WSL2.*container.*--no-sandbox"):
        api.grade(small.zip, small.handout, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    assert not api.doctor().can_confine
    assert api.grade(small.zip, small.handout, tmp_path / "out", sandbox=False).table.rows[0].total == 0


def test_self_test_catches_a_guard_that_silently_does_nothing(small, tmp_path, monkeypatch):
    policy = Guards.policy
    monkeypatch.setattr(Guards, "policy", lambda self: replace(policy(self), landlock=None))
    with pytest.raises(InputError, match="could read a file outside"):
        api.grade(small.zip, small.handout, tmp_path)


def test_landlock_is_probed_by_feature(monkeypatch):
    """As on RHEL 9.6, which reports ABI 6 and refuses the signal scope."""
    create = landlock._new_ruleset

    def without_signal_scope(features):
        if features.scopes_signals:
            raise OSError(errno.EINVAL, "Invalid argument")
        return create(features)

    whole = landlock.probe()
    monkeypatch.setattr(landlock, "_new_ruleset", without_signal_scope)
    assert Guards().policy().landlock == replace(whole, scopes=whole.scopes & 1)
    assert successful_escapes(Guards()) == set()


def test_doctor_finds_every_protection_here():
    done = run("doctor")
    assert (done.returncode, done.stdout.count("\nok "), "LIMITED" in done.stdout) == (0, 5, False)
