"""The process that holds the tests. It describes them, adds up points, and forks a judge per submission.

A judge whose verdicts count is thrown away after its run, so no score depends on who was graded before.
"""

import contextlib
import gc
import importlib
import os
import re
import socket
import sys
from types import ModuleType
from typing import Any

from autograder.otter import testfiles
from autograder.runtime import seeds
from autograder.runtime.forks import server
from autograder.runtime.forks.requests import AddUp, ImportLibraries, LoadTests, Setup, StartJudge
from autograder.runtime.judge.link import Link
from autograder.runtime.judge.namespace import StandIn
from autograder.runtime.sandbox import confine
from autograder.runtime.wire.messages import Disconnected, receive_order_with_descriptors, send_report

_LARGE_LIBRARIES = ("pandas", "scipy.sparse", "sympy", "networkx")  # of those whose values cross


class JudgeServer:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._tests: dict[str, Any] = {}
        self._own: dict[str, Any] = {}
        self._inherited = confine.address_space_in_use()

    def serve(self, connection: socket.socket, folder: str) -> None:
        if self._setup.policy:
            confine.confine(self._setup.policy, [*self._setup.readable, folder], [], is_student=False)
        os.chdir(folder)
        sys.path.insert(0, folder)
        server.serve(
            connection,
            {StartJudge: self._judge},
            {LoadTests: self._load, AddUp: self._add_up, ImportLibraries: _import_libraries},
        )

    def _load(self, request: LoadTests) -> dict[str, Any]:
        for stem, source in request.tests.items():
            try:
                self._tests[stem] = _load_without_student_modules(source, stem)
            except Exception as error:
                return {"problem": f"tests/{stem}.py cannot be read: {type(error).__name__}: {error}"}
        self._scorer = testfiles.Scorer(self._tests, request.score_settings)
        self._answers = frozenset(request.answers)
        # Once here rather than in every judge. What fails is the student's own, or fails again in its test.
        for statement in request.imports:
            with contextlib.suppress(Exception):
                exec(statement, self._own)
        for module in request.modules:
            with contextlib.suppress(Exception):
                importlib.import_module(module)
        self._own = {name: value for name, value in self._own.items() if name not in self._answers}
        self._own.pop("__builtins__", None)
        gc.freeze()
        return {"questions": {stem: testfiles.describe(test) for stem, test in self._tests.items()}}

    def _add_up(self, request: AddUp) -> dict[str, Any]:
        return self._scorer.score(request.cases)

    def _judge(self, request: StartJudge, descriptors: list[int]) -> None:
        control = socket.socket(fileno=descriptors[0])
        os.dup2(1, 2)  # what tests print goes to /dev/null
        confine.limit_resources(self._inherited + request.memory, 0)
        absent = [name for name in _LARGE_LIBRARIES if name not in sys.modules]
        while True:
            order, descriptors = receive_order_with_descriptors(control)
            if descriptors:
                seeds.reset()
                link = Link(socket.socket(fileno=descriptors[0]))
            for index in order.cases:
                namespace = StandIn(link, self._own, self._answers, order.has_stalled)
                outcome = testfiles.run_case(self._tests[order.test], index, namespace)
                outcome.limit = link.limit
                outcome.forged = link.forged
                outcome.imported = [name for name in absent if name in sys.modules]
                link.end_case()
                send_report(control, Disconnected() if link.broken else outcome)
            link.release()


def _import_libraries(request: ImportLibraries) -> None:
    for name in request.names.intersection(_LARGE_LIBRARIES):
        importlib.import_module(name)
    gc.freeze()


class _Placeholder(ModuleType):
    __path__ = ()  # type: ignore[assignment]

    def __getattr__(self, name: str) -> None:
        if name.startswith("__"):
            raise AttributeError(name)


def _load_without_student_modules(source: str, stem: str) -> Any:
    """A test file may import the student's module at its top. Its points can be read without it."""
    placed: list[str] = []
    try:
        while True:
            try:
                return testfiles.load(source, stem)
            except ModuleNotFoundError as error:
                if not error.name or error.name in placed or not re.search(rf"\b{error.name}\b", source):
                    raise
                placed.append(error.name)
                sys.modules[error.name] = _Placeholder(error.name)
    finally:
        for name in placed:
            del sys.modules[name]
