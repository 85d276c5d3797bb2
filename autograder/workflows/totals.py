"""One sheet for a course: a row for each student, a column for each assignment, and a weighted total."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.files import write_atomically
from autograder.common.sheets import as_text, to_csv
from autograder.common.text import Say, fold
from autograder.gradebook.entries import is_absent
from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.partners import read_partners
from autograder.gradebook.store import Gradebook
from autograder.lms import classlist
from autograder.lms.classlist import Known, name_letters
from autograder.views.publish import publish
from autograder.workflows.export import check_output_name

_FIRST_COLUMNS, _LAST_COLUMNS = ("student", "id", "email"), ("total_percent", "dropped", "notes")


@dataclass
class Total:
    student: str
    id: str
    email: str
    grades: list[float | None] = field(default_factory=list)  # None where there is none, or none yet
    percent: float | None = None  # None while a grade is not settled
    dropped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Totals:
    assignments: list[str]
    maxima: list[float]
    weights: list[float]
    rows: list[Total] = field(default_factory=list)


def write_totals(outs: list[Path], output: Path, weights: Sequence[float] | None, drop_lowest: int, say: Say) -> Totals:
    weights = [1.0] * len(outs) if weights is None else list(weights)
    _check(outs, output, weights, drop_lowest)
    tables, seen = [], []
    for out in outs:
        with Gradebook(out) as book:
            tables.append(publish(book, say=say))
        seen.append(_students(out, tables[-1]))
    merged = classlist.merge([list(dict(each)) for each in seen])
    work: dict[Known, list[list[Row]]] = defaultdict(lambda: [[] for _ in outs])
    for at, students in enumerate(seen):
        for student, row in students:
            rows = work[merged[student]][at]
            rows += [row] * all(row is not each for each in rows)
    totals = Totals(_titles(outs), [table.out_of for table in tables], weights)
    for student in sorted(work, key=lambda each: fold(each.name)):
        totals.rows.append(_total(student, work[student], tables, totals, drop_lowest))
    write_atomically(output, _sheet(totals), durable=True)
    return totals


def _check(outs: list[Path], output: Path, weights: list[float], drop_lowest: int) -> None:
    if not outs or len({out.resolve() for out in outs}) < len(outs):
        raise InputError("give the OUT of each assignment, once")
    if len(weights) != len(outs) or not all(0 < weight < math.inf for weight in weights):
        raise InputError(f"give {len(outs)} weights above zero, one for each OUT in order, as in --weights 1,1,2.5")
    if not 0 <= drop_lowest < len(outs):
        raise InputError(f"at most {len(outs) - 1} of these {len(outs)} assignments can be dropped")
    for out in outs:
        check_output_name(output, out)


def _students(out: Path, table: GradeTable) -> list[tuple[Known, Row]]:
    partners = read_partners(out, table.entries)
    named = classlist.students_of([row.submission for row in table.rows])
    by_name: dict[str, list[Known]] = defaultdict(list)
    for student in (each for students in named for each in students):
        by_name[name_letters(student.name)].append(student)
    found = []
    for row, students in zip(table.rows, named, strict=True):
        found += [(each, row) for each in students]
        for word in partners.get(row.submission.id, []):
            if all(name_letters(word) != name_letters(own.name) for own in students):
                same = by_name[name_letters(word)]  # a partner may have handed in work too
                found.append((same[0] if len(same) == 1 else classlist.from_word(word), row))
    return found


def _titles(outs: list[Path]) -> list[str]:
    """The folders' names, or as much of their paths as tells them apart."""
    paths = [out.resolve().parts for out in outs]
    depth = next(
        depth for depth in range(1, 1 + max(map(len, paths))) if len({each[-depth:] for each in paths}) == len(paths)
    )
    return [Path(*each[-depth:]).as_posix() for each in paths]


def _total(student: Known, work: list[list[Row]], tables: list[GradeTable], totals: Totals, drop_lowest: int) -> Total:
    numbers = (key for kind, key in student.keys.items() if kind != "email")
    total = Total(student.name, student.keys.get("sid") or next(numbers, ""), student.keys.get("email", ""))
    doubts = ["someone else has this name, so the work cannot be put together"] * student.has_namesake
    for title, table, rows in zip(totals.assignments, tables, work, strict=True):
        rows = [row for row in rows if row.has_grade or not is_absent(row.submission)]
        doubt = _doubt(rows)
        total.grades.append(table.scaled(rows[0], None) if rows and not doubt else None)
        doubts += [f"{title}: {doubt}"] * bool(doubt)
        total.notes += [f"{title}: nothing handed in"] * (not rows)
        total.notes += [f"{title}: {row.status}" for row in rows if not doubt and not row.has_grade]
    total.notes = doubts + total.notes
    if not doubts:
        shares = [(grade or 0) / (maximum or 1) for grade, maximum in zip(total.grades, totals.maxima, strict=True)]
        order = sorted(range(len(shares)), key=lambda at: (shares[at], -totals.weights[at]))
        total.dropped, kept = [totals.assignments[at] for at in sorted(order[:drop_lowest])], order[drop_lowest:]
        earned = sum(shares[at] * totals.weights[at] for at in kept)
        total.percent = round(100 * earned / sum(totals.weights[at] for at in kept) + 1e-9, 2)
    return total


def _doubt(rows: list[Row]) -> str:
    if len(rows) > 1:
        return "several submissions"
    for row in rows:
        if waiting := [each.kind for each in row.concerns if each.waits or each.kind == "draft"]:
            return f"needs a look ({waiting[0]})"
        if row.unmarked or row.grade is None:
            return "not marked yet"
    return ""


def _sheet(totals: Totals) -> bytes:
    rows: list[list[object]] = [
        [*_FIRST_COLUMNS, *map(as_text, totals.assignments), *_LAST_COLUMNS],
        ["maximum", "", "", *totals.maxima, 100.0, "", ""],
    ]
    for row in totals.rows:
        who = map(as_text, (row.student, row.id, row.email))
        rows.append([*who, *row.grades, row.percent, as_text(" | ".join(row.dropped)), as_text(" | ".join(row.notes))])
    return to_csv(rows)
