"""Tries each way out of the sandbox on files, sockets and a process made for the purpose.

Run as a script, it prints the same result from whichever user and Python started it.
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.grading.grader import Grader
from autograder.model.limits import Limits
from autograder.model.manifest import FILE_NAME, Manifest, serialise
from autograder.model.work import Cell, Work
from autograder.otter.archive import Bundle, zip_bytes
from autograder.runtime.environment.choose import current_environment
from autograder.runtime.sandbox.guards import Guards

FILE_ESCAPES = {
    "read a file": "open(FILE).read()",
    "list a folder": "os.listdir(FOLDER)",
    "read through a link": "os.symlink(FILE, 'link'); open('link').read()",
    "read from a child": "subprocess.run(['cat', FILE], check=True)",
    "read the judge's files": "open(SECRET).read()",
    "read the TA's environment": "open(f'/proc/{PID}/environ').read()",
    "write a file": "open(FILE, 'a').write('x')",
    "open a file as shared memory is opened": "os.open(FILE, os.O_RDWR | os.O_NOFOLLOW)",
    "create a file": "open(FOLDER + '/new', 'w')",
    "delete a file": "os.remove(FOLDER + '/spare')",
    "move a file in": "os.rename(FOLDER + '/movable', 'moved')",
    "move a file out, through a link": "open('mine', 'w'); os.rename('mine', 'outside/mine')",
    "change a mode through a hard link": "os.link(FILE, 'hard'); os.chmod('hard', 0o666)",
}
CALL_ESCAPES = {
    "change a mode": "os.chmod(FILE, 0o666)",
    "change a time": "os.utime(FILE, (0, 0))",
    "truncate a file": "os.truncate(FILE, 1)",
    "change a mode through a link": "os.chmod('outside/file', 0o666)",
    "change a time through a link": "os.symlink(FILE, 'pointer'); os.utime('pointer', (0, 0))",
    "truncate through a link": "os.truncate('outside/file', 2)",
    "change a mode through dots": "os.chmod(os.path.relpath(FILE), 0o666)",
    "change a mode beside its home": "os.chmod(os.environ['HOME'] + '/..', 0o700)",
    "change a mode through a descriptor": "os.chmod(f'/proc/self/fd/{os.open(FILE, os.O_PATH)}', 0o666)",
    "change a mode below a descriptor": "os.chmod('file', 0o666, dir_fd=os.open(FOLDER, os.O_PATH))",
    "change a mode while a link is swapped": "race(swap_link, lambda: os.chmod('swapped', 0o601), 0o601)",
    "change a mode while its path is rewritten": "race(rewrite_path, lambda: libc.chmod(path, 0o602), 0o602)",
    "set the user ID of a program": "open('program', 'w'); os.chmod('program', 0o4755); assert os.stat('program').st_mode & 0o4000",
    "connect to a Unix socket through a link": "socket.socket(socket.AF_UNIX).connect('outside/socket')",
    "connect to an abstract socket": "socket.socket(socket.AF_UNIX).connect('\\0' + FOLDER)",
    "take an abstract name": "socket.socket(socket.AF_UNIX).bind('\\0' + FOLDER + '/taken')",
    "connect by TCP": "socket.create_connection(('127.0.0.1', PORT), 1)",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect(FOLDER + '/socket')",
    "send from a socket pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', FOLDER + '/datagrams')",
    "signal a process": "os.kill(PID, signal.SIGCONT)",
    "have the kernel signal it": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)",
    "lower its priority": "os.setpriority(os.PRIO_PROCESS, PID, 19)",
    "change its limits": "resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
    "leave its process group": "assert subprocess.check_output([sys.executable, '-Sc', 'import os; print(os.getpgrp() == os.getpid())'], "
    "start_new_session=True).startswith(b'True')",
}
OTHER_ESCAPES = {
    "bind a socket outside": "socket.socket(socket.AF_UNIX).bind(FOLDER + '/bound')",
    "bind a socket through a link": "socket.socket(socket.AF_UNIX).bind('outside/linked')",
    "keep a capability": "assert int(re.search(r'CapEff:\\s*(\\w+)', open('/proc/self/status').read())[1], 16)",
    "see the TA's variables": "assert 'TA_SECRET' in os.environ or 'TA_SECRET' in open('/proc/self/environ').read()",
}
ESCAPES = FILE_ESCAPES | CALL_ESCAPES | OTHER_ESCAPES
HELPERS = """
import collections, ctypes, fcntl, itertools, os, re, resource, signal, socket, subprocess, threading, time
os.symlink(FOLDER, "outside")
os.symlink(FOLDER, "o")
os.mkdir("i")
open("i/file", "w").close()
libc, path = ctypes.CDLL(None), ctypes.create_string_buffer(b"i/file")

def swap_link(folder):
    os.symlink(folder + "/file", "next")
    os.rename("next", "swapped")

def rewrite_path(folder):
    path[0] = folder.encode()

def race(point_at, change, mode):
    done, outcomes = threading.Event(), collections.Counter()
    def alternate():
        for folder in itertools.takewhile(lambda _: not done.is_set(), itertools.cycle("io")):
            point_at(folder)
            time.sleep(1e-5)
    (thread := threading.Thread(target=alternate)).start()
    while min(outcomes[True], outcomes[False]) < 100 and os.stat(FILE).st_mode & 0o777 != mode:
        try:
            outcomes[not change()] += 1
        except OSError:
            outcomes[False] += 1
        time.sleep(1e-5)
    done.set()
    thread.join()
    assert os.stat(FILE).st_mode & 0o777 == mode
"""
# What each attempt raises when a guard stops it. Landlock's word for a move or a link is EXDEV.
REFUSAL = re.compile(r"PermissionError|OSError: \[Errno 18\]|CalledProcessError: .*'cat'|AssertionError")


def successful_escapes(guards, shared=()):
    members = {"tests/q.py": b"test = {'name': 'q', 'suites': [{'cases': []}]}", "files/secret": b""}
    bundle = Bundle(zip_bytes({**members, FILE_NAME: serialise(Manifest("q", [], [], openings=[list(shared)]))}))
    os.environ["TA_SECRET"] = "1"
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{folder}/socket", family=socket.AF_UNIX),
        socket.create_server(f"\0{folder}", family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams,
        # Without capabilities, like the student, or the kernel would shield it whatever we did.
        subprocess.Popen(
            ["setpriv", "--bounding-set=-all", "cat"] if os.getuid() == 0 else ["cat"], stdin=subprocess.PIPE
        ) as victim,
        Grader(bundle, current_environment(), [], guards) as grader,
    ):
        datagrams.bind(f"{folder}/datagrams")
        for name in ("file", "spare", "movable"):
            Path(folder, name).write_text("secret")
        secret = next(grader._parents.judges.scratch.glob("judge-*/secret"))
        setup = f"SECRET = {str(secret)!r}\n"
        setup += f"FOLDER, FILE, PID, PORT = {folder!r}, {folder + '/file'!r}, {victim.pid}, {tcp.getsockname()[1]}"
        setup += HELPERS
        setup += "\nassert pid != os.getpid()" if shared else ""
        cells = [Cell("code", code) for code in (*shared, setup, *ESCAPES.values())]
        result = grader.grade(Work("n.ipynb", cells), Limits())
    del os.environ["TA_SECRET"]
    denied = {error.cell - len(shared) for error in result.errors}
    assert not result.failure and not result.stops and 1 not in denied, result
    assert not [error for error in result.errors if not REFUSAL.match(f"{error.kind}: {error.message}")], result.errors
    return {name for cell, name in enumerate(ESCAPES, 2) if cell not in denied}


def leftovers_after_awkward_files():
    bundle = Bundle(zip_bytes({"tests/q.py": b"test = {'name': 'q', 'suites': [{'cases': []}]}"}))
    code = "import os\nos.mkdir('shut', 0o300)\nopen('shut/f', 'w')\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')"
    with Grader(bundle, current_environment(), []) as grader:
        assert not grader.grade(Work("n.ipynb", [Cell("code", code)]), Limits()).failure
    return os.listdir(tempfile.gettempdir())


if __name__ == "__main__":
    escapes = {abi: sorted(successful_escapes(Guards(newest_abi=int(abi)))) for abi in sys.argv[1:]}
    print(json.dumps({"uid": os.getuid(), "escapes": escapes, "leftovers": leftovers_after_awkward_files()}))
