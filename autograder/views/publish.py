"""Brings the files in OUT into line with the gradebook."""

import hashlib
from fnmatch import fnmatchcase
from functools import partial

import msgspec
from filelock import FileLock

import autograder
from autograder.common.errors import InputError
from autograder.common.text import Say, counted
from autograder.gradebook import columns, log, mark_sheet, shown
from autograder.gradebook.grades import GradeTable, grade_table, remember_times
from autograder.gradebook.store import Gradebook
from autograder.views import code_view, feedback, report, results
from autograder.views.outputs import KEPT, Outputs
from autograder.views.table import cells, table_bytes

REPORTS = ("report.html", "autograder-report.html")  # the second, where the first is someone else's
LOCKS = _TABLE_LOCK, _PAGES_LOCK = ".table.lock", ".pages.lock"
_FEEDBACK, _STAFF, _RESULTS, _SUMMARY = _PAGES = (
    "feedback/{}.html",
    "staff/{}.html",
    "results/{}/results.json",
    "grading-summaries/{}.txt",
)
FOLDERS = (*(page.partition("/")[0] for page in _PAGES), KEPT)


def publish(
    book: Gradebook, *, earlier: GradeTable | None = None, table_only: bool = False, say: Say = print
) -> GradeTable:
    """Return the table that the files now show. `earlier` only saves time."""
    outputs = Outputs(book, say)
    # Each is computed under its lock, so that an older view cannot overwrite a newer one.
    with FileLock(book.folder / _TABLE_LOCK):
        if has_edited_table(book):
            _take_typed_marks(book, say)
        table = grade_table(book, earlier)
        remember_times(book, table)
        lines = [cells(table, row) for row in table.rows]
        shown.remember(book, zip((row.entry for row in table.rows), lines, strict=True))
        outputs.write_now(columns.FILE_NAME, table_bytes(table, lines))
    if not table_only:
        with FileLock(book.folder / _PAGES_LOCK):
            table = grade_table(book, table)
            _write_pages(book, table, outputs)
    return table


def has_edited_table(book: Gradebook) -> bool:
    name = columns.FILE_NAME
    return bool(book.published(name) and Outputs(book, print).is_foreign(name) and (book.folder / name).stat().st_size)


def report_name(book: Gradebook) -> str:
    is_taken = not book.published(REPORTS[0]) and (book.folder / REPORTS[0]).exists()
    return REPORTS[is_taken or Outputs(book, print).is_foreign(REPORTS[0])]


def _take_typed_marks(book: Gradebook, say: Say) -> None:
    try:
        imported = mark_sheet.import_marks(book, book.folder / columns.FILE_NAME)
    except InputError as error:
        raise InputError(f"the table was edited: {error}. Correct it, or move it out of {book.folder}") from None
    if imported.entered:
        say(f"Entered {counted(imported.entered, 'mark')} typed into {columns.FILE_NAME}.")
    if imported.outdated:
        say(imported.why_outdated(columns.FILE_NAME))


def _write_pages(book: Gradebook, table: GradeTable, outputs: Outputs) -> None:
    report_file, wants_summaries = report_name(book), book.get(log.SUMMARIES)
    rules = table.rules
    common = [autograder.__version__, table.assignment.run, table.assignment.name, report_file, rules.rubrics]
    common += [rules.scoring.rules(question.name) for question in table.assignment.questions]
    shared, names = hashlib.sha256(msgspec.json.encode(common)).digest(), {report_file}
    for row in table.rows:
        pages = {_FEEDBACK: partial(feedback.page, book, table, row)}
        if wants_summaries:
            pages[_SUMMARY] = partial(feedback.summary, book, table, row)
        if row.total is not None:
            pages[_RESULTS] = partial(results.page, book, table, row)
        if code_view.is_wanted(row):
            pages[_STAFF] = partial(code_view.page, book, table, row, report_file)
        source = hashlib.sha256(shared + msgspec.json.encode(row)).hexdigest()[:16]
        for page, make in pages.items():
            names.add(page.format(row.page))
            outputs.write(page.format(row.page), make, source)
    outputs.write(report_file, partial(report.page, table, book.get(log.PASSED_OVER) or []))
    outputs.flush()
    for name in book.published_names() - names:
        if name in REPORTS or any(fnmatchcase(name, page.format("*")) for page in _PAGES):
            outputs.remove(name)
