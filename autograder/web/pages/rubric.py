"""Listing and editing a question's rubric."""

from collections import Counter
from dataclasses import dataclass, replace

from flask import Blueprint

from autograder.common.sheets import number
from autograder.gradebook import log
from autograder.gradebook.log import Record
from autograder.gradebook.rubric import save_item
from autograder.model.mark import RubricItem
from autograder.web.context import Visit, current_visit, refuse
from autograder.web.pages.fields import sent

routes = Blueprint("rubric", __name__)
_KEYS = "ABCDEFGHIJKLMOPQTUVWXYZ"  # letters, so that digits are always points; N, R and S are the page's own


@dataclass
class ListedItem:
    record: Record[RubricItem]
    shortcut: str
    uses: int


@dataclass
class _Edit:
    question: str
    id: str
    seen: int
    points: str
    text: str
    other: str = ""  # the same in the other language, for a class that has both
    retire: bool = False


@dataclass
class _Start:
    question: str
    deducts: bool


def listed_items(visit: Visit, question: str) -> list[ListedItem]:
    """A removed item keeps its letter, so that no other's moves."""
    uses = Counter(
        key for row in visit.table.rows if question in row.entry.marks for key in row.entry.mark(question).items
    )
    records = enumerate(visit.table.rules.rubrics[question].items.values())
    return [ListedItem(each, _KEYS[at : at + 1], uses[each.key]) for at, each in records if not each.value.retired]


@routes.post("/api/item")
def edit() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Edit)
    question, t = visit.question(asked.question), visit.t
    known = visit.table.rules.rubrics[question.name].items.get(asked.id)
    points, text, other = number(asked.points.replace("−", "-")), asked.text.strip(), asked.other.strip()
    if known and asked.retire:
        item = replace(known.value, retired=True)
    elif points is None or abs(points) > question.points:
        refuse(t("Give from −{maximum} to {maximum} points.", maximum=t.number(question.points)))
    elif not text:
        refuse(t("Say what the item is for: the student reads it."))
    else:
        item = RubricItem(question.name, points, {t.language: text, t.other_language: other} if other else {"": text})
    save_item(visit.book, asked.id, item, author=visit.marker.name, replaces=asked.seen)
    return {}


@routes.post("/api/start")
def start() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Start)
    visit.book.add(log.DEDUCTS, asked.deducts, key=visit.question(asked.question).name, author=visit.marker.name)
    return {}
