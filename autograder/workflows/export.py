"""Writes grades into a copy of the LMS's file, and packs the feedback that goes with them."""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.files import write_atomically
from autograder.common.text import counted, listing
from autograder.gradebook.standings import Standing, Standings, standings
from autograder.gradebook.store import Gradebook
from autograder.lms.grade_file import GradeFile, Person, read_grade_file
from autograder.lms.roster import Roster
from autograder.views import feedback
from autograder.views.table import write_table


@dataclass
class Exported:
    lms: str
    filled: int = 0
    feedback: Path | None = None
    left_alone: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def export_grades(
    book: Gradebook, into: Path, output: Path, column: str | None, *, allow_unmarked: bool, allow_missing_library: bool
) -> Exported:
    table = standings(book)
    file = read_grade_file(into, column, table.assignment.name)
    if output.exists() and (output.is_dir() or output.samefile(into)):
        raise InputError(f"-o must name a new file, so that {into.name} stays as the LMS gave it")
    _require_final(table, allow_unmarked=allow_unmarked)
    if not allow_missing_library:
        _require_libraries(table)
    outcome = Exported(file.lms, warnings=table.warnings)
    pages: dict[str, Standing] = {}
    uses_comma = file.lms == "brightspace" and any(
        re.fullmatch(r"\d+,\d+", file.sheet.cell(p.row, file.column)) for p in file.people
    )
    for person, row in _pairs(file, table, outcome):
        scale = person.maximum / table.assignment.maximum if person.maximum and table.assignment.maximum else 1
        # Moodle and Canvas read a decimal point in every language, but a comma only in some.
        text = f"{(row.total or 0) * scale + 1e-9:.2f}"
        file.sheet.put(person.row, file.column, text.replace(".", ",") if uses_comma else text)
        outcome.filled += 1
        if prefix := _feedback_prefix(file, person, row):
            pages[f"{prefix}feedback.html"] = row
    if not outcome.filled:
        raise InputError(
            f"no grade could be placed in {into.name}; is it this assignment's? {listing(outcome.left_alone, 3)}"
        )
    if any(person.maximum is None for person in file.people):
        outcome.warnings.append(f"{into.name} states no maximum, so grades are out of {table.assignment.maximum:g}.")
    write_table(book.folder, table)
    write_atomically(output, file.sheet.to_bytes(), durable=True)
    if pages:
        outcome.feedback = output.with_name(f"{output.stem}-feedback.zip")
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, row in pages.items():
                archive.writestr(name, feedback.page(book, table.assignment, row))
        write_atomically(outcome.feedback, buffer.getvalue())
    return outcome


def _require_final(table: Standings, *, allow_unmarked: bool) -> None:
    if not table.is_complete:
        raise InputError("grading was interrupted: run the same `autograder grade` command again")
    waiting = [row for row in table.rows if row.unmarked and row.total is not None]
    if waiting and not allow_unmarked:
        names = sorted({name for row in waiting for name in row.unmarked})
        raise InputError(
            f"{listing(names)} is unmarked in {counted(len(waiting), 'submission')}: "
            "use `autograder mark`, or pass --allow-unmarked to count it as zero"
        )


def _require_libraries(table: Standings) -> None:
    if held := [row for row in table.rows if row.missing_libraries]:
        names = sorted({name for row in held for name in row.missing_libraries})
        raise InputError(
            f"{counted(len(held), 'submission')} lost points and could not import {listing(names)}: "
            "add it to the zip's requirements, or pass --python, and grade again; "
            "if the course does not use it, pass --allow-missing-library"
        )


def _pairs(file: GradeFile, table: Standings, outcome: Exported) -> list[tuple[Person, Standing]]:
    roster, claims = Roster(file), defaultdict(list)
    for row in table.rows:
        people, problems = roster.match(row.submission)
        outcome.left_alone += problems
        for at in {person.row for person in people}:
            claims[at].append(row)
    pairs = []
    for person in file.people:
        match claims[person.row]:
            case []:
                outcome.left_alone.append(f"No submission matched: {person.label}")
            case [row] if person.locked:
                outcome.left_alone.append(f"Not changed: {person.label}: {person.locked}")
            case [row] if row.total is None or not (
                row.entry.work or any(m.points is not None for m in row.entry.marks.values())
            ):
                outcome.left_alone.append(f"No result: {person.label}: {row.status}")
            case [row]:
                pairs.append((person, row))
            case rows:
                outcome.left_alone.append(
                    f"Several submissions: {person.label} matches {listing([r.submission.file for r in rows])}"
                )
    return pairs


def _feedback_prefix(file: GradeFile, person: Person, row: Standing) -> str:
    submission = row.submission
    is_own_folder = submission.lms == file.lms and person.lms_id in (
        "",
        *(each.lms_id for each in submission.students),
    )
    if is_own_folder or file.lms != "moodle":
        return submission.feedback_prefix if is_own_folder else ""
    # Moodle reads the number as a participant's, so a team's own folder could reach a stranger.
    name = re.sub(r"[_/\\]|^[.~]", " ", person.name).strip() or "Participant"
    return f"{name}_{person.lms_id}_assignsubmission_file/"
