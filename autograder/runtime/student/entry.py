"""The first steps of a student's process: confine itself, and only then ask for its notebook."""

import functools
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable

import autograder
from autograder.runtime.forks.requests import Setup, StartStudent
from autograder.runtime.forks.server import Role
from autograder.runtime.sandbox import confine, libc, selftest
from autograder.runtime.student.session import Session
from autograder.runtime.student.startup import sitecustomize
from autograder.runtime.wire.frames import send_json
from autograder.runtime.wire.messages import Breaches, SelfTest, receive_order, send_report

Resume = Callable[[], Session]


def student_role(setup: Setup, resume: Resume | None = None) -> Role:
    """`resume` gives a session that has already run the shared cells."""
    return functools.partial(_enter, setup, resume)


def move_in(home: str) -> None:
    os.dup2(1, 2)  # the warm parent's log is not for students; standard output is /dev/null
    os.chdir(os.path.join(home, "work"))
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR", sitecustomize.FOLDER_VARIABLE), home))
    tempfile.tempdir = home
    free_our_name()


def free_our_name() -> None:
    """Some courses call their helper `autograder`."""
    is_taken = os.path.exists("autograder.py") or os.path.isdir("autograder")
    if is_taken and sys.modules.get("autograder") is autograder:
        del sys.modules["autograder"]


def _enter(setup: Setup, resume: Resume | None, request: StartStudent, descriptors: list[int]) -> None:
    control, judge = (socket.socket(fileno=descriptor) for descriptor in descriptors[:2])
    try:
        listener = _confine(setup, request)
    except OSError as error:
        control.sendall(b"-")
        send_json(control, str(error))
        return
    socket.send_fds(control, [b"+"], [] if listener is None else [listener])
    if listener is not None:
        os.close(listener)  # a student who held it could approve its own requests
    if resume is None:
        move_in(request.home)
    notebook = receive_order(control)
    if isinstance(notebook, SelfTest):
        send_report(control, Breaches(selftest.breaches(notebook.canary)))
        notebook = receive_order(control)  # which never comes
    session = resume() if resume else Session(notebook, request.home)
    session.run_cells(control, judge, descriptors[2], notebook)
    session.finish()


def _confine(setup: Setup, request: StartStudent) -> int | None:
    if sys.platform == "linux":
        libc.prctl(libc.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        confine.volunteer_for_oom_killer()
    confine.limit_resources(confine.address_space_in_use() + request.memory, request.disk)
    return confine.confine(setup.policy, setup.readable, [request.home], is_student=True) if setup.policy else None
