"""What `build` learnt about an assignment. It travels in the zip, where stock Otter ignores it."""

from dataclasses import dataclass, field

import msgspec

from autograder.common.errors import InputError
from autograder.model.limits import Limits
from autograder.model.spare_cells import DisplayCell, FigureCell

FILE_NAME = "autograder_manifest.json"
FORMAT = 2


@dataclass
class HandoutCell:
    """A cell of the handout, by which places are found again in a student's notebook."""

    id: str  # empty for a placeholder or a note that Otter added, which marks no place
    digests: list[str]  # of its source, in each language


@dataclass
class RubricEntry:
    """A rubric item that the master gives for a manual question."""

    points: float  # negative for a deduction
    comment: dict[str, str]  # by language


@dataclass
class RestoredCell:
    """A read-only or test cell of an nbgrader release."""

    id: str
    digest: str  # of its source as released
    source: str  # what runs in its place
    check: str = ""  # the question that a test cell became


@dataclass
class QuestionEntry:
    name: str
    first: int  # its cells are outline[first:end]
    end: int
    defines: list[str] = field(default_factory=list)
    sealed: bool = False
    why_unsealed: str = ""
    manual_points: float | None = None
    prompt: dict[str, str] = field(default_factory=dict)  # by language, as is the model answer
    model_answer: dict[str, str] = field(default_factory=dict)
    title: dict[str, str] = field(default_factory=dict)  # the handout's heading, with its number
    solution: list[str] = field(default_factory=list)  # the code cells of its solution block
    stub: list[str] = field(default_factory=list)  # what the handouts have in their place
    feeds: list[str] = field(default_factory=list)  # later questions to which a mistake here is carried forward
    blank_points: float = 0  # what its stub earns once the earlier questions are solved
    forbid: list[str] = field(default_factory=list)
    rubric: list[RubricEntry] = field(default_factory=list)
    silent_cases: list[int] = field(default_factory=list)  # the test cases in which the solution printed nothing


@dataclass
class Manifest:
    name: str
    questions: list[QuestionEntry]
    outline: list[HandoutCell]
    format: int = FORMAT
    judge_only: list[str] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)  # statements that the judge runs for itself
    answers: list[str] = field(default_factory=list)  # every other name that the solution binds
    libraries: list[str] = field(default_factory=list)  # modules worth preloading
    draws: bool = False  # a manual question has a figure
    openings: list[list[str]] = field(default_factory=list)  # each handout's code before its first question
    display_cells: list[DisplayCell] = field(default_factory=list)
    figure_cells: list[FigureCell] = field(default_factory=list)
    student_modules: list[str] = field(default_factory=list)  # shipped files that students complete
    restored_cells: list[RestoredCell] = field(default_factory=list)
    raising_cells: list[str] = field(default_factory=list)  # digests of the given cells that raise on purpose
    limits: Limits = field(default_factory=Limits)


def parse(data: bytes) -> Manifest:
    try:
        version = msgspec.json.decode(data, type=dict).get("format")
        if version not in (1, FORMAT):  # format 2 only adds fields
            raise InputError(f"its manifest has format {version}: upgrade notebook-autograder to read it")
        return msgspec.json.decode(data, type=Manifest)
    except msgspec.DecodeError as error:
        raise InputError(f"its manifest is damaged ({error}): build the zip again") from None


def serialise(manifest: Manifest) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest), indent=1)
