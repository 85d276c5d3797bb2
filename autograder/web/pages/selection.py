"""One question's answers as a marker steps through or lists them, perhaps only those with a rubric item or a marker."""

from dataclasses import dataclass

from autograder.gradebook.grades import Row
from autograder.model.assignment import Question
from autograder.web import markers
from autograder.web.answers import groups
from autograder.web.answers.groups import Group
from autograder.web.context import Visit


@dataclass
class Filter:
    item: str = ""
    by: str = ""
    show: str = ""  # "unmarked" or "marked"

    def __bool__(self) -> bool:
        return bool(self.item or self.by or self.show)

    def admits(self, row: Row, question: Question) -> bool:
        record = row.entry.marks.get(question.name)
        return (
            (not self.item or self.item in row.entry.mark(question.name).items)
            and (not self.by or bool(record and record.author == self.by and record.value.gives_points))
            and (not self.show or groups.is_waiting(row, question) == (self.show == "unmarked"))
        )


class Selection:
    def __init__(self, visit: Visit, question: Question) -> None:
        self.question = question
        latest = visit.book.latest(groups.SPLITS)
        self.split = {each.submission for each in latest if each.key == question.name and each.value}
        rows = sorted(visit.table.rows, key=visit.rank)
        self.groups = groups.group(rows, question, visit.snapshot.answers, self.split)
        self.sharers = markers.sharers(visit.book, question.name)
        self.total = sum(len(each.rows) for each in self.groups)
        self.waiting = [each for each in self.groups if each.is_waiting]
        self.left = sum(len(each.rows) for each in self.waiting)

    def group_of(self, row: Row) -> Group:
        """A submission with nothing to grade is in no group, but can still be given points."""
        return next((each for each in self.groups if any(other is row for other in each.rows)), None) or Group([row])

    def left_for(self, marker: str) -> int:
        return sum(len(each.rows) for each in self.waiting if groups.owner(each, self.sharers) == marker)

    def matching(self, wanted: Filter) -> list[Group]:
        return [each for each in self.groups if any(wanted.admits(row, self.question) for row in each.rows)]
