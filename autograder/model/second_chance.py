"""A repair of an accident, or a mistake carried forward."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    "failing line",  # left out, so that the rest of its cell runs
    "not code",  # prose or a syntax error beside an answer, left out
    "path",  # to a file that the assignment ships
    "changed folder",  # left out, so that the assignment's files are found
    "leftover stub",
    "late import",
    "late definition",  # it stands below the code that needs it
    "late answer",  # it stands below its check
    "text cell",  # proposed only
    "near name",  # proposed only
    "carried forward",
    "lenient doctest",
    "harmless warning",  # which fails a test under nbgrader
]


@dataclass
class SecondChance:
    kind: Kind
    # The new scores of the questions that it raises. Accidents that were repaired together share them.
    scores: dict[str, float] = field(default_factory=dict)
    cell: int = 0  # in the notebook as it was handed in; cells and lines count from 1
    line: int = 0
    code: str = ""  # that line
    name: str = ""  # the name or file concerned
    questions: list[str] = field(default_factory=list)  # those whose mistakes were carried forward
