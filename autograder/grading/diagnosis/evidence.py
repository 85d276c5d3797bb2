"""Gathers the texts that a student may be shown, from a run that meets no hidden test."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autograder.grading.reading.draft import Draft
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.tests import public_source
from autograder.grading.runs import Outcomes, Run, Tests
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
    errors_could_quote = bool(errors) and scored.run.errors_follow_a_test
    if not failing and not errors_could_quote:
        return Evidence(errors)
    # A class repeats its mistakes. Text that a run without hidden tests has also given cannot be quoting one.
    as_scored = {test: sheet.outcomes[test] for test in failing}
    claimed = _evidence(sheet, errors, _failures(sheet, as_scored))
    if (digest := _digest(sheet, scored.draft, claimed)) in sheet.context.harmless:
        return claimed
    if errors_could_quote:
        last_cell = None if failing else max(error.cell for error in errors)
        run = sheet.runner(scored.draft).run(_public_tests(sheet, failing), last_cell=last_cell)
        found = _evidence(sheet, sheet.real_errors(scored.draft, run), _public_failures(sheet, run, failing))
    else:
        found = _evidence(sheet, errors, _in_a_short_run(sheet, scored, failing))
    if _digest(sheet, scored.draft, found) == digest:
        sheet.context.harmless.add(digest)
    return found


def _evidence(sheet: Scoresheet, errors: list[CellError], failures: Failures) -> Evidence:
    def trimmed(outcome: Outcome) -> Outcome:
        """Otter's own message is needed only where nothing else tells what failed."""
        is_told = outcome.hint or (outcome.failure and outcome.failure.call)
        return replace(outcome, message="" if is_told else outcome.message, imported=[])

    questions = sheet.context.questions
    return Evidence(errors, {test: (questions[test].cases[at], trimmed(each)) for test, (at, each) in failures.items()})


def _digest(sheet: Scoresheet, draft: Draft, evidence: Evidence) -> bytes:
    errors = [(draft[error.cell - 1].code, replace(error, cell=0)) for error in evidence.errors]
    return hashlib.sha256(ascii((sheet.lost, errors, evidence.public_failures)).encode()).digest()


def _in_a_short_run(sheet: Scoresheet, scored: Scored, failing: list[str]) -> Failures:
    """Up to the last of these checks, and without provided cells such as plots, unless that changes what they get."""
    tests = _public_tests(sheet, failing)
    if all(scored.run.checks[test] for test in failing):
        tests.last_checks, tests.until = scored.run.checks, frozenset(failing)
    short = _without_spare_cells(sheet.flow(scored.draft), failing)
    failures = _public_failures(sheet, sheet.runner(short).run(tests), failing)
    if short == list(scored.draft) or all(_is_as_scored(sheet, test, failures) for test in failing):
        return failures
    return _public_failures(sheet, sheet.runner(scored.draft).run(tests), failing)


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


def _public_failures(sheet: Scoresheet, run: Run, tests: list[str]) -> Failures:
    """From a run that had the public cases alone, and numbered them so."""
    renumbered = {test: {_public(sheet, test)[at]: each for at, each in run.outcomes[test].items()} for test in tests}
    return _failures(sheet, renumbered)


def _failures(sheet: Scoresheet, outcomes: Outcomes) -> Failures:
    failures: Failures = {}
    for test, by_case in outcomes.items():
        for at in _public(sheet, test):
            if at in by_case and not by_case[at].passed and not sheet.result.verdicts[test][at].passed:
                failures.setdefault(test, (at, by_case[at]))
    return failures
