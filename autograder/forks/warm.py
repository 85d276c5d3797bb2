"""The warm parent: imports the assignment's libraries once, and then only forks.

It never holds a test, a solution or a submission, since every student inherits its memory. For each
worker it forks a nursery, which forks students, and an examiner, which is then given the tests.
"""

import contextlib
import gc
import importlib
import os
import socket
import sys
from pathlib import Path
from typing import Any

from autograder.files import remove_tree
from autograder.forks import server
from autograder.judge.examiner import Examiner
from autograder.otter_internals import testfiles
from autograder.sandbox import confine
from autograder.untrusted import adapters, entry, rehearsal
from autograder.untrusted.shell import create_shell
from autograder.wire.frames import receive_json, send_json


def main(descriptor: int) -> None:
    connection = socket.socket(fileno=descriptor)
    setup = receive_json(connection)
    try:
        gc.disable()
        _warm_up(setup)
        gc.freeze()
        gc.enable()
        send_json(connection, {"readable": setup["readable"]})
        roles: dict[str, server.Role] = {
            "nursery": lambda _, given: _nursery(setup, socket.socket(fileno=given[0])),
            "examiner": lambda asked, given: Examiner(setup).serve(
                socket.socket(fileno=given[0]), asked["folder"]
            ),
        }
        server.adopt_orphans()
        server.serve(connection, roles, {}, patient=True)
    except ConnectionError:
        pass
    finally:
        remove_tree(Path(setup["scratch"]))
    os._exit(0)


def _warm_up(setup: dict[str, Any]) -> None:
    otter = testfiles.import_lean_otter(setup["overlay"])
    shell = create_shell()
    readable = [*confine.installation_paths(), *filter(None, [setup["overlay"]])]
    for name in setup["preload"]:
        with contextlib.suppress(Exception):  # a submission that needs it meets the same error itself
            importlib.import_module(name)
            # An editable install keeps a library outside site-packages.
            readable += getattr(sys.modules[name.partition(".")[0]], "__path__", [])
    setup["readable"] = sorted(set(readable))
    adapters.install(otter, confined=bool(setup["policy"]))
    rehearsal.warm_lazy_paths(shell)
    sys.dont_write_bytecode = True


def _nursery(setup: dict[str, Any], connection: socket.socket) -> None:
    server.adopt_orphans()
    server.serve(connection, {"student": lambda request, given: entry.enter(setup, request, given)}, {})
