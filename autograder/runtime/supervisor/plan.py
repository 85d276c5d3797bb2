"""Decides which cells of a submission run, and where its questions are checked."""

import contextlib
import functools
import importlib.util
import json
import marshal
import struct
import sys
import warnings
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from autograder.model.work import Cell, Work
from autograder.otter import source
from autograder.otter.archive import Bundle
from autograder.otter.outline import Outline
from autograder.runtime.supervisor import preload

Opening = tuple[str, ...]


@dataclass
class Plan:
    settings: dict[str, Any]  # sent to the student's process as it is
    files: dict[str, bytes]
    checks_are_predictable: bool
    is_script: bool
    opening: Opening  # its first cells, if they are the handout's and can have the same effect as there


def make_plan(bundle: Bundle, work: Work) -> Plan:
    cells = _cells(work.cells)
    if bundle.manifest and not work.is_script:
        _apply_outline(bundle, Outline(bundle.manifest, work.cells), cells)
    cells = [cell for cell in cells if cell["source"] or cell["checks"]]
    requested = [f"grader.check({name!r})" for cell in cells for name in cell["checks"]]
    predictable = source.checks_are_predictable([*(cell["source"] for cell in cells), *requested])
    opening = () if work.is_script or work.files.keys() - bundle.student_files.keys() else _opening(bundle, cells)
    return Plan(_settings(bundle, cells), _folder(bundle, work), predictable, work.is_script, opening)


def opening_plan(bundle: Bundle, opening: Opening) -> Plan:
    cells = _cells([Cell("code", text) for text in opening])
    return Plan(_settings(bundle, cells), _instructors_files(bundle), True, False, ())


def _cells(cells: list[Cell]) -> list[dict[str, Any]]:
    return [
        {
            "number": number,
            "source": cell.source if cell.kind == "code" and not cell.ignored else "",
            "checks": [] if cell.ignored else list(cell.checks),
            "shown": False,
        }
        for number, cell in enumerate(cells, 1)
    ]


def _settings(bundle: Bundle, cells: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "cells": cells,
        "seed": bundle.config.get("seed"),
        "seed_variable": bundle.config.get("seed_variable"),
        "provide_grader": bundle.manifest is not None,
        "datasets": preload.datasets(bundle),
        "tests_need_drawing": _tests_need_drawing(bundle),
    }


@functools.lru_cache(maxsize=1)
def _tests_need_drawing(bundle: Bundle) -> bool:
    helpers = (data.decode(errors="ignore") for name, data in bundle.files.items() if name.endswith(".py"))
    return any(map(source.looks_at_drawing, (*bundle.tests.values(), *helpers)))


def _opening(bundle: Bundle, cells: list[dict[str, Any]]) -> Opening:
    plain = [None if cell["checks"] or cell["shown"] else cell["source"] for cell in cells]
    openings = bundle.manifest.openings if bundle.manifest else []
    return next((tuple(each) for each in openings if plain[: len(each)] == each), ())


def _apply_outline(bundle: Bundle, outline: Outline, cells: list[dict[str, Any]]) -> None:
    checked = {name for cell in cells for name in (*cell["checks"], *source.checked_questions(cell["source"]))}
    for question in bundle.entries:
        if question.manual_points is not None:
            for at in outline.span(question):
                cells[at]["shown"] = True
        if question.name in bundle.tests and question.name not in checked:
            end = outline.span(question).stop
            # An answer that was moved further down is tested at the end, as Otter would.
            if end and (not question.defines or any(source.binds(c["source"], question.defines) for c in cells[:end])):
                cells[end - 1]["checks"].append(question.name)


def _folder(bundle: Bundle, work: Work) -> dict[str, bytes]:
    """The student's files, then the instructor's over them."""
    text = work.cells[0].source if work.is_script else _notebook_text(work)
    ours = {work.name: text.encode(), **_instructors_files(bundle)}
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
    return {**{f"tests/{stem}.py": b"" for stem in bundle.tests}, **bundle.student_files, **_bytecode(bundle)}


def _bytecode(bundle: Bundle) -> dict[str, bytes]:
    """The instructor's modules, compiled once. Python checks each against its source before using it."""
    compiled = {}
    for name, data in bundle.student_files.items():
        if name.endswith(".py"):
            with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                header = importlib.util.MAGIC_NUMBER + struct.pack("<I", 0b11) + importlib.util.source_hash(data)
                path = PurePosixPath(name)
                cached = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc"
                compiled[str(cached)] = header + marshal.dumps(compile(data, name, "exec", dont_inherit=True))
    return compiled


def _notebook_text(work: Work) -> str:
    unrun: dict[str, Any] = {"outputs": [], "execution_count": None}
    cells = [
        {
            "cell_type": cell.kind,
            "metadata": {},
            "source": cell.source,
            **(unrun if cell.kind == "code" else {}),
        }
        for cell in work.cells
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
