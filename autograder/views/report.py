"""report.html: the class on one self-contained page, for staff."""

from autograder.gradebook.grades import GradeTable
from autograder.views import attention, code_view, overview
from autograder.views.pages import render
from autograder.views.table import notes
from autograder.views.words import titles


def page(table: GradeTable, passed_over: list[tuple[str, str]]) -> bytes:
    return render(
        "report.html",
        language="en",
        table=table,
        figures=overview.overview(table),
        guarantee=overview.guarantee(table.assignment),
        warnings=overview.class_warnings(table),
        titles=titles(table.assignment, "en"),
        needing=[(row, concern, *attention.describe(concern, row)) for row, concern in table.needing_a_look],
        has_code_page=code_view.is_wanted,
        notes=notes,
        passed_over=passed_over,
    )
