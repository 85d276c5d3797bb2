"""What a route has at hand: the server's shared state, and this request's marker, words and view of the class."""

import functools
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NoReturn, get_args
from urllib.parse import urlencode

from flask import abort, g, render_template

from autograder.common.errors import InputError
from autograder.gradebook.concerns import Concern
from autograder.gradebook.entries import Entry
from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.log import Record
from autograder.gradebook.store import Gradebook
from autograder.model.assignment import Question
from autograder.model.status import Problem, Status
from autograder.model.submission import Submission
from autograder.views import attention
from autograder.views.words import status_text, titles
from autograder.web.answers.names import MASK, Mask, NameMask
from autograder.web.classroom import Classroom, Snapshot, key_of
from autograder.web.markers import Marker, Tokens
from autograder.web.presence import Presence
from autograder.web.publisher import Publisher
from autograder.web.words import Words


@dataclass
class Site:
    folder: Path
    classroom: Classroom
    publisher: Publisher
    tokens: Tokens
    port: int
    public_url: str
    presence: Presence = field(default_factory=Presence)

    def link(self, marker: Marker) -> str:
        return f"{self.public_url.rstrip('/') or f'http://127.0.0.1:{self.port}'}/?token={self.tokens.of(marker)}"


@dataclass
class Visit:
    """Names reach a page only through these methods, so that a marker who hides them is never sent one."""

    site: Site
    book: Gradebook
    marker: Marker
    t: Words

    @functools.cached_property
    def snapshot(self) -> Snapshot:
        try:
            return self.site.classroom.current(self.book)
        except InputError as error:  # a TOML file is being edited: a mark must wait, not be refused
            refuse(str(error), 503)

    @property
    def table(self) -> GradeTable:
        return self.snapshot.table

    def row(self, key: str) -> Row:
        return self.snapshot.rows.get(key) or refuse(self.t("This submission is not in the table."), 404)

    def entry(self, key: str) -> Entry:
        """Even one that staff left out of the table."""
        return (
            next((each for each in self.table.left_out if key_of(each.submission.id) == key), None)
            or self.row(key).entry
        )

    def question(self, name: str) -> Question:
        return self.table.assignment.question(name) or refuse(self.t("This question is not in the assignment."), 404)

    @functools.cached_property
    def titles(self) -> dict[str, str]:
        return titles(self.table.assignment, self.t.language)

    def title(self, question: str) -> str:
        return self.titles.get(question, question)

    def author(self, record: Record[Any]) -> str:
        """Format 1 recorded none."""
        return record.author or self.t("someone")

    def status(self, status: Status) -> str:
        return status_text(self._discreet(status), self.t.language)

    def _discreet(self, status: Status) -> Status:
        """A problem's detail names files."""
        return Status(status.kind) if self.marker.hides_names and status.kind in get_args(Problem) else status

    def describe(self, concern: Concern, row: Row) -> tuple[str, str]:
        if self.marker.hides_names and concern.kind in ("no work", "later attempt"):
            concern = replace(concern, detail=MASK, status=concern.status and self._discreet(concern.status))
        cause, action = attention.describe(concern, row, self.t.language, self.titles)
        return self.mask(row.submission).text(cause), action

    def name(self, identifier: str) -> str:
        people = self.snapshot.people
        if self.marker.hides_names:
            return self.t("Submission {alias}", alias=people.aliases[identifier])
        return people.names[identifier]

    def mask(self, submission: Submission) -> Mask:
        return NameMask(submission, self.snapshot.people.vocabulary) if self.marker.hides_names else Mask()

    def rank(self, row: Row) -> str | int:
        """For sorting by name. Alphabetical order would give hidden names away."""
        people = self.snapshot.people
        return (people.aliases if self.marker.hides_names else people.ranks)[row.submission.id]

    def render(self, template: str, **values: object) -> str:
        shared = {"visit": self, "t": self.t, "marker": self.marker, "assignment": self.table.assignment}
        return render_template(template, **shared, **values)


def current_visit() -> Visit:
    return g.visit


def refuse(message: str, status: int = 400) -> NoReturn:
    abort(status, message)


def link(page: str, /, **query: object) -> str:
    """Relative, as every address must be. Empty values are left out."""
    return f"{page}?{urlencode({name: value for name, value in query.items() if value not in (None, '')})}".rstrip("?")
