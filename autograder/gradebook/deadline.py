"""The due date, the late penalty and extensions, from OUT/deadline.toml."""

import math
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import msgspec

from autograder.common.dates import parse_moment
from autograder.common.errors import InputError
from autograder.common.sheets import read_sheet
from autograder.common.text import decode, fold
from autograder.lms.people import Directory
from autograder.model.submission import Submission

FILE_NAME = "deadline.toml"
_DAY_SECONDS = 24 * 3600
_SUBMITTED_HEADERS = ("last modified submission", "derniere modification travail remis")
_Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]


class _Settings(msgspec.Struct, forbid_unknown_fields=True):
    timezone: str
    due: Any
    percent_per_day: _Percent
    max_percent: _Percent = 100
    grace_minutes: Annotated[float, msgspec.Meta(ge=0)] = 0
    moodle_worksheet: str = ""
    extensions: dict[str, Any] = {}
    submitted: dict[str, Any] = {}


class Deadline:
    def __init__(self, path: Path, submissions: list[Submission], folder: Path) -> None:
        self.unmatched: list[str] = []
        try:
            self._settings = msgspec.convert(
                tomllib.loads(decode(path.read_bytes(), path.name)[0]), _Settings, strict=False
            )
            self._zone = _zone(self._settings.timezone)
            self._due = self._moment(self._settings.due, "due")
            directory = Directory(submissions)
            self._extensions = self._by_submission(self._settings.extensions, directory)
            self._submitted = self._from_worksheet(folder, submissions) | self._by_submission(
                self._settings.submitted, directory
            )
        except (tomllib.TOMLDecodeError, msgspec.ValidationError, InputError) as error:
            raise InputError(f"{path}: {error}") from None

    def penalty(self, submission: Submission) -> float | None:
        """The share of the maximum to take off, or None if nothing tells when the work came in."""
        moment = self._submitted.get(submission.id)
        if moment is None and submission.submitted:
            moment = self._moment(submission.submitted, submission.file)
        if moment is None:
            return 0 if submission.lms == "canvas" and not submission.flagged_late else None
        late = moment - self._extensions.get(submission.id, self._due)
        if late <= 60 * self._settings.grace_minutes:
            return 0
        return min(math.ceil(late / _DAY_SECONDS) * self._settings.percent_per_day, self._settings.max_percent) / 100

    def _moment(self, value: Any, label: str) -> float:
        moment = parse_moment(value) if isinstance(value, str) else value
        if not isinstance(moment, datetime):
            raise InputError(f"{label} is {value}: write a date and a time, as in 2026-10-05T23:59:00")
        # To the minute, which is all that most LMSs show: 23:59:40 is on time for 23:59.
        return moment.replace(tzinfo=moment.tzinfo or self._zone, second=0, microsecond=0).timestamp()

    def _by_submission(self, table: dict[str, Any], directory: Directory) -> dict[str, float]:
        moments: dict[str, float] = {}
        for who, value in table.items():
            moment = self._moment(value, who)
            if submission := directory.find(who):
                moments[submission.id] = max(moment, moments.get(submission.id, moment))
            else:
                self.unmatched.append(who)
        return moments

    def _from_worksheet(self, folder: Path, submissions: list[Submission]) -> dict[str, float]:
        if not self._settings.moodle_worksheet:
            return {}
        from autograder.lms.grade_file import read_grade_file
        from autograder.lms.roster import Roster

        path = folder / self._settings.moodle_worksheet  # an absolute path stays as it is
        sheet = read_sheet(
            path,
            lambda row: any(fold(cell) in _SUBMITTED_HEADERS for cell in row),
            "Last modified (submission)",
        )
        column = next(at for at, cell in enumerate(sheet.header) if fold(cell) in _SUBMITTED_HEADERS)
        roster = Roster(read_grade_file(path, None, ""))
        moments = {}
        for submission in submissions:
            for person in roster.match(submission)[0]:
                if (text := sheet.cell(person.row, column)) not in ("", "-"):
                    moments[submission.id] = self._moment(text, f"the date on row {person.row + 1} of {path.name}")
        return moments


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(f"{name!r} is not a time zone: use a name such as America/Toronto") from None
