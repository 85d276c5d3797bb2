"""Repairs that leave out what keeps the rest of a cell from running."""

from collections.abc import Collection, Iterable

from autograder.grading.reading.draft import Draft, Span, leave_out
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step
from autograder.grading.reading.syntax import Broken, broken_parts
from autograder.grading.second_chances.repair import Repair, Repaired
from autograder.model.result import CellError


def not_code(flow: Flow, lost: Collection[str]) -> Repaired:
    """Prose and syntax errors, in the cells whose other statements a lost question needs."""
    broken = {at: parts for at, cell in enumerate(flow.draft) if (parts := broken_parts(cell.code))}
    broken = {at: parts for at, parts in broken.items() if not any(part.lacks_body for part in parts)}
    if not broken:
        return flow.draft, []
    readable = Flow(_without(flow.draft, broken), flow.targets)
    repairs = []
    for at, parts in list(broken.items()):
        start = readable.start_of(at)
        revived = readable.steps[start : readable.start_of(at + 1)]
        if _helps(readable, revived, lost, start) and not any(_cuts_short(readable, part, revived) for part in parts):
            repairs += [Repair.of("not code", flow.draft[at], part.line, _names(revived)) for part in parts]
        else:
            del broken[at]
    return _without(flow.draft, broken), repairs


def failing_lines(flow: Flow, lost: Collection[str], errors: Iterable[CellError]) -> Repaired:
    """`errors` are best from a run that went on after each, and so met them all."""
    failing = {step for error in errors if (step := flow.failing_step(error))}
    left_out, repairs, stuck = [], [], set()
    for step in sorted(failing, key=lambda step: step.at):
        revived = [each for each in flow.rest_of_cell(step) if each not in failing]
        is_spare = not step.cell.code.lstrip().startswith("%%") and not _is_part_of_an_answer(flow, step, revived)
        if step.span.cell not in stuck and is_spare and _helps(flow, revived, lost, step.at):
            left_out.append(step.span)
            repairs.append(Repair.of("failing line", step.cell, step.span.first, _names(revived)))
        else:
            stuck.add(step.span.cell)
    return leave_out(flow.draft, left_out), repairs


def _without(draft: Draft, broken: dict[int, tuple[Broken, ...]]) -> Draft:
    lines = ((at, line) for at, parts in broken.items() for part in parts for line in range(part.first, part.last + 1))
    return leave_out(draft, (Span(at, line, line) for at, line in lines))


def _names(steps: list[Step]) -> set[str]:
    return {name for step in steps for name in step.code.touches}


def _helps(flow: Flow, revived: list[Step], lost: Collection[str], since: int) -> bool:
    """Whether these steps matter to a lost question, and bring no second answer to it."""
    matters = any(
        not step.is_stub and (step in flow.reaching(test) or step.at == flow.check(test) or _imports_all(step))
        for test in lost
        for step in revived
    )
    return matters and not any(flow.has_rival(step, since) for step in revived)


def _cuts_short(flow: Flow, part: Broken, revived: list[Step]) -> bool:
    """Whether the broken statement goes on with an answer, which is then not whole without it."""
    redone = {name for step in revived if step.span.first > part.last for name in step.code.touches}
    redone -= {name for step in revived if step.span.first < part.first for name in step.code.touches}
    return any((part.updates - redone) & flow.trace(test).names for test in flow.targets)


def _imports_all(step: Step) -> bool:
    return "*" in step.code.binds


def _is_part_of_an_answer(flow: Flow, step: Step, revived: list[Step]) -> bool:
    """Then its error is the student's mistake, and no accident."""
    if step.code.is_import or any(step.code.assigns & each.code.assigns for each in revived if _redoes(each, step)):
        return False
    is_needed = any(step in flow.trace(test).steps for test in flow.targets)
    return is_needed and (flow.owner(step) is not None or bool(step.code.changes))


def _redoes(later: Step, step: Step) -> bool:
    """As when `table["a"] = …` is tried twice. A later `total = total + 1` goes on from the step instead."""
    return later.code.reads_now.isdisjoint(step.code.binds)
