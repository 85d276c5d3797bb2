"""`autograder grade`."""

import signal
import time
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from autograder import api
from autograder.cli import values
from autograder.cli.terminal import say
from autograder.common.errors import LOG_NAME, InputError
from autograder.common.text import counted, listing

if TYPE_CHECKING:
    from autograder.workflows.grade import Graded

SUMMARY = "grade submissions in isolation, into OUT/final_grades.csv"
_LIMITS = ("jobs", "timeout", "cell_timeout", "memory")
_PASSED_ON = (*_LIMITS, "python", "forget_options", "scheduler", "deadline", "summaries", "name", "as_otter")
_MOST_LINES = 10
_NOT_HONOURED = {
    "pdfs": "--pdfs: no PDF is made; `autograder mark` shows the written answers.",
    "no_kill": "--no-kill: there is no container to keep.",
    "debug": "--debug: cells that fail do not stop a run; the report shows their errors.",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths",
        metavar="PATH",
        nargs="*",
        type=Path,
        help="a notebook, script or zip, a folder of them, or an LMS download",
    )
    add(
        "-a",
        "--autograder",
        metavar="ZIP",
        type=Path,
        default=Path("autograder.zip"),
        help="default: autograder.zip",
    )
    add("-o", "--output-dir", metavar="OUT", type=Path, default=Path(), help="default: this folder")
    add(
        "-j",
        "--jobs",
        "--containers",
        metavar="N",
        type=values.count,
        help="submissions at a time (default: one per core)",
    )
    add("--timeout", metavar="S", type=values.seconds, help="seconds per submission (default: from the zip)")
    add(
        "--cell-timeout",
        metavar="S",
        type=values.seconds,
        help="seconds per cell and per question (default: from the zip)",
    )
    add("--memory", metavar="SIZE", type=values.size, help="per submission, such as 2G (default: from the zip)")
    add(
        "--deadline",
        metavar="FILE",
        type=Path,
        help="the due date, late penalty and extensions; kept as OUT/deadline.toml",
    )
    add("--as-otter", action="store_true", help="no second chances and no lenient doctests: the scores of `otter run`")
    add("--forget-options", action="store_true", help="drop the limits and --python that OUT keeps from earlier runs")
    add("--python", metavar="PYTHON", help="an interpreter that has the course's libraries")
    add("--scheduler", metavar="ADDRESS", help="grade on a Dask cluster")
    add("--no-sandbox", action="store_true", help="run submissions unconfined, with all your rights")
    otter = parser.add_argument_group("from `otter grade`").add_argument
    otter(
        "--ext",
        choices=["ipynb", "py", "zip", "qmd", "Rmd", "R", "r"],
        default="",
        help="of a folder's loose files, grade only these",
    )
    otter("--summaries", action="store_true", help="also write each student's feedback as text")
    otter("--prune", action="store_true", help="delete the cached course environments, and stop")
    otter("-n", "--name", default="", help="the assignment's name, which keeps another out of the same OUT")
    otter("--image", help="accepted; see docs/from-otter.md")
    for names in (("--pdfs",), ("--no-network",), ("--no-kill",), ("--debug",), ("-f", "--force")):
        otter(*names, action="store_true", help="accepted; see docs/from-otter.md")
    otter("-v", "--verbose", action="count", help="accepted; see docs/from-otter.md")


def run(arguments: Namespace) -> int:
    if arguments.prune:
        from autograder.runtime.environment.choose import prune_environments

        say(f"Removed {prune_environments()}")
        return 0
    _answer_otter_flags(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    started = time.monotonic()
    options = {name: getattr(arguments, name) for name in _PASSED_ON}
    graded = api.grade(
        arguments.autograder,
        arguments.paths,
        arguments.output_dir,
        say=say,
        sandbox=not arguments.no_sandbox,
        extension=arguments.ext,
        **options,
    )
    _summarise(graded, arguments.output_dir, time.monotonic() - started)
    return int(bool(graded.failures))


def _answer_otter_flags(arguments: Namespace) -> None:
    if arguments.ext not in ("", "ipynb", "py", "zip"):
        raise InputError(f"--ext {arguments.ext}: only Python is graded here, not R; use `otter grade`")
    if arguments.image and not arguments.image.startswith("ubuntu") and not arguments.python:
        raise InputError(
            f"--image {arguments.image} may hold libraries that change scores: "
            "give a Python that has them, with --python"
        )
    if arguments.image:
        say("--image: no container is used; libraries come from the zip's requirements, or from --python.")
    for flag, note in _NOT_HONOURED.items():
        if getattr(arguments, flag):
            say(note)


def _summarise(graded: "Graded", out: Path, seconds: float) -> None:
    from autograder.gradebook.store import Gradebook
    from autograder.views import overview
    from autograder.workflows.similar import count_uncompared

    rows, intake = graded.table.rows, graded.intake
    others = [row for row in rows if row.statuses]
    unchanged = sum(bool(row.entry.work) for row in rows) - graded.graded_now
    say(
        f"{counted(len(rows), 'submission')} in {seconds:.1f} s: {graded.graded_now} graded now, "
        f"{unchanged} unchanged, {len(rows) - len(others)} completed."
    )
    for row in sorted(others, key=lambda row: not any(each.waits for each in row.concerns))[:_MOST_LINES]:
        say(f"  {row.submission.file}: {row.status[:200]}")
    if len(others) > _MOST_LINES:
        say(f"  and {len(others) - _MOST_LINES} more, in the report")
    say(overview.guarantee(graded.table.assignment))
    lists = {
        "Passed over": [f"{path} ({reason})" for path, reason in intake.passed_over],
        "Replaced by new work": intake.replaced,
        "Named like an earlier file, so kept as another student's (see `autograder attempts`)": intake.told_apart,
        "Kept from earlier runs": intake.kept_from_before,
        "Given a second chance": [r.submission.file for r in rows if r.entry.result and r.entry.result.second_chances],
        f"Scores changed (see {out / 'changes.csv'})": _differences(graded),
        f"NOT GRADED, through a failure of the grader (see {out / LOG_NAME}; run it again)": graded.failures,
    }
    for title, names in lists.items():
        if names:
            say(f"{title}: {listing(names, 8)}")
    for warning in overview.class_warnings(graded.table):
        say(f"Warning: {warning}")
    if needing := [row for row in rows if row.concerns]:
        waiting = sum(any(each.waits for each in row.concerns) for row in needing)
        held_up = f", and export waits for {waiting}" if waiting else ""
        say(f"{counted(len(needing), 'submission')} to look at{held_up}: autograder review {out}")
    if unmarked := sum(bool(row.unmarked) for row in rows):
        say(f"{counted(unmarked, 'submission')} with unmarked questions: autograder mark {out}")
    with Gradebook(out) as book:
        if uncompared := count_uncompared(book, graded.table):
            say(f"{counted(uncompared, 'submission')} not yet compared with the others: autograder similar {out}")
    say(f"Grades: {out / 'final_grades.csv'}   Report: {graded.report}")


def _differences(graded: "Graded") -> list[str]:
    moved: dict[str, float] = defaultdict(float)
    for file, _, before, after in graded.changes:
        moved[file] += (after or 0) - (before or 0)
    undecided = {row.submission.file for row in graded.table.rows if row.total is None}
    return [f"{file} ({'now held' if file in undecided else f'{points:+.4g}'})" for file, points in moved.items()]
