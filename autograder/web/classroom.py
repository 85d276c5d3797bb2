"""The class as the application holds it in memory: the computed grades, and what is slow to work out from them."""

import functools
import gc
import hashlib
import threading
from collections import Counter
from dataclasses import dataclass

from autograder.common.text import fold, natural_key
from autograder.gradebook.entries import Entry
from autograder.gradebook.grades import GradeTable, Row, grade_table
from autograder.gradebook.store import Gradebook
from autograder.model.submission import Submission
from autograder.web.answers.index import AnswerIndex
from autograder.web.answers.names import Vocabulary

_VOCABULARY_WORKS, _VOCABULARY_CHARACTERS = 40, 2000  # of each cell


@functools.cache
def key_of(identifier: str) -> str:
    """What stands for a submission in addresses, since its id holds the student's name."""
    return hashlib.sha256(identifier.encode()).hexdigest()[:20]


@dataclass
class People:
    """By submission id."""

    names: dict[str, str]  # no two alike
    aliases: dict[str, str]  # the shortest start of the key that no two share
    ranks: dict[str, int]  # in alphabetical order, whatever the accents and capitals
    vocabulary: Vocabulary


@dataclass
class Snapshot:
    table: GradeTable
    rows: dict[str, Row]  # by key
    people: People
    answers: AnswerIndex


class Classroom:
    def __init__(self, book: Gradebook) -> None:
        self._lock = threading.Lock()
        self._snapshot = _snapshot(book, grade_table(book), None)

    def current(self, book: Gradebook) -> Snapshot:
        """With every change so far, by whichever process."""
        with self._lock:
            if (table := grade_table(book, self._snapshot.table)) is not self._snapshot.table:
                self._snapshot = _snapshot(book, table, self._snapshot)
            return self._snapshot


def _snapshot(book: Gradebook, table: GradeTable, earlier: Snapshot | None) -> Snapshot:
    rows = {key_of(row.submission.id): row for row in table.rows}
    if earlier and _basis(earlier.table) == _basis(table):
        return Snapshot(table, rows, earlier.people, earlier.answers)
    people = _people(book, table.entries)
    answers = AnswerIndex(book, table, earlier.answers if earlier else None)
    gc.freeze()  # or each full collection walks the whole class, and a marker waits a third of a second
    return Snapshot(table, rows, people, answers)


def _basis(table: GradeTable) -> object:
    return table.revision.attempts, table.revision.results, table.assignment, [row.entry.work for row in table.rows]


def _people(book: Gradebook, entries: list[Entry]) -> People:
    submissions = [entry.submission for entry in entries]
    names = _told_apart(submissions)
    keys = {each.id: key_of(each.id).upper() for each in submissions}
    length = next(size for size in range(4, 21) if len({key[:size] for key in keys.values()}) == len(keys))
    ordered = sorted(names, key=lambda each: natural_key(fold(names[each])))
    works = [book.work(entry.work) for entry in [each for each in entries if each.work][:_VOCABULARY_WORKS]]
    texts = (" ".join(cell.source[:_VOCABULARY_CHARACTERS] for cell in work.cells) for work in works)
    return People(
        names,
        {identifier: key[:length] for identifier, key in keys.items()},
        {identifier: rank for rank, identifier in enumerate(ordered)},
        Vocabulary(texts, (each.file for each in submissions)),
    )


def _told_apart(submissions: list[Submission]) -> dict[str, str]:
    def detail(submission: Submission) -> str:
        return ", ".join(filter(None, (each.sid or each.email or each.lms_id for each in submission.students)))

    names = {each.id: each.who or each.file for each in submissions}
    for tell in (detail, lambda each: each.file):
        uses = Counter(map(fold, names.values()))
        for each in (each for each in submissions if uses[fold(names[each.id])] > 1 and tell(each)):
            names[each.id] = f"{each.who or each.file} ({tell(each)})"
    return names
