"""The plain records that pass between the stages."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    """What one submission may use. The defaults are for zips whose solution we have not seen run."""

    cell_seconds: float = 120
    total_seconds: float = 900
    memory: int = 4096 * MEGABYTE
    disk: int = 512 * MEGABYTE
    output: int = 32 * MEGABYTE
    processes: int = 64
    threads: int = 256


@dataclass
class Cell:
    kind: Literal["code", "markdown"]
    source: str
    id: str = ""
    ignored: bool = False
    checks: list[str] = field(default_factory=list)  # asked for by the cell's metadata
    images: list[str] = field(default_factory=list)  # pasted into a text cell, as data URLs


@dataclass
class Work:
    """What is graded: one notebook or script without its saved output, and the files beside it."""

    name: str
    cells: list[Cell]
    files: dict[str, bytes] = field(default_factory=dict)
    is_script: bool = False
    assignment: str = ""


@dataclass(frozen=True)
class Student:
    """Whatever the download tells of a person or team."""

    name: str = ""
    lms_id: str = ""
    sid: str = ""
    email: str = ""
    team: str = ""


@dataclass
class Submission:
    id: str  # stays the same when the student hands in again
    file: str
    origin: str = ""  # the PATH that held it
    lms: str = ""
    students: list[Student] = field(default_factory=list)
    submitted: datetime | None = None
    flagged_late: bool = False
    feedback_prefix: str = ""  # what the LMS expects in front of a feedback file's name
    problem: str = ""  # why there is nothing to grade
    language: str = ""

    @property
    def who(self) -> str:
        return ", ".join(name for student in self.students if (name := student.name or student.team))


@dataclass
class Case:
    hidden: bool
    points: float
    name: str = ""
    failure_message: str = ""
    code: str = ""  # of a public doctest; empty otherwise


@dataclass
class Question:
    name: str
    points: float
    test: str = ""  # the stem of its test file; empty for a manual question
    sealed: bool = False
    cases: list[Case] = field(default_factory=list)

    @property
    def manual(self) -> bool:
        return not self.test


@dataclass
class Mark:
    """A person's decision on one question: a manual mark, an override, or just a comment."""

    points: float | None
    comment: str = ""
    reason: str = ""
    work: str = ""  # the digest of the work that the person was looking at


@dataclass
class Verdict:
    passed: bool
    message: str = ""  # for staff: it can hold hidden inputs and expected values
    hint: dict[str, str] = field(default_factory=dict)  # for the student, by language


Cause = Literal["time", "total time", "memory", "disk", "output", "processes", "crash", "exit"]


@dataclass(frozen=True)
class Stop:
    """A statement or test case that had to be stopped. Cells and lines count from 1."""

    cause: Cause
    cell: int = 0
    line: int = 0
    question: str = ""


@dataclass
class CellError:
    cell: int
    line: int
    kind: str
    message: str


@dataclass
class Output:
    cell: int
    kind: Literal["text", "png"]
    data: str


@dataclass
class Result:
    scores: dict[str, float] = field(default_factory=dict)
    verdicts: dict[str, list[Verdict]] = field(default_factory=dict)
    stops: list[Stop] = field(default_factory=list)
    errors: list[CellError] = field(default_factory=list)
    missing_modules: list[str] = field(default_factory=list)  # that cells or tests failed to import
    outputs: list[Output] = field(default_factory=list)  # of the cells of manual questions
    gradescope: dict[str, Any] = field(default_factory=dict)
    failure: str = ""  # ours, so there are no scores
