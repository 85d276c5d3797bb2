"""changes.csv: the scores that the last run of `grade` moved."""

from typing import NamedTuple

from autograder.common.sheets import as_text, to_csv
from autograder.common.text import Say
from autograder.gradebook import log
from autograder.gradebook.grades import GradeTable
from autograder.gradebook.store import Gradebook
from autograder.views.outputs import Outputs

FILE_NAME = "changes.csv"


class Change(NamedTuple):
    file: str
    question: str
    before: float | None
    after: float | None


def report_changes(book: Gradebook, table: GradeTable, say: Say) -> list[Change]:
    """Compare with the last run that finished. A new result under a person's mark or a rule moved no score."""
    reported = {record.submission: record.value for record in book.latest(log.REPORTED)}
    changes, moved = [], {}
    for row in (row for row in table.rows if row.entry.result and not row.entry.result.failure):
        before = reported.get(row.submission.id)
        after = {each.name: row.scores[each.name].automatic for each in table.assignment.questions if not each.manual}
        if before != after:
            moved[row.submission.id] = after
        if before is not None:
            settled = {name for name, score in row.scores.items() if score.source in ("override", "drop", "full_marks")}
            names = [name for name in before | after if before.get(name) != after.get(name) and name not in settled]
            changes += [Change(row.submission.file, name, before.get(name), after.get(name)) for name in names]
    outputs = Outputs(book, say)
    if changes:
        lines = [(as_text(file), as_text(name), before, after) for file, name, before, after in changes]
        outputs.write_now(FILE_NAME, to_csv([Change._fields, *lines]))
    else:
        outputs.remove(FILE_NAME)
    with book.transaction():
        for identifier, scores in moved.items():
            book.add(log.REPORTED, scores, submission=identifier)
    return changes
