"""Writes the grade file that the LMS imports, and packs the feedback that goes with it."""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.files import write_atomically
from autograder.common.text import Say, listing
from autograder.gradebook import columns
from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.store import FILE_NAME, Gradebook
from autograder.lms.systems import read_grade_file
from autograder.views import feedback
from autograder.workflows.placing import Allowed, final_table, grade_out_of, place, warnings


@dataclass
class Exported:
    lms: str
    filled: int
    left_alone: list[str]
    warnings: list[str]
    feedback: Path | None = None
    by_hand: list[str] = field(default_factory=list)  # those whose page no zip can bring to them
    steps: list[str] = field(default_factory=list)  # of the upload, in order


def export_grades(
    book: Gradebook, into: Path, output: Path, column: str | None, allowed: Allowed, say: Say
) -> Exported:
    file = read_grade_file(into, column, book.assignment().name)
    if output.is_file() and output.samefile(into):
        raise InputError(f"-o must name a new file, so that {into.name} stays as the LMS gave it")
    check_output_name(output, book.folder)
    lms, table = file.lms, final_table(book, allowed, say)
    placed = place(book.folder, table, file.roster(), allowed)
    if not placed.rows:
        raise InputError(
            f"no grade could be placed in {into.name}; is it this assignment's? {listing(placed.left_alone, 3)}"
        )
    grades = {
        person: grade_out_of(table, row, person.maximum, takes_bonus=lms.takes_bonus)
        for person, row in placed.rows.items()
    }
    outcome = Exported(lms.name, len(grades), placed.left_alone, warnings(table, placed, takes_bonus=lms.takes_bonus))
    if any(person.maximum is None for person in grades):
        outcome.warnings.append(f"{into.name} states no maximum, so grades are out of {table.out_of:g}.")
    if replaced := [f"{each.label} {each.grade:g}" for each in grades if each.grade not in (None, grades[each])]:
        outcome.warnings.append(f"The upload will replace these grades of {into.name}: {listing(replaced)}.")
    write_atomically(output, file.sheet.in_same_format(lms.filled(file, grades)), durable=True)
    prefixes = {person: lms.feedback_prefix(file, person, row.submission) for person, row in placed.rows.items()}
    outcome.by_hand = [person.label for person, prefix in prefixes.items() if not prefix]
    if pages := {f"{prefix}feedback.html": placed.rows[person] for person, prefix in prefixes.items() if prefix}:
        outcome.feedback = output.with_name(f"{output.stem}-feedback.zip")
        write_atomically(outcome.feedback, _zipped(book, table, pages))
    penalised = [person.label for person, row in placed.rows.items() if row.penalty]
    outcome.steps = lms.upload_steps(file, str(output), str(outcome.feedback or ""), penalised)
    return outcome


def check_output_name(output: Path, folder: Path) -> None:
    """An earlier sheet may be replaced, but nothing else."""
    if output.is_dir():
        raise InputError(f"-o must name a new file, and {output} is a folder")
    is_ours = output.name in (FILE_NAME, columns.FILE_NAME) or output.suffix == ".toml"
    if is_ours and output.resolve().parent == folder.resolve():
        raise InputError(f"-o must name a new file: {output} belongs to the gradebook")
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"the sheet is a CSV file, which any spreadsheet opens: pass -o {output.with_suffix('.csv')}")
    if output.is_file() and output.suffix.lower() not in ("", ".csv", ".tsv", ".txt"):
        raise InputError(f"-o must name a new file: {output} is not a CSV file, and would be lost")


def _zipped(book: Gradebook, table: GradeTable, pages: dict[str, Row]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, row in pages.items():
            archive.writestr(name, feedback.page(book, table, row))
    return buffer.getvalue()
