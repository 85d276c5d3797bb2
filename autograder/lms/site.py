"""An assignment on an LMS's site, as `pull` and `push` see it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from autograder.lms.people import Person
from autograder.model.submission import Student

NEVER = datetime(2999, 1, 1, tzinfo=UTC)  # the due date of someone who was freed from it
PAGE_KINDS = ("feedback", "practice")


class Declined(Exception):
    """The LMS will not do this for one student. The others can go on."""


@dataclass
class RemoteFile:
    path: str  # as the student named it, so not to be trusted
    size: int
    version: str  # changes when the content does
    url: str


@dataclass
class Upload:
    submitted: datetime
    files: list[RemoteFile]
    draft: bool = False


@dataclass
class Party:
    """A student, or a team that hands in together."""

    id: str  # of their submission in the gradebook
    students: list[Student]
    uploads: list[Upload] = field(default_factory=list)  # oldest first; those that the LMS still shows
    extension: datetime | None = None
    is_due_hidden: bool = False  # the LMS would not tell whether they have a due date of their own
    feedback_prefix: str = ""

    @property
    def name(self) -> str:
        return self.students[0].team or ", ".join(student.name for student in self.students)


@dataclass(eq=False)
class Account(Person):
    """A student, with what the LMS now holds for them."""

    submitted: datetime | None = None
    attempt: int = 0
    frozen: str = ""  # why no change would count
    graded_with: str = ""  # those who share this get one grade, whichever of them it is sent to

    @property
    def label(self) -> str:
        return f"{self.name} ({self.lms_id})"


@dataclass
class Page:
    kind: str  # one of PAGE_KINDS, and the start of its file's name
    data: bytes
    note: str  # a sentence to go with it, where the LMS needs one


class Site(Protocol):
    """`download` and `send` are called from several threads at once, for different students or teams."""

    lms: str
    address: str
    title: str
    due: datetime | None
    maximum: float | None  # None unless it is graded in points
    takes_bonus: bool  # a grade above the maximum
    keeps_grade: bool  # when the student starts another attempt

    def open(self) -> None:
        """Read the attributes above."""

    def close(self) -> None: ...

    def parties(self) -> list[Party]: ...

    def download(self, file: RemoteFile, to: Path) -> None: ...

    def accounts(self) -> list[Account]: ...

    def deducts_for_lateness(self) -> bool: ...

    def require_pages(self, *, before_grading: bool) -> None:
        """Raise InputError if the assignment's settings keep pages from reaching students unharmed."""

    def send(self, account: Account, grade: float | None, page: Page | None) -> None:
        """Leave all else as it is. Sending the same twice adds nothing. Raise Declined if the grade is no longer
        the account's, or if the LMS does not take the new one."""


def same_grade(one: float | None, other: float | None) -> bool:
    return one is other if one is None or other is None else abs(one - other) < 0.004
