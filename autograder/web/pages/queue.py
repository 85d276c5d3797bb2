"""What needs a look, gathered by cause, and the overrides."""

import itertools
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from flask import Blueprint, request
from markupsafe import Markup

from autograder.gradebook.concerns import Concern
from autograder.gradebook.grades import Row
from autograder.gradebook.marks import decide
from autograder.web.classroom import key_of
from autograder.web.context import Visit, current_visit, refuse
from autograder.web.pages.fields import Page, sent
from autograder.web.pages.notebook import open_work

routes = Blueprint("queue", __name__)
_PAGE_SIZE = 25  # causes, or cases of one cause
_MOST_SHOWN = 8  # of one cause, until it is opened by itself
_ANSWERS = {"accept": True, "refuse": False, "reopen": None}


@dataclass
class Case:
    row: Row
    concern: Concern
    code: Markup | None = None  # the answer in doubt

    @property
    def seen(self) -> int:
        record = self.row.entry.decisions.get(self.concern.key)
        return record.number if record else 0

    @property
    def reference(self) -> str:
        return f"{key_of(self.row.submission.id)} {self.seen} {self.concern.key}"


@dataclass
class _Decision:
    answer: Literal["accept", "refuse", "reopen"]
    cases: str  # a reference on each line


@dataclass
class _Cause:
    cases: list[Case]
    shown: Page[Case]


@routes.get("/queue")
def page() -> str:
    visit, only = current_visit(), request.args.get("cause")
    by_cause: dict[str, list[Case]] = defaultdict(list)
    ordered = sorted(
        visit.table.needing_a_look, key=lambda pair: (not pair[1].waits, -pair[1].stake, visit.rank(pair[0]))
    )
    for row, concern in ordered:
        if only in (None, concern.cause):
            by_cause[concern.cause].append(Case(row, concern))
    page = Page.of(list(by_cause.values()), _PAGE_SIZE)
    causes = [
        _Cause(cases, Page.of(cases, _PAGE_SIZE) if only else Page(cases[:_MOST_SHOWN], len(cases), 1, 1))
        for cases in page.items
    ]
    in_doubt = (case for cause in causes for case in cause.shown.items if case.concern.kind in ("held", "contradicted"))
    for case in itertools.islice(in_doubt, _PAGE_SIZE):
        case.code = _code(visit, case)
    handled = sum(len(row.handled) for row in visit.table.rows)
    return visit.render("queue.html", page=page, causes=causes, only=only, handled=handled)


@routes.get("/handled")
def handled() -> str:
    visit = current_visit()
    cases = [Case(row, concern) for row in visit.table.rows for concern in row.handled]
    return visit.render("handled.html", page=Page.of(sorted(cases, key=lambda case: -case.seen)))


@routes.post("/api/decide")
def settle() -> dict[str, str]:
    """The cases are listed by reference, so that "all" never reaches one that came after the page was made."""
    visit = current_visit()
    asked, snapshot = sent(_Decision), visit.snapshot
    with visit.book.transaction():
        for case in asked.cases.splitlines():
            key, _, rest = case.partition(" ")
            seen, _, name = rest.partition(" ")
            row = snapshot.rows.get(key)
            concern = next((each for each in (*row.concerns, *row.handled) if each.key == name), None) if row else None
            if row is None or concern is None or not seen.isdecimal():
                refuse(visit.t("This has been settled in another way. Reload the page."), 409)
            decide(visit.book, row, concern, _ANSWERS[asked.answer], author=visit.marker.name, replaces=int(seen))
    return {}


@routes.get("/overrides")
def overrides() -> str:
    visit = current_visit()
    found = [
        (row, name) for row in visit.table.rows for name, score in row.scores.items() if score.source == "override"
    ]
    return visit.render(
        "overrides.html", page=Page.of(sorted(found, key=lambda pair: -pair[0].entry.marks[pair[1]].number))
    )


def _code(visit: Visit, case: Case) -> Markup | None:
    work = open_work(visit, case.row.entry.attempt)
    place = work.places[case.concern.questions[0]]
    cells = [work.renderer.work.cells[at] for at in place.written]
    return work.renderer.code("\n\n".join(cell.source for cell in cells if cell.kind == "code")) or None
