"""Reads the grade files of Moodle, Brightspace and Canvas into one shape."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.sheets import Sheet, number, read_sheet
from autograder.common.text import fold, listing

_MOODLE_ID, _MOODLE_GRADE = ("identifier", "identifiant"), ("grade", "note")
_BRIGHTSPACE_ID = (
    "orgdefinedid",
    "org defined id",
    "identifiant defini par l organisation",
    "code defini par l organisation",
)
_USERNAME = ("username", "nom d utilisateur", "sis login id")
_OTHER_IDS = (
    "email address",
    "adresse de courriel",
    "email",
    "courriel",
    "id number",
    "numero d identification",
    "sis user id",
)
_FULL_NAME = ("full name", "nom complet", "student")
_NAME_PARTS = ("first name", "firstname", "prenom", "last name", "lastname", "nom", "nom de famille")
_BRIGHTSPACE_ITEM = re.compile(r"(.*?)\s*(?:points grade|note en points)\s*(<.*>)?\s*", re.I | re.S)
_CANVAS_ITEM = re.compile(r"(.*?)\s*\(\d+\)\s*", re.S)


@dataclass
class Person:
    row: int
    name: str
    lms_id: str = ""  # the number that the LMS also puts in its downloads
    username: str = ""
    identifiers: set[str] = field(default_factory=set)
    group: str = ""
    maximum: float | None = None
    locked: str = ""  # why the grade must be left alone

    @property
    def label(self) -> str:
        return f"{self.name or self.username or self.lms_id or min(self.identifiers, default='')} (row {self.row + 1})"


@dataclass
class GradeFile:
    lms: str
    sheet: Sheet
    column: int
    people: list[Person]


def read_grade_file(path: Path, column: str | None, assignment: str) -> GradeFile:
    sheet = read_sheet(
        path, lambda row: bool(_lms_of(row)), "the columns of a Moodle, Brightspace or Canvas grade file"
    )
    if not sheet.lines:
        raise InputError(f"{path.name} is a workbook, and the LMS takes CSV: export the grade file as CSV")
    lms = _lms_of(sheet.header)
    for row in sheet.body():
        if any(cell.strip() for cell in sheet.rows[row][len(sheet.header) :]):
            raise InputError(f"{path.name}, row {row + 1}, has more cells than the header: export the file again")
    people = [_person(sheet, row) for row in sheet.body() if sheet.rows[row] != sheet.header]
    if lms == "moodle":
        return _moodle(sheet, people)
    pattern = _CANVAS_ITEM if lms == "canvas" else _BRIGHTSPACE_ITEM
    at = _item_column(sheet, pattern, column, assignment)
    return _canvas(sheet, people, at) if lms == "canvas" else _brightspace(sheet, people, at)


def _lms_of(row: list[str]) -> str:
    cells = {fold(cell) for cell in row}
    if cells & set(_MOODLE_ID) and cells & set(_MOODLE_GRADE):
        return "moodle"
    if {"id", "section"} <= cells and cells & {"student", "lastname"}:
        return "canvas"
    return "brightspace" if len(cells) > 1 and cells & {*_BRIGHTSPACE_ID, *_USERNAME[:2]} else ""


def _columns(sheet: Sheet, *titles: str) -> list[int]:
    return [at for at, cell in enumerate(sheet.header) if fold(cell) in titles]


def _cell(sheet: Sheet, row: int, *titles: str) -> str:
    return " ".join(sheet.cell(row, at) for at in _columns(sheet, *titles)).strip()


def _person(sheet: Sheet, row: int) -> Person:
    keys = (sheet.cell(row, at) for at in _columns(sheet, *_BRIGHTSPACE_ID, *_USERNAME, *_OTHER_IDS))
    return Person(
        row,
        name=_cell(sheet, row, *_FULL_NAME) or _cell(sheet, row, *_NAME_PARTS),
        username=_cell(sheet, row, *_USERNAME).lstrip("#"),
        identifiers={key.lstrip("#").casefold() for key in keys} - {""},
    )


def _moodle(sheet: Sheet, people: list[Person]) -> GradeFile:
    for person in people:
        found = re.search(r"\d+$", _cell(sheet, person.row, *_MOODLE_ID))
        person.lms_id = found[0] if found else ""
        person.group = _cell(sheet, person.row, "group", "groupe")
        if found:
            person.maximum = _maximum(sheet, _cell(sheet, person.row, "maximum grade", "note maximale"))
        if fold(_cell(sheet, person.row, "grade can be changed", "la note peut etre modifiee")) in (
            "no",
            "non",
        ):
            person.locked = "Moodle has locked the grade"
    if _columns(sheet, "scale", "bareme"):
        raise InputError(f"{sheet.name} grades on a scale: set the Moodle assignment to points")
    return GradeFile("moodle", sheet, _columns(sheet, *_MOODLE_GRADE)[0], [p for p in people if p.lms_id])


def _canvas(sheet: Sheet, people: list[Person], column: int) -> GradeFile:
    possible = next((p.row for p in people if fold(p.name) == "points possible"), None)
    maximum = None if possible is None else _maximum(sheet, sheet.cell(possible, column))
    for person in people:
        person.lms_id, person.maximum = _cell(sheet, person.row, "id"), maximum
        reasons = {"EX": "excused in Canvas", "N/A": "Canvas refuses grades for it until it is posted"}
        person.locked = reasons.get(sheet.cell(person.row, column).upper(), "")
    return GradeFile("canvas", sheet, column, [person for person in people if person.lms_id])


def _brightspace(sheet: Sheet, people: list[Person], column: int) -> GradeFile:
    # The words between < and > are translated, but the maximum is the first number after a colon.
    found = re.search(r"<[^:>]*:\s*([\d.,]+)", sheet.header[column])
    for person in people:
        person.maximum = _maximum(sheet, found[1]) if found else None
    return GradeFile("brightspace", sheet, column, [person for person in people if person.identifiers])


def _maximum(sheet: Sheet, text: str) -> float | None:
    value = number(re.sub(r"[\s,.](?=\d{3}[.,]\d)", "", text))  # 1,000.00
    if text and (value is None or value <= 0 or re.fullmatch(r"\d{1,3},\d{3}", text)):
        raise InputError(f"{sheet.name} gives {text!r} as the maximum grade: set it to a plain number of points")
    return value


def _item_column(sheet: Sheet, pattern: re.Pattern[str], wanted: str | None, assignment: str) -> int:
    items = {at: found[1] for at, cell in enumerate(sheet.header) if (found := pattern.fullmatch(cell))}
    if wanted:
        named = [at for at, cell in enumerate(sheet.header) if fold(wanted) in (fold(cell), fold(items.get(at, cell)))]
    else:
        named = list(items) if len(items) == 1 else [at for at, name in items.items() if fold(name) == fold(assignment)]
    if len(named) != 1:
        choices = listing([repr(sheet.header[at]) for at in items], 20) or "none was recognised"
        raise InputError(f"say which column of {sheet.name} to fill, with --column ({choices})")
    return named[0]
