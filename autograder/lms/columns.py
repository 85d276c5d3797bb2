"""The columns that the LMSs' grade files have in common, in English and French."""

import re
from collections.abc import Mapping

from autograder.common.errors import InputError
from autograder.common.sheets import Sheet, number
from autograder.common.text import fold, listing
from autograder.lms.people import Person

ORGANISATION_ID = (
    "orgdefinedid",
    "org defined id",
    "identifiant defini par l organisation",
    "code defini par l organisation",
)
USERNAME = ("username", "nom d utilisateur")
FULL_NAME = ("full name", "nom complet", "student")
_LOGIN = (*USERNAME, "sis login id")
EMAIL = ("email address", "adresse de courriel", "email", "courriel")
NUMBER = ("id number", "numero d identification", "sis user id")
NAME_PARTS = ("first name", "firstname", "prenom", "last name", "lastname", "nom", "nom de famille")


def titled(sheet: Sheet, *titles: str) -> list[int]:
    return [at for at, cell in enumerate(sheet.header) if fold(cell) in titles]


def text(sheet: Sheet, person: Person, *titles: str) -> str:
    return " ".join(sheet.cell(row_of(person), at) for at in titled(sheet, *titles)).strip()


def row_of(person: Person) -> int:
    assert person.row is not None
    return person.row


def people(sheet: Sheet) -> list[Person]:
    found = [Person("", row=row) for row in sheet.body() if sheet.rows[row] != sheet.header]
    identifiers = titled(sheet, *ORGANISATION_ID, *_LOGIN, *EMAIL, *NUMBER)
    for person in found:
        person.name = text(sheet, person, *FULL_NAME) or text(sheet, person, *NAME_PARTS)
        person.username = text(sheet, person, *_LOGIN).lstrip("#")
        person.identifiers = {sheet.cell(row_of(person), at).lstrip("#").casefold() for at in identifiers} - {""}
    return found


def maximum(sheet: Sheet, written: str) -> float | None:
    value = number(re.sub(r"[\s,.](?=\d{3}[.,]\d)", "", written))  # 1,000.00
    if written and (value is None or value <= 0 or re.fullmatch(r"\d{1,3},\d{3}", written)):
        raise InputError(f"{sheet.name} gives {written!r} as the maximum grade: set it to a plain number of points")
    return value


def grade_item(sheet: Sheet, pattern: re.Pattern[str], wanted: str | None, assignment: str) -> int:
    """The column to fill, among those whose title fits `pattern`, the first group of which is the item's name."""
    items = {at: found[1] for at, cell in enumerate(sheet.header) if (found := pattern.fullmatch(cell))}
    if wanted:
        named = [at for at, cell in enumerate(sheet.header) if fold(wanted) in (fold(cell), fold(items.get(at, cell)))]
    else:
        named = list(items) if len(items) == 1 else [at for at, name in items.items() if fold(name) == fold(assignment)]
    if len(named) != 1:
        choices = listing([repr(sheet.header[at]) for at in items], 20) or "none was recognised"
        raise InputError(f"say which column of {sheet.name} to fill, with --column ({choices})")
    return named[0]


def cut(sheet: Sheet, order: list[int], column: int, grades: Mapping[Person, float]) -> list[list[str]]:
    """The header and these people's rows, with only the columns in `order`. Their grades go in `column`."""
    rows = [
        [f"{grade:.2f}" if at == column else sheet.cell(row_of(person), at) for at in order]
        for person, grade in grades.items()
    ]
    return [[sheet.header[at].strip() for at in order], *rows]
