"""Repairs that guess at what the student meant, and that a person must therefore accept."""

from collections.abc import Collection
from dataclasses import replace

from autograder.grading.reading import lookalikes
from autograder.grading.reading.draft import insert, leave_out, new_cell
from autograder.grading.reading.flow import Flow
from autograder.grading.second_chances.order import reorder
from autograder.grading.second_chances.repair import Repair, Repaired


def propose(flow: Flow, lost: Collection[str]) -> Repaired:
    repairs: list[Repair] = []
    for name in sorted({name for test in lost for name in lookalikes.unwritten(flow, test)}):
        if not flow.is_written(name) and (found := _from_text(flow, name) or _from_near_name(flow, name)):
            flow = Flow(found[0], flow.targets)
            repairs += found[1]
    draft, moves = reorder(flow, lost, doubtful=True)
    return draft, repairs + [move for move in moves if not any(move.restores <= each.restores for each in repairs)]


def _from_text(flow: Flow, name: str) -> Repaired | None:
    if (at := lookalikes.text_cell(flow, name)) is None:
        return None
    draft, text = list(flow.draft), flow.draft[at]
    draft[at] = replace(text, cell=replace(text.cell, kind="code", source=lookalikes.as_code(text)))
    as_run = Flow(draft, flow.targets)
    revived = as_run.steps[as_run.start_of(at) : as_run.start_of(at + 1)]
    line = next(step.span.first for step in revived if name in step.code.binds)
    names = {each for step in revived for each in step.code.touches}
    return draft, [Repair.of("text cell", text, line, names, name)]


def _from_near_name(flow: Flow, name: str) -> Repaired | None:
    if (found := lookalikes.near_name(flow, name)) is None:
        return None
    step, written = found
    draft = leave_out(flow.draft, (stub.span for stub in flow.touching(name) if stub.is_stub))
    draft = insert(draft, step.span.cell, step.span.last + 1, [new_cell(f"{name} = {written}")])
    return draft, [Repair.of("near name", step.cell, step.span.first, {name}, name)]
