"""Decides which cells of a submission run, where its questions are checked, and what its folder holds."""

import contextlib
import functools
import io
import json
import tokenize
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from autograder.model.work import Cell, Work
from autograder.otter import source
from autograder.otter.archive import Bundle
from autograder.otter.outline import Outline
from autograder.runtime.supervisor import first_imports, preload
from autograder.runtime.supervisor.first_imports import FirstImports
from autograder.runtime.wire.messages import PlannedCell, RunNotebook

SharedCells = tuple[str, ...]


@dataclass
class Plan:
    notebook: RunNotebook
    files: dict[str, bytes]
    checks_are_predictable: bool = True
    is_script: bool = False
    is_as_shipped: bool = False  # the student brought no file but the notebook
    shared_cells: SharedCells = ()  # its first cells, if they are the handout's and can have the same effect as there
    imports: FirstImports = field(default_factory=FirstImports)
    libraries: tuple[str, ...] = ()  # which it imports, and which a confined server may have ready


@dataclass(frozen=True)
class Start:
    """What a fork server does once, for all the notebooks that begin alike."""

    cells: SharedCells = ()
    imports: str = ""  # in place of cells
    libraries: tuple[str, ...] = ()  # which they import later


def make_plan(bundle: Bundle, work: Work) -> Plan:
    cells = _cells(work.cells)
    if bundle.manifest and not work.is_script:
        _apply_outline(bundle, Outline(bundle.manifest, work.cells), cells)
    cells = [cell for cell in cells if cell.source or cell.checks]
    requested = [f"grader.check({name!r})" for cell in cells for name in cell.checks]
    predictable = source.checks_are_predictable([*(cell.source for cell in cells), *requested])
    files = _folder(bundle, work)
    is_as_shipped = files == {work.name: files[work.name], **_instructors_files(bundle)}
    plan = Plan(_notebook(bundle, cells), files, predictable, work.is_script, is_as_shipped)
    if is_as_shipped and not work.is_script:
        plan.shared_cells, plan.imports = _shared_cells(bundle, cells), first_imports.find(cells)
    return plan


def start_plan(bundle: Bundle, start: Start) -> Plan:
    if start.imports:  # Otter's seed is for the cells that hold them
        notebook = replace(_notebook(bundle, [PlannedCell(0, start.imports, [])]), seed=None)
    else:
        notebook = _notebook(bundle, _cells([Cell("code", text) for text in start.cells]))
    return Plan(notebook, _instructors_files(bundle))


def _cells(cells: list[Cell]) -> list[PlannedCell]:
    return [
        PlannedCell(number, "", [])
        if cell.ignored
        else PlannedCell(number, cell.source if cell.kind == "code" else "", list(cell.checks))
        for number, cell in enumerate(cells, 1)
    ]


def _notebook(bundle: Bundle, cells: list[PlannedCell]) -> RunNotebook:
    seed, variable = bundle.config.get("seed"), bundle.config.get("seed_variable")
    return RunNotebook(cells, seed, variable, bundle.manifest is not None, preload.datasets(bundle))


def _shared_cells(bundle: Bundle, cells: list[PlannedCell]) -> SharedCells:
    plain = [None if cell.checks or cell.shown else cell.source for cell in cells]
    handouts = bundle.manifest.openings if bundle.manifest else []
    return next((tuple(each) for each in handouts if plain[: len(each)] == each), ())


def _apply_outline(bundle: Bundle, outline: Outline, cells: list[PlannedCell]) -> None:
    checked = {name for cell in cells for name in (*cell.checks, *source.checked_questions(cell.source))}
    for question in bundle.entries:
        if question.manual_points is not None:
            for at in outline.span(question):
                cells[at].shown = True
        if question.name in bundle.tests and question.name not in checked:
            end = outline.span(question).stop
            # An answer that was moved further down is tested at the end, as Otter would.
            if end and (not question.defines or any(source.binds(c.source, question.defines) for c in cells[:end])):
                cells[end - 1].checks.append(question.name)


def _folder(bundle: Bundle, work: Work) -> dict[str, bytes]:
    """The student's files, then the instructor's over them, but for the modules that students complete."""
    handed_in = {**work.files, work.name: _script(work) if work.is_script else _notebook_json(work)}
    completed = {name: handed_in[name] for name in bundle.student_modules if name in handed_in}
    ours = {work.name: handed_in[work.name], **_instructors_files(bundle), **completed}
    if not work.files:
        return ours
    folders = {str(parent) for name in ours for parent in PurePosixPath(name).parents}
    theirs = {
        name: data
        for name, data in work.files.items()
        if name not in folders and not any(str(parent) in ours for parent in PurePosixPath(name).parents)
    }
    return theirs | ours


@functools.lru_cache(maxsize=1)
def _instructors_files(bundle: Bundle) -> dict[str, bytes]:
    """Tests are there by name only."""
    return {**{f"tests/{stem}.py": b"" for stem in bundle.tests}, **bundle.student_files}


def _script(work: Work) -> bytes:
    """In the encoding that its `coding` line names, since a test may import it."""
    text = work.cells[0].source
    with contextlib.suppress(SyntaxError, UnicodeError, LookupError):
        return text.encode(tokenize.detect_encoding(io.BytesIO(text.encode()).readline)[0])
    return text.encode()


def _notebook_json(work: Work) -> bytes:
    unrun: dict[str, Any] = {"outputs": [], "execution_count": None}
    cells = [
        {"cell_type": cell.kind, "metadata": {}, "source": cell.source, **(unrun if cell.kind == "code" else {})}
        for cell in work.cells
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()
