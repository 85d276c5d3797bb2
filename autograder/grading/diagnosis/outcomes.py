"""Reads a failed test case for its cause."""

import ast
import builtins
import doctest
import re
from collections import Counter
from typing import get_args

from autograder.model.assignment import Case
from autograder.model.diagnosis import FailedExample, Failure, Kind
from autograder.model.result import Outcome

_KINDS_OF_RESULT: tuple[Kind, ...] = (
    "wrong shape",
    "wrong order",
    "wrong value",
    "no return",
    "prints",
    "raised",
    "unanswered",
)
_ASKS_FOR_SHAPE = re.compile(r"(?:len\([^()]*\)|[\w.]+\.(?:shape|ndim|size|num_rows|num_columns))(?: *==.*)?")
_FAILED_LINE = re.compile(r"^Error at line \d+ in test .*\n(.*)", re.M)
_SET_UP = re.compile(r"import |from \S+ import |gradekit\.enter\(|__import__")


def kind_of(outcome: Outcome) -> Kind:
    """It comes from a fixed list, so even a hidden case may give it."""
    failure = outcome.failure or Failure()
    if failure.cause in get_args(Kind):
        return next((kind for kind in _KINDS_OF_RESULT if kind == failure.cause), "unknown")
    if failure.error:
        return "unknown" if failure.error == "AssertionError" or outcome.hint else "raised"
    if not failure.call:
        return "unknown"
    if failure.expected and not failure.got:
        return "no return"
    if _ASKS_FOR_SHAPE.fullmatch(failure.call):
        return "wrong shape"
    return _compare(failure.expected, failure.got)


def builtin_error(outcome: Outcome) -> str:
    """The class of its exception, if it is one of Python's own: any other name could be made to carry a message."""
    name = outcome.failure.error if outcome.failure else ""
    found = vars(builtins).get(name)
    return name if isinstance(found, type) and issubclass(found, BaseException) else ""


def example(case: Case, outcome: Outcome) -> FailedExample | None:
    failure = outcome.failure or Failure()
    if failure.call:
        is_the_kits = bool(failure.cause or outcome.hint)
        return FailedExample(
            failure.call if is_the_kits else _with_set_up(case, failure.call), failure.expected, failure.got
        )
    if (line := _FAILED_LINE.search(outcome.message)) and not outcome.hint:
        return FailedExample(line[1].strip(), got=failure.message if failure.error == "AssertionError" else "")
    return None


def _with_set_up(case: Case, call: str) -> str:
    """`stack.pop()` means little without the lines that filled the stack."""
    sources = [each.source.strip() for each in doctest.DocTestParser().get_examples(case.code)]
    before = sources[: sources.index(call)] if sources.count(call) == 1 else []
    return "\n".join([*(source for source in before[-8:] if not _SET_UP.match(source)), call])


def _compare(expected_text: str, got_text: str) -> Kind:
    expected, got = _items(expected_text), _items(got_text)
    if expected is None or got is None:
        return "wrong value"
    if len(expected) != len(got):
        return "wrong shape"
    return "wrong order" if expected != got and Counter(expected) == Counter(got) else "wrong value"


def _items(text: str) -> list[str] | None:
    """Those of a list, tuple or array that is shown in full."""
    try:
        value = ast.literal_eval(text.removeprefix("array"))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None
    return list(map(repr, value)) if isinstance(value, (list, tuple)) else None
