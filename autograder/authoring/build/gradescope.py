"""Has stock Otter grade the solution, to catch what would differ on Gradescope."""

import builtins
import re
from collections.abc import Callable
from contextlib import AbstractContextManager

from autograder.authoring.build.compile import Compiled, notebook_bytes
from autograder.authoring.build.describe import is_course_code
from autograder.authoring.build.master import Master
from autograder.authoring.build.questions import is_hidden
from autograder.authoring.build.solution import cells_of_tests, failed_cases, last_line, report_error
from autograder.common.errors import GraderError, InputError
from autograder.model.manifest import Manifest
from autograder.model.result import CellError
from autograder.otter.stock import OtterResult, started_trial
from autograder.runtime.environment.choose import Environment

# The ground on which our engine is kinder than Otter's, as docs/from-otter.md lists it.
_MAY_DIFFER = re.compile(
    r"matplotlib|seaborn|\.(?:plot|hist|barh?|scatter)\b|random|\.sample\(|sklearn|colab|ucimlrepo"
    r"|chdir|%cd|thread|sys\.std(?:out|err) *=|(?:filterwarnings|simplefilter|seterr)\(.*(?:error|raise)"
)


def may_differ(compiled: Compiled, draft: Manifest) -> bool:
    """Whether a run under stock Otter, which takes as long as the rest of the build, could show anything."""
    cells = [cell.source for cell in compiled.editions[0].solution.cells if cell.cell_type == "code"]
    files = [data.decode(errors="ignore") for name, data in compiled.members.items() if is_course_code(name)]
    return any(name.startswith("tests/") for name in compiled.members) and (
        any(map(_MAY_DIFFER.search, cells + files))
        or not any("otter.Notebook(" in source for source in cells)
        or not vars(builtins).keys().isdisjoint(draft.answers)
        or bool(draft.student_modules)
    )


def report_differences(master: Master, outcome: Callable[[], OtterResult], failed_here: set[tuple[str, int]]) -> None:
    try:
        trial = outcome()
    except GraderError as error:
        master.notes.append(f"Stock Otter could not be run ({error}): try the zip with `otter run` before Gradescope.")
        return
    _report(master, trial, failed_here, "passes this test here, but fails it under stock Otter, as on Gradescope")


def prove_with_otter_alone(master: Master, compiled: Compiled, environment: Environment) -> None:
    """Where our own engine cannot run."""
    secrets = {f"files/{name}" for name in compiled.support["autograder_files"]}
    handed_out = {name: data for name, data in compiled.members.items() if name not in secrets}
    try:
        with stock_trial(master, compiled, compiled.members, environment) as outcome:
            trial = public = outcome()
        if secrets:
            with stock_trial(master, compiled, handed_out, environment) as outcome:
                public = outcome()
    except GraderError as error:
        raise InputError(f"Otter cannot grade its solution: {error}") from None
    sources = {cell["id"]: cell.source for cell in compiled.editions[0].solution.cells}
    for raised in trial.errors:
        failure = CellError(0, 0, raised.kind, raised.message)
        report_error(master, master.cell_with_id(raised.cell_id), sources.get(raised.cell_id, ""), failure)
    _report(master, trial, set(), "fails this test")
    if secrets:
        hidden = {
            (test, at) for test, at in failed_cases(public.verdicts) if is_hidden(cells_of_tests(master, test)[at])
        }
        _report(master, public, hidden, "fails this public test with the handout's files alone")


def stock_trial(
    master: Master, compiled: Compiled, members: dict[str, bytes], environment: Environment
) -> AbstractContextManager[Callable[[], OtterResult]]:
    submission = {**compiled.support["student_files"], master.path.name: notebook_bytes(compiled.editions[0].solution)}
    return started_trial(members, submission, environment.python, environment.overlay)


def _report(master: Master, trial: OtterResult, excused: set[tuple[str, int]], what: str) -> None:
    for question in master.questions:
        if master.block(question, "tests") and not trial.verdicts.get(question.name):
            master.refuse(
                master.cells[question.begin], "stock Otter ran none of its tests: check them with `otter run`"
            )
    for test, at in failed_cases(trial.verdicts):
        if (test, at) not in excused:
            message = trial.verdicts[test][at].message
            remedy = _remedy(trial)
            master.refuse(cells_of_tests(master, test)[at], f"the solution {what} ({last_line(message)}): {remedy}")


def _remedy(trial: OtterResult) -> str:
    if trial.errors:
        return f"there, a cell raises {trial.errors[0].kind} ({last_line(trial.errors[0].message)})"
    return "look for unseeded random numbers, or a builtin or library name that the notebook reuses"
