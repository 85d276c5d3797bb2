"""Has stock Otter grade the solution, to catch what would differ on Gradescope."""

from autograder.authoring.build.compile import Compiled, notebook_bytes
from autograder.authoring.build.master import Master
from autograder.authoring.build.questions import is_hidden
from autograder.authoring.build.solution import cells_of_tests, failed_cases, last_line, report_error
from autograder.common.errors import GraderError, InputError
from autograder.model.result import CellError
from autograder.otter.stock import Trial, try_with_otter
from autograder.runtime.environment.choose import Environment

_SECONDS = 3600


def compare_with_otter(
    master: Master, compiled: Compiled, environment: Environment, failed_here: set[tuple[str, int]]
) -> None:
    try:
        trial = _trial(master, compiled, compiled.members, environment)
    except GraderError as error:
        master.notes.append(f"Stock Otter could not be run ({error}): try the zip with `otter run` before Gradescope.")
        return
    _report(master, trial, failed_here, "passes this test here, but fails it under stock Otter, as on Gradescope")


def prove_with_otter_alone(master: Master, compiled: Compiled, environment: Environment) -> None:
    """Where our own engine cannot run."""
    secrets = {f"files/{name}" for name in compiled.support["autograder_files"]}
    handed_out = {name: data for name, data in compiled.members.items() if name not in secrets}
    try:
        trial = _trial(master, compiled, compiled.members, environment)
        public = _trial(master, compiled, handed_out, environment) if secrets else None
    except GraderError as error:
        raise InputError(f"Otter cannot grade its solution: {error}") from None
    sources = {cell["id"]: cell.source for cell in compiled.editions[0].solution.cells}
    for raised in trial.errors:
        failure = CellError(0, 0, raised.kind, raised.message)
        report_error(master, master.cell_with_id(raised.cell_id), sources.get(raised.cell_id, ""), failure)
    _report(master, trial, set(), "fails this test")
    if public:
        hidden = {
            (test, at) for test, at in failed_cases(public.verdicts) if is_hidden(cells_of_tests(master, test)[at])
        }
        _report(master, public, hidden, "fails this public test with the handout's files alone")


def _trial(master: Master, compiled: Compiled, members: dict[str, bytes], environment: Environment) -> Trial:
    submission = {**compiled.support["student_files"], master.path.name: notebook_bytes(compiled.editions[0].solution)}
    return try_with_otter(members, submission, environment.python, environment.overlay, _SECONDS)


def _report(master: Master, trial: Trial, excused: set[tuple[str, int]], what: str) -> None:
    for question in master.questions:
        if master.block(question, "tests") and not trial.verdicts.get(question.name):
            master.refuse(
                master.cells[question.begin], "stock Otter ran none of its tests: check them with `otter run`"
            )
    for test, at in failed_cases(trial.verdicts):
        if (test, at) not in excused:
            message = trial.verdicts[test][at].message
            remedy = _remedy(message, trial)
            master.refuse(cells_of_tests(master, test)[at], f"the solution {what} ({last_line(message)}): {remedy}")


def _remedy(message: str, trial: Trial) -> str:
    if "image/png" in message or "Figure" in message:
        return "Otter cannot start Matplotlib inside a doctest, so put `%matplotlib inline` in the first code cell"
    if trial.errors:
        return f"there, a cell raises {trial.errors[0].kind} ({last_line(trial.errors[0].message)})"
    return "look for unseeded random numbers, or a builtin or library name that the notebook reuses"
