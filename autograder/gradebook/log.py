"""The records of the gradebook's log, where everything that people enter is kept, and nothing is changed.

A record has a topic, a submission and a key (either may be empty). The latest record of the three counts, and the
earlier ones are its history. Any module can declare a topic of its own: its name is stored, so it never changes.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

from autograder.common.errors import InputError
from autograder.model.assignment import Assignment
from autograder.model.mark import Choice, Decision, Mark, RubricItem

Value = TypeVar("Value")


@dataclass(frozen=True)
class Topic(Generic[Value]):
    name: str
    type: type[Value]  # anything that msgspec can read back


@dataclass(frozen=True)
class Record(Generic[Value]):
    number: int  # rises through the whole log
    submission: str
    key: str
    value: Value
    author: str
    time: datetime
    replaces: int  # the number of the record before it, or 0


class Conflict(InputError):
    """Someone else wrote since the caller last looked."""

    def __init__(self, current: Record[Any] | None) -> None:
        super().__init__(f"{current.author if current and current.author else 'someone'} changed this in the meantime")
        self.current = current


ASSIGNMENT = Topic("assignment", Assignment)
PASSED_OVER = Topic("passed over", list[tuple[str, str]])  # each path of the last run, and why
SUMMARIES = Topic("summaries", bool)
REPORTED = Topic("reported", dict[str, float | None])  # a submission's automatic scores when a run last finished
MARKS = Topic("mark", Mark)  # keyed by question
REMARKS = Topic("remark", str)  # on a whole notebook
DECISIONS = Topic("decision", Decision)  # keyed by concern
CHOICES = Topic("choice", Choice)
RUBRIC_ITEMS = Topic("rubric item", RubricItem)  # keyed by the item's id
DEDUCTS = Topic("rubric deducts", bool)  # keyed by question: its rubric starts from full marks, not from zero
