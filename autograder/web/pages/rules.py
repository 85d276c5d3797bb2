"""Dropping a question and granting an extension. Both edit the TOML files in OUT, which stay the only record."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from flask import Blueprint

from autograder.gradebook.deadline import grant_extension
from autograder.gradebook.scoring import Rule, set_rule
from autograder.web.context import current_visit, refuse
from autograder.web.pages.fields import sent

routes = Blueprint("rules", __name__)


@dataclass
class _Scoring:
    question: str
    rule: Literal[Rule, ""]


@dataclass
class _Extension:
    key: str
    until: str = ""
    remove: bool = False


@routes.get("/rules")
def page() -> str:
    visit = current_visit()
    deadline = visit.table.deadline
    rows = sorted(visit.table.rows, key=visit.rank)
    extended = [row for row in rows if row.submission.id in deadline.extensions]
    return visit.render(
        "rules.html", deadline=deadline, extended=extended, late=sum(row.timing.is_late for row in rows)
    )


@routes.post("/api/scoring")
def score() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Scoring)
    set_rule(visit.book.folder, visit.table.assignment, visit.question(asked.question).name, asked.rule or None)
    return {}


@routes.post("/api/extension")
def extend() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Extension)
    try:
        until = None if asked.remove else datetime.fromisoformat(asked.until)
    except ValueError:
        refuse(visit.t("Give a date and a time."))
    grant_extension(visit.book.folder, visit.row(asked.key).submission, until)
    return {}
