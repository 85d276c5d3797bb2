"""Lays an exception at the student's own line, and tells the errors that only follow from another."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from autograder.grading.diagnosis.source import at_line
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step
from autograder.kit.errors import missing_modules
from autograder.model.diagnosis import Diagnosis, Frame
from autograder.model.result import CellError

_UNKNOWN_NAME = re.compile(r"name '(\w+)' is not defined")


@dataclass
class FailedCell:
    error: CellError
    step: Step  # the top-level statement
    origin: Step  # which holds the student's last line on the way to the error
    line: int
    skipped: list[Step]  # the rest of the cell


def failed_cells(flow: Flow, errors: Iterable[CellError]) -> list[FailedCell]:
    found = []
    for error in errors:
        if step := flow.failing_step(error):
            origin, line = own_line(flow, error.frames, step.at + 1) or (step, error.line)
            found.append(FailedCell(error, step, origin, line, flow.rest_of_cell(step)))
    return found


def own_line(flow: Flow, frames: list[Frame], position: int) -> tuple[Step, int] | None:
    """The innermost line of a function that the student wrote above this position."""
    for function, text in reversed(frames):
        header = "" if function.startswith("<") else f"def {function}"  # a lambda or a comprehension has no name
        for step in reversed(flow.steps[:position]) if function != "<module>" and text.strip() else ():
            if not step.cell.is_given and header in step.text:
                lines = [line.strip() for line in step.text.split("\n")]
                start = next(at for at, line in enumerate(lines) if header in line)
                if text.strip() in lines[start:]:
                    return step, step.span.first + lines.index(text.strip(), start)
    return None


def raised(kind: str, message: str, place: tuple[Step, int] | None) -> Diagnosis:
    found = at_line("raised", place[0].cell, place[1]) if place else Diagnosis("raised")
    found.error, found.message = kind[:100], message
    if kind == "ModuleNotFoundError" and (modules := missing_modules(message)):
        found.kind, found.library = "missing library", modules[0]
    return found


def unknown_name(kind: str, message: str) -> str:
    found = _UNKNOWN_NAME.match(message) if kind == "NameError" else None
    return found[1] if found else ""


def root_errors(flow: Flow, errors: list[CellError], lost: Collection[str]) -> list[CellError]:
    """Each at the student's own line and once, numbered as handed in, without those that only follow from another."""
    failed = {id(each.error): each for each in failed_cells(flow, errors)}
    never_bound = {name for test in lost for name in flow.answers(test) if not flow.is_written(name)}
    kept: dict[tuple[int, int, str], CellError] = {}
    for error in errors:
        cell, line, follows = flow.draft[error.cell - 1], error.line, False
        if each := failed.get(id(error)):
            cell, line = each.origin.cell, each.line
            follows = unknown_name(error.kind, error.message) in never_bound or _follows_a_mistake(flow, each, lost)
            never_bound.update(name for step in (each.step, *each.skipped) for name in step.code.binds)
        else:  # Python refused the whole cell
            never_bound.update(re.findall(r"\w+", cell.code))
        if not follows and cell.number:
            placed = replace(error, cell=cell.number, line=line, statement=0, frames=[])
            kept.setdefault((cell.number, line, error.kind), placed)
    return list(kept.values())


def _follows_a_mistake(flow: Flow, failed: FailedCell, lost: Collection[str]) -> bool:
    """Whether the line merely tripped over a placeholder or, being right or provided, over a wrong answer."""
    if unknown_name(failed.error.kind, failed.error.message):
        return False
    trace = flow.behind(failed.step)
    if any(step.is_stub and step is not failed.origin for step in trace.steps):
        return True
    is_at_fault = flow.owner(failed.origin) in lost
    return not is_at_fault and any(
        flow.region(test).stop <= failed.step.at and flow.draws_on(trace, test) for test in lost
    )
