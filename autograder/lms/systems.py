"""The LMSs that we know. Nothing outside this package names one."""

from collections.abc import Callable
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.sheets import read_sheet
from autograder.lms.brightspace import Brightspace
from autograder.lms.canvas import Canvas
from autograder.lms.gradescope import Gradescope
from autograder.lms.interface import Claim, Entries, GradeFile, Lms
from autograder.lms.moodle import Moodle
from autograder.lms.nbgrader import Nbgrader
from autograder.lms.site import Site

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
    return _owners(sheet.header)[0].read(sheet, column, assignment)


def open_site(url: str, token: Callable[[], str]) -> Site:
    """`token` is called only once the address is known to be safe to send it to."""
    if site := next(filter(None, (lms.site(url.strip(), token) for lms in _SYSTEMS)), None):
        return site
    raise InputError(
        "that is not the address of an assignment's page: it looks like https://HOST/mod/assign/view.php?id=123 "
        "in Moodle, and https://HOST/courses/12/assignments/345 in Canvas"
    )


def _owners(header: list[str]) -> list[Lms]:
    return [lms for lms in _SYSTEMS if lms.is_header(header)]
