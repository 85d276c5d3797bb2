"""Carries mistakes forward: a later question is judged again, starting from the solutions of those that it rests on.

A run that holds a solution could quote it, so only its passes and fails are kept. It never counts for a question whose
solution it holds, nor for one that the student did not attempt.
"""

from autograder.grading.reading.draft import Span, leave_out
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step
from autograder.grading.runs import Run
from autograder.grading.scoresheet import Scored, Scoresheet
from autograder.grading.second_chances.solutions import solutions, with_solution
from autograder.model.result import FAILED, PASSED, Hold, Result, Verdict
from autograder.model.second_chance import SecondChance

_DOUBT = "once an earlier mistake is carried forward, its two opinions differ"


def carry_forward(sheet: Scoresheet, flow: Flow) -> dict[str, list[str]]:
    """Return, for each question that was judged again, those whose solutions it last started from."""
    feeds = {entry.name: entry.feeds for entry in sheet.context.bundle.entries if entry.feeds}
    tried: dict[str, list[str]] = {}
    in_vain: set[str] = set()

    def mistakes_behind(test: str) -> list[str]:
        feeding = [each for each in sheet.failing if test in feeds.get(each, ())]
        if breach := sheet.breaches.get(test):  # it may only have called an earlier answer that broke the rule
            return [each for each in feeding if sheet.breaches.get(each) == breach][:1]
        return flow.upstream(test, feeding)

    candidates = [
        test
        for test in flow.order
        if feeds and test in sheet.failing and sheet.context.questions[test].points and flow.is_attempted(test)
    ]
    for test in candidates:
        if test not in sheet.failing or not (mistaken := mistakes_behind(test)) or tried.get(test) == mistaken:
            continue
        solved = _with_prerequisites(sheet, flow, mistaken)
        later = [
            each
            for each in candidates
            if each in sheet.failing and all(each in feeds.get(one, ()) for one in solved)
            if set(mistaken) <= set(mistakes_behind(each))
        ]
        if not later:
            continue
        fair = _judge_again(sheet, flow, solved, mistaken, later)
        if fair is None and (spoilers := _spoilers(sheet, flow, solved)):
            tidied = sheet.flow(leave_out(flow.draft, spoilers))
            fair = _judge_again(sheet, tidied, solved, mistaken, later)
        tried |= dict.fromkeys(later, mistaken)
        in_vain = (in_vain | set(later)) - set(fair or ())
    return {test: mistaken for test, mistaken in tried.items() if test not in in_vain}


def _spoilers(sheet: Scoresheet, flow: Flow, solved: list[str]) -> list[Span]:
    """The student's statements that answer nothing, but change what these solutions start from."""
    known, start = solutions(sheet.context.bundle), flow.check(flow.order[0])

    def spoils(step: Step, names: frozenset[str]) -> bool:
        owner = flow.owner(step)
        asked_for = flow.answers(owner) if owner and step.at < flow.check(owner) else frozenset()
        return step.is_own and not step.code.is_import and bool(step.code.touches & (names - asked_for))

    return [
        step.span for test in solved for step in flow.steps[start : flow.check(test)] if spoils(step, known[test].needs)
    ]


def _with_prerequisites(sheet: Scoresheet, flow: Flow, mistaken: list[str]) -> list[str]:
    """A solution may use a variable of an earlier one, which a right answer need not have."""
    known, solved = solutions(sheet.context.bundle), list(mistaken)
    for test in reversed(known):
        lacking = {name for each in solved for name in known[each].needs if not flow.is_written(name)}
        if test not in solved and lacking & known[test].results:
            solved.append(test)
    return [test for test in known if test in solved]


def _judge_again(
    sheet: Scoresheet, flow: Flow, solved: list[str], mistaken: list[str], later: list[str]
) -> list[str] | None:
    """Return the later questions that did start from the right values; None if a solution failed in this notebook."""
    bundle = sheet.context.bundle
    known = solutions(bundle)
    for test in reversed(solved):
        flow = sheet.flow(with_solution(flow, test, known[test]))
    changed = {name for test in solved for name in known[test].results}
    for step in flow.steps:  # what the provided cells and later answers make of those names changes too
        changed |= step.code.touches if step.code.reads & changed else set()
    scored = sheet.score(flow.draft, [*solved, *later], retrying=changed)
    result, blank = _verdicts_alone(scored.result), {entry.name: entry.blank_points for entry in bundle.entries}
    gains = {name: points for name, points in sheet.gains(result, later).items() if points > blank[name]}
    passing = [test for test in later if test in scored.passing]
    sheet.take(Scored([], result, Run(), passing), [test for test in later if sheet.name(test) in gains])
    sheet.take_holds(result, later)
    if gains:
        questions = list(map(sheet.name, mistaken))
        sheet.result.second_chances.append(SecondChance("carried forward", gains, questions=questions))
    if not set(solved) <= set(scored.passing):
        return None
    return [test for test in later if not _uses_old_work(flow, test, solved)]


def _uses_old_work(flow: Flow, test: str, solved: list[str]) -> bool:
    """Whether it still rests on something that the student computed on the way to a replaced answer."""
    own = (step for step in flow.trace(test).steps if step.cell.number and not step.code.is_import)
    return any(flow.owner(step) in solved and step.code.reads for step in own)


def _verdicts_alone(result: Result) -> Result:
    def bare(verdict: Verdict) -> Verdict:
        text = PASSED if verdict.passed else FAILED
        return Verdict(verdict.passed, f"{text}, with an earlier mistake carried forward", opinion=verdict.opinion)

    return Result(
        result.scores,
        {test: list(map(bare, verdicts)) for test, verdicts in result.verdicts.items()},
        holds=[Hold(hold.question, hold.kind, hold.points, _DOUBT) for hold in result.holds],
        second_chances=result.second_chances,
    )
