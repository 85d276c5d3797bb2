"""One run of `grade`: take in the submissions, grade those that need it, and write the views."""

import contextlib
import hashlib
import itertools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from tqdm import tqdm

import autograder
from autograder.common import errors
from autograder.common.errors import InputError
from autograder.common.text import Say, fold, storable
from autograder.gradebook import columns, deadline, log, partners, policy_file, schema, scoring, store
from autograder.gradebook.grades import GradeTable
from autograder.gradebook.log import Topic
from autograder.gradebook.register import Registered, register
from autograder.gradebook.rubric import seed_rubrics
from autograder.gradebook.store import Gradebook
from autograder.intake.discover import Intake
from autograder.model.assignment import Assignment
from autograder.model.limits import MEGABYTE, Limits
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import Environment, choose_environment
from autograder.runtime.sandbox.guards import ALL_GUARDS, NO_GUARDS
from autograder.runtime.supervisor import preload
from autograder.views import changes, publish
from autograder.views.changes import Change
from autograder.views.outputs import Outputs
from autograder.workflows.exclusive import exclusive

if TYPE_CHECKING:
    from autograder.grading.cluster import Cluster
    from autograder.grading.grader import Grader

_LOCK = ".grade.lock"
_OUR_FILES = (
    *(store.FILE_NAME, f"{store.FILE_NAME}-journal", schema.BACKUP_NAME, errors.LOG_NAME),
    *(columns.FILE_NAME, changes.FILE_NAME, deadline.FILE_NAME, scoring.FILE_NAME, partners.FILE_NAME),
    *(*publish.REPORTS, *publish.FOLDERS, *publish.LOCKS, policy_file.LOCK, _LOCK),
)
_ZIP = log.Topic("digest of the zip", str)
_TESTS = Topic("digests of the tests", set[str])
_NAME = Topic("name", str)
_REMEMBERED = Topic("options", dict[str, int | float | str])
_REMEMBERED_OPTIONS: dict[str, Callable[[Any], str]] = {  # each with how it is typed
    "timeout": "{:g}".format,
    "cell_timeout": "{:g}".format,
    "memory": lambda size: f"{size / MEGABYTE:g}M",
    "python": str,
}


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    timeout: float | None = None
    cell_timeout: float | None = None
    memory: int | None = None
    python: str | None = None
    forget_options: bool = False  # the four above, as earlier runs into this OUT gave them
    sandbox: bool = True
    scheduler: str | None = None
    deadline: Path | None = None
    extension: str = ""
    summaries: bool = False
    name: str = ""  # of the assignment, for a zip that has none
    as_otter: bool = False


@dataclass
class Graded:
    table: GradeTable
    graded_now: int
    intake: Registered
    report: Path
    changes: list[Change]

    @property
    def failures(self) -> list[str]:
        return [row.submission.file for row in self.table.rows if row.entry.result and row.entry.result.failure]


def grade_class(zip_path: Path, paths: Sequence[Path], out: Path, options: Options, say: Say) -> Graded:
    bundle = Bundle.open(zip_path)
    paths = list({path.resolve(): path for path in paths}.values())
    left_out = {zip_path.resolve(), out.resolve(), *(out.resolve() / name for name in _OUR_FILES)}
    _check_options(options, out)
    # A folder's first submission is read now, so that a mistyped PATH leaves no trace.
    for path in itertools.filterfalse(Path.is_file, paths):
        with contextlib.closing(Intake(bundle, left_out, options.extension).read(path)) as found:
            next(found)
    if (out / store.FILE_NAME).is_file():
        with Gradebook(out) as book:
            _require_same_assignment(book, bundle, options)
            options = _with_remembered(book, options, say)
    for note in bundle.notes:
        say(note)
    environment = choose_environment(bundle, options.python, say)
    with exclusive(out / _LOCK, f"another `autograder grade` is using {out}"), Gradebook(out, create=True) as book:
        if options.deadline:
            content = deadline.with_granted_extensions(options.deadline, out, book.arrivals())
            Outputs(book, say).write_now(deadline.FILE_NAME, content)
        if publish.has_edited_table(book):  # those marks are for the work and the maxima as they were
            publish.publish(book, table_only=True, say=say)
        intake = Intake(bundle, left_out, options.extension)
        with book.transaction():
            everything = itertools.chain.from_iterable(map(intake.read, paths))
            origins = {storable(str(path.resolve())) for path in paths}
            registered = register(book, everything, origins, f"{bundle.name} {options.name}")
            registered.passed_over += intake.passed_over
            book.add(log.PASSED_OVER, registered.passed_over)
            _remember(book, options)
            book.add(_ZIP, bundle.digest)
            book.add(_TESTS, _test_digests(bundle))
        try:
            graded = _grade_pending(book, bundle, environment, options, say, [zip_path, out, *paths])
        except Exception:
            with contextlib.suppress(Exception):  # the first failure is the one to tell of
                publish.publish(book, say=say)
            raise
        table = publish.publish(book, say=say)
        count = sum(row.entry.work in graded for row in table.rows)
        return Graded(
            table, count, registered, out / publish.report_name(book), changes.report_changes(book, table, say)
        )


def limits_for(bundle: Bundle, options: Options) -> Limits:
    limits = bundle.limits
    # Under Otter, --timeout is the only limit, and one cell may use all of it.
    cell = options.cell_timeout or max(limits.cell_seconds, 0 if bundle.manifest else options.timeout or 0)
    total = options.timeout or max(limits.total_seconds, 5 * cell)
    return replace(limits, cell_seconds=float(cell), total_seconds=float(total), memory=options.memory or limits.memory)


def _check_options(options: Options, out: Path) -> None:
    if options.deadline and not options.deadline.is_file():
        raise InputError(f"no such file: {options.deadline}")
    deadline.Deadline(options.deadline or out / deadline.FILE_NAME, [], out)
    if options.scheduler and not options.sandbox:
        raise InputError("--no-sandbox cannot be used with --scheduler: workers never grade unconfined")
    if options.sandbox and not options.scheduler:
        ALL_GUARDS.policy()


def _require_same_assignment(book: Gradebook, bundle: Bundle, options: Options) -> None:
    if earlier := book.get(log.ASSIGNMENT):
        names, given = list(filter(None, (earlier.name, book.get(_NAME)))), bundle.name or options.name
        tests = {question.test for question in earlier.questions if question.test}
        if (names and given and fold(given) not in map(fold, names)) or (tests and tests.isdisjoint(bundle.tests)):
            held = names[0] if names else "another assignment"
            raise InputError(f"{book.folder} holds the grades of {held}: choose another -o")
        if names and not given and book.get(_ZIP) not in (None, bundle.digest):
            raise InputError(
                f"{book.folder} holds the grades of {names[0]}, and this is another zip, with no name: "
                f"pass `-n {names[0]}` if it corrects that assignment, or choose another -o"
            )
        before = book.get(_TESTS) or set()
        if not names and not given and len(before) > 1 and before.isdisjoint(_test_digests(bundle)):
            raise InputError(
                f"{book.folder} was graded with a zip that has no test in common with this one: "
                "pass `-n NAME` if it corrects that assignment, or choose another -o"
            )


def _test_digests(bundle: Bundle) -> set[str]:
    return {hashlib.sha256(source.encode()).hexdigest()[:16] for source in bundle.tests.values()}


def _with_remembered(book: Gradebook, options: Options, say: Say) -> Options:
    """One late file must be graded as the class was, so options that can move a score carry over."""
    remembered = {} if options.forget_options else book.get(_REMEMBERED) or {}
    kept: dict[str, Any] = {key: value for key, value in remembered.items() if getattr(options, key) is None}
    if kept:
        flags = " ".join(f"--{key.replace('_', '-')} {_REMEMBERED_OPTIONS[key](value)}" for key, value in kept.items())
        say(f"Using {flags} from an earlier run (--forget-options goes back to the zip's).")
    if (earlier := book.get(log.ASSIGNMENT)) and earlier.as_otter and not options.as_otter:
        say("The last run had --as-otter and this one has not, so everyone is graded again, with second chances.")
    return replace(options, name=options.name or book.get(_NAME) or "", **kept)


def _remember(book: Gradebook, options: Options) -> None:
    given = {key: value for key in _REMEMBERED_OPTIONS if (value := getattr(options, key)) is not None}
    if options.python:  # the next run may start from another folder
        python = os.fspath(options.python)
        given["python"] = os.path.abspath(python) if os.sep in python and not options.scheduler else python
    book.add(_REMEMBERED, given)
    book.add(_NAME, options.name)
    book.add(log.SUMMARIES, options.summaries or bool(book.get(log.SUMMARIES) and not options.forget_options))


def _grade_pending(
    book: Gradebook, bundle: Bundle, environment: Environment, options: Options, say: Say, private: list[Path]
) -> set[str]:
    """Grade every attempt that has no result yet, so that choosing another needs no run. Return their works."""
    limits = limits_for(bundle, options)
    conditions = (bundle.digest, limits, environment.fingerprint, options.sandbox, options.as_otter)
    run = hashlib.sha256(repr((*conditions, autograder.__version__)).encode()).hexdigest()
    files, earlier = book.ungraded(run), book.get(log.ASSIGNMENT)
    pending, name = list(files), bundle.name or options.name
    if not pending and earlier and earlier.run == run:
        book.add(log.ASSIGNMENT, replace(earlier, name=name))
        return set()
    sample = pending[:: max(1, len(pending) // preload.SAMPLE_SIZE)]
    modules = preload.choose(bundle, [book.work(digest) for digest in sample])
    with _engine(bundle, environment, options, modules, say) as engine:
        engine.require_out_of_reach(private)
        scale = (
            msgspec.convert(bundle.config.get(key), float | None) for key in ("points_possible", "score_threshold")
        )
        assignment = Assignment(name, run, engine.questions, bundle.manifest, options.sandbox, options.as_otter, *scale)
        scoring.read_scoring(book.folder, assignment)  # a slip there is told before the class is graded
        with book.transaction():
            book.add(log.ASSIGNMENT, assignment)
            seed_rubrics(book, assignment)
        works = ((digest, book.work(digest, with_files=True)) for digest in pending)
        with contextlib.closing(engine.grade_all(works, limits, options.jobs)) as results:
            for digest, result in tqdm(
                results, "Grading", len(pending), unit=" submissions", disable=None, leave=False
            ):
                book.save_result(digest, run, result)
                if result.failure:
                    errors.log_failure(book.folder, f"grading {files[digest]}", result.traceback or result.failure)
    return set(pending)


def _engine(
    bundle: Bundle, environment: Environment, options: Options, modules: list[str], say: Say
) -> "Grader | Cluster":
    if options.scheduler:
        from autograder.grading.cluster import Cluster

        return Cluster(options.scheduler, bundle, environment, options.python, modules, say, as_otter=options.as_otter)
    from autograder.grading.grader import Grader

    return Grader(bundle, environment, modules, ALL_GUARDS if options.sandbox else NO_GUARDS, as_otter=options.as_otter)
