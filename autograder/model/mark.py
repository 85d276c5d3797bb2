"""What people decide."""

from dataclasses import dataclass, field


@dataclass
class Mark:
    """A person's word on one question: a manual mark, an override, or just a comment. An empty one clears the last."""

    points: float | None = None  # given outright; otherwise the rubric gives them
    comment: str = ""  # for the student
    reason: str = ""  # for staff
    work: str = ""  # the digest of the work that the person was looking at
    items: list[str] = field(default_factory=list)  # the ids of the ticked rubric items
    adjustment: float | None = None  # added to those items
    maximum: float | None = None  # the question's points when the mark was given
    automatic: float | None = None  # the score that it overrode
    action: str = ""  # shared by the marks that were entered together, so that they can be undone together

    @property
    def gives_points(self) -> bool:
        return self.points is not None or bool(self.items) or self.adjustment is not None


@dataclass
class RubricItem:
    question: str
    points: float  # negative for a deduction
    comment: dict[str, str]  # by language; under "" if it has only one
    retired: bool = False  # it no longer counts for anyone


@dataclass
class Decision:
    """The answer to something that needed a look. It holds for one attempt only."""

    accepted: bool | None  # None takes an earlier decision back
    attempt: int


@dataclass
class Choice:
    """Which of a student's attempts counts."""

    attempt: int | None  # None for the latest with a notebook; 0 for none, which takes the row out of the table
    newest: int  # the highest number that an attempt had at the time
