"""Finds every accident that may have cost points, repairs them together, and grades the repaired copy.

What a process says once it has met a test could spell out that test. So the first run only decides whether to look.
The repairs, which the student is told, follow from the source and from runs that meet no test.
"""

from dataclasses import dataclass, field

from autograder.grading.reading.draft import Draft
from autograder.grading.reading.flow import Flow
from autograder.grading.scoresheet import Scored, Scoresheet
from autograder.grading.second_chances import left_out, order, paths
from autograder.grading.second_chances.proposals import propose
from autograder.grading.second_chances.repair import Repair, Repaired
from autograder.model.result import CellError
from autograder.model.second_chance import SecondChance


@dataclass
class Mended:
    draft: Draft
    repairs: list[Repair] = field(default_factory=list)
    # The errors of the statements that were left out, each with the names that it would have bound.
    errors: list[tuple[CellError, set[str]]] = field(default_factory=list)

    def apply(self, repaired: Repaired) -> None:
        if repaired[1]:
            self.draft, self.repairs = repaired[0], self.repairs + repaired[1]


def repair(sheet: Scoresheet) -> tuple[Mended, Scored]:
    """Count what the repairs earn. Return the copy that best shows the student's answers, and its run."""
    lost = _retriable(sheet)
    mended = _mend(sheet, lost)
    if not mended.repairs:
        return mended, sheet.first
    scored = sheet.score(mended.draft, lost)
    gains = sheet.gains(scored.result, lost)
    no_worse = [
        test for test in lost if scored.result.scores[sheet.name(test)] >= sheet.result.scores[sheet.name(test)]
    ]
    sheet.note_stops(mended.draft, scored.run)
    sheet.take(scored, no_worse)
    sheet.take_holds(scored.result, lost)
    sheet.result.second_chances += _records(sheet, sheet.flow(mended.draft), mended.repairs, gains)
    return mended, scored


def proposals(sheet: Scoresheet, draft: Draft) -> list[SecondChance]:
    """The repairs that a person must accept, with the scores that they would give."""
    lost = _retriable(sheet)
    proposed, repairs = propose(sheet.flow(draft), lost)
    if not repairs:
        return []
    return _records(sheet, sheet.flow(proposed), repairs, sheet.gains(sheet.score(proposed, lost).result, lost))


def _retriable(sheet: Scoresheet) -> list[str]:
    """The failing questions, less those whose test would only have to be stopped again."""
    stopped = {stop.question for stop in sheet.first.run.stops}
    return [test for test in sheet.failing if sheet.name(test) not in stopped and test not in sheet.breaches]


def _records(sheet: Scoresheet, flow: Flow, repairs: list[Repair], gains: dict[str, float]) -> list[SecondChance]:
    """Each gain goes to the repairs that its question depends on or, if none can be told, to all."""
    scores: list[dict[str, float]] = [{} for _ in repairs]
    for test in flow.order:
        if (name := sheet.name(test)) in gains:
            relevant = [at for at, each in enumerate(repairs) if each.restores & {"*", *flow.trace(test).names}]
            for at in relevant or range(len(repairs)):
                scores[at][name] = gains[name]
    found = [each.record(raised) for each, raised in zip(repairs, scores, strict=True) if raised]
    return sorted(found, key=lambda chance: (chance.cell, chance.line))


def _mend(sheet: Scoresheet, lost: list[str]) -> Mended:
    first = sheet.first
    errors = sheet.real_errors(first.draft, first.run)
    texts = [f"{error.kind} {error.message}" for error in errors]
    texts += [outcome.message for test in lost for outcome in first.run.outcomes[test].values()]
    lacks_a_file = paths.suggests_a_lost_file(texts)
    mended = _from_the_source(sheet, lost, lacks_a_file=lacks_a_file)
    if not errors or not (mended.repairs or left_out.failing_lines(sheet.flow(first.draft), lost, errors)[1]):
        return mended
    errors = _every_error(sheet, mended.draft)
    if not lacks_a_file and paths.suggests_a_lost_file(error.kind for error in errors):  # another accident hid it
        mended = _from_the_source(sheet, lost, lacks_a_file=True)
        errors = _every_error(sheet, mended.draft)
    flow = sheet.flow(mended.draft)
    repaired = left_out.failing_lines(flow, lost, errors)
    gone = [(each.cell, each.line) for each in repaired[1]]
    for error in errors:
        if (step := flow.step_at(error.cell - 1, error.statement)) and (step.cell, step.span.first) in gone:
            mended.errors.append((error, step.code.touches))
    mended.apply(repaired)
    return mended


def _from_the_source(sheet: Scoresheet, lost: list[str], *, lacks_a_file: bool) -> Mended:
    mended = Mended(sheet.first.draft)
    shipped = paths.ShippedFiles(sheet.context.bundle.student_files)
    mended.apply(paths.windows_paths(mended.draft, shipped))
    mended.apply(left_out.not_code(sheet.flow(mended.draft), lost))
    mended.apply(order.reorder(sheet.flow(mended.draft), lost))
    if lacks_a_file:
        mended.apply(paths.other_paths(sheet.flow(mended.draft), lost, shipped))
    return mended


def _every_error(sheet: Scoresheet, draft: Draft) -> list[CellError]:
    """One run, without tests, in which a cell goes on after an error."""
    runner = sheet.runner(draft)
    runner.plan.notebook.keeps_going = True
    sheet.note_stops(draft, run := runner.run())
    return sheet.real_errors(draft, run)
