"""Canvas: its download and its gradebook export."""

import itertools
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from autograder.common.sheets import Sheet
from autograder.common.text import fold, listing
from autograder.lms import columns
from autograder.lms.interface import Claim, Entries, GradeFile, Lms
from autograder.lms.people import Person, Roster, alone
from autograder.lms.site import Site
from autograder.model.submission import Student, Submission

_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?P<attachment>\d+)_(?P<rest>.+)", re.S)
_LATE = re.compile(r"(?P<name>[^\sA-Z]+?)_LATE_(?P<id>\d+)_(?:(?P<attachment>\d+)_)?(?P<rest>.+)", re.S)
_ON_TIME = re.compile(r"(?P<name>[^\sA-Z]+?)_(?P<numbers>(?:\d{1,18}_)+)(?P<rest>.+)", re.S)
_ATTACHMENT = re.compile(r"(?!20[1-4]\d([01]\d[0-3]\d)?$)[1-9]\d{2,}")  # not a year or a date
_NOT_A_SURNAME = re.compile(r"(lab|labo|hw|homework|assignment|project|projet|devoir|tp|td|ps|pset|quiz|exam|a)[\d_]*")
_WORK = re.compile(r".*\.(ipynb|zip)", re.I | re.S)
_PAGE = re.compile(
    r"(?P<root>[^?#]+)/courses/(?P<course>\d+)/(?:assignments/|gradebook/speed_grader\?(?:[^#]*&)?assignment_id=)"
    r"(?P<assignment>\d+)(?:[/?&#].*)?"
)
_ITEM = re.compile(r"(.*?)\s*\(\d+\)\s*", re.S)
# In the order that the import needs.
_IDENTITY = (
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
)
_LOCKS = {"EX": "excused in Canvas", "N/A": "Canvas refuses grades for it until it is posted"}


@dataclass
class _Reading:
    """One way to split `name_user_attachment_file`."""

    name: str
    user: str
    attachment: str
    rest: str
    is_late: bool = False
    is_anonymous: bool = False

    @property
    def is_certain(self) -> bool:
        return self.is_late or self.is_anonymous


class Canvas(Lms):
    name = "canvas"

    def claims(self, entries: Entries, assignment: str) -> list[Claim]:
        files = [name for name, items in entries.items() if len(items[0].parts) == 1]
        read = _likeliest({name: readings for name in files if (readings := _readings(name))})
        if 2 * len(read) < len(files) or not _is_a_class(list(read.values())):
            return []
        return [self._claim(name, reading) for name, reading in read.items()]

    def _claim(self, name: str, reading: _Reading) -> Claim:
        student = Student(reading.name, "" if reading.is_anonymous else reading.user)
        submission = Submission(
            f"{self.name}:{reading.user}", name, lms=self.name, students=[student], flagged_late=reading.is_late
        )
        is_full_size = len(reading.name) > 4 and len(reading.user) > 2 and len(reading.attachment) > 4
        return Claim(
            submission, reading.rest, evidence="certain" if reading.is_certain else "likely" if is_full_size else "weak"
        )

    def is_header(self, row: list[str]) -> bool:
        cells = {fold(cell) for cell in row}
        return {"id", "section"} <= cells and not cells.isdisjoint({"student", "lastname"})

    def read(self, sheet: Sheet, column: str | None, assignment: str) -> GradeFile:
        at, people = columns.grade_item(sheet, _ITEM, column, assignment), columns.people(sheet)
        for person in people:
            person.lms_id = columns.text(sheet, person, "id")
        # Under another name, the row of maxima is still the last one above the students.
        above = list(itertools.takewhile(lambda person: not person.lms_id, people))
        named = [person for person in people if fold(person.name) == "points possible"] or above[-1:]
        maximum = columns.maximum(sheet, sheet.cell(columns.row_of(named[0]), at)) if named else None
        for person in people:
            person.maximum = maximum
            person.locked = _LOCKS.get(sheet.cell(columns.row_of(person), at).upper(), "")
        return GradeFile(self, sheet, at, [person for person in people if person.lms_id])

    def find(self, roster: Roster, student: Student, submission: Submission) -> list[list[Person]] | None:
        return alone(roster.by_lms_id.get(student.lms_id, [])) if submission.lms == self.name else None

    def filled(self, file: GradeFile, grades: Mapping[Person, float]) -> list[list[str]]:
        identity = [at for title in _IDENTITY for at in columns.titled(file.sheet, title)]
        return columns.cut(file.sheet, [*identity, file.column], file.column, grades)

    def upload_steps(self, file: GradeFile, grades: str, feedback: str, penalised: list[str]) -> list[str]:
        first = (
            f"These grades already carry a late penalty: {listing(penalised)}. If the gradebook's settings have a late "
            "policy, Canvas deducts again: switch it off first, or remove deadline.toml and export again."
        )
        return [*([first] if penalised else []), f'In Grades, "Import": {grades}.']

    def site(self, url: str, token: Callable[[], str]) -> Site | None:
        if not (found := _PAGE.fullmatch(url)):
            return None
        from autograder.lms.canvas.site import CanvasSite

        return CanvasSite(found["root"], int(found["course"]), int(found["assignment"]), token)


def _readings(name: str) -> list[_Reading]:
    """A group's name can end in a number, and a student's file can start with one."""
    if found := _ANONYMOUS.fullmatch(name):
        late = bool(found["late"])
        return [_Reading(f"anon {found['id']}", found["id"], found["attachment"], found["rest"], late, True)]
    if found := _LATE.fullmatch(name):
        return [_Reading(found["name"], found["id"], found["attachment"] or "", found["rest"], is_late=True)]
    if not (found := _ON_TIME.fullmatch(name)):
        return []
    numbers, rest = found["numbers"].split("_")[:-1], found["rest"]
    if rest in ("text.html", "link.html") and len(numbers) == 1:
        return [_Reading(found["name"], numbers[0], "", rest)]
    return [
        _Reading("_".join([found["name"], *numbers[: at - 1]]), user, numbers[at], "_".join([*numbers[at + 1 :], rest]))
        for at, user in enumerate(numbers[:-1], 1)
        if _ATTACHMENT.fullmatch(numbers[at]) and not user.startswith("0")
    ]


def _likeliest(options: dict[str, list[_Reading]]) -> dict[str, _Reading]:
    """The numbers of one class are of about one size, so the names with a single reading settle the others."""

    def sizes(reading: _Reading) -> tuple[float, float]:
        return math.log(1 + int(reading.user[:18])), math.log(1 + int(reading.attachment[:18]))

    clear = [only for only, *others in options.values() if not others and only.attachment and not only.is_anonymous]
    usual = [statistics.median(each) for each in zip(*map(sizes, clear), strict=True)]

    def doubt(reading: _Reading) -> float:
        return math.dist(sizes(reading), usual) if usual else len(reading.user) < 3

    return {name: min(readings, key=doubt) if readings[1:] else readings[0] for name, readings in options.items()}


def _is_a_class(readings: list[_Reading]) -> bool:
    """Ordinary names such as lab_3_300123450_ada.ipynb look alike, and taking them for Canvas's would merge people."""
    attachments = [each.attachment for each in readings if each.attachment]
    by_user: dict[str, list[_Reading]] = defaultdict(list)
    for each in readings:
        by_user[each.user].append(each)
    if len(set(attachments)) < len(attachments) or any(each.name != by_user[each.user][0].name for each in readings):
        return False
    if any(each.is_certain for each in readings):
        return True
    is_one_name = len({each.name for each in readings}) == 1
    for user, files in by_user.items():
        works = [each for each in files if _WORK.fullmatch(each.rest)] or files
        is_a_title = bool(_NOT_A_SURNAME.fullmatch(files[0].name))
        if (is_one_name and is_a_title) or (len(works) > 1 and (is_one_name or is_a_title or len(user) < 2)):
            return False
    return True
