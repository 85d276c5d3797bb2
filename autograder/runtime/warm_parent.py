"""A warm parent: imports its libraries once, and then only forks a server for each worker.

There are two. The students' never holds a test, a solution or a submission, since every student inherits its
memory. The judges' has only what the tests import, which makes it much cheaper to fork.
"""

import builtins
import contextlib
import gc
import importlib
import os
import socket
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

from autograder.common.files import remove_tree
from autograder.otter import testfiles
from autograder.runtime import seeds
from autograder.runtime.forks import server
from autograder.runtime.forks.requests import ServeJudges, ServeStudents, Setup, ShareCells, StartStudent
from autograder.runtime.sandbox import confine
from autograder.runtime.wire.frames import send_json
from autograder.runtime.wire.messages import receive_order


def main(descriptor: int) -> None:
    connection = socket.socket(fileno=descriptor)
    setup: Setup = receive_order(connection)
    try:
        gc.disable()
        seeds.install()
        otter = testfiles.import_lean_otter(setup.overlay)
        setup.readable = [*confine.installation_paths(), *filter(None, [setup.overlay])]
        roles = _for_students(setup, otter) if setup.for_students else _for_judges(setup)
        setup.readable = sorted(set(setup.readable))
        sys.dont_write_bytecode = True
        gc.freeze()
        gc.enable()
        send_json(connection, setup.readable)
        server.adopt_orphans()
        server.serve(connection, roles, {}, patient=True)
    except ConnectionError:
        pass
    finally:
        remove_tree(Path(setup.scratch))
    os._exit(0)


def _for_students(setup: Setup, otter: ModuleType) -> dict[type, server.Role]:
    from autograder.runtime.student import adapters, entry, preloaded, shared_cells, startup, warm_up
    from autograder.runtime.student.shell import create_shell
    from autograder.runtime.student.startup import sitecustomize

    def serve_students(request: ServeStudents | ShareCells, descriptors: list[int]) -> None:
        server.adopt_orphans()
        connection = socket.socket(fileno=descriptors[0])
        if isinstance(request, ShareCells):
            shared_cells.serve(setup, request, connection)
        else:
            server.serve(connection, {StartStudent: entry.student_role(setup)}, {})

    if setup.policy:
        sitecustomize.install()
        os.environ["PYTHONPATH"] = startup.__path__[0]
        setup.readable += startup.__path__
    shell = create_shell()
    warm_up.warm_kernel(shell)
    recorder = preloaded.Recorder()
    with shell.builtin_trap:  # libraries ask `get_ipython` where they are
        with recorder.recording():
            _preload(setup)
        warm_up.warm_libraries(recorder, draws=setup.draws)
    adapters.install(otter)
    recorder.hide()
    return {ServeStudents: serve_students, ShareCells: serve_students}


def _for_judges(setup: Setup) -> dict[type, server.Role]:
    from autograder.runtime.judge.server import JudgeServer
    from autograder.runtime.wire.codec import warm_codec

    # pandas prints a wide table differently where it finds no kernel.
    vars(builtins)["get_ipython"] = lambda: SimpleNamespace(kernel=None, config={})
    _preload(setup)
    testfiles.warm_up()
    warm_codec()
    if sklearn := sys.modules.get("sklearn.utils"):
        sklearn.check_array([[0.0]])  # its first call searches every installed package for plugins
    return {
        ServeJudges: lambda request, given: JudgeServer(setup).serve(socket.socket(fileno=given[0]), request.folder)
    }


def _preload(setup: Setup) -> None:
    for name in setup.preload:
        with contextlib.suppress(Exception):  # a submission that needs it meets the same error itself
            importlib.import_module(name)
            # An editable install keeps a library outside site-packages.
            setup.readable += getattr(sys.modules[name.partition(".")[0]], "__path__", [])
