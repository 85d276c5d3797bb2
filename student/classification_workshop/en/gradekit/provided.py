"""For the notebook's own cells, which use the student's answers before they may be ready."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from . import words
from .calling import is_stub
from .context import language
from .mistake import from_error, own_line
from .words import say


class _NotYet(Exception):
    pass


def answered(*answers: Any) -> bool:
    """Whether these functions and values are there yet. If not, it says so."""
    if _any_unanswered(answers):
        print(say(words.WAITING, language()))
        return False
    return True


def wait_for(*answers: Any) -> None:
    """Leaves a `provided_code` block unless these functions and values are there."""
    if _any_unanswered(answers):
        raise _NotYet


@contextlib.contextmanager
def provided_code() -> Iterator[None]:
    """Turns an error into a few lines that point to the student's own code, and drops half-drawn figures."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    figures = set(pyplot.get_fignums()) if pyplot else set()
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        for number in set(pyplot.get_fignums()) - figures if pyplot else ():
            pyplot.close(number)  # type: ignore[union-attr]
        print(_explained(error))


def _any_unanswered(answers: tuple[Any, ...]) -> bool:
    return any(answer is None or answer is ... or is_stub(answer) for answer in answers)


def _explained(error: Exception) -> str:
    spoken = language()
    step: Any = error.__traceback__.tb_next  # type: ignore[union-attr]
    cell = step.tb_frame.f_code.co_filename
    while step and step.tb_frame.f_code.co_filename == cell:
        step = step.tb_next
    if own_line(error.with_traceback(step)):
        mistake = from_error(error, {})
        return "\n".join([say(mistake.problem, spoken), *mistake.lines(spoken)])
    if isinstance(error, (_NotYet, NameError)):
        return say(words.WAITING, spoken)
    return f"{say(words.CANNOT_RUN_YET, spoken)}\n{from_error(error, {}).lines(spoken)[-1]}"
