"""What a test or a notebook imports from `gradekit`."""

from .answer import Answer
from .by_name import call, same_as_solution, variable
from .difference import close, loosely
from .entry import enter
from .mistake import Mistake
from .plots import plot
from .provided import answered, provided_code, wait_for
from .solutions import depends_on, solution
from .words import Hint

__all__ = [
    "Answer",
    "Hint",
    "Mistake",
    "answered",
    "call",
    "close",
    "depends_on",
    "enter",
    "loosely",
    "plot",
    "provided_code",
    "same_as_solution",
    "solution",
    "variable",
    "wait_for",
]
