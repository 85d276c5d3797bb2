"""Brings the files in OUT into line with the gradebook."""

import contextlib
import hashlib
import json

from filelock import FileLock

from autograder.common.files import write_if_changed
from autograder.gradebook.standings import Standing, Standings, standings
from autograder.gradebook.store import Gradebook
from autograder.views import code_view, feedback, overview
from autograder.views.table import write_table

REPORT = "report.html"
LOCKS = _TABLE_LOCK, _PAGES_LOCK = ".table.lock", ".pages.lock"
FOLDERS = ("feedback", "staff", "results", "grading-summaries")


def publish(book: Gradebook, *, table_only: bool = False) -> Standings:
    """Does nothing while a run is unfinished, so that the last whole table stays."""
    # Under the lock, so that an older view cannot overwrite a newer one.
    with FileLock(book.folder / _TABLE_LOCK):
        table = standings(book)
        if table.is_complete:
            write_table(book.folder, table)
    if table.is_complete and not table_only:
        with FileLock(book.folder / _PAGES_LOCK):
            _write_pages(book, table)
    return table


def _write_pages(book: Gradebook, table: Standings) -> None:
    assignment = table.assignment
    before: dict[str, str] = book.setting("published", dict[str, str]) or {}
    written: dict[str, str] = {}

    def is_current(name: str, source: str) -> bool:
        written[name] = source
        return bool(source) and before.get(name) == source and (book.folder / name).is_file()

    def write(name: str, data: bytes) -> None:
        written.setdefault(name, "")
        write_if_changed(book.folder / name, data)

    code_pages, wants_summaries = {}, book.setting("summaries", bool)
    for row in table.rows:
        write(f"feedback/{row.page}.html", feedback.page(book, assignment, row))
        if wants_summaries:
            write(f"grading-summaries/{row.page}.txt", feedback.summary(assignment, row).encode())
        # These two are slow to make, and change only with the result.
        source = hashlib.sha256(
            f"{row.entry.work} {assignment.run} {row.status} {row.submission.file}".encode()
        ).hexdigest()[:16]
        if row.total is not None and not is_current(name := f"results/{row.page}/results.json", source):
            write(name, _gradescope(book, assignment.run, row))
        if row.entry.work and overview.reasons_to_look(row):
            name = code_pages[row.page] = f"staff/{row.page}.html"
            if not is_current(name, source) and (result := book.full_result(row.entry.work, assignment.run)):
                write(name, code_view.page(row, book.work(row.entry.work), result))
    write(REPORT, overview.page(table, book.setting("passed over", list[tuple[str, str]]) or [], code_pages))
    for name in before.keys() - written.keys():
        (book.folder / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            (book.folder / name).parent.rmdir()
    book.set_setting("published", written)


def _gradescope(book: Gradebook, run: str, row: Standing) -> bytes:
    result = book.full_result(row.entry.work, run)
    content = result.gradescope if result else {"score": 0, "output": row.status, "tests": []}
    return json.dumps(content, indent=1).encode()
