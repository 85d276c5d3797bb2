"""The best that each question has earned so far, over the runs of one submission and its repaired copies."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autograder.grading import forbidden, opinions
from autograder.grading.context import Context
from autograder.grading.reading.draft import Draft, DraftCell, as_work, leave_out
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import steps
from autograder.grading.reading.tests import targets
from autograder.grading.restore import is_meant_to_raise
from autograder.grading.runner import Runner
from autograder.grading.runs import Run
from autograder.kit.rules import Breach
from autograder.model.result import FAILED, CellError, Result, Verdict
from autograder.model.second_chance import SecondChance
from autograder.model.work import Work
from autograder.otter.outline import Outline


@dataclass
class Scored:
    """Its cell numbers count in its own draft."""

    draft: Draft
    result: Result
    run: Run
    passing: list[str] = field(default_factory=list)  # in the judge's opinion, where there is one
    breaches: dict[str, Breach] = field(default_factory=dict)  # numbered as handed in


class Scoresheet:
    """Questions go by their test files here, and by their names in a `Result`."""

    def __init__(self, context: Context, work: Work) -> None:
        self.context, self.work = context, work
        runner = Runner(context, work)
        self.result, run = opinions.score(runner)
        self.breaches = self._enforce_rules(work, self.result)
        self.first = Scored(_draft(runner) if self.lost or run.errors else [], self.result, run)
        self.outcomes = run.outcomes.copy()  # behind the verdicts, unless those come from a run with a solution
        # What to try again is decided by the judge's verdicts alone. A process that has read the sealed tests could
        # otherwise fail some on purpose, and so pass the answers on to the next run.
        self.failing = [test for test in context.questions if test in self.breaches or self._fails(run, test)]
        self._stopped = {(stop.cell, stop.line) for stop in run.stops if stop.cell}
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
        stopped = [
            step.span
            for step in (steps(draft) if self._stopped else ())
            if any((step.cell.number, line) in self._stopped for line in range(step.span.first, step.span.last + 1))
            if step.code.reads.isdisjoint(retrying)
        ]
        return Runner(self.context, as_work(leave_out(draft, stopped), self.work))

    def note_stops(self, draft: Draft, run: Run) -> None:
        """A repair can let a statement run that never ends."""
        stops = [replace(stop, cell=draft[stop.cell - 1].number) for stop in run.stops if stop.cell]
        self._stopped.update((stop.cell, stop.line) for stop in stops)
        self.result.stops = list(dict.fromkeys(self.result.stops + stops))

    def real_errors(self, draft: Draft, run: Run) -> list[CellError]:
        manifest, work = self.context.bundle.manifest, as_work(draft, self.work)
        return [error for error in run.errors if not is_meant_to_raise(manifest, work, error.cell)]

    def score(self, draft: Draft, tests: Collection[str], *, retrying: Collection[str] = ()) -> Scored:
        """Nothing is counted yet. Unsealed tests that passed run too, since later code may need what they change."""
        passed = [test for test, each in self.context.questions.items() if not each.sealed and test not in self.failing]
        result, run = opinions.score(self.runner(draft, retrying=retrying), {*tests, *passed})
        # The rules bind the student's code, and not a solution that stands in for some of it.
        own = [cell if cell.number else cell.with_lines([]) for cell in draft]
        breaches = self._enforce_rules(as_work(own, self.work), result)
        passing = [test for test in tests if test not in breaches and not self._fails(run, test)]
        placed = {
            test: replace(each, cell=each.cell and draft[each.cell - 1].number) for test, each in breaches.items()
        }
        return Scored(draft, result, run, passing, placed)

    def gains(self, other: Result, tests: Collection[str]) -> dict[str, float]:
        names = map(self.name, tests)
        return {name: other.scores[name] for name in names if other.scores[name] > self.result.scores[name]}

    def take(self, other: Scored, tests: Collection[str]) -> None:
        """Count the other run's verdicts on these questions, with all that goes with them."""
        mine, theirs, names = self.result, other.result, set(map(self.name, tests))
        added = self.context.add_up(mine.verdicts | {test: theirs.verdicts[test] for test in tests})
        stops = [stop for stop in mine.stops if stop.question not in names]
        stops += [stop for stop in theirs.stops if stop.question in names]
        chances = _about(mine.second_chances, mine.scores.keys() - names)
        chances += _about(theirs.second_chances, names)
        self.result = replace(
            mine,
            scores=added.scores,
            verdicts=added.verdicts,
            gradescope=added.gradescope,
            stops=stops,
            second_chances=chances,
        )
        self.outcomes.update({test: other.run.outcomes[test] for test in tests})
        self.breaches = {test: breach for test, breach in self.breaches.items() if test not in tests}
        self.breaches |= {test: breach for test, breach in other.breaches.items() if test in tests}
        self.failing = [test for test in self.failing if test not in other.passing]

    def take_holds(self, other: Result, tests: Collection[str]) -> None:
        """Each question keeps the hold with the most at stake, for as long as anything is."""
        names = set(map(self.name, tests))
        holds = [hold for hold in other.holds if hold.question in names] + self.result.holds
        highest = {hold.question: hold for hold in sorted(holds, key=lambda hold: hold.points)}
        self.result.holds = [hold for name, hold in highest.items() if hold.points > self.result.scores[name]]

    def _fails(self, run: Run, test: str) -> bool:
        cases, outcomes = range(len(self.context.questions[test].cases)), run.outcomes[test]
        return not all(at in outcomes and self.context.passes(test, at)(outcomes[at]) for at in cases)

    def _enforce_rules(self, work: Work, result: Result) -> dict[str, Breach]:
        found = {
            test: each
            for test, each in forbidden.breaches(self.context.bundle, work).items()
            if test in result.verdicts
        }
        if found:
            refused = {
                test: [Verdict(False, f"{FAILED}\n{each.rule} is forbidden") for _ in result.verdicts[test]]
                for test, each in found.items()
            }
            added, names = self.context.add_up(result.verdicts | refused), set(map(self.name, found))
            result.scores, result.verdicts, result.gradescope = added.scores, added.verdicts, added.gradescope
            result.holds = [hold for hold in result.holds if hold.question not in names]
            result.second_chances = _about(result.second_chances, result.scores.keys() - names)
        return found


def _about(chances: list[SecondChance], names: Collection[str]) -> list[SecondChance]:
    """With a lenient reading kept only for these questions, since it belongs to their verdicts."""
    kept = [
        replace(each, scores={name: points for name, points in each.scores.items() if name in names})
        if each.kind in ("lenient doctest", "harmless warning")
        else each
        for each in chances
    ]
    return [each for each in kept if each.scores]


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
