"""Enters marks from a spreadsheet, all of them or none.

A sheet may be older than the gradebook, so a cell counts only if it is news. A copy of final_grades.csv is
compared with the table as it was when the copy was made, and any sheet with what it said the last time.
"""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.sheets import number, read_sheet
from autograder.common.text import fold, listing
from autograder.gradebook import columns, log, marks, shown
from autograder.gradebook.entries import directory_of
from autograder.gradebook.grades import Row, grade_table
from autograder.gradebook.log import Topic
from autograder.gradebook.shown import is_close
from autograder.gradebook.store import Gradebook
from autograder.lms.columns import EMAIL, FULL_NAME, NAME_PARTS, NUMBER
from autograder.model.assignment import Question
from autograder.model.mark import Mark
from autograder.model.submission import Submission

_FILE, _FULL_NAME, _NAME_PARTS = (columns.FILE, "fichier"), (*FULL_NAME, "etudiant"), (*NAME_PARTS, "name")
_NUMBER = ("id", "identifier", "identifiant", "matricule", *NUMBER)
_WHO = (*_FILE, *_FULL_NAME, *_NAME_PARTS, *EMAIL, *_NUMBER)
_COMMENT, _REASON = ("comment", "comments", "commentaire", "commentaires"), ("reason", "raison")
_DECISIONS = dict.fromkeys(("accept", "accepted", "accepter", "accepte"), True)
_DECISIONS |= dict.fromkeys(("refuse", "refused", "refuser"), False)


@dataclass(frozen=True)
class _Said:
    """What a line says of one question."""

    points: float | None = None
    insists: bool = False  # the points end in "!"
    accepts: bool | None = None
    comment: str = ""
    reason: str = ""


_LAST_READ = Topic("read from a sheet", dict[str, _Said])  # keyed by the sheet's name, and then by question


@dataclass
class Imported:
    entered: int = 0
    unused: list[str] = field(default_factory=list)  # columns
    outdated: list[str] = field(default_factory=list)  # cells that were passed over for something newer

    def why_outdated(self, sheet: str) -> str:
        return (
            f"Not entered from {sheet}, since they may be older than the gradebook's marks: "
            f"{listing(self.outdated, 8)}. To enter a cell all the same, put ! after its points."
        )


def import_marks(book: Gradebook, path: Path) -> Imported:
    names = {fold(question.name) for question in book.assignment().questions}

    def is_header(row: list[str]) -> bool:
        cells = [fold(cell) for cell in row]
        return not set(cells).isdisjoint(_WHO) and any(c in names or c.rpartition(" ")[0] in names for c in cells)

    sheet = read_sheet(path, is_header, "a `file` or `student` column and a column named after a question")
    header = [fold(cell) for cell in sheet.header]
    if twice := next((cell for cell in header if cell and header.count(cell) > 1), None):
        raise InputError(f"{path.name} has two columns named {twice!r}: keep one")
    with book.transaction():
        importer = _Importer(book, path)
        for at in sheet.body():
            try:
                if any(cell.strip() for cell in sheet.rows[at][len(header) :]):
                    raise InputError(
                        "it has more cells than the header: put quotes around a decimal comma or a comment"
                    )
                if [fold(cell) for cell in sheet.rows[at]] != header:
                    importer.enter_line({title: sheet.cell(at, column) for column, title in enumerate(header)})
            except InputError as error:
                raise InputError(f"{path.name}, row {at + 1}: {error}. Nothing was entered from this file") from None
    used = {"", *_WHO, *map(fold, columns.RESERVED), *_REASON, *names}
    used |= {f"{name} {suffix}" for name in names for suffix in (*_COMMENT, *_REASON)}
    importer.outcome.unused = [cell for cell in sheet.header if fold(cell) not in used]
    return importer.outcome


def _first(line: dict[str, str], *titles: str) -> str:
    return next(filter(None, map(line.get, titles)), "")


def _read(line: dict[str, str], question: Question) -> _Said:
    name = fold(question.name)
    text, comment = _first(line, name), _first(line, *(f"{name} {suffix}" for suffix in _COMMENT))
    if not text or fold(text) in _DECISIONS:
        return _Said(accepts=_DECISIONS.get(fold(text)), comment=comment)
    given, _, out_of = text.removesuffix("!").partition("/")
    if (points := number(given)) is None or (out_of and number(out_of) != question.points):
        raise InputError(f"{text!r} is not a mark out of {question.points:g} for {question.name}")
    reason = "" if question.manual else _first(line, *(f"{name} {suffix}" for suffix in _REASON), *_REASON)
    return _Said(points, text.endswith("!"), None, comment, reason)


class _Importer:
    def __init__(self, book: Gradebook, path: Path) -> None:
        self._book, self._table, self._name = book, grade_table(book), path.name
        self._is_the_table = path.resolve() == (book.folder / columns.FILE_NAME).resolve()
        self._rows = {row.submission.id: row for row in self._table.rows}
        self._directory = directory_of(self._table.entries)
        self._seen: dict[tuple[str, str], _Said] = {}
        self.outcome = Imported()

    def enter_line(self, line: dict[str, str]) -> None:
        if fold(_first(line, *_WHO)) == fold(columns.MAXIMA_ROW):
            return
        cells = [(question, _read(line, question)) for question in self._table.assignment.questions]
        if not (cells := [(question, said) for question, said in cells if said != _Said()]):
            return  # as on a class list, for those who handed in nothing
        submission = self._whose(line)
        if not (row := self._rows.get(submission.id)):  # it has since been left out
            return
        last = self._book.get(_LAST_READ, submission.id, self._name) or {}
        versions = shown.versions(self._book, submission.id) if fold(columns.TOTAL) in line else None
        original, now = shown.original(line, versions or []), dict(last)
        for question, said in cells:
            name = question.name
            if self._is_repeated(row, name, said):
                continue
            if said.accepts is not None and said.accepts != last.get(name, _Said()).accepts:
                self._decide(row, name, said.accepts)
            is_news = said.points is not None and self._is_news(row, name, said, last.get(name), original, versions)
            self._enter(row, question, said, last.get(name), original, has_points=is_news)
            if not original or said != _Said(original.points(name)):
                now[name] = said
        if now != last:
            self._book.add(_LAST_READ, now, submission=submission.id, key=self._name)

    def _whose(self, line: dict[str, str]) -> Submission:
        """Beside a name, a number only tells namesakes apart: it may be a rank, or be someone else's in the LMS."""
        directory, address = self._directory, _first(line, *EMAIL)
        name = _first(line, *_FULL_NAME) or " ".join(filter(None, map(line.get, _NAME_PARTS)))
        identifier = _first(line, *_NUMBER).removeprefix("Participant").strip()  # as Moodle's worksheet has it
        who = _first(line, *_FILE) or (address if directory.matches(address) else name) or address or identifier
        numbered = {each.id for each in directory.matches(identifier)}
        return next((each for each in directory.matches(who) if each.id in numbered), None) or directory.one(who)

    def _is_repeated(self, row: Row, name: str, said: _Said) -> bool:
        earlier = self._seen.get((row.submission.id, name))
        if earlier not in (None, said):
            raise InputError(f"an earlier row gives {row.submission.file} another mark on {name}")
        self._seen[row.submission.id, name] = said
        return earlier is not None

    def _is_news(
        self,
        row: Row,
        name: str,
        said: _Said,
        last: _Said | None,
        original: shown.Shown | None,
        versions: list[shown.Shown] | None,  # None unless the sheet is a copy of the table
    ) -> bool:
        current, record = row.points[name], row.entry.marks.get(name)
        is_as_last_time = last is not None and is_close(said.points, last.points)
        if said.insists and not (last and last.insists and is_as_last_time):
            return True
        if is_close(said.points, current):  # with a reason, this upholds a score that is in doubt
            return bool(said.reason) and name in row.questions_with("contradicted")
        if original and is_close(original.points(name), current):
            return True
        known = [original.points(name)] if original else self._earlier_points(row, name, last, versions)
        if is_as_last_time or any(is_close(said.points, points) for points in known):
            self.outcome.outdated.append(f"{row.submission.file} {name}")
            return False
        if original and record and record.value.gives_points and record.author != self._name:
            raise InputError(
                f"{name} was marked {current or 0:g} ({record.author or 'no author'}) after this copy of the table "
                f"was made: empty the cell to keep that, or write {said.points:g}! to replace it"
            )
        return True

    def _earlier_points(
        self, row: Row, name: str, last: _Said | None, versions: list[shown.Shown] | None
    ) -> list[float | None]:
        """All that a copy of unknown age could hold: it was renamed, its total was edited, or it predates format 2."""
        marked = [each.value.points for each in self._book.history(log.MARKS, row.submission.id, name)]
        if versions is None:
            return [] if last else marked
        tested = [each.value.get(name) for each in self._book.history(log.REPORTED, row.submission.id)]
        return [*marked, *tested, *(each.points(name) for each in versions)]

    def _enter(
        self,
        row: Row,
        question: Question,
        said: _Said,
        last: _Said | None,
        original: shown.Shown | None,
        *,
        has_points: bool,
    ) -> None:
        name, old = question.name, row.entry.mark(question.name)
        is_old_comment = last is not None and said.comment == last.comment and not has_points
        comment = old.comment if is_old_comment else said.comment or old.comment
        if has_points:
            is_typed_in_place = self._is_the_table and original and not question.manual
            reason = said.reason or (f"typed into {self._name}" if is_typed_in_place else "")  # it has no such column
            mark = Mark(said.points, comment, reason, original.work if original and not said.insists else "")
            record = marks.enter_mark(self._book, self._table, row, name, mark, author=self._name)
            self.outcome.entered += record != row.entry.marks.get(name)
        elif comment != old.comment:
            marks.enter_comment(self._book, row, name, comment, author=self._name)
            self.outcome.entered += 1

    def _decide(self, row: Row, name: str, accepted: bool) -> None:
        choice = next(
            (each for each in (*row.concerns, *row.handled) if each.is_choice and name in each.questions), None
        )
        if choice is None:
            raise InputError(f"there is nothing to accept or refuse on {name}: give its points, or empty the cell")
        if row.entry.decided(choice.key) != accepted:
            marks.decide(self._book, row, choice, accepted, author=self._name)
            self.outcome.entered += 1
