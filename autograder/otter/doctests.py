"""Watches Otter run a doctest, to tell values from printed text, and NumPy's spelling from Python's."""

import contextlib
import doctest
import functools
import io
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from autograder.otter.failures import Example

_STRING = r"""b?'(?:[^'\\\n]|\\.)*'|b?"(?:[^"\\\n]|\\.)*\""""
# Strings are matched first, and kept: what is inside one is text.
_NUMPY_SCALAR = re.compile(
    rf"(?<!\w)({_STRING})|\bnp\.(?:(True|False)_|"
    rf"""(?:u?int\d+|float\d+|longdouble|str_|bytes_)\(({_STRING}|[^()'"]*)\))"""
)


@dataclass
class Reading:
    examples: int = 0
    matches_as_plain: bool = True  # once NumPy's scalars are spelt as Python's
    matches_by_value: bool = True  # and without what the code under test printed
    printed: bool = False
    failed: list[Example] = field(default_factory=list)
    error: BaseException | None = None  # the first that no example expected


def plain_scalars(text: str) -> str:
    return _NUMPY_SCALAR.sub(lambda found: found[1] or found[2] or found[3], text)


@contextlib.contextmanager
def watching() -> Iterator[Reading]:
    """Otter's own verdict is not changed."""
    from otter.test_files import ok_test

    reading = Reading()
    vars(ok_test)["doctest"] = SimpleNamespace(**vars(doctest) | {"DocTestRunner": functools.partial(_Runner, reading)})
    try:
        yield reading
    finally:
        vars(ok_test)["doctest"] = doctest


class _Runner(doctest.DocTestRunner):
    def __init__(self, reading: Reading, **options: Any) -> None:
        super().__init__(**options)
        self._reading = reading
        self._shown = ""  # by the example itself: its value, and its own calls to print

    def run(self, test: doctest.DocTest, *arguments: Any, **keywords: Any) -> Any:
        for example in test.examples:  # these would only hide the examples after a failure
            example.options.update({doctest.FAIL_FAST: False, doctest.REPORT_ONLY_FIRST_FAILURE: False})
        if any("print" in example.source for example in test.examples):
            test.globs["print"] = self._noting(test.globs.get("print", print))
        if type(test.globs) is not dict:  # or the judge would ask the student for each of the `__future__` features
            keywords["compileflags"] = 0
        return super().run(test, *arguments, **keywords)

    def report_start(self, *details: Any) -> None:
        super().report_start(*details)
        self._reading.examples += 1
        self._shown, self._output = "", sys.stdout
        if sys.displayhook is sys.__displayhook__:  # doctest puts the notebook's own back afterwards
            sys.displayhook = self._noting(sys.displayhook)

    def report_success(self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        super().report_success(out, test, example, got)
        if example.exc_msg is None:
            self._read(example, got)

    def report_failure(self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        super().report_failure(out, test, example, got)
        if example.exc_msg is None:
            self._read(example, got)
        else:
            self._fail(example, got)

    def report_unexpected_exception(
        self, out: Any, test: doctest.DocTest, example: doctest.Example, exc_info: Any
    ) -> None:
        super().report_unexpected_exception(out, test, example, exc_info)
        if self._reading.error is None:
            self._reading.error = exc_info[1]
        self._fail(example, "")

    def _fail(self, example: doctest.Example, got: str) -> None:
        self._reading.matches_as_plain = self._reading.matches_by_value = False
        self._reading.failed.append((example.source, example.want, got))

    def _read(self, example: doctest.Example, got: str) -> None:
        def matches(text: str) -> bool:
            pairs = ((example.want, text), (plain_scalars(example.want), plain_scalars(text)))
            return any(doctest.OutputChecker().check_output(*pair, self.optionflags) for pair in pairs)

        shown = self._shown + "\n" * (self._shown[-1:] not in ("", "\n"))
        if not matches(got):
            self._reading.matches_as_plain = False
            self._reading.failed.append((example.source, example.want, got))
        self._reading.matches_by_value &= matches(shown)
        self._reading.printed |= shown != got

    def _noting(self, show: Callable[..., Any]) -> Callable[..., Any]:
        def show_and_note(*values: Any, **options: Any) -> Any:
            if not isinstance(output := self._output, io.StringIO):
                return show(*values, **options)
            start = output.tell()
            result = show(*values, **options)
            output.seek(start)
            self._shown += output.read()
            return result

        return show_and_note
