"""Gathers the texts that a student may be shown, from a run that meets no hidden test."""

from collections.abc import Collection
from dataclasses import dataclass, field

from autograder.grading.reading.draft import Draft
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.tests import public_source
from autograder.grading.runs import Run, Tests
from autograder.grading.scoresheet import Scored, Scoresheet
from autograder.model.assignment import Case
from autograder.model.result import CellError, Outcome

Failures = dict[str, tuple[int, Outcome]]  # each test file's first public case to fail


@dataclass
class Evidence:
    errors: list[CellError]
    public_failures: dict[str, tuple[Case, Outcome]] = field(default_factory=dict)


def gather(sheet: Scoresheet, scored: Scored, tests: Collection[str] = ()) -> Evidence:
    """The notebook's errors, and how these questions fail in public. It takes no run if there is nothing to tell."""
    errors, verdicts = sheet.real_errors(scored.draft, scored.run), sheet.result.verdicts
    failing = [test for test in tests if not all(verdicts[test][at].passed for at in _public(sheet, test))]
    failures: Failures = {}
    if errors and scored.run.errors_follow_a_test:
        last_cell = None if failing else max(error.cell for error in errors)
        run = sheet.runner(scored.draft).run(_public_tests(sheet, failing), last_cell=last_cell)
        errors, failures = sheet.real_errors(scored.draft, run), _failures(sheet, run, failing)
    elif failing:
        failures = _in_a_short_run(sheet, scored, failing)
    questions = sheet.context.questions
    return Evidence(errors, {test: (questions[test].cases[at], outcome) for test, (at, outcome) in failures.items()})


def _in_a_short_run(sheet: Scoresheet, scored: Scored, failing: list[str]) -> Failures:
    """Up to the last of these checks, and without provided cells such as plots, unless that changes what they get."""
    tests = _public_tests(sheet, failing)
    if all(scored.run.checks[test] for test in failing):
        tests.last_checks, tests.until = scored.run.checks, frozenset(failing)
    short = _without_spare_cells(sheet.flow(scored.draft), failing)
    failures = _failures(sheet, sheet.runner(short).run(tests), failing)
    if short == list(scored.draft) or all(_is_as_scored(sheet, test, failures) for test in failing):
        return failures
    return _failures(sheet, sheet.runner(scored.draft).run(tests), failing)


def _without_spare_cells(flow: Flow, tests: list[str]) -> Draft:
    """Those above the first question stay, since the whole class shares one run of them."""
    needed = {step.span.cell for test in tests for step in flow.reaching(test)}
    needed.update(flow.steps[at].span.cell for at in flow.check_steps)
    first = next((at for at, cell in enumerate(flow.draft) if cell.question), len(flow.draft))
    return [
        cell.with_lines([]) if at >= first and cell.is_given and cell.code and at not in needed else cell
        for at, cell in enumerate(flow.draft)
    ]


def _is_as_scored(sheet: Scoresheet, test: str, failures: Failures) -> bool:
    at, outcome = failures.get(test, (0, Outcome(True)))
    shown, scored = outcome.failure, sheet.outcomes[test].get(at, Outcome(True)).failure
    return bool(shown and scored and (shown.error, shown.call, shown.got) == (scored.error, scored.call, scored.got))


def _public(sheet: Scoresheet, test: str) -> list[int]:
    return [at for at, case in enumerate(sheet.context.questions[test].cases) if not case.hidden]


def _public_tests(sheet: Scoresheet, tests: list[str]) -> Tests:
    bundle, questions = sheet.context.bundle, sheet.context.questions
    return Tests(
        in_process={test: list(range(len(_public(sheet, test)))) for test in tests},
        public_sources={test: public_source(bundle.tests[test], questions[test]) for test in tests},
    )


def _failures(sheet: Scoresheet, run: Run, tests: list[str]) -> Failures:
    failures: Failures = {}
    for test in tests:
        for among_public, at in enumerate(_public(sheet, test)):
            outcome = run.outcomes[test].get(among_public)
            if outcome and not outcome.passed and not sheet.result.verdicts[test][at].passed:
                failures.setdefault(test, (at, outcome))
    return failures
