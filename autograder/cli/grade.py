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
from autograder.common.errors import InputError
from autograder.common.text import counted, listing

if TYPE_CHECKING:
    from autograder.workflows.grade import Graded

SUMMARY = "grade submissions in isolation, into OUT/final_grades.csv"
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
    for names in (("-n", "--name"), ("--image",)):
        otter(*names, help="accepted; see docs/from-otter.md")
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
    options = {
        name: getattr(arguments, name)
        for name in (
            "jobs",
            "timeout",
            "cell_timeout",
            "memory",
            "python",
            "scheduler",
            "deadline",
            "summaries",
        )
    }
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
    from autograder.gradebook.standings import COMPLETED
    from autograder.views import overview

    rows, intake = graded.table.rows, graded.intake
    others = [row for row in rows if row.status != COMPLETED]
    unchanged = sum(bool(row.entry.work) for row in rows) - graded.graded_now
    say(
        f"{counted(len(rows), 'submission')} in {seconds:.1f} s: {graded.graded_now} graded now, "
        f"{unchanged} unchanged, {len(rows) - len(others)} completed."
    )
    for row in others[:10]:
        say(f"  {row.submission.file}: {row.status[:200]}")
    if len(others) > 10:
        say(f"  and {len(others) - 10} more, in the report")
    say(overview.guarantee(graded.table.assignment))
    changed: dict[str, float] = defaultdict(float)
    for file, _, before, after in graded.changes:
        changed[file] += (after or 0) - (before or 0)
    lists = {
        "Passed over": [f"{path} ({reason})" for path, reason in intake.passed_over],
        "Replaced by new work": intake.replaced,
        "Kept from earlier runs": intake.kept_from_before,
        f"Scores changed (see {out / 'changes.csv'})": [
            f"{file} ({difference:+.4g})" for file, difference in changed.items()
        ],
        "NOT GRADED, through a failure of the grader (run the command again)": graded.failures,
    }
    for title, names in lists.items():
        if names:
            say(f"{title}: {listing(names, 8)}")
    for warning in overview.class_warnings(graded.table):
        say(f"Warning: {warning}")
    if waiting := sum(bool(row.unmarked) for row in rows):
        say(f"{counted(waiting, 'submission')} with unmarked questions: autograder mark {out}")
    say(f"Grades: {out / 'final_grades.csv'}   Report: {out / 'report.html'}")
