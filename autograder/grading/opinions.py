"""Scores a notebook: each test runs on the real objects and, if it is sealed, in the judge.

The judge works on copies and proxies, so it cannot be forged but can be mistaken. The real objects are never
mistaken, but their process can forge. A case fails if it fails on the real objects, passes if it passes in
both, and is otherwise held for a person.

One run usually gives both opinions: the judge's at each check, and the other at the notebook's end, when the
judge's verdicts are final and the tests may enter the process. Where the two differ, a second run puts the
tests in their proper places, and that run speaks for the real objects.
"""

from collections.abc import Collection
from dataclasses import replace

from autograder.grading import stock_zips, verdicts
from autograder.grading.context import Context
from autograder.grading.runner import Runner
from autograder.grading.runs import Cases, Outcomes, Run, Tests
from autograder.kit.errors import missing_modules
from autograder.model.result import Hold, Result, Stop, Verdict
from autograder.model.second_chance import SecondChance


def score(runner: Runner, only: Collection[str] | None = None) -> tuple[Result, Run]:
    """For all the test files, or only those named. The result's errors may quote hidden tests: see `Run`."""
    context = runner.context
    asked = {test: list(range(len(q.cases))) for test, q in context.questions.items() if only is None or test in only}
    sealed = {test: cases for test, cases in asked.items() if context.questions[test].sealed}
    tests = Tests(sealed, {test: cases for test, cases in asked.items() if test not in sealed})
    earlier = Run()
    if sealed and not runner.plan.checks_are_predictable:
        earlier = runner.run()  # which shows the last check of each question
        tests.last_checks = earlier.checks
    if context.bundle.manifest:
        tests.at_the_end = lambda run: {test: cases for test, cases in sealed.items() if _is_as_judged(run, test)}
    else:
        tests.at_the_end = lambda run: stock_zips.judged_at_the_end(runner, run)
        tests.decoy = stock_zips.decoy(context.bundle)
    run = runner.run(tests)
    real, stops = _real_opinion(runner, tests, run)
    result = context.add_up(
        {
            test: [
                verdicts.from_two_opinions(real[test].get(at), run.outcomes[test].get(at), context.passes(test, at))
                if test in sealed
                else verdicts.from_one_opinion(run.outcomes[test].get(at), context.passes(test, at))
                for at in cases
            ]
            for test, cases in asked.items()
        }
    )
    if not context.bundle.manifest:
        stock_zips.add_opinions(runner, run, result.verdicts)
    result.stops, result.errors, result.outputs = list(dict.fromkeys(earlier.stops + stops)), run.errors, run.outputs
    result.holds, result.second_chances = _holds(context, result, run), _leniency(context, result)
    texts = [each.message for each in run.errors] + [v.message for cases in result.verdicts.values() for v in cases]
    result.missing_modules = sorted(set(missing_modules(" ".join(texts))))[:20]
    return result, run


def _is_as_judged(run: Run, test: str) -> bool:
    """Whether it is worth running this test at the notebook's end."""
    return test not in run.rebound and not any(outcome.stopped for outcome in run.outcomes[test].values())


def _real_opinion(runner: Runner, tests: Tests, run: Run) -> tuple[Outcomes, list[Stop]]:
    """What the sealed tests give on the real objects, and the stops that are the student's own."""
    context = runner.context
    judged: Cases = {test: list(run.outcomes[test]) for test in tests.judged if run.outcomes[test]}
    disputed = frozenset(
        test
        for test in judged
        for at, outcome in run.outcomes[test].items()
        if not verdicts.agree(run.at_the_end[test].get(at), outcome, context.passes(test, at))
    )
    if not disputed:
        return run.at_the_end, run.stops
    in_place = Tests(
        in_process=tests.in_process | judged, last_checks=run.checks, until=disputed, has_stalled=bool(run.stops)
    )
    again = runner.apart().run(in_place)
    is_last = {test for test in judged if again.outcomes[test] and again.checks[test] == run.checks[test]}
    real = run.at_the_end.copy()
    real.update({test: again.outcomes[test] for test in disputed | is_last})
    names = {context.questions[test].name for test in disputed | is_last}
    stops = [stop for stop in run.stops if stop.question not in names]
    # That process has read the tests, so it does not get to name a cell or a line.
    stops += [Stop(s.cause, question=s.question) for s in again.stops if s.question in names or not s.question]
    return real, stops


def _leniency(context: Context, result: Result) -> list[SecondChance]:
    strict = {
        test: [replace(each, passed=each.passed and not each.leniency) for each in cases]
        for test, cases in result.verdicts.items()
        if any(each.passed and each.leniency for each in cases)
    }
    before = context.add_up(strict).scores if strict else {}
    raised = {name: result.scores[name] for name, points in before.items() if result.scores[name] > points}
    only_warned = any(each.leniency == "warning" for cases in strict.values() for each in cases)
    return [SecondChance("harmless warning" if only_warned else "lenient doctest", raised)] if raised else []


def _holds(context: Context, result: Result, run: Run) -> list[Hold]:
    doubts: dict[str, Verdict] = {
        test: verdict
        for test, cases in result.verdicts.items()
        for verdict in reversed(cases)
        if verdict.opinion and not verdict.passed
    }
    accepted = {
        test: [replace(v, passed=v.passed or bool(v.opinion)) for v in result.verdicts[test]] for test in doubts
    }
    scores = context.add_up(accepted).scores if doubts else {}
    holds = []
    for test in result.verdicts:
        question, doubt = context.questions[test], doubts.get(test)
        if doubt and scores[question.name] > result.scores[question.name]:
            is_limit = doubt.opinion == "cannot tell"
            detail = doubt.message if is_limit else "it passes on the student's own objects, and fails in the judge"
            holds.append(
                Hold(question.name, "judge limit" if is_limit else "disagreement", scores[question.name], detail)
            )
        elif test in run.unsupported and result.scores[question.name] < question.points:
            holds.append(Hold(question.name, "sandbox limit", question.points, run.unsupported[test]))
    return holds
