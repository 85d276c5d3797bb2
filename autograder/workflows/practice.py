"""Posts practice reports, with no grade, on work that came in before its deadline."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Annotated

import msgspec

from autograder.common.errors import InputError
from autograder.common.text import Say
from autograder.gradebook import policy_file
from autograder.gradebook.entries import is_absent
from autograder.gradebook.log import Record, Topic
from autograder.gradebook.store import Gradebook
from autograder.lms.site import Page
from autograder.lms.systems import roster_of
from autograder.views import practice, words
from autograder.views.publish import publish
from autograder.workflows import sending
from autograder.workflows.placing import match
from autograder.workflows.sending import Change, Pushed, Sent

FILE_NAME = "practice.toml"
POSTED = Topic("practice report", Sent)  # keyed by account


class _Settings(msgspec.Struct, forbid_unknown_fields=True):
    show: list[practice.Part] = msgspec.field(default_factory=lambda: ["errors", "public tests"])
    hours_between: Annotated[float, msgspec.Meta(ge=0, le=10_000)] = 1
    most_reports: Annotated[int, msgspec.Meta(ge=1)] = 10


def push_practice(book: Gradebook, token: Callable[[], str], say: Say, *, write: bool) -> Pushed:
    path = book.folder / FILE_NAME
    with policy_file.blaming(path):
        settings = policy_file.read(path, _Settings) if path.is_file() else _Settings()
    if not book.assignment().as_otter:
        raise InputError(
            "second chances would hide errors, and betray what hidden tests gave: "
            "for practice reports, grade with --as-otter, into a folder of their own"
        )
    table, now = publish(book, say=say), datetime.now(UTC)
    with sending.site_of(book, table, token) as site:
        site.require_pages(before_grading=True)
        accounts, outcome = site.accounts(), Pushed(site.title, site.address, site.maximum)
        rows = match(book.folder, table, roster_of(site, accounts)).rows
        histories, behind = sending.histories(book, POSTED), sending.with_newer_work(table, accounts)
        for account in accounts:
            if not (row := rows.get(account)) or is_absent(row.submission):
                continue
            posted = [each for each in histories[account.lms_id] if each.value.is_confirmed]
            data = practice.page(book, table, row, settings.show)
            page = Page("practice", data or b"", words.say("practice note", row.language))
            obstacles = (
                account.locked or account.frozen,
                "the deadline has passed" * bool(row.timing.due and now > row.timing.due + timedelta(minutes=1)),
                "the work has a grade" * (account.grade is not None),
                "the work is not graded yet" * (data is None or account in behind),
                _too_often(settings, posted, now),
            )
            if posted and posted[-1].value.page == sending.digest(page):
                outcome.unchanged += 1
            elif obstacle := next(filter(None, obstacles), ""):
                outcome.left_alone.append(f"No report: {account.label}: {obstacle}")
            else:
                outcome.changes.append(Change(account, None, page))
        if write:
            sending.send_all(book, site, POSTED, outcome)
    return outcome


def _too_often(settings: _Settings, posted: list[Record[Sent]], now: datetime) -> str:
    if len(posted) >= settings.most_reports:
        return "there have been as many as most_reports allows"
    is_recent = posted and now < posted[-1].time + timedelta(hours=settings.hours_between)
    return "the last one is more recent than hours_between allows" if is_recent else ""
