"""The LMSs that we know. Nothing outside this package names one."""

import contextlib
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.sheets import number, read_sheet
from autograder.lms.brightspace import Brightspace
from autograder.lms.canvas.files import Canvas
from autograder.lms.columns import row_of
from autograder.lms.gradescope import Gradescope
from autograder.lms.interface import Claim, Entries, GradeFile, Lms
from autograder.lms.moodle.files import Moodle
from autograder.lms.nbgrader import Nbgrader
from autograder.lms.people import Person, Roster, alone
from autograder.lms.site import Account, Declined, Site
from autograder.model.submission import Student, Submission

# The least mistakable download first.
_SYSTEMS = (Gradescope(), Moodle(), Brightspace(), Nbgrader(), Canvas())


def read_download(entries: Entries, assignment: str) -> tuple[list[Claim], tuple[str, ...]]:
    """Whose each entry is, and the entries that the LMS itself added. Both are empty for plain files."""
    for lms in _SYSTEMS:
        if claims := lms.claims(entries, assignment):
            return claims, lms.own_files
    return [], ()


def read_grade_file(path: Path, column: str | None, assignment: str) -> GradeFile:
    sheet = read_sheet(
        path, lambda row: bool(_owners(row)), "the columns of a Moodle, Brightspace or Canvas grade file"
    )
    if sheet.is_workbook:
        raise InputError(f"{path.name} is a workbook, and the LMS takes CSV: export the grade file as CSV")
    for row in sheet.body():
        if any(cell.strip() for cell in sheet.rows[row][len(sheet.header) :]):
            raise InputError(f"{path.name}, row {row + 1}, has more cells than the header: export the file again")
        sheet.rows[row] = [re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in sheet.rows[row]]  # an ID, after pandas
    file = _owners(sheet.header)[0].read(sheet, column, assignment)
    if not file.people:
        raise InputError(f"{path.name} has no row with a student's identifier: export the file again")
    maximum = next((person.maximum for person in file.people if person.maximum), None)
    for person in file.people:
        person.maximum = person.maximum or maximum
        person.grade = number(sheet.cell(row_of(person), file.column))
    return file


@contextlib.contextmanager
def open_site(url: str, token: Callable[[], str]) -> Iterator[Site]:
    """`token` is called only once the address is known to be safe to send it to."""
    if not (site := next(filter(None, (lms.site(url.strip(), token) for lms in _SYSTEMS)), None)):
        raise InputError(
            "that is not the address of an assignment's page: it looks like https://HOST/mod/assign/view.php?id=123 "
            "in Moodle, and https://HOST/courses/12/assignments/345 in Canvas"
        )
    with contextlib.closing(site):
        try:
            site.open()
            yield site
        except Declined as refusal:
            raise InputError(
                f"{refusal}; check the address, and that the token is a teacher's of that course"
            ) from None


def roster_of(site: Site, accounts: list[Account]) -> Roster:
    def by_account(roster: Roster, student: Student, submission: Submission) -> list[list[Person]] | None:
        return alone(roster.by_lms_id.get(student.lms_id, [])) if submission.address == site.address else None

    return Roster(list(accounts), by_account)


def lasting_id(submission: Submission, student: Student) -> str:
    """The student's number in the LMS, if it is the same in every assignment."""
    is_lasting = submission.address or any(lms.name == submission.lms and lms.has_lasting_ids for lms in _SYSTEMS)
    return student.lms_id if is_lasting else ""


def _owners(header: list[str]) -> list[Lms]:
    return [lms for lms in _SYSTEMS if lms.is_header(header)]
