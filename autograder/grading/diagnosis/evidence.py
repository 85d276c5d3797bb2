"""Gathers the texts that a student may be shown, from a run that meets no hidden test."""

from collections.abc import Collection
from dataclasses import dataclass, field

from autograder.grading.reading.tests import public_source
from autograder.grading.runs import Tests
from autograder.grading.scoresheet import Scored, Scoresheet
from autograder.model.assignment import Case
from autograder.model.result import CellError, Outcome


@dataclass
class Evidence:
    errors: list[CellError]
    public_failures: dict[str, tuple[Case, Outcome]] = field(default_factory=dict)  # each test file's first


def gather(sheet: Scoresheet, scored: Scored, tests: Collection[str] = ()) -> Evidence:
    """The notebook's errors, and how these questions fail in public. It takes no run if there is nothing to tell."""
    context, errors = sheet.context, sheet.real_errors(scored.draft, scored.run)
    public = {test: [case for case in context.questions[test].cases if not case.hidden] for test in tests}
    failing = [test for test in tests if _fails_in_public(sheet, test)]
    errors_are_unsafe = bool(errors) and scored.run.errors_follow_a_test
    if not failing and not errors_are_unsafe:
        return Evidence(errors)
    runner = sheet.runner(scored.draft)
    if not failing:
        return Evidence(sheet.real_errors(scored.draft, runner.run(last_cell=max(error.cell for error in errors))))
    run = runner.run(
        Tests(
            in_process={test: list(range(len(public[test]))) for test in failing},
            public_sources={
                test: public_source(context.bundle.tests[test], context.questions[test]) for test in failing
            },
            last_checks=scored.run.checks,
            until=frozenset(failing)
            if not errors_are_unsafe and all(map(scored.run.checks.get, failing))
            else frozenset(),
        )
    )
    evidence = Evidence(sheet.real_errors(scored.draft, run) if errors_are_unsafe else errors)
    for test in failing:
        verdicts = [
            verdict
            for verdict, case in zip(sheet.result.verdicts[test], context.questions[test].cases, strict=True)
            if not case.hidden
        ]
        for at, outcome in sorted(run.outcomes[test].items()):
            if not verdicts[at].passed and not outcome.passed:
                evidence.public_failures.setdefault(test, (public[test][at], outcome))
    return evidence


def _fails_in_public(sheet: Scoresheet, test: str) -> bool:
    cases = sheet.context.questions[test].cases
    return any(
        not (verdict.passed or case.hidden) for verdict, case in zip(sheet.result.verdicts[test], cases, strict=True)
    )
