"""What people enter, from the marking page or from a spreadsheet."""

import math
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.sheets import Sheet, number, read_sheet
from autograder.common.text import fold
from autograder.gradebook.store import Entry, Gradebook
from autograder.lms.people import Directory
from autograder.model.assignment import Question
from autograder.model.mark import Mark

_MOST_CHARACTERS = 20_000
_WHO_HEADERS = (
    "file",
    "fichier",
    "student",
    "etudiant",
    "name",
    "nom",
    "full name",
    "nom complet",
    "email",
    "courriel",
    "id",
)
_COMMENT, _REASON = ("comment", "comments", "commentaire", "commentaires"), ("reason", "raison")
_TABLE_HEADERS = (
    "total points earned",
    "percent correct",
    "grading status",
    "late penalty",
    "unmarked",
    "notes",
    "",
)


def check_mark(question: Question, mark: Mark) -> None:
    if mark.points is not None and not 0 <= mark.points <= question.points:
        raise InputError(f"{question.name} takes 0 to {question.points:g} points, not {mark.points:g}")
    if mark.points is not None and not question.manual and not mark.reason.strip():
        raise InputError(f"overriding the automatic score of {question.name} needs a reason")
    if len(mark.comment) + len(mark.reason) > _MOST_CHARACTERS:
        raise InputError(f"the comment on {question.name} is longer than {_MOST_CHARACTERS} characters")


def import_marks(book: Gradebook, path: Path) -> tuple[int, list[str]]:
    """Enter all of a sheet's marks, or none. Return how many changed, and the columns that were not used."""
    assignment = book.assignment()
    names = {fold(question.name) for question in assignment.questions}

    def is_header(row: list[str]) -> bool:
        cells = [fold(cell) for cell in row]
        return not set(cells).isdisjoint(_WHO_HEADERS) and any(
            c in names or c.rpartition(" ")[0] in names for c in cells
        )

    sheet = read_sheet(path, is_header, "a `file` or `student` column and a column named after a question")
    header = [fold(cell) for cell in sheet.header]
    if twice := next((cell for cell in header if cell and header.count(cell) > 1), None):
        raise InputError(f"{path.name} has two columns named {twice!r}: keep one")
    entries = {entry.submission.id: entry for entry in book.entries(assignment.run)}
    directory = Directory([entry.submission for entry in entries.values()])
    who_columns = [header.index(name) for name in _WHO_HEADERS if name in header]
    changes: dict[tuple[str, str], Mark] = {}
    read: dict[tuple[str, str], Mark] = {}
    for row in sheet.body():
        who = next(filter(None, (sheet.cell(row, column) for column in who_columns)), "")
        if fold(who) == "points per question" or [fold(cell) for cell in sheet.rows[row]] == header:
            continue
        try:
            if any(cell.strip() for cell in sheet.rows[row][len(header) :]):
                raise InputError("it has more cells than the header: put quotes around a decimal comma or a comment")
            if (submission := directory.find(who)) is None:
                raise InputError(f"no submission is {who!r}: copy the name from final_grades.csv")
            for question in assignment.questions:
                entry, key = entries[submission.id], (submission.id, question.name)
                if mark := _mark_in(sheet, header, row, question, entry):
                    if read.setdefault(key, mark) != mark:
                        raise InputError(f"an earlier row gives {who} another mark on {question.name}")
                    old = entry.marks.get(question.name, Mark(None))
                    if (mark.points, mark.comment, mark.reason) != (old.points, old.comment, old.reason):
                        changes[key] = mark
        except InputError as error:
            raise InputError(f"{path.name}, row {row + 1}: {error}. No mark was entered") from None
    with book.transaction():
        for (identifier, name), mark in changes.items():
            book.add_mark(identifier, name, mark)
    used = {
        *_WHO_HEADERS,
        *_TABLE_HEADERS,
        *_REASON,
        *names,
        *(f"{n} {suffix}" for n in names for suffix in (*_COMMENT, *_REASON)),
    }
    return len(changes), [cell for cell in sheet.header if fold(cell) not in used]


def _mark_in(sheet: Sheet, header: list[str], row: int, question: Question, entry: Entry) -> Mark | None:
    """An empty cell leaves what is there."""

    def cell(*titles: str) -> str:
        return next((sheet.cell(row, header.index(title)) for title in titles if title in header), "")

    name, old = fold(question.name), entry.marks.get(question.name, Mark(None))
    text, comment = cell(name), cell(*(f"{name} {suffix}" for suffix in _COMMENT))
    given, _, out_of = text.partition("/")
    points = number(given)
    if text and (points is None or (out_of and number(out_of) != question.points)):
        raise InputError(f"{text!r} is not a mark out of {question.points:g} for {question.name}")
    automatic = entry.result.scores.get(question.name) if entry.result else None if entry.work else 0
    shown = automatic if old.points is None else old.points
    # A copy of final_grades.csv repeats the current scores, perhaps rounded by the spreadsheet.
    if points is not None and shown is not None and math.isclose(points, shown, abs_tol=0.0051):
        points = old.points
    elif points is not None and not question.manual:
        old = Mark(old.points, old.comment, cell(*(f"{name} {suffix}" for suffix in _REASON), *_REASON))
    if points is None and not comment:
        return None
    mark = Mark(old.points if points is None else points, comment or old.comment, old.reason, entry.work)
    check_mark(question, mark)
    return mark
