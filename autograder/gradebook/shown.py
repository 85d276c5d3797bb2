"""Every row that final_grades.csv has shown, so that a copy of it can be told from what was typed into the copy."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from autograder.common.sheets import number
from autograder.common.text import fold
from autograder.gradebook import columns
from autograder.gradebook.entries import Entry
from autograder.gradebook.log import Topic
from autograder.gradebook.store import Gradebook

Cells = dict[str, str | float | None]  # by column


@dataclass
class Shown:
    work: str
    cells: Cells

    def points(self, question: str) -> float | None:
        value = self.cells.get(question)
        return None if isinstance(value, str) else value


_SHOWN = Topic("shown", Shown)


def remember(book: Gradebook, rows: Iterable[tuple[Entry, Cells]]) -> None:
    last = {record.submission: record.value for record in book.latest(_SHOWN)}
    now = {entry.submission.id: Shown(entry.work, cells) for entry, cells in rows}
    changed = [identifier for identifier in now if last.get(identifier) != now[identifier]]
    with book.transaction():  # kept short, since markers wait for it
        for identifier in changed:
            book.add(_SHOWN, now[identifier], submission=identifier)


def versions(book: Gradebook, submission: str) -> list[Shown]:
    """The latest first."""
    return [record.value for record in reversed(book.history(_SHOWN, submission))]


def original(line: Mapping[str, str], among: list[Shown]) -> Shown | None:
    """The version that a line was copied from, given its cells by folded column. Nobody types the total."""

    def differences(shown: Shown) -> list[str]:
        present = [name for name in shown.cells if fold(name) in line]
        return [name for name in present if not _reads_as(line[fold(name)], shown.cells[name])]

    candidates = [shown for shown in among if columns.TOTAL not in differences(shown)]
    return min(candidates, key=lambda shown: len(differences(shown)), default=None)


def is_close(one: float | None, other: float | None) -> bool:
    """A spreadsheet may have rounded to two decimals."""
    return one is other if one is None or other is None else math.isclose(one, other, abs_tol=0.0051)


def _reads_as(text: str, value: str | float | None) -> bool:
    return fold(text) == fold(value) if isinstance(value, str) else is_close(number(text), value)
