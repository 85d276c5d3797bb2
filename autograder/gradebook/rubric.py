"""Rubrics. A mark holds the ids of its items, so changing an item re-scores everyone who has it."""

import hashlib
import math
from dataclasses import dataclass, field, replace

from autograder.common.errors import InputError
from autograder.gradebook import log
from autograder.gradebook.log import Record
from autograder.gradebook.store import Gradebook
from autograder.model.assignment import Assignment
from autograder.model.mark import Mark, RubricItem

MASTER = "the master"
_MOST_CHARACTERS = 2000


@dataclass
class Rubric:
    items: dict[str, Record[RubricItem]] = field(default_factory=dict)  # by id, oldest first; retired ones too
    deducts: bool = False  # it starts from full marks, not from zero

    def ticked(self, mark: Mark) -> list[RubricItem]:
        return [item.value for key, item in self.items.items() if key in mark.items and not item.value.retired]

    def points(self, mark: Mark, maximum: float) -> float | None:
        """What a mark gives, from 0 to `maximum`. None if it is only a comment, or only retired items."""
        if mark.points is not None:
            return min(mark.points, maximum)
        ticked = self.ticked(mark) if mark.items else []
        if not ticked and mark.adjustment is None and not (mark.items and self.deducts):
            return None
        total = maximum * self.deducts + sum(item.points for item in ticked) + (mark.adjustment or 0)
        return round(min(max(total, 0), maximum), 10)


def read_rubrics(book: Gradebook, assignment: Assignment) -> dict[str, Rubric]:
    """One for each question, perhaps empty."""
    deducts = {record.key: record.value for record in book.latest(log.DEDUCTS)}
    rubrics = {question.name: Rubric({}, deducts.get(question.name, False)) for question in assignment.questions}
    for record in book.latest(log.RUBRIC_ITEMS):
        if record.value.question in rubrics:
            rubrics[record.value.question].items[record.key] = record
    return rubrics


def save_item(
    book: Gradebook, key: str, item: RubricItem, *, author: str, replaces: int | None = None
) -> Record[RubricItem]:
    """Add an item under a new id, or change one. A question's first item with points says whether it deducts."""
    question = book.assignment().question(item.question)
    if question is None or not question.manual:
        raise InputError(f"{item.question} is not a manual question of this assignment")
    if not math.isfinite(item.points) or abs(item.points) > question.points:
        raise InputError(f"an item of {question.name} is worth from -{question.points:g} to {question.points:g} points")
    if not 0 < max((len(text.strip()) for text in item.comment.values()), default=0) <= _MOST_CHARACTERS:
        raise InputError(f"a rubric item needs a comment, of at most {_MOST_CHARACTERS} characters")
    with book.transaction():
        if item.points and book.get(log.DEDUCTS, key=question.name) is None:
            book.add(log.DEDUCTS, item.points < 0, key=question.name, author=author)
        return book.add(log.RUBRIC_ITEMS, item, key=key, author=author, replaces=replaces)


def seed_rubrics(book: Gradebook, assignment: Assignment) -> None:
    """Take in what changed in the master's rubrics since the last zip, leaving staff's own changes alone."""
    seeded = {record.key: record.value for record in book.history(log.RUBRIC_ITEMS) if record.author == MASTER}
    for entry in assignment.manifest.questions if assignment.manifest else ():
        if entry.rubric and book.get(log.DEDUCTS, key=entry.name) is None:
            book.add(log.DEDUCTS, all(each.points <= 0 for each in entry.rubric), key=entry.name, author=MASTER)
        for each in entry.rubric:
            # By its words, since its place in the list may become another item's.
            key = hashlib.sha256(repr((entry.name, sorted(each.comment.items()))).encode()).hexdigest()[:12]
            if seeded.pop(key, None) != (item := RubricItem(entry.name, each.points, each.comment)):
                book.add(log.RUBRIC_ITEMS, item, key=key, author=MASTER)
    in_use = {key for record in book.latest(log.MARKS) for key in record.value.items} if seeded else set()
    for key in seeded.keys() - in_use:
        book.add(log.RUBRIC_ITEMS, replace(seeded[key], retired=True), key=key, author=MASTER)
