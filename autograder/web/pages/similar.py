"""Work that is alike, side by side. It is evidence for a person, and nothing here bears on a grade."""

import hashlib
from dataclasses import dataclass

from flask import Blueprint, request

from autograder.gradebook.log import Record, Topic
from autograder.model.submission import Student, Submission
from autograder.similarity.findings import Author, Findings, Pair
from autograder.views import similar as wording
from autograder.web.answers.names import Mask
from autograder.web.classroom import key_of
from autograder.web.context import Visit, current_visit, refuse
from autograder.web.pages.fields import Page, sent
from autograder.workflows.similar import count_uncompared, find_similar, last_findings

routes = Blueprint("similar", __name__)
_MOST_GROUPS = 20  # on one page


@dataclass(frozen=True)
class Review:
    is_dismissed: bool = False
    note: str = ""


_REVIEWS = Topic("pair review", Review)  # keyed by `_key`


@dataclass
class _Side:
    name: str
    id: str  # empty if they have no page here
    mask: Mask


@dataclass
class _Reviewed:
    key: str
    pair: Pair
    record: Record[Review] | None

    @property
    def review(self) -> Review:
        return self.record.value if self.record else Review()


@dataclass
class _Entered:
    pair: str
    seen: int
    text: str = ""
    dismiss: bool = False


@routes.get("/similar")
def page() -> str:
    visit = current_visit()
    findings = last_findings(visit.book)
    pairs = _reviewed(visit, findings)
    groups = [[pairs[_key(pair)] for pair in group] for group in (findings.groups if findings else [])]
    open_groups = ([each for each in group if not each.review.is_dismissed] for group in groups)
    return visit.render(
        "similar.html",
        findings=findings,
        uncompared=count_uncompared(visit.book, visit.table),
        page=Page.of([group for group in open_groups if group], _MOST_GROUPS),
        faint=[each for each in pairs.values() if not each.pair.stands_out and not each.review.is_dismissed],
        dismissed=[each for each in pairs.values() if each.review.is_dismissed],
        side=lambda author: _side(visit, author),
        wording=wording,
    )


@routes.get("/pair")
def pair_page() -> str:
    visit = current_visit()
    findings = last_findings(visit.book)
    found = _find(visit, findings, request.args.get("pair", ""))
    sides = [_side(visit, author) for author in (found.pair.a, found.pair.b)]
    return visit.render("pair.html", findings=findings, found=found, sides=sides, wording=wording)


@routes.post("/api/compare")
def compare() -> dict[str, str]:
    find_similar(current_visit().book)
    return {}


@routes.post("/api/review")
def review() -> dict[str, str]:
    visit, entered = current_visit(), sent(_Entered)
    key = _find(visit, last_findings(visit.book), entered.pair).key
    value = Review(entered.dismiss, entered.text.replace("\r\n", "\n").strip())
    visit.book.add(_REVIEWS, value, key=key, author=visit.marker.name, replaces=entered.seen)
    return {}


def _key(pair: Pair) -> str:
    """The same in every comparison, whichever of the two comes first."""
    return hashlib.sha256(repr(sorted((each.source, each.id) for each in (pair.a, pair.b))).encode()).hexdigest()[:20]


def _reviewed(visit: Visit, findings: Findings | None) -> dict[str, _Reviewed]:
    records = {record.key: record for record in visit.book.latest(_REVIEWS)}
    pairs = {_key(pair): pair for pair in (findings.pairs if findings else [])}
    return {key: _Reviewed(key, pair, records.get(key)) for key, pair in pairs.items()}


def _find(visit: Visit, findings: Findings | None, key: str) -> _Reviewed:
    return _reviewed(visit, findings).get(key) or refuse(visit.t("The last comparison does not have this pair."), 404)


def _side(visit: Visit, author: Author) -> _Side:
    if author.source == "solution":
        return _Side(visit.t("The master's solution"), "", Mask())
    if author.source == "class" and author.id in visit.snapshot.people.names:
        return _Side(visit.name(author.id), author.id, visit.mask(visit.entry(key_of(author.id)).submission))
    name = visit.t("An earlier term") + ("" if visit.marker.hides_names else f" · {author.who or author.file}")
    return _Side(name, "", visit.mask(Submission(author.id, author.file, students=[Student(author.who)])))
