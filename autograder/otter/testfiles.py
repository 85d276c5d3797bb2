"""Loads, runs and scores Otter's test files with Otter's own classes.

`run_case` is the one test runner: the judge calls it on its stand-ins, and the student's
process on the real objects.
"""

import copy
import importlib
import importlib.machinery
import importlib.util
import os
import sys
from types import ModuleType
from typing import Any

from autograder.common import bytecode
from autograder.common.imports import without_iri_grammar
from autograder.model.result import FAILED, Outcome
from autograder.otter import doctests, failures

_MOST_MESSAGE_CHARACTERS = 4000
_PATH = "./tests/{}.py"
_ANY_DOCTEST = "test = {'name': 'q', 'suites': [{'cases': [{'code': '>>> print(1)\\n2'}]}]}"


def import_lean_otter(folder: str | None) -> ModuleType:
    """Import `otter` without its `__init__`, which pulls in nbconvert, widgets and a Docker client."""
    spec = importlib.machinery.PathFinder.find_spec("otter", [folder] if folder else None)
    if spec is None:
        raise ModuleNotFoundError("No module named 'otter'")
    package = sys.modules["otter"] = importlib.util.module_from_spec(spec)
    with without_iri_grammar():
        importlib.import_module("otter.test_files")
    vars(package)["__version__"] = importlib.import_module("otter.version").__version__
    return package


def compiled(source: str, stem: str) -> bytes:
    """For `load` in another process."""
    return bytecode.compiled(source, _PATH.format(stem))


def load(source: str, stem: str, ready: bytes = b"") -> Any:
    from otter.test_files import ExceptionTestFile, OKTestFile

    path = _PATH.format(stem)
    defined: dict[str, Any] = {}
    code = bytecode.code_of(source, path, ready)
    exec(code, defined)
    # Otter 2 wrote no OK_FORMAT line.
    if defined.get("OK_FORMAT", "test" in defined):
        return OKTestFile.from_spec(defined["test"], path=path)
    test_file = ExceptionTestFile._from_compiled_code(code, path=path)
    test_file.source = source
    return test_file


def describe(test_file: Any) -> dict[str, Any]:
    cases = [
        {
            "hidden": bool(case.hidden),
            "points": case.points,
            "name": str(
                case.name if isinstance(case.body, str) else getattr(case.body.test_func, "__name__", case.name)
            ),
            "failure_message": str(case.failure_message or ""),
            "code": "" if case.hidden else doctest_source(case),
        }
        for case in test_file.test_cases
    ]
    return {"name": str(test_file.name), "points": round(test_file.possible, 10), "cases": cases}


def doctest_source(case: Any) -> str:
    return case.body if isinstance(case.body, str) else ""


def run_case(test_file: Any, index: int, namespace: dict[str, Any]) -> Outcome:
    single = copy.copy(test_file)
    single.test_cases = [test_file.test_cases[index]]

    def explain(error: Exception) -> str:
        reading.error = error
        return type(test_file)._generate_error_message(single, error)

    single._generate_error_message = explain
    try:
        with doctests.watching() as reading:
            single.run(namespace)
        [result] = single.test_case_results
    except BaseException as error:  # such as exit() in the function under test
        return Outcome(False, f"{FAILED}\n{type(error).__name__}", failure=failures.describe(error, []))
    outcome = Outcome(bool(result.passed), _shorten(result.message))
    if not outcome.passed:
        details = {} if reading.error is None else vars(reading.error)
        outcome.hint, outcome.only_warned = dict(details.get("hints_by_language", {})), "only_warned" in details
        outcome.failure = failures.describe(reading.error, reading.failed)
    if reading.examples:
        outcome.passed_as_plain, outcome.passed_by_value = reading.matches_as_plain, reading.matches_by_value
        outcome.printed = reading.printed
    return outcome


def warm_up() -> None:
    """Before forking: the first doctest in a process imports a debugger."""
    run_case(load(_ANY_DOCTEST, "q"), 0, {})


def empty_report(name: str) -> Any:
    """What `grader.check` returns during grading: a test file that tells nothing."""
    from otter.test_files import OKTestFile

    return OKTestFile(name, _PATH.format(name), [], False)


def is_report(value: Any) -> bool:
    from otter.test_files import TestFile

    return TestFile in type(value).__mro__


class Scorer:
    def __init__(self, test_files: dict[str, Any], config: dict[str, Any]) -> None:
        self._test_files = test_files
        self._config = _config_class()(config)

    def score(self, verdicts: dict[str, list[tuple[bool, str]]]) -> dict[str, Any]:
        """Points per question, and Gradescope's results.json, from one verdict per case."""
        from otter.test_files import GradingResults
        from otter.test_files.abstract_test import TestCaseResult

        graded = []
        for stem, cases in verdicts.items():
            test_file = copy.copy(self._test_files[stem])
            test_file.test_case_results = [
                TestCaseResult(case, message, passed)
                for case, (passed, message) in zip(test_file.test_cases, cases, strict=True)
            ]
            graded.append(test_file)
        return {
            "scores": {str(test_file.name): round(float(test_file.score), 10) for test_file in graded},
            "gradescope": GradingResults(graded).to_gradescope_dict(self._config),
        }


def _config_class() -> Any:
    # Loaded by path: importing its package would load all of Otter's runners.
    path = os.path.join(sys.modules["otter"].__path__[0], "run", "run_autograder", "autograder_config.py")
    loader = importlib.machinery.SourceFileLoader("otter_autograder_config", path)
    module = ModuleType(loader.name)
    loader.exec_module(module)
    return module.AutograderConfig


def _shorten(message: str) -> str:
    half = _MOST_MESSAGE_CHARACTERS // 2
    if len(message) > _MOST_MESSAGE_CHARACTERS:
        message = f"{message[:half]}\n…\n{message[-half:]}"
    return message.encode("utf-8", "replace").decode()
