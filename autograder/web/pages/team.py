"""The markers: their links, their shares, how far each has got, and how generous each is."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

from flask import Blueprint

from autograder.common.text import fold
from autograder.web import markers
from autograder.web.context import Visit, current_visit, refuse
from autograder.web.pages.fields import sent
from autograder.web.pages.selection import Selection

routes = Blueprint("team", __name__)


@dataclass
class _Tally:
    name: str
    marked: int
    mean: float | None  # without blank answers, which would make whoever met them look harsh
    left: int | None  # None if they have no share


@dataclass
class _Named:
    name: str


@dataclass
class _Share:
    question: str
    name: str
    takes: bool


@dataclass
class _Preferences:
    hides_names: str = ""
    language: Literal["", "en", "fr"] = ""


@routes.get("/team")
def page() -> str:
    visit = current_visit()
    team = markers.everyone(visit.book)
    selections = [Selection(visit, question) for question in visit.table.assignment.questions if question.manual]
    return visit.render("team.html", team=team, questions=[(each, _tallies(each, team)) for each in selections])


@routes.post("/api/invite")
def invite() -> dict[str, str]:
    visit, name = _as_host(), sent(_Named).name
    if any(fold(each.name) == fold(name) for each in markers.everyone(visit.book)):
        refuse(visit.t("A marker already has this name."))
    markers.invite(visit.book, name, hides_names=visit.marker.hides_names)
    return {}


@routes.post("/api/withdraw")
def withdraw() -> dict[str, str]:
    visit, name = _as_host(), sent(_Named).name
    for marker in markers.everyone(visit.book):
        if marker.name == name != visit.marker.name:
            markers.withdraw(visit.book, marker)
    return {}


@routes.post("/api/share")
def share() -> dict[str, str]:
    asked = sent(_Share)
    visit = current_visit() if asked.name == current_visit().marker.name else _as_host()
    if all(each.name != asked.name for each in markers.everyone(visit.book)):
        refuse(visit.t("No marker has this name."))
    markers.set_share(visit.book, visit.question(asked.question).name, asked.name, takes=asked.takes)
    return {}


@routes.post("/api/preferences")
def prefer() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Preferences)
    language = asked.language or visit.marker.language
    markers.save(visit.book, replace(visit.marker, hides_names=bool(asked.hides_names), language=language))
    return {}


def _as_host() -> Visit:
    visit = current_visit()
    if not visit.marker.is_host:
        refuse(visit.t("Only whoever started autograder mark can do this."), 403)
    return visit


def _tallies(selection: Selection, team: list[markers.Marker]) -> list[_Tally]:
    question = selection.question.name
    given: dict[str, list[float | None]] = defaultdict(list, {each.name: [] for each in team})
    for group in selection.groups:
        for row in (each for each in group.rows if each.scores[question].source == "mark"):
            given[row.entry.marks[question].author].append(None if group.is_blank else row.scores[question].points)
    tallies = []
    for name, points in given.items():
        written = [each for each in points if each is not None]
        left = selection.left_for(name) if name in selection.sharers else None
        tallies.append(_Tally(name, len(points), statistics.fmean(written) if written else None, left))
    return tallies
