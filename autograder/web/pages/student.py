"""One student's page, with all that a regrade request calls for."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from flask import Blueprint, Response, request
from markupsafe import Markup

from autograder.common.text import unicode_text
from autograder.gradebook.entries import Entry
from autograder.gradebook.marks import choose_attempt, enter_remark
from autograder.gradebook.store import Attempt
from autograder.views import feedback
from autograder.web import access
from autograder.web.answers import locate
from autograder.web.answers.render import MOST_CHARACTERS
from autograder.web.context import Visit, current_visit, refuse
from autograder.web.pages.fields import sent
from autograder.web.pages.history import steps
from autograder.web.pages.notebook import OpenWork, open_work
from autograder.web.pages.queue import Case

routes = Blueprint("student", __name__)
_MOST_MODULES = 20


@dataclass
class _Remark:
    key: str
    text: str
    seen: int


@dataclass
class _Choice:
    key: str
    attempt: int  # 0 leaves the student out, and -1 goes back to the latest with a notebook


@routes.get("/student")
def page() -> str:
    visit, key = current_visit(), request.args.get("key", "")
    entry, row = visit.entry(key), visit.snapshot.rows.get(key)
    attempt, run = _attempt(entry), visit.table.assignment.run
    work = open_work(visit, attempt) if attempt.work else None
    return visit.render(
        "student.html",
        key=key,
        entry=entry,
        row=row,
        attempt=attempt,
        work=work,
        modules=_modules(visit, work) if work else {},
        result=visit.book.full_result(entry.work, run),
        results={each.number: visit.book.result(each.work, run) for each in entry.attempts},
        cases=[Case(row, concern) for concern in row.concerns] if row else [],
        changes=[[step] for step in reversed(steps(visit.book, entry.submission.id))],
    )


@routes.get("/feedback")
def feedback_page() -> Response:
    visit = current_visit()
    row = visit.row(request.args.get("key", ""))
    mask = visit.mask(row.submission)
    if visit.marker.hides_names:
        nameless = replace(row.submission, students=[], file=visit.name(row.submission.id))
        row = replace(row, entry=replace(row.entry, attempt=replace(row.entry.attempt, submission=nameless)))
    head, tag, body = feedback.page(visit.book, visit.table, row).decode().partition("<body")
    return Response(head + str(mask.html(Markup(tag + body))), headers={"Content-Security-Policy": access.INERT})


@routes.get("/file")
def file() -> Response:
    """An image is shown. Anything else is only ever a download, and has no name of the student's."""
    visit = current_visit()
    attempt, digest = _attempt(visit.entry(request.args.get("key", ""))), request.args.get("digest", "")
    files = visit.book.files_of(attempt.work) if attempt.work else {}
    name = next((each for each in locate.readable_files(files) if files[each] == digest), None)
    if name is None:
        refuse(visit.t("This file was not handed in."), 404)
    data, kind = visit.book.file(digest), locate.image_type(name)
    response = Response(data, mimetype=kind or "application/octet-stream")
    response.headers["Content-Security-Policy"] = access.INERT
    if not kind:
        response.headers.set("Content-Disposition", "attachment", filename=digest[:8] + PurePosixPath(name).suffix)
    return response


@routes.post("/api/remark")
def remark() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Remark)
    text = asked.text.replace("\r\n", "\n").strip()
    enter_remark(visit.book, visit.row(asked.key), text, author=visit.marker.name, replaces=asked.seen)
    return {}


@routes.post("/api/attempt")
def choose() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Choice)
    number = None if asked.attempt < 0 else asked.attempt
    choose_attempt(visit.book, visit.entry(asked.key), number, author=visit.marker.name)
    return {}


def _attempt(entry: Entry) -> Attempt:
    return next(
        (each for each in entry.attempts if each.number == request.args.get("attempt", type=int)), entry.attempt
    )


def _modules(visit: Visit, work: OpenWork) -> dict[str, tuple[Markup, bool]]:
    """By name: the code, and whether it was cut."""
    shown = work.renderer
    names = [name for name in shown.files if name.endswith(".py")][:_MOST_MODULES]
    sources = {name: unicode_text(visit.book.file(shown.files[name])) for name in names}
    return {name: (shown.code(source), len(source) > MOST_CHARACTERS) for name, source in sources.items()}
