"""One run of `grade`: take in the submissions, grade those that need it, and write the views."""

import contextlib
import hashlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

import autograder
from autograder.common.errors import InputError
from autograder.common.files import write_atomically, write_if_changed
from autograder.common.sheets import as_text, to_csv
from autograder.common.text import storable
from autograder.gradebook import deadline, store
from autograder.gradebook.register import Registered, register
from autograder.gradebook.standings import Standings
from autograder.gradebook.store import Assignment, Gradebook
from autograder.intake.discover import Intake
from autograder.model.limits import Limits
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import Environment, choose_environment
from autograder.runtime.sandbox.guards import ALL_GUARDS, NO_GUARDS
from autograder.runtime.supervisor import preload
from autograder.views import code_view, publish, table

CHANGES = "changes.csv"
_LOCK = ".grade.lock"
_LIKELY_TO_NEED_A_CODE_PAGE = 20  # submissions
_OUR_FILES = (
    *(
        store.FILE_NAME,
        f"{store.FILE_NAME}-journal",
        table.FILE_NAME,
        deadline.FILE_NAME,
        CHANGES,
        publish.REPORT,
    ),
    *(*publish.FOLDERS, *publish.LOCKS, _LOCK),
)


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    timeout: float | None = None
    cell_timeout: float | None = None
    memory: int | None = None
    python: str | None = None
    sandbox: bool = True
    scheduler: str | None = None
    deadline: Path | None = None
    extension: str = ""
    summaries: bool = False


@dataclass
class Graded:
    table: Standings
    graded_now: int
    intake: Registered
    changes: list[tuple[str, str, float | None, float | None]] = field(default_factory=list)

    @property
    def failures(self) -> list[str]:
        return [row.submission.file for row in self.table.rows if row.entry.result and row.entry.result.failure]


def run_batch(zip_path: Path, paths: Sequence[Path], out: Path, options: Options, say: Callable[[str], None]) -> Graded:
    bundle = Bundle.open(zip_path)
    if options.deadline:
        deadline.Deadline(options.deadline, [], out)
    if options.scheduler and not options.sandbox:
        raise InputError("--no-sandbox cannot be used with --scheduler: workers never grade unconfined")
    if options.sandbox and not options.scheduler:
        ALL_GUARDS.policy()
    paths = list({path.resolve(): path for path in paths}.values())
    left_out = {zip_path.resolve(), out.resolve(), *(out.resolve() / name for name in _OUR_FILES)}
    intake = Intake(bundle, left_out, options.extension)
    # A folder's first submission is read now, so that a mistyped PATH leaves no trace.
    for path in itertools.filterfalse(Path.is_file, paths):
        with contextlib.closing(Intake(bundle, left_out, options.extension).read(path)) as found:
            next(found)
    for note in bundle.notes:
        say(note)
    environment = choose_environment(bundle, options.python, say)
    with _exclusive(out), Gradebook(out, create=True) as book:
        _require_same_assignment(book, bundle)
        with book.transaction():
            everything = itertools.chain.from_iterable(map(intake.read, paths))
            registered = register(book, everything, {storable(str(path.resolve())) for path in paths})
            registered.passed_over += intake.passed_over
            book.set_setting("passed over", registered.passed_over)
            book.set_setting("summaries", options.summaries)
        if options.deadline:
            write_if_changed(out / deadline.FILE_NAME, options.deadline.read_bytes())
        count = _grade_pending(book, bundle, environment, options, say, [zip_path, out, *paths])
        graded = Graded(publish.publish(book), count, registered)
        _record_changes(book, graded)
    return graded


def limits_for(bundle: Bundle, options: Options) -> Limits:
    limits = bundle.limits
    # Under Otter, --timeout is the only limit, and one cell may use all of it.
    cell = options.cell_timeout or max(limits.cell_seconds, 0 if bundle.manifest else options.timeout or 0)
    total = options.timeout or max(limits.total_seconds, 5 * cell)
    return replace(limits, cell_seconds=float(cell), total_seconds=float(total), memory=options.memory or limits.memory)


@contextlib.contextmanager
def _exclusive(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / _LOCK, timeout=0):
            yield
    except Timeout:
        raise InputError(f"another `autograder grade` is using {out}; wait for it to finish") from None


def _require_same_assignment(book: Gradebook, bundle: Bundle) -> None:
    if earlier := book.setting("assignment", Assignment):
        tests = {question.test for question in earlier.questions if question.test}
        if (earlier.name and bundle.name and earlier.name != bundle.name) or (tests and tests.isdisjoint(bundle.tests)):
            raise InputError(
                f"{book.folder} holds the grades of {earlier.name or 'another assignment'}: choose another -o"
            )


def _grade_pending(
    book: Gradebook,
    bundle: Bundle,
    environment: Environment,
    options: Options,
    say: Callable[[str], None],
    private: list[Path],
) -> int:
    limits = limits_for(bundle, options)
    conditions = (bundle.digest, limits, environment.fingerprint, options.sandbox, autograder.__version__)
    run = hashlib.sha256(repr(conditions).encode()).hexdigest()
    pending, earlier = book.pending(run), book.setting("assignment", Assignment)
    if not pending and earlier and earlier.run == run:
        return 0
    sample = pending[:: max(1, len(pending) // preload.SAMPLE_SIZE)]
    modules = preload.choose(bundle, [book.work(digest) for digest in sample])
    starting = _engine(bundle, environment, options, modules, say)
    if len(pending) >= _LIKELY_TO_NEED_A_CODE_PAGE:
        code_view.warm_up()
    with starting as engine:
        engine.require_out_of_reach(private)
        book.set_setting("assignment", Assignment(bundle.name, run, engine.questions, bundle.manifest, options.sandbox))
        works = ((digest, book.work(digest, with_files=True)) for digest in pending)
        with contextlib.closing(engine.grade_all(works, limits, options.jobs)) as results:
            for digest, result in tqdm(
                results, "Grading", len(pending), unit=" submissions", disable=None, leave=False
            ):
                book.save_result(digest, run, result)
    graded = set(pending)
    return sum(entry.work in graded for entry in book.entries())


def _engine(
    bundle: Bundle, environment: Environment, options: Options, modules: list[str], say: Callable[[str], None]
) -> Any:
    if options.scheduler:
        from autograder.grading.cluster import Cluster

        return Cluster(options.scheduler, bundle, environment, options.python, modules, say)
    from autograder.grading.grader import Grader

    return Grader(bundle, environment, modules, ALL_GUARDS if options.sandbox else NO_GUARDS)


def _record_changes(book: Gradebook, graded: Graded) -> None:
    entries = [row.entry for row in graded.table.rows]
    for entry in entries:
        if entry.reported is not None and entry.result and not entry.result.failure:
            before, after = entry.reported, entry.result.scores
            names = [name for name in before | after if before.get(name) != after.get(name)]
            graded.changes += [(entry.submission.file, name, before.get(name), after.get(name)) for name in names]
    if graded.changes:
        rows = [(as_text(file), as_text(name), before, after) for file, name, before, after in graded.changes]
        write_atomically(book.folder / CHANGES, to_csv([("file", "question", "before", "after"), *rows]))
    book.finish_run(graded.table.assignment.run, entries)
