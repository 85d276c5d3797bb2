"""The causes that the notebook's text shows by itself."""

import re

from autograder.grading.reading import lookalikes
from autograder.grading.reading.draft import Draft, DraftCell
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step
from autograder.grading.reading.syntax import Broken, broken_parts
from autograder.kit.returns import lacks_a_return, printing_lines
from autograder.model.diagnosis import Diagnosis, Kind


def at_line(kind: Kind, cell: DraftCell, line: int, name: str = "") -> Diagnosis:
    return Diagnosis(kind, name, cell=cell.number, line=line, code=cell.line(line))


def syntax_error(flow: Flow, test: str, unreadable: Draft) -> Diagnosis | None:
    """`unreadable` are the cells that Python refused, as they were handed in."""
    trace, answers = flow.trace(test), flow.answers(test)
    for cell in reversed(unreadable):  # the nearest first
        at = next(at for at, each in enumerate(flow.draft) if each.number == cell.number)
        is_repaired = not broken_parts(flow.draft[at].code)
        position = flow.start_of(at)
        for part in broken_parts(cell.code) if position <= flow.check(test) else ():
            text = "\n".join(cell.lines[part.first - 1 : part.last]) if is_repaired else cell.code
            words = set(re.findall(r"\w+", text))
            lacking = (_names_bound(part, text) | words & answers) & trace.missing.keys()
            # Where the cell would have changed a table that is there already, no name is missing.
            is_in_place = flow.region(test).start <= position and bool(words & trace.names)
            if lacking or (is_in_place and not is_repaired and not flow.is_attempted(test)):
                is_own = bool(lacking & answers) or not lacking
                found = at_line("syntax error" if is_own else "earlier cell", cell, part.line)
                found.error, found.message = part.kind, part.message
                return found
    return None


def no_answer(flow: Flow, test: str) -> Diagnosis | None:
    answers, trace = flow.answers(test), flow.trace(test)
    names = [name for name in sorted(trace.missing) if name in answers]
    for name in names:
        if found := _lookalike(flow, name):
            return found
    stubs = [
        step for step in sorted(trace.steps, key=lambda step: step.at) if step.is_stub and flow.owner(step) == test
    ]
    for name in names:
        if elsewhere := _elsewhere(flow, test, name):
            return at_line("misplaced", elsewhere.cell, elsewhere.span.first, name)
    if stubs:
        return Diagnosis("unanswered", min(stubs[0].code.binds.keys() & trace.names, default=""))
    # `from … import *` may bind any name, and so may a test of a stock zip that we misread.
    is_sure = flow.targets[test].answers is not None or not flow.touching("*")
    has_code = any(step.is_own and not step.code.is_import for step in _in_place(flow, test))
    if names and is_sure:
        return Diagnosis("undefined" if has_code or flow.is_attempted(test) else "unanswered", names[0])
    is_left = any(step.is_stub for step in _in_place(flow, test))
    return Diagnosis("unanswered") if is_left and not has_code and not flow.is_attempted(test) else None


def no_return(flow: Flow, test: str) -> Diagnosis | None:
    for name in sorted(flow.answers(test) & flow.targets[test].returning):
        step = next(flow.sources(name, flow.check(test)), None)
        if step and lacks_a_return(function := step.code.node):
            prints = printing_lines(function)
            return at_line("prints" if prints else "no return", step.cell, max(prints, default=function.lineno), name)
    return None


def _names_bound(part: Broken, text: str) -> set[str]:
    imported = re.findall(r"^(?:from \S+ )?import (.*)", text, re.M)
    assigned = re.findall(r"^(?:def |class )?(\w+) *(?:=[^=]|\(.*:$|:$)", text, re.M)
    return {*part.names, *assigned, *re.findall(r"\w+", " ".join(imported))}


def _in_place(flow: Flow, test: str) -> list[Step]:
    return [
        flow.steps[at] for at in flow.region(test) if at not in flow.check_steps and flow.owner(flow.steps[at]) == test
    ]


def _lookalike(flow: Flow, name: str) -> Diagnosis | None:
    if flow.is_written(name):
        return None
    if (at := lookalikes.text_cell(flow, name)) is not None:
        line = next(number for number, text in enumerate(flow.draft[at].lines, 1) if name in text)
        return at_line("text cell", flow.draft[at], line, name)
    if near := lookalikes.near_name(flow, name):
        found = at_line("near name", near[0].cell, near[0].span.first, name)
        found.near_name = near[1]
        return found
    return None


def _elsewhere(flow: Flow, test: str, name: str) -> Step | None:
    """An answer under this name that the check does not see, and that is not another question's."""
    for step in flow.touching(name):
        asker = flow.checked_next(step)
        is_anothers = asker not in (None, test) and name in flow.answers(asker or test)
        if step.is_own and step.code.starts_afresh(name) and step.at >= flow.region(test).start and not is_anothers:
            return step
    return None
