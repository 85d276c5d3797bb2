"""The list of students: searching, sorting, and the filters that the overview's figures link to."""

from collections.abc import Callable

from flask import Blueprint, request

from autograder.common.text import fold
from autograder.gradebook.grades import Row
from autograder.views.overview import overview
from autograder.web.context import Visit, current_visit, refuse
from autograder.web.pages.fields import Page

routes = Blueprint("students", __name__)
_FILTERS: dict[str, Callable[[Row], object]] = {
    "unmarked": lambda row: row.unmarked,
    "look": lambda row: row.concerns,
    "late": lambda row: row.timing.is_late,
    "overridden": lambda row: any(each.source == "override" for each in row.scores.values()),
    "repaired": lambda row: row.entry.result and row.entry.result.second_chances,
    "attempts": lambda row: len(row.entry.attempts) > 1,
    "no work": lambda row: not row.entry.work,
}


@routes.get("/students")
def page() -> str:
    visit, query = current_visit(), request.args
    rows, caption = _behind_figure(visit)
    if admits := _FILTERS.get(query.get("show", "")):
        rows = list(filter(admits, rows))
    if words := fold(query.get("search", "")).split():
        rows = [row for row in rows if all(map(_searched(visit, row).__contains__, words))]
    question = visit.question(query["question"]) if query.get("question") else None
    values: dict[str, Callable[[Row], float | None]] = {
        "total": lambda row: row.total,
        "points": lambda row: row.scores[question.name].points if question else None,
        "penalty": lambda row: row.penalty,
    }
    order, is_reversed = query.get("sort", "name"), bool(query.get("reverse"))
    rows = sorted(rows, key=visit.rank, reverse=is_reversed and order not in values)
    if value := values.get(order):
        rows.sort(key=lambda row: (value(row) is None, (value(row) or 0) * (-1 if is_reversed else 1)))
    return visit.render(
        "students.html", page=Page.of(rows), caption=caption, question=question, order=order, is_reversed=is_reversed
    )


def _searched(visit: Visit, row: Row) -> str:
    """With names hidden, a search for one must find nothing."""
    submission = row.submission
    if visit.marker.hides_names:
        return fold(visit.name(submission.id))
    people = (f"{each.name} {each.sid} {each.email} {each.lms_id} {each.team}" for each in submission.students)
    return fold(" ".join([submission.file, *people]))


def _behind_figure(visit: Visit) -> tuple[list[Row], str]:
    """The students in one bar, failed test or mistake of the overview, and what to call them."""
    query, t, table = request.args, visit.t, visit.table
    if not query.keys() & {"bar", "test", "mistake"}:
        return table.rows, ""
    figures, name = overview(table, t.language), query.get("question", "")
    for at, rows in enumerate(figures.bins):
        if query.get("bar") == str(at):
            low, high = (t.number(table.maximum * each / len(figures.bins)) for each in (at, at + 1))
            return rows, t("From {low} to {high} points", low=low, high=high)
    for at, (case, rows) in enumerate(next((e.failing for e in figures.questions if e.question.name == name), [])):
        if query.get("test") == str(at):
            test = case.name or t("Test {number}", number=at + 1)
            return rows, t("Failed in {question}: {test}", question=visit.title(name), test=test)
    for mistake in figures.mistakes:
        if (mistake.question, mistake.text) == (name, query.get("mistake")):
            return mistake.rows, f"{visit.title(name)} · {mistake.text}"
    refuse(t("The overview no longer has this figure."), 404)
