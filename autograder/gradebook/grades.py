"""The one computed grade: results, marks, decisions and rules put together. Every view is made from it."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.text import natural_key
from autograder.gradebook import arithmetic, deadline, log, scoring
from autograder.gradebook.arithmetic import Rules, Score
from autograder.gradebook.concerns import Concern, Context, find_concerns
from autograder.gradebook.deadline import Deadline, Timing
from autograder.gradebook.entries import Entry, read_entries
from autograder.gradebook.rubric import read_rubrics
from autograder.gradebook.store import Gradebook, Revision
from autograder.grading.agreement import contradictions
from autograder.model.assignment import Assignment
from autograder.model.result import Result
from autograder.model.status import COMPLETED, Status
from autograder.model.submission import Submission

SMALLEST_CLASS = 3  # in which a pattern says more of the assignment than of the students
_MOST_STOPS = 10
_OF_ONE_ROW = {log.MARKS.name, log.DECISIONS.name, log.REMARKS.name}
_OF_RULES = {log.RUBRIC_ITEMS.name, log.DEDUCTS.name}
_OF_THE_CLASS = {log.ASSIGNMENT.name, log.CHOICES.name}
_IN_WORKSHEET = log.Topic("time in the worksheet", datetime)  # keyed by the attempt's number


@dataclass
class Row:
    entry: Entry
    scores: dict[str, Score]  # by question
    total: float | None  # after the penalty; None while a question is held, or after a failure of ours
    penalty: float
    grade: float | None  # what goes to the LMS, out of `GradeTable.out_of`
    timing: Timing
    concerns: list[Concern]  # still open, worst first
    handled: list[Concern]  # `entry.decisions` has who decided each, how and when
    page: str  # the name of its files in OUT
    language: str  # empty for both

    @property
    def submission(self) -> Submission:
        return self.entry.submission

    @property
    def points(self) -> dict[str, float | None]:
        return {name: score.points for name, score in self.scores.items()}

    @property
    def unmarked(self) -> list[str]:
        return [name for name, score in self.scores.items() if score.source == "unmarked"]

    @property
    def has_grade(self) -> bool:
        """Whether there is a grade to send. The zero of a file that could not be run is none, until it is marked."""
        return self.total is not None and any(each.source not in ("no work", "drop") for each in self.scores.values())

    @property
    def statuses(self) -> list[Status]:
        """Empty only when the notebook ran to its end and nothing is in doubt."""
        result, found = self.entry.result, [self.submission.problem] if self.submission.problem else []
        if self.entry.work and (result is None or result.failure):
            found.append(Status("failure", result.failure) if result else Status("not graded"))
        for kind in ("held", "contradicted", "new maximum", "missing library") if self.concerns else ():
            waiting = [each for each in self.concerns if each.kind == kind and each.waits]
            names = {
                name for each in waiting for name in ([each.detail] if kind == "missing library" else each.questions)
            }
            if names:
                found.append(Status(kind, ", ".join(sorted(names, key=natural_key))))
        return found + [Status.of_stop(stop) for stop in (result.stops[:_MOST_STOPS] if result else ())]

    @property
    def status(self) -> str:
        """As in the table."""
        return "; ".join(map(str, self.statuses)) or COMPLETED

    def questions_with(self, kind: str) -> list[str]:
        return [name for concern in self.concerns if concern.kind == kind for name in concern.questions]


@dataclass
class GradeTable:
    rules: Rules
    deadline: Deadline
    rows: list[Row]
    left_out: list[Entry]  # by staff
    failed_imports: dict[str, int]  # that half the class met, with the number of submissions
    revision: Revision
    file_stamps: list[object]

    @property
    def assignment(self) -> Assignment:
        return self.rules.assignment

    @property
    def maximum(self) -> float:
        return self.rules.maximum

    @property
    def out_of(self) -> float:
        return self.rules.out_of

    @property
    def entries(self) -> list[Entry]:
        """With those that staff left out."""
        return [*(row.entry for row in self.rows), *self.left_out]

    @property
    def needing_a_look(self) -> list[tuple[Row, Concern]]:
        """Worst first."""
        return sorted(((row, each) for row in self.rows for each in row.concerns), key=lambda pair: _rank(pair[1]))

    def require_points(self) -> None:
        if not self.maximum:
            raise InputError("the assignment is worth 0 points, so it gives no grade: check the zip and scoring.toml")

    def scaled(self, row: Row, maximum: float | None) -> float:
        """A row's grade out of an LMS's maximum, or out of `out_of` if the LMS states none."""
        self.require_points()
        if row.grade is None:
            raise InputError(f"{row.submission.file} has no grade yet: {row.status}")
        return round(row.grade * (maximum or self.out_of) / self.out_of, 10)


def grade_table(book: Gradebook, earlier: GradeTable | None = None) -> GradeTable:
    """Given an earlier table, work out only the rows that changed since. If none did, return that same table."""
    with book.transaction(writing=False):
        revision = book.revision()
        if earlier is None or earlier.revision[:2] != revision[:2]:
            return _whole_table(book, revision)
        added = book.added_since(earlier.revision)
        topics = {topic for topic, _ in added}
        if topics & _OF_THE_CLASS or earlier.file_stamps != _file_stamps(book.folder, earlier.deadline.worksheet):
            return _whole_table(book, revision)
        if not topics & (_OF_ONE_ROW | _OF_RULES):
            return earlier
        table = replace(earlier, revision=revision)
        if topics & _OF_RULES:
            table.rules = replace(table.rules, rubrics=read_rubrics(book, table.assignment))
        changed = {submission for topic, submission in added if topic in _OF_ONE_ROW}

        def again(row: Row) -> Row:
            if row.submission.id in changed:
                [entry] = read_entries(book, table.assignment.run, row.submission.id)
                return _row(book, table, entry, row.page, row.language)
            has_rubric = topics & _OF_RULES and any(each.value.points is None for each in row.entry.marks.values())
            return _row(book, table, row.entry, row.page, row.language) if has_rubric else row

        table.rows = [again(row) for row in earlier.rows]
        return table


def remember_times(book: Gradebook, table: GradeTable) -> None:
    """A worksheet has only the time of each student's last attempt, so keep it for when another comes."""
    if not table.deadline.worksheet:
        return
    known = {(record.submission, record.key) for record in book.latest(_IN_WORKSHEET)}
    with book.transaction():
        for row in table.rows:
            identifier, last = row.submission.id, str(row.entry.attempts[-1].number)
            if (identifier, last) not in known and (moment := table.deadline.in_worksheet(row.submission)):
                book.add(_IN_WORKSHEET, moment, submission=identifier, key=last)


def _whole_table(book: Gradebook, revision: Revision) -> GradeTable:
    assignment, stamps = book.assignment(), _file_stamps(book.folder, None)
    everyone = sorted(read_entries(book, assignment.run), key=lambda entry: natural_key(entry.submission.file))
    entries = [entry for entry in everyone if not entry.is_left_out]
    results = [(entry.work, entry.result) for entry in entries if entry.result and not entry.result.failure]
    rubrics, contradicted = read_rubrics(book, assignment), contradictions(dict(results))
    rules = Rules(assignment, scoring.read_scoring(book.folder, assignment), rubrics, contradicted)
    due = Deadline(book.folder / deadline.FILE_NAME, [entry.submission for entry in entries], book.folder)
    stamps += _file_stamps(book.folder, due.worksheet)[len(stamps) :]
    left_out = [entry for entry in everyone if entry.is_left_out]
    table = GradeTable(rules, due, [], left_out, _failed_imports([result for _, result in results]), revision, stamps)
    languages = {entry.submission.language for entry in entries} - {""}
    shared = languages.pop() if len(languages) == 1 else ""
    for entry, page in zip(entries, _page_names(entries), strict=True):
        table.rows.append(_row(book, table, entry, page, entry.submission.language or shared))
    return table


def _row(book: Gradebook, table: GradeTable, entry: Entry, page: str, language: str) -> Row:
    in_by = None
    if entry.attempt is not entry.attempts[-1]:
        in_by = book.get(_IN_WORKSHEET, entry.submission.id, str(entry.attempt.number)) or entry.attempt.received
    rules, timing = table.rules, table.deadline.timing(entry.submission, in_by)
    scores = {question.name: arithmetic.score(rules, entry, question) for question in rules.assignment.questions}
    sums = arithmetic.totals(rules, scores, timing.share or 0)
    widely_missing = frozenset(name for name, count in table.failed_imports.items() if count >= SMALLEST_CLASS)
    row = Row(entry, scores, sums.total, sums.penalty, sums.grade, timing, [], [], page, language)
    for concern in sorted(find_concerns(Context(book, rules, entry, scores, timing, widely_missing)), key=_rank):
        (row.concerns if entry.decided(concern.key) is None else row.handled).append(concern)
    return row


def _rank(concern: Concern) -> tuple[bool, float]:
    return not concern.waits, -concern.stake


def _failed_imports(results: list[Result]) -> dict[str, int]:
    """An import that fails for half the class is the environment's fault, not theirs."""
    failures = Counter(name for result in results for name in result.missing_modules)
    return {name: count for name, count in failures.most_common(5) if 2 * count >= len(results)}


def _file_stamps(folder: Path, worksheet: Path | None) -> list[object]:
    paths = filter(None, (folder / scoring.FILE_NAME, folder / deadline.FILE_NAME, worksheet))
    return [path.is_file() and hashlib.sha256(path.read_bytes()).digest() for path in paths]


def _page_names(entries: list[Entry]) -> list[str]:
    stems = (re.sub(r"\.(ipynb|py|zip)$", "", entry.submission.file, flags=re.I) for entry in entries)
    names = [re.sub(r"[^\w-]+", "_", stem).strip("_-").encode()[:150].decode(errors="ignore") for stem in stems]
    uses = Counter(name.casefold() for name in names)
    return [
        name if name and uses[name.casefold()] == 1 else f"{name}_{_short_digest(entry.submission.id)}"
        for name, entry in zip(names, entries, strict=True)
    ]


def _short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
