"""What a student's process does while the notebook waits at a check: serve the judge, or run tests itself."""

import builtins
import contextlib
import re
import resource
import socket
import sys
from collections.abc import Callable
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from autograder.common.files import write_tree
from autograder.model.result import Outcome
from autograder.otter import testfiles
from autograder.runtime.student import conditions
from autograder.runtime.student.answering import Answerer
from autograder.runtime.wire.messages import AnswerJudge, Resume, RunCases, Seal, receive_order, send_report

Namespace = dict[str, Any]
_WORD = re.compile(r"\w+")
_MOST_KILOBYTES_TO_KEEP = 400_000  # of the whole process: keeping values must not bring it to its limit


class Checks:
    def __init__(
        self, control: socket.socket, answerer: Answerer, folder: str, settle: Callable[[BaseException | None], None]
    ) -> None:
        self._control, self._answerer, self._folder, self._settle = control, answerer, folder, settle
        self._judged: dict[str, Namespace] = {}
        self._tested: dict[str, Namespace] = {}
        self._libraries: Namespace | None = None

    def obey(self, namespace: Namespace) -> None:
        """Until the supervisor lets the notebook go on."""
        while not isinstance(order := receive_order(self._control), Resume):
            if isinstance(order, AnswerJudge):
                self._judged[order.test] = self._answerer.serve(self._as_when_tested(order.test, namespace))
            else:
                with conditions.working_in(self._folder):
                    self._run(order, namespace)

    def rebound(self, namespace: Namespace) -> list[str]:
        """The tests that would no longer find the objects that the judge was shown."""
        return [
            test
            for test, seen in self._judged.items()
            if any(namespace.get(name) is not value for name, value in seen.items())
        ]

    def _as_when_tested(self, test: str, namespace: Namespace) -> Namespace:
        """With a stock zip the judge comes at the end, when later cells may have reused a variable's name."""
        earlier = {
            name: value for name, value in self._tested.get(test, {}).items() if namespace.get(name) is not value
        }
        return namespace | earlier if earlier else namespace

    def _run(self, order: RunCases, namespace: Namespace) -> None:
        if order.is_judged_later and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < _MOST_KILOBYTES_TO_KEEP:
            self._tested[order.test] = {
                name: namespace[name] for name in namespace.keys() & _WORD.findall(order.source)
            }
        try:
            if order.seal:
                self._unseal(order.seal)
            test_file = testfiles.load(order.source, order.test, order.compiled)
        except Exception as error:  # it imports the student's module, which is missing or broken
            for _ in order.cases:
                send_report(self._control, Outcome(False, f"{type(error).__name__}: {conditions.text_of(error)}"))
            return
        for index in order.cases:
            doctest = testfiles.doctest_source(test_file.test_cases[index])
            if order.seal:
                names = self._as_in_the_judge(namespace, order.seal, is_doctest=bool(doctest))
            else:
                names = conditions.without_shadows(namespace, doctest)
            outcome = testfiles.run_case(test_file, index, names)
            out_of_memory = not outcome.passed and re.search(r"^\s*\S*MemoryError\b", outcome.message, re.M)
            self._settle(MemoryError() if out_of_memory else None)
            send_report(self._control, outcome)

    def _unseal(self, seal: Seal) -> None:
        for name in seal.files:  # the student may have a module of the same name
            sys.modules.pop(_module_name(name), None)
            sys.path_importer_cache.pop(str(Path(self._folder, name).parent), None)
        if seal.files:
            write_tree(Path(self._folder), seal.files)
        if unloaded := [name for name in seal.bytecode if _module_name(name) not in sys.modules]:
            with contextlib.suppress(OSError):  # only speed depends on it
                write_tree(Path(self._folder), {cache_from_source(name): seal.bytecode[name] for name in unloaded})
        if self._libraries is None:
            imported: Namespace = {}
            for statement in seal.imports:
                with contextlib.suppress(Exception):
                    exec(statement, imported)
            self._libraries = {name: imported[name] for name in imported.keys() - {"__builtins__", *seal.answers}}

    def _as_in_the_judge(self, namespace: Namespace, seal: Seal, *, is_doctest: bool) -> Namespace:
        """A sealed test's builtins and library names are its own, whatever the notebook did to them."""
        own = {name: value for name, value in (self._libraries or {}).items() if namespace.get(name) is not value}
        if is_doctest:
            shadows = (namespace.keys() & vars(builtins).keys()) - set(seal.answers)
            return {name: value for name, value in namespace.items() if name not in shadows or name[0] == "_"} | own
        return _Overlay(namespace, own, seal.has_stalled) if own or seal.has_stalled else namespace


def _module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class _Overlay(Namespace):
    """The notebook's variables under the test's own names. What the test assigns reaches the notebook."""

    def __init__(self, namespace: Namespace, own: Namespace, has_stalled: bool) -> None:
        super().__init__(namespace | own)
        self._namespace = namespace
        self.has_stalled = has_stalled  # for `gradekit`, as in the judge

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self._namespace[name] = value

    def __delitem__(self, name: str) -> None:
        super().__delitem__(name)
        self._namespace.pop(name, None)

    def update(self, *others: Any, **values: Any) -> None:
        for name, value in dict(*others, **values).items():
            self[name] = value
