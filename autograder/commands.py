"""Each command: call the API, and tell the user what happened."""

import contextlib
import signal
import sys
import time
from argparse import Namespace
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from autograder import api
from autograder.errors import InputError
from autograder.text import counted, listing, one_line

if TYPE_CHECKING:
    from autograder.batch import Graded

_NOT_HONOURED = {
    "pdfs": "--pdfs: no PDF is made; `autograder mark` shows the written answers.",
    "no_kill": "--no-kill: there is no container to keep.",
    "debug": "--debug: cells that fail do not stop a run; the report shows their errors.",
}


def say(text: str, file: TextIO | None = None) -> None:
    stream = file or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(one_line(text).encode(encoding, "replace").decode(encoding), file=stream, flush=True)


def new(arguments: Namespace) -> int:
    master = api.new(arguments.name)
    say(f"Created {master}. Edit it in Jupyter, then run: autograder build {master}")
    return 0


def build(arguments: Namespace) -> int:
    masters = arguments.masters or [p for p in sorted(Path("assignments").glob("*/*.ipynb")) if p.stem == p.parent.name]
    if not masters:
        raise InputError("no master in assignments/NAME/NAME.ipynb: name one, or start one with `autograder new NAME`")
    if len({master.stem for master in masters}) < len(masters):
        raise InputError("two masters have the same name, so their output would collide: build them one at a time")
    for master in masters:
        out = arguments.output and (arguments.output / master.stem if len(masters) > 1 else arguments.output)
        built = api.build(master, out, cell_timeout=arguments.cell_timeout, say=say)
        say(f"Built {built.zip_path}")
        for line in (*(f"Handout: {handout}" for handout in built.handouts), *built.notes):
            say(f"  {line}")
    return 0


def audit(arguments: Namespace) -> int:
    outcome = api.audit(arguments.master, jobs=arguments.jobs, say=say)
    counts = outcome.counts
    say(
        f"Graded a blank, {counts['right']} right and {counts['wrong']} wrong answers, and "
        f"{counted(counts['mutant'] + counts['equivalent'], 'mutant')} ({counts['equivalent']} declared equivalent)."
    )
    for line in (*outcome.findings, *(f"Note: {note}" for note in outcome.notes)):
        say(line)
    say(
        counted(len(outcome.findings), "finding") + "."
        if outcome.findings
        else "No finding: the tests were fair to them all."
    )
    return int(bool(outcome.findings))


def grade(arguments: Namespace) -> int:
    if arguments.prune:
        from autograder.run.environment import prune_environments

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


def mark(arguments: Namespace) -> int:
    if arguments.sheet:
        count, unused = api.import_marks(arguments.out, arguments.sheet)
        say(f"Entered {counted(count, 'mark')}." + (f" Columns not used: {listing(unused, 20)}." if unused else ""))
        return 0
    import threading
    import webbrowser

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with api.marking_server(arguments.out, port=arguments.port, anonymous=arguments.anonymous, say=say) as server:
        say(f"Marking page: {server.url}")
        say("Every entry is saved at once. Press Ctrl-C to stop.")
        if not arguments.no_browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0


def export(arguments: Namespace) -> int:
    outcome = api.export(
        arguments.out,
        arguments.into,
        arguments.output,
        column=arguments.column,
        allow_unmarked=arguments.allow_unmarked,
        allow_missing_library=arguments.allow_missing_library,
    )
    say(f"Filled {counted(outcome.filled, 'grade')} into {arguments.output}, for {outcome.lms.title()}.")
    say(
        f"Feedback to upload: {outcome.feedback}"
        if outcome.feedback
        else f"Feedback to return by hand: {arguments.out / 'feedback'}"
    )
    if outcome.left_alone:
        say("Left as they were:")
    for line in (*(f"  {line}" for line in outcome.left_alone), *outcome.warnings):
        say(line)
    return 0


def doctor(arguments: Namespace) -> int:
    diagnosis = api.doctor()
    for line in diagnosis.lines:
        say(line)
    return int(not diagnosis.can_confine)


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
    from autograder.report import overview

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
