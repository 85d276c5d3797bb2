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

_ROUNDS = 2  # a cell that could not run may hold another accident


@dataclass
class _Mended:
    draft: Draft
    repairs: list[Repair] = field(default_factory=list)
    gains: dict[str, float] = field(default_factory=dict)

    def apply(self, repaired: Repaired) -> bool:
        """Whether it changed anything."""
        draft, repairs = repaired
        if repairs:
            self.draft, self.repairs = draft, self.repairs + repairs
        return bool(repairs)


def repair(sheet: Scoresheet) -> tuple[Scored, list[Repair]]:
    """Count what the repairs earn. Return the run of the repaired copy, and the repairs."""
    mended, scored = _Mended(sheet.first.draft), sheet.first
    for _ in range(_ROUNDS):
        lost, before = _retriable(sheet), len(mended.repairs)
        if lost:
            _mend(sheet, mended, scored, lost)
        if len(mended.repairs) == before:
            break
        scored = sheet.score(mended.draft, lost)
        gains, scores = sheet.gains(scored.result, lost), sheet.result.scores
        sheet.note_stops(mended.draft, scored.run)
        sheet.take(scored, [test for test in lost if scored.result.scores[name := sheet.name(test)] >= scores[name]])
        sheet.take_holds(scored.result, lost)
        mended.gains |= gains
    sheet.result.second_chances += _records(sheet, sheet.flow(mended.draft), mended.repairs, mended.gains)
    return scored, mended.repairs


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
            relevant = [at for at, each in enumerate(repairs) if _bears_on(flow, each, test)]
            for at in relevant or range(len(repairs)):
                scores[at][name] = gains[name]
    found = [each.record(raised) for each, raised in zip(repairs, scores, strict=True) if raised]
    by_place = {(each.cell, each.line): each for each in found if not each.code.startswith("%%")}
    return [by_place[place] for place in sorted(by_place)]


def _bears_on(flow: Flow, repair: Repair, test: str) -> bool:
    trace = flow.trace(test)
    if repair.kind == "path":
        return any(step.cell.number == repair.cell.number for step in trace.steps)
    return not repair.restores.isdisjoint({"*", *trace.names})


def _mend(sheet: Scoresheet, mended: _Mended, latest: Scored, lost: list[str]) -> None:
    errors, shipped = sheet.real_errors(latest.draft, latest.run), paths.shipped_files(sheet.context.bundle)
    texts = [f"{error.kind} {error.message}" for error in errors]
    texts += [outcome.message for test in lost for outcome in latest.run.outcomes[test].values()]
    texts += [cell.code for cell in latest.draft if errors and "files.upload" in cell.code]
    has_failing_lines = bool(left_out.failing_lines(sheet.flow(latest.draft), lost, errors)[1])
    mended.apply(paths.windows_paths(mended.draft, shipped))
    mended.apply(left_out.not_code(sheet.flow(mended.draft), lost))
    mended.apply(order.reorder(sheet.flow(mended.draft), lost))
    if shipped.may_be_lost(texts):
        mended.apply(paths.other_paths(sheet.flow(mended.draft), shipped))
    if not has_failing_lines:
        return
    errors = _every_error(sheet, mended.draft)
    lacks_a_file = shipped.may_be_lost(error.kind for error in errors)  # which a failing line can hide
    if lacks_a_file and mended.apply(paths.other_paths(sheet.flow(mended.draft), shipped)):
        errors = _every_error(sheet, mended.draft)
    mended.apply(left_out.failing_lines(sheet.flow(mended.draft), lost, errors))


def _every_error(sheet: Scoresheet, draft: Draft) -> list[CellError]:
    """One run, without tests, in which a cell goes on after an error."""
    runner = sheet.runner(draft)
    runner.plan.notebook.keeps_going = True
    sheet.note_stops(draft, run := runner.run())
    return sheet.real_errors(draft, run)
