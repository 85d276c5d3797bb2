"""What grading found in one piece of work."""

from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.model.diagnosis import Diagnosis, Failure, Frame
from autograder.model.second_chance import SecondChance

Cause = Literal["time", "total time", "memory", "disk", "output", "processes", "crash", "exit"]
Leniency = Literal["", "numpy scalar", "extra print", "printed, not returned", "warning"]
Opinion = Literal["", "confirms", "contradicts", "cannot tell", "forged"]
PASSED, FAILED = "✅ Test case passed", "❌ Test case failed"  # as Otter starts a case's message


@dataclass
class Outcome:
    """What one test case gave in one process."""

    passed: bool  # as under Otter
    message: str = ""
    hint: dict[str, str] = field(default_factory=dict)
    # Of a doctest: whether it passes with NumPy's scalars read as plain ones, and then with printed text left out.
    passed_as_plain: bool = False
    passed_by_value: bool = False
    printed: bool = False  # by the code under test
    only_warned: bool = False  # a test from nbgrader, which failed for a warning alone
    failure: Failure | None = None
    limit: str = ""  # what the judge could not do
    forged: bool = False  # the judge met an object that agrees with anything
    stopped: Cause | None = None
    imported: list[str] = field(default_factory=list)  # libraries that the judge needed for the student's values


@dataclass
class Verdict:
    passed: bool
    message: str = ""  # for staff: it can hold hidden inputs and expected values
    hint: dict[str, str] = field(default_factory=dict)  # for the student, by language
    printed: bool = False  # by the code under test, in a doctest
    leniency: Leniency = ""  # why `passed` is not Otter's verdict
    opinion: Opinion = ""  # the judge's, where it is in doubt or the zip is not ours, of a pass on the real objects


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
    statement: int = 0  # the first line of the top-level statement that failed
    frames: list[Frame] = field(default_factory=list)


@dataclass
class Output:
    cell: int
    kind: Literal["text", "png", "jpeg", "svg", "html", "markdown", "latex"]
    data: str


@dataclass
class Hold:
    """A question whose score a person must decide. `Result.scores` has what it earns if they refuse."""

    question: str
    kind: Literal["disagreement", "judge limit", "sandbox limit"]
    points: float  # if they accept
    detail: str = ""  # for staff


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
    traceback: str = ""  # of that failure
    holds: list[Hold] = field(default_factory=list)
    second_chances: list[SecondChance] = field(default_factory=list)  # already counted in `scores`
    proposals: list[SecondChance] = field(default_factory=list)  # counted only if a person accepts them
    diagnoses: dict[str, Diagnosis] = field(default_factory=dict)  # for each question that lost points
