"""Which question is being tested, and on whose variables. `build` starts each test with a call to `enter`."""

import functools
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .handout import FILE_NAME, Handout

Namespace = dict[str, Any]
FOLDER = Path(__file__).absolute().parent.parent  # the handout's


@dataclass
class _Current:
    question: str = ""
    env: Namespace | None = None
    language: str = ""  # the handout's, for a notebook that sets no LANGUAGE
    form_only: list[str] = field(default_factory=list)  # answers whose value this check did not look at
    to_replay: deque[Callable[[], None]] = field(default_factory=deque)  # on the solution, if a check compares with it


current = _Current()


@functools.cache
def handout() -> Handout:
    path = Path(__file__).with_name(FILE_NAME)
    return Handout.parse(path.read_bytes()) if path.is_file() else Handout()


def notebook() -> Namespace:
    return current.env if current.env is not None else vars(sys.modules["__main__"])


def language() -> str:
    """Empty if it is not known."""
    chosen = notebook().get("LANGUAGE")
    return chosen if type(chosen) is str and chosen in ("fr", "en") else current.language


def with_name(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The arguments after the notebook's variables, which a test may pass first or leave out."""
    if arguments and isinstance(arguments[0], dict):
        current.env = arguments[0]
        return arguments[1:]
    return arguments


def is_in_master() -> bool:
    """Whether the instructor is running a test cell in Jupyter, where the notebook is the solution."""
    frame = sys._getframe()
    while frame.f_back and not str(frame.f_globals.get("__name__")).startswith("otter."):
        frame = frame.f_back
    return not current.question and frame.f_back is None


def jupyter_shell() -> Any:
    """None anywhere but in a Jupyter kernel."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return shell if getattr(shell, "kernel", None) else None
