"""Repairs that leave out what keeps the rest of a cell from running."""

import ast
import re
from collections.abc import Collection, Iterable

from autograder.grading.reading.draft import Draft, Span, leave_out, rewrite
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step
from autograder.grading.reading.syntax import Broken, broken_parts
from autograder.grading.second_chances.repair import Repair, Repaired
from autograder.model.result import CellError

# A method that is given arguments, and that is not one of those with which students look at a table.
_ALTERS = re.compile(r"\w+\.(?!he?a?d|tail|sample|describe|plot|hist|show|value_counts)\w+\([^)]")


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
    """`errors` are best from a run that went on after each, and so met them all.

    An error under `%%time` is reported at that line. Once the line is left out, the next run shows the real one.
    """
    failing = {step: error for error in errors if (step := flow.failing_step(error))}
    edits, repairs, stuck = [], [], set()
    for step in sorted(failing, key=lambda step: step.at):
        revived = [each for each in flow.rest_of_cell(step) if each not in failing]
        imports = _other_imports(step, failing[step])
        if step.span.cell in stuck or _is_part_of_an_answer(flow, step, revived):
            stuck.add(step.span.cell)
        elif _helps(flow, [step] * bool(imports) + revived, lost, step.at):
            edits.append((step.span, imports or ("pass" if step.span.columns else "")))
            restored = _names([step] * bool(imports) + revived)
            repairs.append(
                Repair(
                    "failing line",
                    step.cell,
                    step.span.first,
                    frozenset(restored),
                    error=failing[step],
                    drops=frozenset(step.code.touches),
                )
            )
    return rewrite(flow.draft, edits), repairs


def _other_imports(step: Step, error: CellError) -> str:
    """What is left of `import seaborn, numpy` without the module that is missing."""
    node = step.code.node
    aliases = node.names if isinstance(node, ast.Import) else []
    kept = [alias for alias in aliases if f"'{alias.name.partition('.')[0]}" not in error.message]
    margin = "" if step.span.columns else step.text[: len(step.text) - len(step.text.lstrip())]
    return margin + ast.unparse(ast.Import(kept)) if 0 < len(kept) < len(aliases) else ""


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
    """Whether the broken statement goes on with an answer, or is the student's last word on it."""
    above = _names([step for step in revived if step.span.first < part.first and not step.is_stub])
    below = _names([step for step in revived if step.span.first > part.last])
    at_stake = (part.updates - (below - above)) | ((part.names & above) - below)
    return any(at_stake & flow.trace(test).names for test in flow.targets)


def _imports_all(step: Step) -> bool:
    return "*" in step.code.binds


def _is_part_of_an_answer(flow: Flow, step: Step, revived: list[Step]) -> bool:
    """Then its error is the student's mistake, and no accident."""
    if step.code.is_import or any(step.code.assigns & each.code.assigns for each in revived if _redoes(each, step)):
        return False
    is_needed = any(step in flow.trace(test).steps for test in flow.targets)
    if is_needed:
        return (flow.owner(step) is not None or bool(step.code.changes)) and not _stands_apart(flow, step, revived)
    # Such as `scores.delete("x")`, on a variable of this cell that the rest of it goes on to use.
    above = _names([each for each in flow.steps[flow.start_of(step.span.cell) : step.at] if not each.code.is_import])
    used = {name for each in revived for name in each.code.reads_now}
    return step.code.may_alter(above & used) and bool(_ALTERS.match(step.text.strip()))


def _stands_apart(flow: Flow, step: Step, revived: list[Step]) -> bool:
    """Whether it is the whole of one answer, in a cell that goes on to another. Left out, it just stays unanswered."""
    names = step.code.touches
    tested = {name for target in flow.targets.values() for name in target.reads}
    has_no_earlier_value = all(each.is_stub for name in names for each in flow.sources(name, step.at))
    is_unused = all(names.isdisjoint(each.code.reads | each.code.touches) for each in revived)
    goes_on = any(each.is_own and not tested.isdisjoint(each.code.binds) for each in revived)
    return names <= tested and has_no_earlier_value and is_unused and goes_on


def _redoes(later: Step, step: Step) -> bool:
    """As when `table["a"] = …` is tried twice. A later `total = total + 1` goes on from the step instead."""
    return later.code.reads_now.isdisjoint(step.code.binds)
