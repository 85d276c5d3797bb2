"""A submission's code with its errors in place, for staff."""

from collections import defaultdict

from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.store import Gradebook
from autograder.model.result import Result
from autograder.model.status import Status
from autograder.views import attention
from autograder.views.pages import render

_MOST_CHARACTERS = 50_000  # of one cell


def is_wanted(row: Row) -> bool:
    result = row.entry.result
    return bool(result and (row.concerns or result.errors or result.stops))


def page(book: Gradebook, table: GradeTable, row: Row, report: str) -> bytes:
    result = book.full_result(row.entry.work, table.assignment.run) or Result()
    faults = defaultdict(list)
    for error in result.errors:
        faults[error.cell].append(f"Line {error.line}: {error.kind}: {error.message}")
    for stop in result.stops:
        faults[stop.cell].append(str(Status.of_stop(stop)))
    cells = enumerate(book.work(row.entry.work).cells, 1)
    return render(
        "code.html",
        language="en",
        row=row,
        report=report,
        concerns=[attention.describe(concern, row) for concern in row.concerns],
        cells=[
            (number, cell.source[:_MOST_CHARACTERS], faults[number]) for number, cell in cells if cell.kind == "code"
        ],
        failed=[(test, each.message) for test, cases in result.verdicts.items() for each in cases if not each.passed],
    )
