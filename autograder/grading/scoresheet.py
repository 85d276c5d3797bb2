"""The best that each question has earned so far, over the runs of one submission and its repaired copies."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from autograder.grading import forbidden, opinions
from autograder.grading.context import Context
from autograder.grading.reading.draft import Draft, DraftCell, as_work, leave_out
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import steps
from autograder.grading.reading.tests import targets
from autograder.grading.restore import is_meant_to_raise
from autograder.grading.runs import Run, Runner
from autograder.kit.rules import Breach
from autograder.model.result import CellError, Result, Verdict
from autograder.model.work import Work
from autograder.otter.outline import Outline


@dataclass
class Scored:
    """Its cell numbers count in its own draft."""

    draft: Draft
    result: Result
    run: Run


class Scoresheet:
    """Questions go by their test files here, and by their names in a `Result`."""

    def __init__(self, context: Context, work: Work) -> None:
        self.context, self.work = context, work
        runner = Runner(context, work)
        self.result, run = opinions.score(runner)
        self.breaches: dict[str, Breach] = {}
        self._enforce_rules(work, self.result)
        self._stopped = {(stop.cell, stop.line) for stop in self.result.stops if stop.cell}
        self.first = Scored(_draft(runner) if self.lost or run.errors else [], self.result, run)
        self._first_runner = runner
        self._latest_flow: Flow | None = None

    @property
    def lost(self) -> list[str]:
        scores, questions = self.result.scores, self.context.questions
        return [test for test, question in questions.items() if scores[question.name] < question.points]

    def name(self, test: str) -> str:
        return self.context.questions[test].name

    def flow(self, draft: Draft) -> Flow:
        if self._latest_flow is None or self._latest_flow.draft is not draft:
            self._latest_flow = Flow(draft, targets(self.context.bundle))
        return self._latest_flow

    def runner(self, draft: Draft, *, retrying: Collection[str] = ()) -> Runner:
        """A statement that had to be stopped is not waited for again, unless it reads one of the `retrying` names."""
        if draft is self.first.draft:
            return self._first_runner
        stopped = [
            step.span
            for step in (steps(draft) if self._stopped else ())
            if any((step.cell.number, line) in self._stopped for line in range(step.span.first, step.span.last + 1))
            if step.code.reads.isdisjoint(retrying)
        ]
        return Runner(self.context, as_work(leave_out(draft, stopped), self.work))

    def real_errors(self, draft: Draft, run: Run) -> list[CellError]:
        manifest, work = self.context.bundle.manifest, as_work(draft, self.work)
        return [error for error in run.errors if not is_meant_to_raise(manifest, work, error.cell)]

    def score(self, draft: Draft, tests: Collection[str], *, retrying: Collection[str] = ()) -> Scored:
        """Nothing is counted yet. Unsealed tests that passed run too, since later code may need what they change."""
        lost = self.lost
        passed = [test for test, each in self.context.questions.items() if not each.sealed and test not in lost]
        result, run = opinions.score(self.runner(draft, retrying=retrying), {*tests, *passed})
        # The rules bind the student's code, and not a solution that stands in for some of it.
        own = [cell if cell.number else cell.with_lines([]) for cell in draft]
        self._enforce_rules(as_work(own, self.work), result)
        return Scored(draft, result, run)

    def gains(self, other: Result, tests: Collection[str]) -> dict[str, float]:
        names = map(self.name, tests)
        return {name: other.scores[name] for name in names if other.scores[name] > self.result.scores[name]}

    def take(self, other: Result, tests: Collection[str]) -> None:
        """Count the other result's verdicts on these questions, with all that goes with them."""
        mine, names = self.result, set(map(self.name, tests))
        added = self.context.add_up(mine.verdicts | {test: other.verdicts[test] for test in tests})
        lenient = [(chance, chance.scores.keys() & names) for chance in other.second_chances]
        self.result = replace(
            mine,
            scores=added.scores,
            verdicts=added.verdicts,
            gradescope=added.gradescope,
            stops=[stop for stop in mine.stops if stop.question not in names]
            + [stop for stop in other.stops if stop.question in names],
            second_chances=mine.second_chances
            + [
                replace(chance, scores={name: chance.scores[name] for name in raised})
                for chance, raised in lenient
                if raised
                and not any(each.kind == chance.kind and raised <= each.scores.keys() for each in mine.second_chances)
            ],
        )

    def take_holds(self, other: Result, tests: Collection[str]) -> None:
        """Each question keeps the hold with the most at stake, for as long as anything is."""
        names = set(map(self.name, tests))
        holds = [hold for hold in other.holds if hold.question in names] + self.result.holds
        highest = {hold.question: hold for hold in sorted(holds, key=lambda hold: hold.points)}
        self.result.holds = [hold for name, hold in highest.items() if hold.points > self.result.scores[name]]

    def _enforce_rules(self, work: Work, result: Result) -> None:
        found = forbidden.breaches(self.context.bundle, work)
        found = {test: breach for test, breach in (self.breaches | found).items() if test in result.verdicts}
        if result is self.result:
            self.breaches = found
        if found:
            refused = {
                test: [
                    Verdict(False, f"❌ Test case failed\n{breach.rule} is forbidden") for _ in result.verdicts[test]
                ]
                for test, breach in found.items()
            }
            added, names = self.context.add_up(result.verdicts | refused), set(map(self.name, found))
            result.scores, result.verdicts, result.gradescope = added.scores, added.verdicts, added.gradescope
            result.holds = [hold for hold in result.holds if hold.question not in names]
            for chance in result.second_chances:
                chance.scores = {name: points for name, points in chance.scores.items() if name not in names}
            result.second_chances = [chance for chance in result.second_chances if chance.scores]


def _draft(runner: Runner) -> Draft:
    """With the checks that the plan adds written in, so that no repair moves them."""
    work, manifest = runner.work, runner.context.bundle.manifest
    checks = {cell.number: cell.checks for cell in runner.plan.notebook.cells}
    outline = Outline(manifest, work.cells) if manifest and not work.is_script else None
    places = {at: entry.name for entry in runner.context.bundle.entries if outline for at in outline.span(entry)}
    return [
        DraftCell(
            replace(cell, checks=checks.get(at + 1, [])),
            at + 1,
            bool(outline and outline.is_given(at)),
            places.get(at, ""),
        )
        for at, cell in enumerate(work.cells)
    ]
