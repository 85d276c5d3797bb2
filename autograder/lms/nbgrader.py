"""What `nbgrader collect` leaves: submitted/STUDENT/ASSIGNMENT/, each with a timestamp.txt."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from autograder.common.dates import parse_moment
from autograder.common.errors import InputError
from autograder.common.text import fold, listing, unicode_text
from autograder.lms.interface import Claim, Entries, File, Lms
from autograder.model.status import Status
from autograder.model.submission import Student, Submission

_TIMESTAMP = "timestamp.txt"


class Nbgrader(Lms):
    name = "nbgrader"

    def claims(self, entries: Entries, assignment: str) -> list[Claim]:
        students = {name: files for name, files in entries.items() if len(files[0].parts) > 1}
        stamps = [each for files in students.values() for each in files if each.parts[2:] == (_TIMESTAMP,)]
        if not stamps or 2 * len({each.parts[0] for each in stamps}) < len(students):
            return []
        folder = _folder([each for files in students.values() for each in files], stamps, assignment)
        times = {each.parts[0]: _moment(each) for each in stamps if each.parts[1] == folder}
        claims = []
        for name, files in students.items():
            submission = Submission(
                f"{self.name}:{name}", name, lms=self.name, students=[Student(name)], submitted=times.get(name)
            )
            if not any(each.parts[1] == folder for each in files):
                submission.problem = Status("no submission")
            claims.append(Claim(submission, folder=folder, evidence="weak"))
        return claims


def _folder(files: Sequence[File], stamps: Sequence[File], assignment: str) -> str:
    """The assignment's: the only one, or the one that has its name, or else a notebook of that name."""
    folders = {each.parts[1] for each in stamps}
    named = {folder for folder in folders if fold(folder) == fold(assignment)}
    notebooks = {(each.parts[1], PurePosixPath(each.parts[-1]).stem) for each in files}
    # One notebook of several is named after both, as in "ps1 problem1".
    holding = {folder for folder, stem in notebooks if fold(assignment) in (fold(stem), fold(f"{folder} {stem}"))}
    for choice in (folders, named, holding & folders):
        if len(choice) == 1:
            return choice.pop()
    raise InputError(
        f"the students' folders hold several assignments ({listing(sorted(folders))}), and the zip's name, "
        f"{assignment!r}, does not tell which to grade: name the assignment after its folder, and build it again"
    )


def _moment(stamp: File) -> datetime | None:
    """nbgrader writes a zone after the time: UTC, unless the course chose another."""
    text = unicode_text(stamp.read()).strip()
    local, _, zone = text.rpartition(" ")
    try:
        return parse_moment(text) or datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(zone))
    except (KeyError, ValueError, OSError):
        return parse_moment(local)  # an abbreviation such as PST: the deadline's zone is used
