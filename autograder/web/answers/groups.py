"""Answers that can be marked at once, and which of them a marker should see next."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from autograder.gradebook.grades import Row
from autograder.gradebook.log import Topic
from autograder.model.assignment import Question
from autograder.web.answers.index import AnswerIndex

SPLITS = Topic("split", bool)  # keyed by question: this answer is marked by itself


@dataclass
class Group:
    rows: list[Row]
    place: float = 0  # from 0 to 1 along the question's different answers, which shares divide
    is_blank: bool = False
    is_waiting: bool = False


def is_stale(row: Row, question: str) -> bool:
    """Its mark was given for another answer, or out of another maximum."""
    return any(each.kind in ("changed answer", "new maximum") and question in each.questions for each in row.concerns)


def is_waiting(row: Row, question: Question) -> bool:
    return question.manual and (row.scores[question.name].source == "unmarked" or is_stale(row, question.name))


def group(rows: Iterable[Row], question: Question, index: AnswerIndex, split: Container[str]) -> list[Group]:
    """In marking order. Identical answers with different marks stay apart, so one mark never replaces an unseen one."""
    if not question.manual:
        return [Group([row]) for row in rows if row.entry.work]
    ranks, groups = index.ranks[question.name], dict[tuple[object, ...], Group]()
    for row in (each for each in rows if each.entry.work):
        fingerprint, mark = index.answer(row.entry.work, question.name).fingerprint, row.entry.mark(question.name)
        waits = is_waiting(row, question)
        alone = row.submission.id in split and row.submission.id
        key = (fingerprint, alone, waits, mark.points, mark.adjustment, mark.comment, *sorted(mark.items))
        if key not in groups:
            groups[key] = Group([], ranks[fingerprint] / len(ranks), not fingerprint, waits)
        groups[key].rows.append(row)
    return sorted(groups.values(), key=lambda each: each.place)


def owner(group: Group, sharers: list[str]) -> str:
    """Each share is one stretch of the order, so that similar answers go to one marker."""
    return sharers[int(group.place * len(sharers))] if sharers else ""


def following(groups: list[Group], current: Group | None) -> list[Group]:
    """Once around, ending with `current`."""
    start = next((at + 1 for at, each in enumerate(groups) if each is current), 0)
    return groups[start:] + groups[:start]
