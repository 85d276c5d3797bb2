"""Enters marks from a spreadsheet, all of them or none.

A sheet may be older than the gradebook, so a cell counts only if a person typed it. A copy of final_grades.csv is
compared with the table as it was when the copy was made, and any other sheet with what it said the last time.
"""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.sheets import Sheet, number, read_sheet
from autograder.common.text import fold
from autograder.gradebook import columns, log, marks
from autograder.gradebook.grades import GradeTable, Row, grade_table
from autograder.gradebook.log import Topic
from autograder.gradebook.store import Gradebook
from autograder.lms.people import Directory
from autograder.model.assignment import Question
from autograder.model.mark import Mark

_WHO = (columns.FILE, "fichier", columns.STUDENT, "etudiant", "name", "nom", "full name", "nom complet")
_WHO += ("email", "courriel", "id")
_COMMENT, _REASON = ("comment", "comments", "commentaire", "commentaires"), ("reason", "raison")
_DECISIONS = {"accept": True, "accepted": True, "accepter": True, "accepte": True}
_DECISIONS |= {"refuse": False, "refused": False, "refuser": False}


@dataclass
class Shown:
    """A row as final_grades.csv showed it."""

    file: str
    work: str
    points: dict[str, float | None]
    total: float | None
    unmarked: list[str]


SHOWN = Topic("shown", Shown)
_READ = Topic("read from a sheet", dict[str, tuple[float | None, str]])  # keyed by its name: each point and comment


@dataclass
class Imported:
    entered: int = 0
    unused: list[str] = field(default_factory=list)  # columns
    outdated: list[str] = field(default_factory=list)  # cells that were passed over for a newer mark


def remember_shown(book: Gradebook, table: GradeTable) -> None:
    last = {record.submission: record.value for record in book.latest(SHOWN)}
    with book.transaction():
        for row in table.rows:
            shown = Shown(row.submission.file, row.entry.work, row.points, row.total, row.unmarked)
            if last.get(row.submission.id) != shown:
                book.add(SHOWN, shown, submission=row.submission.id)


def import_marks(book: Gradebook, path: Path) -> Imported:
    names = {fold(question.name) for question in book.assignment().questions}

    def is_header(row: list[str]) -> bool:
        cells = [fold(cell) for cell in row]
        return not set(cells).isdisjoint(_WHO) and any(c in names or c.rpartition(" ")[0] in names for c in cells)

    sheet = read_sheet(path, is_header, "a `file` or `student` column and a column named after a question")
    header = [fold(cell) for cell in sheet.header]
    if twice := next((cell for cell in header if cell and header.count(cell) > 1), None):
        raise InputError(f"{path.name} has two columns named {twice!r}: keep one")
    used = {"", *_WHO, *map(fold, columns.RESERVED), *_REASON, *names}
    used |= {f"{name} {suffix}" for name in names for suffix in (*_COMMENT, *_REASON)}
    with book.transaction():
        is_the_table = path.resolve() == (book.folder / columns.FILE_NAME).resolve()
        reader = _Reader(book, grade_table(book), sheet, is_the_table)
        for at in sheet.body():
            try:
                reader.enter_line(at)
            except InputError as error:
                raise InputError(f"{path.name}, row {at + 1}: {error}. No mark was entered") from None
    return replace(reader.outcome, unused=[cell for cell in sheet.header if fold(cell) not in used])


class _Reader:
    def __init__(self, book: Gradebook, table: GradeTable, sheet: Sheet, is_the_table: bool) -> None:
        self._book, self._table, self._sheet, self._is_the_table = book, table, sheet, is_the_table
        self._header = [fold(cell) for cell in sheet.header]
        self._is_a_copy = fold(columns.TOTAL) in self._header
        self._rows = {row.submission.id: row for row in table.rows}
        self._directory = Directory([row.submission for row in table.rows])
        everyone = [*(row.entry for row in table.rows), *table.left_out]
        self._by_earlier_file = {
            each.submission.file: each.submission.id for entry in everyone for each in entry.attempts
        }
        self._read: dict[tuple[str, str], tuple[float | None, str]] = {}
        self.outcome = Imported()

    def enter_line(self, at: int) -> None:
        who, cells = self._cell(at, *_WHO), self._sheet.rows[at]
        if fold(who) == fold(columns.MAXIMA_ROW) or [fold(cell) for cell in cells] == self._header:
            return
        if any(cell.strip() for cell in cells[len(self._header) :]):
            raise InputError("it has more cells than the header: put quotes around a decimal comma or a comment")
        found = self._directory.find(who)
        if not (identifier := found.id if found else self._by_earlier_file.get(who)):
            raise InputError(f"no submission is {who!r}: copy the name from {columns.FILE_NAME}")
        if not (row := self._rows.get(identifier)):  # it has since been left out
            return
        last_time = self._book.get(_READ, identifier, self._sheet.name) or {}
        history = [record.value for record in self._book.history(SHOWN, identifier)] if self._is_a_copy else []
        base, typed = self._base(at, history), {}
        for question in self._table.assignment.questions:
            name = fold(question.name)
            text, comment = self._cell(at, name), self._cell(at, *(f"{name} {suffix}" for suffix in _COMMENT))
            if fold(text) in _DECISIONS:
                self._decide(row, question, _DECISIONS[fold(text)])
                text = ""
            said = (_points(text.removesuffix("!"), question), comment)
            if said == (None, "") or self._is_repeated(row, question, said):
                continue
            reason = self._cell(at, *(f"{name} {suffix}" for suffix in _REASON), *_REASON)
            cell = _Cell(row, question, *said, reason, text.endswith("!"), last_time.get(question.name))
            if cell.points is not None and not cell.is_forced and not self._is_typed(cell, base, history):
                cell.points = None
            self._enter(cell, base)
            if comment or not (base and _is_close(said[0], base.points.get(question.name))):
                typed[question.name] = said
        if typed:
            self._book.add(_READ, last_time | typed, submission=identifier, key=self._sheet.name)

    def _cell(self, at: int, *titles: str) -> str:
        texts = (self._sheet.cell(at, self._header.index(title)) for title in titles if title in self._header)
        return next(filter(None, texts), "")

    def _is_repeated(self, row: Row, question: Question, said: tuple[float | None, str]) -> bool:
        key = (row.submission.id, question.name)
        if key in self._read and self._read[key] != said:
            raise InputError(f"an earlier row gives {row.submission.file} another mark on {question.name}")
        was_read, self._read[key] = key in self._read, said
        return was_read

    def _base(self, at: int, history: list[Shown]) -> Shown | None:
        """The row that this line is a copy of. Nobody types its total, so that tells."""
        total, title = number(self._cell(at, fold(columns.TOTAL))), fold(columns.UNMARKED)
        unmarked = fold(self._cell(at, title)) if title in self._header else None
        candidates = [
            shown
            for shown in reversed(history)
            if _is_close(shown.total, total) and unmarked in (None, fold(" ".join(shown.unmarked)))
        ]

        def differences(shown: Shown) -> int:
            return sum(not _is_close(number(self._cell(at, fold(name))), shown.points[name]) for name in shown.points)

        return min(candidates, key=differences, default=None)

    def _is_typed(self, cell: "_Cell", base: Shown | None, history: list[Shown]) -> bool:
        """Whether these points are news, and not what the sheet has had since before a later change."""
        row, name = cell.row, cell.question.name
        now, record = row.points[name], row.entry.marks.get(name)
        if _is_close(cell.points, now):
            # Repeating a score in doubt, with a reason, upholds it.
            return bool(cell.reason) and name in row.questions_with("contradicted")
        was = base.points.get(name) if base else None
        if base and _is_close(was, now):
            return True
        is_unchanged = cell.last_time is not None and _is_close(cell.points, cell.last_time[0])
        if base:
            is_unchanged |= _is_close(cell.points, was)
        elif self._is_a_copy:
            earlier = [shown.points.get(name) for shown in history]
            earlier += [each.value.points for each in self._book.history(log.MARKS, row.submission.id, name)]
            earlier += [each.value.get(name) for each in self._book.history(log.REPORTED, row.submission.id)]
            is_unchanged |= any(_is_close(cell.points, each) for each in earlier)
        if is_unchanged:
            self.outcome.outdated.append(f"{row.submission.file} {name}")
        elif base and record and record.value.gives_points and record.author != self._sheet.name:
            raise InputError(
                f"{name} was marked {now:g} ({record.author or 'earlier'}) after this copy of the table was made: "
                f"empty the cell to keep that, or write {cell.points:g}! to replace it"
            )
        return not is_unchanged

    def _enter(self, cell: "_Cell", base: Shown | None) -> None:
        row, name = cell.row, cell.question.name
        old = row.entry.mark(name)
        is_old_comment = cell.last_time is not None and cell.comment == cell.last_time[1] and not cell.is_forced
        comment = old.comment if is_old_comment else cell.comment or old.comment
        if cell.points is not None:
            # The table has no column for a reason.
            reason = (
                ""
                if cell.question.manual
                else cell.reason or f"typed into {columns.FILE_NAME}" * bool(self._is_the_table and base)
            )
            mark = Mark(cell.points, comment, reason, base.work if base and not cell.is_forced else "")
            record = marks.enter_mark(self._book, self._table, row, name, mark, author=self._sheet.name)
        elif comment != old.comment:
            record = marks.enter_comment(self._book, row, name, comment, author=self._sheet.name)
        else:
            return
        self.outcome.entered += record != row.entry.marks.get(name)

    def _decide(self, row: Row, question: Question, accepted: bool) -> None:
        choices = [each for each in (*row.concerns, *row.handled) if each.is_choice and question.name in each.questions]
        if not choices:
            raise InputError(f"there is nothing to accept or refuse on {question.name}: give its points")
        if choices[0] in row.concerns:
            marks.decide(self._book, row, choices[0], accepted, author=self._sheet.name)
            self.outcome.entered += 1
        elif row.entry.decided(choices[0].key) != accepted:
            self.outcome.outdated.append(f"{row.submission.file} {question.name}")


@dataclass
class _Cell:
    row: Row
    question: Question
    points: float | None
    comment: str
    reason: str
    is_forced: bool
    last_time: tuple[float | None, str] | None


def _points(text: str, question: Question) -> float | None:
    given, _, out_of = text.partition("/")
    points = number(given)
    if text and (points is None or (out_of and number(out_of) != question.points)):
        raise InputError(f"{text!r} is not a mark out of {question.points:g} for {question.name}")
    return points


def _is_close(one: float | None, other: float | None) -> bool:
    """A spreadsheet may have rounded to two decimals."""
    return one is other if one is None or other is None else math.isclose(one, other, abs_tol=0.0051)
