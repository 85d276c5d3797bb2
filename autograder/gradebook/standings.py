"""Where each submission stands, once results, people's marks and the late penalty are put together."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field

from autograder.common.text import counted, listing, natural_key
from autograder.gradebook import deadline
from autograder.gradebook.store import Assignment, Entry, Gradebook
from autograder.model.assignment import Question
from autograder.model.submission import Submission
from autograder.views.words import stop_in_full

COMPLETED = "Completed"
SMALLEST_CLASS = 3  # in which a pattern says more of the assignment than of the students


@dataclass
class Standing:
    entry: Entry
    points: dict[str, float | None]  # None while a question is unmarked, or after a failure of ours
    status: str
    penalty: float = 0
    total: float | None = None
    unmarked: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)  # marked on an earlier version of the work
    lacks_time: bool = False  # there is a deadline, but nothing tells when the work came in
    missing_libraries: list[str] = field(default_factory=list)  # that half the class lacks, if it lost points
    notes: list[str] = field(default_factory=list)
    page: str = ""  # the name of its files in OUT

    @property
    def submission(self) -> Submission:
        return self.entry.submission


@dataclass
class Standings:
    assignment: Assignment
    rows: list[Standing]
    warnings: list[str]

    @property
    def is_complete(self) -> bool:
        return all(row.entry.result or not row.entry.work for row in self.rows)


def standings(book: Gradebook) -> Standings:
    assignment = book.assignment()
    entries = sorted(book.entries(assignment.run), key=lambda entry: natural_key(entry.submission.file))
    path, rules = book.folder / deadline.FILE_NAME, None
    if path.is_file():
        rules = deadline.Deadline(path, [entry.submission for entry in entries], book.folder)
    rows = [standing(assignment, entry, rules.penalty(entry.submission) if rules else 0) for entry in entries]
    _name_pages(rows)
    library_warnings = _blame_missing_libraries(assignment, rows)
    concerns = {
        f"{deadline.FILE_NAME} names people with no submission": rules.unmatched if rules else [],
        "Marked before the submission changed": [row.submission.file for row in rows if row.stale],
        "No submission time, so no late penalty": [row.submission.file for row in rows if row.lacks_time],
    }
    warnings = [f"{text}: {listing(names)}." for text, names in concerns.items() if names]
    return Standings(assignment, rows, warnings + library_warnings)


def standing(assignment: Assignment, entry: Entry, late_share: float | None) -> Standing:
    points = {question.name: _points(question, entry) for question in assignment.questions}
    row = Standing(entry, points, _status(entry))
    row.unmarked = [q.name for q in assignment.questions if q.manual and points[q.name] is None]
    decided = {name: mark for name, mark in entry.marks.items() if mark.points is not None or mark.comment}
    row.stale = [name for name, mark in decided.items() if mark.work != entry.work]
    if all(points[question.name] is not None for question in assignment.questions if not question.manual):
        earned = sum(value or 0 for value in points.values())
        row.penalty = round(min(earned, (late_share or 0) * assignment.maximum), 10)
        row.total = round(earned - row.penalty, 10)
    maxima = {question.name: question.points for question in assignment.questions}
    remarks = {
        "marked before the submission changed": row.stale,
        "overridden": [name for name, mark in decided.items() if mark.reason and mark.points is not None],
        "marked, but no longer in the zip": [name for name in decided if name not in maxima],
        "marked above the new maximum, which counts": [
            n for n, m in decided.items() if n in maxima and (m.points or 0) > maxima[n]
        ],
    }
    row.notes = [f"{remark}: {', '.join(names)}" for remark, names in remarks.items() if names]
    if late_share is None:
        row.lacks_time = True
        row.notes.append(f"{'late, but ' * entry.submission.flagged_late}no submission time, so no penalty")
    return row


def _points(question: Question, entry: Entry) -> float | None:
    if (mark := entry.marks.get(question.name)) and mark.points is not None:
        return min(mark.points, question.points)
    if not entry.work:
        return 0
    return entry.result.scores.get(question.name) if entry.result else None


def _status(entry: Entry) -> str:
    if entry.submission.problem:
        return entry.submission.problem
    if entry.result is None:
        return "Not graded yet"
    if entry.result.failure:
        return f"Grader failure: {entry.result.failure}"
    return "; ".join(stop_in_full(stop, "en") for stop in entry.result.stops[:10]) or COMPLETED


def _blame_missing_libraries(assignment: Assignment, rows: list[Standing]) -> list[str]:
    """An import that fails for half the class is the environment's fault, not theirs. Return the warnings."""
    graded = [(row, result) for row in rows if (result := row.entry.result) and not result.failure]
    failures = Counter(name for _, result in graded for name in result.missing_modules)
    common = {name: count for name, count in failures.most_common(5) if 2 * count >= len(graded)}
    for row, result in graded:
        if any((row.points[q.name] or 0) < q.points for q in assignment.questions if not q.manual):
            row.missing_libraries = [name for name in result.missing_modules if common.get(name, 0) >= SMALLEST_CLASS]
        if row.missing_libraries:
            earlier = "" if row.status == COMPLETED else f"; {row.status}"
            row.status = f"Missing library: {', '.join(row.missing_libraries)}{earlier}"
    return [
        f"`import {name}` fails in {count} of {counted(len(graded), 'submission')}. "
        "If the course uses it, these grades are too low: "
        "add it to the zip's requirements, or pass --python, and grade again."
        for name, count in common.items()
    ]


def _name_pages(rows: list[Standing]) -> None:
    for row in rows:
        stem = re.sub(r"\.(ipynb|py|zip)$", "", row.submission.file, flags=re.I)
        row.page = re.sub(r"[^\w-]+", "_", stem).strip("_-").encode()[:150].decode(errors="ignore")
    uses = Counter(row.page.casefold() for row in rows)
    for row in rows:
        if uses[row.page.casefold()] > 1 or not row.page:
            row.page += f"_{hashlib.sha256(row.submission.id.encode()).hexdigest()[:8]}"
