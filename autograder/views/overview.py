"""The class report, and the patterns across a class that point at the assignment rather than the students."""

import statistics
from collections import Counter

from autograder.common.text import counted, listing
from autograder.gradebook.standings import COMPLETED, SMALLEST_CLASS, Standing, Standings
from autograder.gradebook.store import Assignment
from autograder.model.result import Result
from autograder.views.pages import render
from autograder.views.words import likely_mistake

_NEARLY_EVERYONE = 0.8
_BINS = 10


def reasons_to_look(row: Standing) -> list[str]:
    reasons = [row.status] * (row.status != COMPLETED) + (
        row.notes if row.stale or (row.lacks_time and row.submission.flagged_late) else []
    )
    if row.entry.result and (errors := row.entry.result.errors):
        reasons.append(
            f"{counted(len(errors), 'failing cell')}, the first with {errors[0].kind} in cell {errors[0].cell}"
        )
    return reasons


def guarantee(assignment: Assignment) -> str:
    automatic = [question for question in assignment.questions if not question.manual]
    unsealed = [question.name for question in automatic if not question.sealed]
    if not assignment.confined:
        return "NOT confined (--no-sandbox): a submission could read the tests, and anything else of yours."
    if not unsealed:
        return "Confined, with every automatic question sealed."
    which = "no question is sealed" if len(unsealed) == len(automatic) else f"not sealed: {listing(unsealed)}"
    return f"Confined, but {which}. Unsealed tests run in the student's process, as in Otter, and can be tampered with."


def class_warnings(table: Standings) -> list[str]:
    results = _results(table)
    warnings = list(table.warnings)
    for question in table.assignment.questions if len(results) >= SMALLEST_CLASS else ():
        failures = [sum(not r.verdicts[question.test][at].passed for r in results) for at in range(len(question.cases))]
        zeros = sum(r.scores.get(question.name) == 0 for r in results)
        if question.points and zeros >= _NEARLY_EVERYONE * len(results):
            warnings.append(f"{question.name} scores 0 in {zeros} of {len(results)} submissions: check its tests.")
        elif max(failures, default=0) >= 0.95 * len(results):
            case = question.cases[failures.index(max(failures))]
            warnings.append(
                f"{question.name}: {case.name} fails in {max(failures)} of {len(results)} submissions: check that test."
            )
    return warnings


def page(table: Standings, passed_over: list[tuple[str, str]], code_pages: dict[str, str]) -> bytes:
    assignment, results = table.assignment, _results(table)
    totals = [row.total for row in table.rows if row.total is not None and row.entry.work]
    bins = Counter(min(int(_BINS * total / (assignment.maximum or 1) + 1e-9), _BINS - 1) for total in totals)
    automatic = [question for question in assignment.questions if not question.manual] if results else []
    mistakes = Counter(
        (question.name, hint)
        for question in automatic
        for result in results
        if (hint := likely_mistake(question, result.verdicts[question.test], "en"))
    )
    return render(
        "report.html",
        language="en",
        table=table,
        guarantee=guarantee(assignment),
        warnings=class_warnings(table),
        median=statistics.median(totals) if totals else 0,
        mean=statistics.fmean(totals) if totals else 0,
        bins=[bins[at] for at in range(_BINS)],
        rates=[
            (
                question,
                statistics.fmean(result.scores[question.name] for result in results),
                [
                    (case, statistics.fmean(result.verdicts[question.test][at].passed for result in results))
                    for at, case in enumerate(question.cases)
                ],
            )
            for question in automatic
        ],
        mistakes=mistakes.most_common(5),
        needing=[(row, reasons) for row in table.rows if (reasons := reasons_to_look(row))],
        code_pages=code_pages,
        passed_over=passed_over,
    )


def _results(table: Standings) -> list[Result]:
    return [row.entry.result for row in table.rows if row.entry.result and not row.entry.result.failure]
