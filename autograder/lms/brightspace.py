"""Brightspace: its download, its grade file and its zip of feedback files."""

import re
from collections.abc import Mapping

from autograder.common.dates import parse_moment
from autograder.common.sheets import Sheet
from autograder.common.text import fold
from autograder.lms import columns
from autograder.lms.interface import Claim, Entries, GradeFile, Lms
from autograder.lms.people import Person, Roster, alone, name_key, names_agree
from autograder.model.submission import Student, Submission

_ENTRY = re.compile(r"(?P<id>\d+)-\d+ ?- (?P<rest>.+)", re.S)
_ITEM = re.compile(r"(.*?)\s*(?:points grade|note en points)\s*(<.*>)?\s*", re.I | re.S)
_KEYS = (*columns.ORGANISATION_ID, *columns.USERNAME)
_END_OF_LINE = "End-of-Line Indicator"


class Brightspace(Lms):
    name = "brightspace"
    own_files = ("index.html",)

    def claims(self, entries: Entries, assignment: str) -> list[Claim]:
        return [claim for name in entries if (claim := self._claim(name))]

    def _claim(self, name: str) -> Claim | None:
        found = _ENTRY.fullmatch(name)
        parts = found["rest"].split(" - ") if found else []
        # Both the student's name and the file's may hold " - ", so the date is the anchor.
        at = next((at for at, part in enumerate(parts) if at and parse_moment(part)), None)
        at = at or next((at for at, part in enumerate(parts) if at and re.search(r"\b20\d\d\b", part)), None)
        if not found or not at:
            return None
        rest = " - ".join(parts[at + 1 :])
        folder = name.removesuffix(f" - {rest}") if rest else name
        submission = Submission(
            f"{self.name}:{found['id']}",
            name,
            lms=self.name,
            students=[Student(" - ".join(parts[:at]), found["id"])],
            submitted=parse_moment(parts[at]),
            feedback_prefix=f"{folder}/",
        )
        return Claim(submission, rest, attempt=folder)

    def is_header(self, row: list[str]) -> bool:
        cells = {fold(cell) for cell in row}
        return len(cells) > 1 and not cells.isdisjoint(_KEYS)

    def read(self, sheet: Sheet, column: str | None, assignment: str) -> GradeFile:
        at = columns.grade_item(sheet, _ITEM, column, assignment)
        # The words between < and > are translated, but the maximum is the first number after a colon.
        found = re.search(r"<[^:>]*:\s*([\d.,]+)", sheet.header[at])
        people = [person for person in columns.people(sheet) if person.identifiers]
        for person in people:
            person.maximum = columns.maximum(sheet, found[1]) if found else None
        return GradeFile(self, sheet, at, people)

    def find(self, roster: Roster, student: Student, submission: Submission) -> list[list[Person]] | None:
        """The download's number is in no grade file, but some sites put the username in front of the name."""
        if submission.lms != self.name:
            return None
        username, _, name = student.name.partition(" ")
        certain = [
            person
            for person in roster.by_identifier.get(username.casefold(), [])
            if person.username.casefold() == username.casefold()
            and (names_agree(person.name, name) if person.name else not username.istitle())
        ]
        has_usernames = any(person.username for person in roster.people[:1])
        name = name if not has_usernames and any(map(str.isdigit, username)) else student.name
        return alone(certain or roster.by_name.get(name_key(name), []))

    def filled(self, file: GradeFile, grades: Mapping[Person, float]) -> list[list[str]]:
        sheet = file.sheet
        header, *rows = columns.cut(sheet, [*columns.titled(sheet, *_KEYS), file.column], file.column, grades)
        if any(re.fullmatch(r"\d+,\d+", sheet.cell(columns.row_of(each), file.column)) for each in file.people):
            rows = [[*keys, grade.replace(".", ",")] for *keys, grade in rows]
        is_marked = all(sheet.cell(columns.row_of(each), len(sheet.header) - 1) == "#" for each in file.people)
        return [[*header, sheet.header[-1] if is_marked else _END_OF_LINE], *([*row, "#"] for row in rows)]

    def feedback_prefix(self, file: GradeFile, person: Person, submission: Submission) -> str:
        return submission.feedback_prefix if submission.lms == self.name else ""

    def upload_steps(self, file: GradeFile, grades: str, feedback: str, penalised: list[str]) -> list[str]:
        steps = [f'In the assignment, "Add Feedback Files": {feedback}.'] if feedback else []
        return [*steps, f'In Grades, "Import": {grades}. Students see an imported grade at once.']
