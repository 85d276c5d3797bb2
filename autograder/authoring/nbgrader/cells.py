"""One cell of a source notebook, read as nbgrader reads it."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from autograder.authoring.nbgrader import regions
from autograder.authoring.nbgrader.course import Settings
from autograder.common.errors import InputError
from autograder.kit.cells import is_python, parse

_AUTOTEST = re.compile(r"^\s*#.*\bAUTOTEST\b", re.M)


@dataclass(eq=False)
class SourceCell:
    node: Any
    number: int
    grade_id: str
    released: str  # as nbgrader hands it out
    kind: Literal["given", "answer", "test", "manual", "task"] = "given"
    # The answer's code with Otter's markers, a test with its hidden part, or the text of a model answer.
    solution: str = ""
    points: float = 0
    is_locked: bool = False

    @property
    def shows_code(self) -> bool:
        return bool(parse(self.released)) or not is_python(self.released)

    @property
    def is_code(self) -> bool:
        return self.node.cell_type == "code"


def read_cell(node: Any, number: int, settings: Settings) -> SourceCell:
    marks = node.metadata.get("nbgrader") or {}
    scheme = regions.split(node.source, settings.begin_mark_scheme_delimeter, settings.end_mark_scheme_delimeter)
    source = regions.replaced(scheme)
    cell = SourceCell(node, number, str(marks.get("grade_id") or ""), source, is_locked=bool(marks.get("locked")))
    if marks.get("grade") or marks.get("task"):
        cell.points = _points(marks.get("points"))
    if cell.is_code and _AUTOTEST.search(source):
        raise InputError(
            "its AUTOTEST lines cannot be converted: have nbgrader expand them, with "
            "`nbgrader generate_assignment --source_with_tests`, and build the notebook in source_with_tests/"
        )
    answer = regions.split(source, settings.begin_solution_delimeter, settings.end_solution_delimeter)
    hidden = regions.split(source, settings.begin_test_delimeter, settings.end_test_delimeter)
    if marks.get("solution") or (len(answer) > 1 and not marks.get("grade") and not marks.get("task")):
        if len(hidden) > 1:
            raise InputError("hidden tests in an answer cannot be converted: move them to a test cell")
        cell.kind = "manual" if marks.get("grade") else "answer"
        _read_answer(cell, answer if len(answer) > 1 else _as_one_region(source), settings)
    elif len(answer) > 1:
        raise InputError("it has a solution region, but is not an answer cell: move the region to one")
    elif cell.is_code and (marks.get("grade") or len(hidden) > 1):
        cell.kind, cell.solution, cell.released = "test", regions.whole(hidden), regions.replaced(hidden)
    elif marks.get("task") or marks.get("grade"):
        cell.kind, cell.solution, cell.released = "task", regions.only_marked(scheme), regions.replaced(hidden)
    else:
        cell.solution, cell.released = source, regions.replaced(hidden)
    openers = [settings.begin_solution_delimeter, settings.begin_test_delimeter, settings.begin_mark_scheme_delimeter]
    if line := regions.misspelt_marker(cell.released, openers):
        raise InputError(f"`{line}` is not a marker, so students would get what follows: spell it as nbgrader does")
    return cell


def _points(written: Any) -> float:
    try:
        points = float(written or 0)
    except (TypeError, ValueError):
        raise InputError(f"its points, {written!r}, are not a number: set them again in the cell's toolbar") from None
    return int(points) if points.is_integer() else points


def _as_one_region(source: str) -> list[regions.Part]:
    lines = source.split("\n")
    magic = lines[:1] if source.startswith("%%") else []  # it works only on the first line
    return [regions.Part(magic), regions.Part(lines[len(magic) :], is_marked=True)]


def _read_answer(cell: SourceCell, parts: list[regions.Part], settings: Settings) -> None:
    cell.released = regions.replaced(parts, settings.code_stub if cell.is_code else settings.text_stub)
    cell.solution = regions.with_otter_markers(parts) if cell.is_code else regions.only_marked(parts)
    if cell.solution.strip() == settings.text_stub:
        cell.solution = ""
    if cell.is_code and "checksum" in cell.node.metadata.get("nbgrader", {}) and _has_stub(cell.node.source, settings):
        raise InputError("it has nbgrader's stub and no solution: build the notebook in source/, not the released one")


def _has_stub(source: str, settings: Settings) -> bool:
    stub = "".join(settings.code_stub.split())
    return stub in "".join(source.split()) and settings.begin_solution_delimeter not in source
