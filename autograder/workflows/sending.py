"""Writes to the LMS's site, and logs each write in the gradebook so that a run can be repeated or resumed."""

import contextlib
import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from tqdm import tqdm

from autograder.common.errors import InputError
from autograder.common.text import listing
from autograder.gradebook.grades import GradeTable
from autograder.gradebook.log import Record, Topic
from autograder.gradebook.store import Gradebook
from autograder.lms.parallel import in_parallel
from autograder.lms.site import Account, Declined, Page, Site
from autograder.lms.systems import open_site
from autograder.model.submission import Submission
from autograder.workflows.exclusive import exclusive

_LOCK = ".push.lock"


@dataclass
class Sent:
    """Logged before a request, in case we never learn its outcome, and again once the LMS has taken it."""

    grade: float | None
    page: str  # its digest
    attempt: int
    is_confirmed: bool = False


@dataclass
class Change:
    account: Account
    grade: float | None
    page: Page | None = None

    @property
    def who(self) -> str:
        return self.account.label

    @property
    def before(self) -> float | None:
        return self.account.grade


@dataclass
class Pushed:
    title: str
    address: str
    maximum: float | None
    changes: list[Change] = field(default_factory=list)  # made, or else that would be made
    unchanged: int = 0
    left_alone: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@contextlib.contextmanager
def site_of(book: Gradebook, table: GradeTable, token: Callable[[], str]) -> Iterator[Site]:
    addresses = sorted({each.address for each in _pulled(table)})
    if not addresses:
        raise InputError(f"nothing in {book.folder} came from `autograder pull`: use `autograder export` instead")
    if len(addresses) > 1:
        raise InputError(f"{book.folder} mixes the work of {listing(addresses)}: grade each into a folder of its own")
    with (
        exclusive(book.folder / _LOCK, f"another `autograder push` is using {book.folder}"),
        open_site(addresses[0], token) as site,
    ):
        yield site


def histories(book: Gradebook, topic: Topic[Sent]) -> dict[str, list[Record[Sent]]]:
    """By account, oldest first."""
    records = defaultdict(list)
    for record in book.history(topic):
        records[record.key].append(record)
    return records


def with_newer_work(table: GradeTable, accounts: list[Account]) -> set[Account]:
    """Those who handed in, took back their work or changed teams since the last pull that was graded."""
    seen: set[tuple[str, datetime | None]] = set()
    undated = set()
    for submission in _pulled(table):
        for student in submission.students:
            seen |= {(student.lms_id, submission.submitted), *[(student.lms_id, None)] * submission.draft}
            undated |= {student.lms_id} if submission.flagged_late and not submission.submitted else set()
    return {each for each in accounts if (each.lms_id, each.submitted) not in seen and each.lms_id not in undated}


def digest(page: Page) -> str:
    return hashlib.sha256(page.data).hexdigest()


def send_all(book: Gradebook, site: Site, topic: Topic[Sent], outcome: Pushed) -> None:
    """Those who share a grade in the LMS are served in turn, since each write changes them all."""
    teams = defaultdict(list)
    with book.transaction():
        for change in outcome.changes:
            book.add(topic, _record(change, is_confirmed=False), key=change.account.lms_id)
            teams[change.account.graded_with or change.account.lms_id].append(change)
    outcome.changes = []
    with in_parallel(lambda team: [(each, _send(site, each)) for each in team], teams.values()) as answers:
        for team in tqdm(answers, "Sending", len(teams), unit=" submissions", disable=None, leave=False):
            for change, refusal in team:
                if refusal:
                    outcome.failed.append(f"{change.who}: {refusal}")
                else:
                    book.add(topic, _record(change, is_confirmed=True), key=change.account.lms_id)
                    outcome.changes.append(change)


def _record(change: Change, *, is_confirmed: bool) -> Sent:
    return Sent(change.grade, digest(change.page) if change.page else "", change.account.attempt, is_confirmed)


def _send(site: Site, change: Change) -> Declined | None:
    try:
        site.send(change.account, change.grade, change.page)
    except Declined as refusal:
        return refusal
    return None


def _pulled(table: GradeTable) -> list[Submission]:
    return [each.submission for entry in table.entries for each in entry.attempts if each.submission.address]
