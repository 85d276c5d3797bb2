"""The two ways in which a command can go wrong, and the log of our own failures."""

import contextlib
import traceback
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

LOG_NAME = "autograder-errors.log"


class InputError(Exception):
    """Something that the user can put right. The message says what, and is shown without a traceback."""


class GraderError(Exception):
    """A failure of ours or of the machine. It is never recorded as a student's zero."""


def log_failure(out: Path, title: str, details: str) -> bool:
    """Add to the log in OUT. False if it cannot be written, which must not hide the failure itself."""
    try:
        with (out / LOG_NAME).open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"--- {datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z} {title}\n{details.rstrip()}\n\n")
    except OSError:
        return False
    return True


@contextlib.contextmanager
def logging_failures(out: Path, expected: tuple[type[Exception], ...] = ()) -> Iterator[None]:
    """Leave the traceback of a failure in OUT. One that is not `expected` becomes a GraderError that says where."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        is_logged = log_failure(out, "the command failed", traceback.format_exc())
        if isinstance(error, (GraderError, *expected)) or not is_logged:
            raise
        raise GraderError(
            f"a fault of the grader ({type(error).__name__}: {error}); please report it, with {out / LOG_NAME}"
        ) from error
