"""Takes a failed test case apart, so that a reason can be given without reading Otter's prose."""

import linecache
import os
import traceback

from autograder.model.diagnosis import Failure, Frame

_MOST_CHARACTERS = 1000
_MOST_FRAMES = 10
_PYTHON_AND_US = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(os.path.dirname(__file__)) + os.sep)

Example = tuple[str, str, str]  # of a doctest: its source, the output expected, and the output that came


def frames(error: BaseException) -> list[Frame]:
    """The innermost frames that are not a library's, outermost first."""
    places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(code, line) for code, line in places if not _is_a_library(code.co_filename)]
    return [
        (code.co_name, _short(linecache.getline(code.co_filename, line or 0))) for code, line in own[-_MOST_FRAMES:]
    ]


def describe(error: BaseException | None, examples: list[Example]) -> Failure:
    """From the first exception that the case did not expect, and the examples of a doctest that failed."""
    if error is not None and "hints_by_language" in vars(error):  # the kit's verdict, perhaps on another exception
        cause, call, expected, got = (vars(error).get(field, "") for field in ("cause", "called", "expected", "got"))
        error = vars(error).get("error", error.__context__)
    else:
        # An example that merely printed too much may be forgiven, so it comes last.
        examples = sorted(examples, key=lambda example: bool(example[1]) and example[2].endswith(example[1]))
        cause, (call, expected, got) = "", examples[0] if examples else ("", "", "")
        error = None if got else error
        if got and got.split() == expected.split():  # they differ only in blanks, which must be seen
            expected, got = repr(expected), repr(got)
        if error is not None and not call:  # a test cell from nbgrader names its own line
            call, got = (vars(error).get(field, "") for field in ("called", "got"))
    failure = Failure(_short(cause), _short(call), _short(expected), _short(got))
    if error is not None:
        failure.error, failure.message, failure.frames = type(error).__name__, _short(error), frames(error)
    return failure


def _is_a_library(path: str) -> bool:
    return path.startswith(_PYTHON_AND_US) or "/site-packages/" in path or "/dist-packages/" in path


def _short(value: object) -> str:
    try:
        text = str(value).strip("\n").rstrip()
    except Exception:  # a student's exception with a broken __str__
        return ""
    text = text if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + "…"
    return text.encode(errors="replace").decode()
