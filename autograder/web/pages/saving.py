"""Storing a mark, for one answer or a group, unless someone else's came first."""

from dataclasses import dataclass, field, replace

from flask import Blueprint
from flask.typing import ResponseReturnValue

from autograder.gradebook import log
from autograder.gradebook.grades import Row
from autograder.gradebook.log import Record
from autograder.gradebook.marks import enter_mark
from autograder.model.mark import Mark
from autograder.web.answers.groups import SPLITS
from autograder.web.classroom import key_of
from autograder.web.context import Visit, current_visit
from autograder.web.pages.fields import sent
from autograder.web.pages.selection import Selection

routes = Blueprint("saving", __name__)


@dataclass
class Member:
    """What the marker was looking at."""

    key: str
    work: str
    seen: int  # the number of its mark, or 0


@dataclass
class _Fields:
    points: float | None = None
    items: list[str] = field(default_factory=list)
    adjustment: float | None = None
    comment: str = ""
    reason: str = ""

    def as_mark(self) -> Mark:
        return Mark(
            self.points, self.comment.strip(), self.reason.strip(), items=self.items, adjustment=self.adjustment
        )


@dataclass
class _Entry:
    action: str  # chosen by the browser, so that sending it again changes nothing
    question: str
    members: list[Member]
    mark: _Fields
    follows: str = ""  # the same tab's last action here, whose mark it has therefore seen


@dataclass
class _Preview:
    question: str
    mark: _Fields


@dataclass
class _Split:
    question: str
    key: str
    how: str  # "one", "all" or "rejoin"


def members_of(rows: list[Row], question: str) -> list[Member]:
    numbers = (row.entry.marks[question].number if question in row.entry.marks else 0 for row in rows)
    return [
        Member(key_of(row.submission.id), row.entry.work, number) for row, number in zip(rows, numbers, strict=True)
    ]


@routes.post("/api/save")
def save() -> ResponseReturnValue:
    visit, entry = current_visit(), sent(_Entry)
    question, book, author = visit.question(entry.question), visit.book, visit.marker.name
    rows, mark = [visit.row(each.key) for each in entry.members], replace(entry.mark.as_mark(), action=entry.action)
    with book.transaction():
        histories = [book.history(log.MARKS, row.submission.id, question.name) for row in rows]
        records = [each for history in histories for each in history if each.value.action == entry.action]
        if not records:
            latest = [history[-1] if history else None for history in histories]
            for member, record in zip(entry.members, latest, strict=True):
                if (
                    record
                    and record.number != member.seen
                    and not (entry.follows and record.value.action == entry.follows)
                ):
                    return _conflict(visit, entry, record, latest), 409
            for member, row in zip(entry.members, rows, strict=True):
                records.append(
                    enter_mark(book, visit.table, row, question.name, replace(mark, work=member.work), author=author)
                )
    numbers = [each.number for each in records]
    return {"first": min(numbers, default=0), "last": max(numbers, default=0)}


@routes.post("/api/preview")
def preview() -> dict[str, str]:
    """What a mark would give."""
    visit, asked = current_visit(), sent(_Preview)
    question = visit.question(asked.question)
    return {
        "points": visit.t.number(visit.table.rules.rubrics[question.name].points(asked.mark.as_mark(), question.points))
    }


@routes.post("/api/split")
def split() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Split)
    question, row = visit.question(asked.question), visit.row(asked.key)
    rows = Selection(visit, question).group_of(row).rows if asked.how == "all" else [row]
    with visit.book.transaction():
        for each in rows:
            is_split = asked.how != "rejoin"
            visit.book.add(SPLITS, is_split, submission=each.submission.id, key=question.name, author=visit.marker.name)
    return {}


def _conflict(
    visit: Visit, entry: _Entry, theirs: Record[Mark], latest: list[Record[Mark] | None]
) -> dict[str, object]:
    question = visit.question(entry.question)
    message = visit.render("marking/conflict.txt", question=question, theirs=theirs, mine=entry.mark.as_mark())
    members = [
        replace(each, seen=record.number if record else 0) for each, record in zip(entry.members, latest, strict=True)
    ]
    return {"error": " ".join(message.split()), "members": members}
