"""Everything that people entered, newest first, and undoing any of it. An undo is one more entry in the log."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint

from autograder.gradebook import log
from autograder.gradebook.log import Conflict, Record, Topic
from autograder.gradebook.rubric import MASTER
from autograder.gradebook.store import Gradebook
from autograder.model.mark import Mark
from autograder.web.context import current_visit
from autograder.web.pages.fields import Page, sent

routes = Blueprint("history", __name__)
# For each topic, the value that takes back a first record.
_NOTHING: dict[Topic[Any], Callable[[Any], object]] = {
    log.MARKS: lambda _: Mark(),
    log.REMARKS: lambda _: "",
    log.DECISIONS: lambda decision: replace(decision, accepted=None),
    log.CHOICES: lambda choice: replace(choice, attempt=None),
    log.RUBRIC_ITEMS: lambda item: replace(item, retired=True),
    log.DEDUCTS: lambda deducts: not deducts,
}
_TOGETHER_SECONDS = 0.2


@dataclass
class Step:
    topic: Topic[Any]
    record: Record[Any]
    before: Any  # None if nothing came before
    current: Record[Any]

    @property
    def can_be_undone(self) -> bool:
        return bool(self.current.value == self.record.value)


@dataclass
class _Span:
    """Of record numbers."""

    first: int
    last: int


@dataclass
class _Restoring:
    number: int
    seen: int  # the number of the record that counts now


def steps(book: Gradebook, submission: str | None = None) -> list[Step]:
    """Oldest first."""
    found = []
    for topic in _NOTHING:
        records = book.history(topic, submission)
        values = {each.number: each.value for each in records}
        latest = {(each.submission, each.key): each for each in records}
        found += [Step(topic, each, values.get(each.replaces), latest[each.submission, each.key]) for each in records]
    return sorted(found, key=lambda step: step.record.number)


@routes.get("/history")
def page() -> str:
    visit = current_visit()
    changes: list[list[Step]] = []
    for step in steps(visit.book):
        if step.record.author == MASTER or (step.topic == log.DEDUCTS and step.before is None):
            continue  # nobody chose these here
        if changes and _are_one_change(changes[-1][-1], step):
            changes[-1].append(step)
        else:
            changes.append([step])
    return visit.render("history.html", page=Page.of(changes[::-1]))


@routes.post("/api/undo")
def undo() -> dict[str, str]:
    """All of a change, or none of it if someone has since changed a part."""
    visit, span = current_visit(), sent(_Span)
    with visit.book.transaction():
        for step in (each for each in steps(visit.book) if span.first <= each.record.number <= span.last):
            record = step.record
            before = _NOTHING[step.topic](record.value) if step.before is None else step.before
            if not step.can_be_undone and step.current.value != before:
                raise Conflict(step.current)
            visit.book.add(step.topic, before, submission=record.submission, key=record.key, author=visit.marker.name)
    return {}


@routes.post("/api/restore")
def restore() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Restoring)
    for step in (each for each in steps(visit.book) if each.record.number == asked.number):
        record, author = step.record, visit.marker.name
        visit.book.add(
            step.topic, record.value, submission=record.submission, key=record.key, author=author, replaces=asked.seen
        )
    return {}


def _are_one_change(one: Step, other: Step) -> bool:
    """The same thing done to several students at once."""
    first, second = one.record, other.record
    return (
        (one.topic, first.author, first.key, first.number + 1)
        == (other.topic, second.author, second.key, second.number)
        and first.submission != second.submission
        and (second.time - first.time).total_seconds() < _TOGETHER_SECONDS
        and (one.topic != log.MARKS or first.value.action == second.value.action)
        and (one.topic != log.DECISIONS or first.value.accepted == second.value.accepted)
    )
