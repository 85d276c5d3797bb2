"""A fork server that has run the start of a notebook, for the submissions that start in the same way.

That start is either the handout's first cells, which come from the zip, or nothing but imports (see `first_imports`).
Libraries that those notebooks import later are loaded too. All this runs confined, and must leave nothing that a fork
would lose or that two students would share.
"""

import contextlib
import gc
import os
import re
import resource
import select
import signal
import socket
from pathlib import Path

from autograder.runtime import seeds
from autograder.runtime.forks import server
from autograder.runtime.forks.requests import Ping, Setup, ShareCells, StartStudent
from autograder.runtime.sandbox import confine
from autograder.runtime.student import entry, other_libraries
from autograder.runtime.student.session import Session
from autograder.runtime.wire.messages import RunNotebook

_ANY_FILE_SIZE = 2**60  # each student lowers it


def serve(setup: Setup, request: ShareCells, connection: socket.socket) -> None:
    """Returns at once if the cells cannot be shared."""
    home, notebook = request.home, request.notebook
    confine.volunteer_for_oom_killer()
    confine.limit_resources(confine.address_space_in_use() + request.memory, _ANY_FILE_SIZE)
    if setup.policy:
        # Wide enough for its children, which each narrow it to their own folder and their own part of /proc.
        confine.confine(setup.policy, [*setup.readable, "/proc"], [os.path.dirname(home)], is_student=False)
    entry.move_in(home)
    session = Session(notebook, home)
    signal.setitimer(signal.ITIMER_REAL, request.seconds)
    if not _runs_without_a_trace(session, notebook, home) or not _preloads_without_a_trace(setup, request):
        return
    signal.setitimer(signal.ITIMER_REAL, 0)
    folder, resume_seeds = os.getcwd(), seeds.checkpoint()
    os.chdir("/")
    gc.freeze()

    def resume() -> Session:
        os.chdir(folder)  # it has been made anew
        entry.free_our_name()
        resume_seeds()
        return session

    server.serve(connection, {StartStudent: entry.student_role(setup, resume)}, {Ping: lambda _: True})


def _runs_without_a_trace(session: Session, notebook: RunNotebook, home: str) -> bool:
    told, control = socket.socketpair()
    with told, control, open(os.devnull, "wb") as progress:
        told.shutdown(socket.SHUT_WR)  # nobody answers a check
        before, randomness = _traces(home), seeds.global_state()
        session.run_cells(control, control, progress.fileno(), notebook)
        # Otter's seed is set at the top of each cell, so before the imports that the cell holds.
        if any(cell.number == 0 for cell in notebook.cells) and seeds.global_state() != randomness:
            return False
        is_silent = not select.select([told], [], [], 0)[0]
        return session.prepare_to_fork() and _traces(home) == before and is_silent and not _has_children()


def _preloads_without_a_trace(setup: Setup, request: ShareCells) -> bool:
    if not request.libraries:
        return True
    before = _traces(request.home)
    is_harmless = other_libraries.preload(request.libraries, setup.preload)
    for path in Path(request.home).iterdir():  # a library may make a folder for its cache, and does so again
        if path.name != "work":
            with contextlib.suppress(OSError):
                path.rmdir()
    return is_harmless and _traces(request.home) == before and not _has_children()


def _traces(home: str) -> list[object]:
    """Threads, open files, shared memory, the folder's contents, and programs run, which have no broker here."""
    mappings = Path("/proc/self/maps").read_text().splitlines()
    return [
        os.listdir("/proc/self/task"),
        os.listdir("/proc/self/fd"),
        [mapping for mapping in mappings if re.fullmatch(".w.s", mapping.split()[1])],
        {path: (path.lstat().st_size, path.lstat().st_ctime_ns) for path in Path(home).rglob("*")},
        resource.getrusage(resource.RUSAGE_CHILDREN),
    ]


def _has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True
