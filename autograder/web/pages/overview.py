"""The class at a glance. Each figure links to the list of the students behind it."""

from flask import Blueprint

from autograder.gradebook import log
from autograder.views.overview import class_warnings, overview
from autograder.web.answers.names import MASK
from autograder.web.context import Visit, current_visit
from autograder.web.pages.selection import Selection

routes = Blueprint("overview", __name__)


@routes.get("/overview")
def page() -> str:
    visit = current_visit()
    table = visit.table
    return visit.render(
        "overview.html",
        table=table,
        figures=overview(table, visit.t.language),
        warnings=[_with_names(visit, each) for each in class_warnings(table, visit.t.language)],
        selections=[Selection(visit, question) for question in table.assignment.questions if question.manual],
        passed_over=visit.book.get(log.PASSED_OVER) or [],
    )


def _with_names(visit: Visit, warning: str) -> str:
    """A warning lists files. Put in their place what this marker calls those students."""
    aliases = {row.submission.file: row.submission.id for row in visit.table.rows if row.submission.file in warning}
    strangers = visit.table.deadline.unmatched if visit.marker.hides_names else []
    for name in sorted([*aliases, *strangers], key=len, reverse=True):
        warning = warning.replace(name, visit.name(aliases[name]) if name in aliases else MASK)
    return warning
