"""Moodle: its download, its offline grading worksheet and its zip of feedback files."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime

from autograder.common.dates import parse_moment
from autograder.common.errors import InputError
from autograder.common.sheets import Sheet
from autograder.common.text import fold
from autograder.lms import columns
from autograder.lms.interface import Claim, Entries, GradeFile, HandIn, Lms
from autograder.lms.people import Person, Roster, alone, name_key, names_agree
from autograder.lms.site import Site
from autograder.model.submission import Student, Submission

_ENTRY = re.compile(r"(?P<prefix>(?P<name>.*?)_(?:(?P<id>\d+)?_)?assignsubmission_)[a-z]+(?:_(?P<rest>.*))?", re.S)
_PAGE = re.compile(r"(?P<root>[^?#]+)/mod/assign/view\.php\?(?:[^#]*&)?id=(?P<module>\d+)(?:[&#].*)?")
_ID, _GRADE, _GROUP = ("identifier", "identifiant"), ("grade", "note"), ("group", "groupe")
_STATUS, _DUE = ("status", "statut"), ("due date", "date limite", "date de remise")
_SUBMITTED = ("last modified submission", "derniere modification travail remis")
_GRADED = ("last modified grade", "derniere modification note")
_DEFAULT_GROUP = ("default group", "default team", "groupe par defaut")
_DRAFT = re.compile(r"draft|brouillon")
_EXTENSION = re.compile(r"(?:extension|prolongation)[^:]*:(.*?)(?: - |$)", re.I)


class Moodle(Lms):
    name = "moodle"
    has_lasting_ids = takes_bonus = False

    def claims(self, entries: Entries, assignment: str) -> list[Claim]:
        return [self._claim(found) for name in entries if (found := _ENTRY.fullmatch(name))]

    def _claim(self, found: re.Match[str]) -> Claim:
        number, who = found["id"] or "", found["name"]
        prefix = f"{found['prefix']}file" + ("_" if found["rest"] else "/" if found["rest"] is None else "_/")
        submission = Submission(
            f"{self.name}:{number or who}",
            found[0],
            lms=self.name,
            students=[Student(who, number)],
            feedback_prefix=prefix,
        )
        return Claim(submission, found["rest"] or "")

    def is_header(self, row: list[str]) -> bool:
        cells = {fold(cell) for cell in row}
        return bool(cells & set(_ID) and cells & set(_GRADE))

    def read(self, sheet: Sheet, column: str | None, assignment: str) -> GradeFile:
        if columns.titled(sheet, "scale", "bareme"):
            raise InputError(f"{sheet.name} grades on a scale: set the Moodle assignment to points")
        people = []
        for person in columns.people(sheet):
            if found := re.search(r"\d+$", columns.text(sheet, person, *_ID)):
                person.lms_id, person.group = found[0], columns.text(sheet, person, *_GROUP)
                person.maximum = columns.maximum(sheet, columns.text(sheet, person, "maximum grade", "note maximale"))
                person.is_ungrouped = fold(person.group) in _DEFAULT_GROUP
                person.draft = bool(_DRAFT.match(fold(columns.text(sheet, person, *_STATUS))))
                can_change = columns.text(sheet, person, "grade can be changed", "la note peut etre modifiee")
                person.locked = "Moodle has locked the grade" if fold(can_change) in ("no", "non") else ""
                people.append(person)
        return GradeFile(self, sheet, columns.titled(sheet, *_GRADE)[0], people)

    def find(self, roster: Roster, student: Student, submission: Submission) -> list[list[Person]] | None:
        if submission.lms != self.name or submission.address:  # the web API numbers people in another way
            return None
        # A team's folder carries the group's number, which may also be some participant's.
        numbered = roster.by_lms_id.get(student.lms_id, [])
        is_a_person = any(name_key(person.name) == name_key(student.name) for person in numbered)
        if not is_a_person and (teams := _teams(roster, student.name)):
            return teams
        is_anonymous = fold(student.name) == "participant"
        return alone(
            person
            for person in numbered
            if is_anonymous or (names_agree(person.name, student.name) if person.name else not roster.by_group)
        )

    def hand_ins(self, file: GradeFile) -> dict[Person, HandIn]:
        sheet, told = file.sheet, {}
        # This column comes with the first override, and shows the class's own date for everyone else.
        dues = {person: _moment(sheet, person, columns.text(sheet, person, *_DUE)) for person in file.people}
        first_due = min(filter(None, dues.values()), default=None)
        for person in file.people if columns.titled(sheet, *_SUBMITTED) else ():
            granted = _EXTENSION.search(columns.text(sheet, person, *_STATUS))
            override = None if dues[person] == first_due else dues[person]
            submitted = _moment(sheet, person, columns.text(sheet, person, *_SUBMITTED))
            told[person] = HandIn(submitted, _moment(sheet, person, granted[1]) if granted else override, person.draft)
        return told

    def filled(self, file: GradeFile, grades: Mapping[Person, float]) -> list[list[str]]:
        kept = columns.titled(file.sheet, *_ID, *columns.FULL_NAME, *_GRADED)
        header, *rows = columns.cut(file.sheet, sorted([*kept, file.column]), file.column, grades)
        # Moodle skips a grade that is newer than this cell, and takes a French date for 1970.
        for at in (at for at, title in enumerate(header) if fold(title) in _GRADED):
            for row in rows:
                row[at] = f"{moment:%Y-%m-%d %H:%M}" if (moment := parse_moment(row[at])) else row[at]
        return [header, *rows]

    def feedback_prefix(self, file: GradeFile, person: Person, submission: Submission) -> str:
        own = submission.feedback_prefix if submission.lms == self.name else ""
        if columns.titled(file.sheet, *_GROUP):
            # The number is read as a group's, so a participant's would reach another team. The default group has none.
            return own if re.search(r"_[1-9]\d*_assignsubmission_", own) else ""
        is_own = own and not submission.address and any(each.lms_id == person.lms_id for each in submission.students)
        return own if is_own else _feedback_folder(person.name, person.lms_id)

    def upload_steps(self, file: GradeFile, grades: str, feedback: str, penalised: list[str]) -> list[str]:
        sheet = file.sheet
        is_default = sheet.separator == "," and sheet.encoding.startswith(("utf-8", "ascii"))
        choices = "" if is_default else f", with the separator {sheet.separator!r} and the encoding {sheet.encoding}"
        steps = [f'"Upload grading worksheet": {grades}{choices}. Leave the box about newer records unticked.']
        if feedback:
            steps.append(
                f'Only then, "Upload multiple feedback files in a zip": {feedback}. '
                "If it goes first, Moodle skips the grades."
            )
        return [*steps, "For a regrade, download the worksheet again and export into that one."]

    def site(self, url: str, token: Callable[[], str]) -> Site | None:
        if not (found := _PAGE.fullmatch(url)):
            return None
        from autograder.lms.moodle.site import MoodleSite

        return MoodleSite(found["root"], int(found["module"]), token)


def _feedback_folder(name: str, number: str) -> str:
    name = re.sub(r"[_/\\]|^[.~]", " ", name).strip() or "Participant"
    return f"{name}_{number}_assignsubmission_file/"


def _teams(roster: Roster, name: str) -> list[list[Person]]:
    """A folder's name has lost the punctuation of the group's."""
    if name in roster.by_group:
        return [roster.by_group[name]]
    letters = fold(name).replace(" ", "")
    return [members for group, members in roster.by_group.items() if fold(group).replace(" ", "") == letters]


def _moment(sheet: Sheet, person: Person, text: str) -> datetime | None:
    if text.strip() in ("", "-"):
        return None
    if (moment := parse_moment(text)) is None:
        raise InputError(
            f"{sheet.name}: the date {text.strip()!r} of {person.label} cannot be read; "
            "use the worksheet as Moodle gave it, in English or French"
        )
    return moment
