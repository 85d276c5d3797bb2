"""A warm parent: imports its libraries once, and then only forks.

There are two. The students' never holds a test, a solution or a submission, since every student
inherits its memory; for each worker it forks a nursery, which forks students. The judges' has only
what the tests import, which makes it much cheaper to fork; for each worker it forks an examiner.
"""

import contextlib
import gc
import importlib
import os
import socket
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.common.files import remove_tree
from autograder.otter import testfiles
from autograder.runtime.forks import server
from autograder.runtime.sandbox import confine
from autograder.runtime.wire.frames import receive_json, send_json


def main(descriptor: int) -> None:
    connection = socket.socket(fileno=descriptor)
    setup = receive_json(connection)
    try:
        gc.disable()
        otter = testfiles.import_lean_otter(setup["overlay"])
        role = _for_students(setup, otter) if setup["role"] == "nursery" else _for_judges(setup)
        sys.dont_write_bytecode = True
        gc.freeze()
        gc.enable()
        send_json(connection, {"readable": setup["readable"]})
        server.adopt_orphans()
        server.serve(connection, {setup["role"]: role}, {}, patient=True)
    except ConnectionError:
        pass
    finally:
        remove_tree(Path(setup["scratch"]))
    os._exit(0)


def _for_students(setup: dict[str, Any], otter: ModuleType) -> server.Role:
    from autograder.runtime.student import adapters, entry, opening, warm_up
    from autograder.runtime.student.shell import create_shell

    def nursery(request: dict[str, Any], descriptors: list[int]) -> None:
        server.adopt_orphans()
        connection = socket.socket(fileno=descriptors[0])
        if "plan" in request:
            opening.serve(setup, request, connection)
        else:
            server.serve(connection, {"student": entry.student_role(setup)}, {})

    shell = create_shell()
    _preload(setup)
    adapters.install(otter, confined=bool(setup["policy"]))
    warm_up.warm_lazy_paths(shell, setup["grids"])
    if setup["draws"]:
        warm_up.warm_fonts()
    return nursery


def _for_judges(setup: dict[str, Any]) -> server.Role:
    from autograder.runtime.judge.server import Examiner
    from autograder.runtime.wire.codec import rehearse_codec

    _preload(setup)
    rehearse_codec()
    if sklearn := sys.modules.get("sklearn.utils"):
        sklearn.check_array([[0.0]])  # its first call searches every installed package for plugins
    return lambda request, given: Examiner(setup).serve(socket.socket(fileno=given[0]), request["folder"])


def _preload(setup: dict[str, Any]) -> None:
    readable = [*confine.installation_paths(), *filter(None, [setup["overlay"]])]
    for name in setup["preload"]:
        with contextlib.suppress(Exception):  # a submission that needs it meets the same error itself
            importlib.import_module(name)
            # An editable install keeps a library outside site-packages.
            readable += getattr(sys.modules[name.partition(".")[0]], "__path__", [])
    setup["readable"] = sorted(set(readable))
