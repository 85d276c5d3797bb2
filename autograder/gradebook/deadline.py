"""The due date, the late penalty and extensions, from OUT/deadline.toml and from what the LMS told."""

import math
import os
from collections.abc import Collection, MutableMapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from zoneinfo import ZoneInfo

import msgspec

from autograder.common.dates import parse_moment
from autograder.common.errors import InputError
from autograder.gradebook import policy_file
from autograder.lms.hand_ins import read_hand_ins, with_members
from autograder.lms.people import Directory
from autograder.lms.systems import read_grade_file
from autograder.model.submission import Submission

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

FILE_NAME = "deadline.toml"
_DAY_SECONDS = 24 * 3600
_Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]


class Settings(msgspec.Struct, forbid_unknown_fields=True):
    percent_per_day: _Percent
    timezone: str = ""
    due: Any = None
    max_percent: _Percent = 100
    grace_minutes: Annotated[float, msgspec.Meta(ge=0)] = 0
    moodle_worksheet: str = ""
    extensions: dict[str, Any] = {}
    submitted: dict[str, Any] = {}


@dataclass(frozen=True)
class Timing:
    submitted: datetime | None = None
    due: datetime | None = None  # this student's own
    share: float | None = 0  # of the maximum, to take off; None if a date that it depends on is not known
    is_late: bool = False  # as far as we know
    draft: bool = False


class Deadline:
    """With no such file, late work is only noted."""

    def __init__(self, path: Path, submissions: list[Submission], folder: Path) -> None:
        self.is_set = path.is_file()
        self.unmatched: list[str] = []
        self._path = path
        with policy_file.blaming(path):
            self.settings = policy_file.read(path, Settings) if self.is_set else Settings(0)
            self.zone = _zone(self.settings.timezone) if self.settings.timezone else None
            self.due = None if self.settings.due is None else self._moment(self.settings.due, "due")
            if self.is_set and submissions and not self.due and not any(each.due for each in submissions):
                raise InputError("add the due date, as in due = 2026-10-05T23:59:00")
            # By its text alone, since OUT may not exist yet. An absolute path stays as it is.
            name = self.settings.moodle_worksheet
            self.worksheet = Path(os.path.normpath(folder.resolve() / name)) if name else None
            file = read_grade_file(self.worksheet, None, "") if self.worksheet else None
            self._hand_ins = read_hand_ins(file, submissions) if file else {}
            if file and (self.settings.extensions or self.settings.submitted):
                submissions = with_members(file, submissions)
            self.extensions = self._by_submission(self.settings.extensions, submissions)
            self._submitted = self._by_submission(self.settings.submitted, submissions)

    def in_worksheet(self, submission: Submission) -> datetime | None:
        """The time that the worksheet now gives for the last attempt."""
        told = self._hand_ins.get(submission.id)
        return self._moment(told.submitted, "") if told and told.submitted else None

    def timing(self, submission: Submission, in_by: datetime | None = None) -> Timing:
        """A worksheet has only the time of a student's last attempt, so give when an earlier one is known to be in."""
        submission = self._with_worksheet(submission)
        if not self.is_set and not submission.due:
            return Timing(submission.submitted, is_late=bool(submission.flagged_late), draft=submission.draft)
        with policy_file.blaming(self._path):
            submitted, extension, due = (
                moment and self._moment(moment, f"the time of {submission.file}")
                for moment in (submission.submitted, submission.extension, submission.due)
            )
        if submitted and in_by and submission.id in self._hand_ins:
            submitted = min(submitted, self._moment(in_by, ""))
        submitted = self._submitted.get(submission.id, submitted)
        due = self.extensions.get(submission.id) or extension or self.due or due
        if submitted is None or due is None:
            share = None if self.is_set and submission.flagged_late is not False else 0
            return Timing(submitted, due, share, bool(submission.flagged_late), submission.draft)
        late = submitted.timestamp() - due.timestamp()
        is_late = late > 60 * self.settings.grace_minutes
        percent = min(math.ceil(late / _DAY_SECONDS) * self.settings.percent_per_day, self.settings.max_percent)
        return Timing(submitted, due, percent / 100 if is_late else 0, is_late, submission.draft)

    def _moment(self, value: Any, label: str) -> datetime:
        moment = parse_moment(value) if isinstance(value, str) else value
        if not isinstance(moment, datetime):
            raise InputError(f"{label} is {value}: write a date and a time, as in 2026-10-05T23:59:00")
        if self.is_set and not moment.tzinfo and not self.zone:
            raise InputError(f'{label} has no time zone: add a line such as timezone = "America/Toronto"')
        # To the minute, which is all that most LMSs show: 23:59:40 is on time for 23:59.
        moment = moment.replace(tzinfo=moment.tzinfo or self.zone, second=0, microsecond=0)
        return moment.astimezone(self.zone) if self.zone else moment

    def _by_submission(self, table: dict[str, Any], submissions: list[Submission]) -> dict[str, datetime]:
        """A team gets the latest of its members' times, unless one is given under the submission's own id."""
        moments: dict[str, datetime] = {}
        directory, identifiers = Directory(submissions if table else []), {each.id for each in submissions}
        for who, value in sorted(table.items(), key=lambda pair: pair[0] in identifiers):
            moment = self._moment(value, who)
            if who in identifiers:
                moments[who] = moment
            elif submission := directory.find(who):
                moments[submission.id] = max(moment, moments.get(submission.id, moment))
            else:
                self.unmatched.append(who)
        return moments

    def _with_worksheet(self, submission: Submission) -> Submission:
        if not (told := self._hand_ins.get(submission.id)):
            return submission
        submitted, extension = told.submitted or submission.submitted, told.extension or submission.extension
        return replace(submission, submitted=submitted, extension=extension, draft=told.draft)


def grant_extension(folder: Path, submission: Submission, until: datetime | None) -> None:
    """Write an extension into OUT/deadline.toml, or take it out. A time with no offset is in the file's zone."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"there is no late penalty to waive, since {path} does not exist")
    with policy_file.blaming(path):
        if until and not until.tzinfo and not policy_file.read(path, Settings).timezone:
            until = until.astimezone()
        with policy_file.editing(path) as document:
            extensions = _extensions(document)
            extensions.pop(submission.id, None)
            if until:
                extensions[submission.id] = until


def with_granted_extensions(given: Path, folder: Path, identifiers: Collection[str]) -> bytes:
    """A new deadline file, with the extensions that staff granted since the last one was copied into OUT."""
    try:
        old = Deadline(folder / FILE_NAME, [], folder).settings.extensions
    except InputError:  # which may be why it is being replaced
        old = {}
    if not (granted := {who: until for who, until in old.items() if who in identifiers}):
        return given.read_bytes()
    document = policy_file.parse(given)
    for who, until in granted.items():
        _extensions(document).setdefault(who, until)
    return document.as_string().encode()


def _extensions(document: "TOMLDocument") -> MutableMapping[str, Any]:
    return document.setdefault(policy_file.spelling(document, "extensions"), {})


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(f"{name!r} is not a time zone: use a name such as America/Toronto") from None
