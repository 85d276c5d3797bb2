"""Catches each failure of a test file while Otter runs it, before Otter turns it into a traceback."""

import contextlib
import doctest
import re
import traceback
from collections.abc import Iterator
from typing import Any
from unittest import mock

from . import words
from .mistake import Mistake, from_error, own_line
from .show import shorten

_NUMPY_SCALAR = re.compile(r"\bnp\.(?:(?:float|int|uint|str_|bool_?)\d*\(([^()]*)\)|(True|False)_)")


@contextlib.contextmanager
def catching() -> Iterator[dict[int, Mistake]]:
    """The first failure of each case, by its position."""
    from otter.test_files import ExceptionTestFile

    caught: dict[int, Mistake] = {}

    def on_error(test_file: Any, error: Exception, *_: Any) -> str:
        frame, number = list(traceback.walk_tb(error.__traceback__))[-1]
        line = test_file.source_lines[number - 1] if frame.f_code.co_filename == test_file.path else ""
        caught[len(test_file.test_case_results)] = _from_exception(error, "", line.strip())
        return str(caught[len(test_file.test_case_results)])

    def on_mismatch(_runner: Any, _out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        caught.setdefault(int(test.name.split()[-1]), _from_output(example, got))

    def on_doctest_error(_runner: Any, _out: Any, test: doctest.DocTest, example: doctest.Example, info: Any) -> None:
        source = _one_line(example.source)
        caught.setdefault(int(test.name.split()[-1]), _from_exception(info[1], source, source))

    with (
        mock.patch.object(ExceptionTestFile, "_generate_error_message", on_error),
        mock.patch.multiple(
            doctest.DocTestRunner, report_failure=on_mismatch, report_unexpected_exception=on_doctest_error
        ),
    ):
        yield caught


def _from_exception(error: BaseException, called: str, line: str) -> Mistake:
    if isinstance(error, Mistake):
        return error
    if own_line(error):
        return from_error(error, {words.CALLED: called})
    if isinstance(error, AssertionError):
        checked = "" if str(error) else shorten(line.removeprefix("assert "))
        return Mistake("wrong value", words.TEST_FAILED, {words.CHECKED: checked, words.NOTE: _plain(str(error))})
    return from_error(error, {words.CHECKED: shorten(line)}, cause="wrong shape", problem=words.UNUSABLE)


def _from_output(example: doctest.Example, got: str) -> Mistake:
    want = example.want
    facts = {
        words.CALLED: _one_line(example.source),
        words.EXPECTED: _plain(want) or words.NOTHING,
        words.GOT: _plain(got) or words.NOTHING,
    }
    if _without_numpy(got) == _without_numpy(want):
        problem = words.NUMPY_NUMBER if _NUMPY_SCALAR.search(got) else words.PYTHON_NUMBER
        return Mistake("wrong shape", problem, {words.CALLED: facts[words.CALLED]})
    if got.endswith(f"\n{want}"):
        return Mistake("wrong value", words.ALSO_PRINTS if want else words.TEST_FAILED, facts)
    return Mistake("wrong value", words.WRONG_VALUE, facts)


def _without_numpy(text: str) -> str:
    return _NUMPY_SCALAR.sub(lambda found: found[2] or found[1], text)


def _plain(text: str) -> str:
    """Several lines, such as a table's, start on a line of their own."""
    lines = _without_numpy(text).strip("\n").splitlines()
    return "\n    ".join([*[""] * (len(lines) > 1), *map(shorten, lines[:12]), *["…"] * (len(lines) > 12)])


def _one_line(source: str) -> str:
    return shorten(" ".join(source.split()))
