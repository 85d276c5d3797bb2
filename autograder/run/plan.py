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

from autograder.bundle import source
from autograder.bundle.archive import Bundle
from autograder.bundle.outline import Outline
from autograder.records import Work
from autograder.run import preload


@dataclass
class Plan:
    settings: dict[str, Any]  # sent to the student's process as it is
    files: dict[str, bytes]
    checks_are_predictable: bool
    is_script: bool


def make_plan(bundle: Bundle, work: Work) -> Plan:
    cells: list[dict[str, Any]] = [
        {
            "number": number,
            "source": cell.source if cell.kind == "code" and not cell.ignored else "",
            "checks": [] if cell.ignored else list(cell.checks),
            "shown": False,
        }
        for number, cell in enumerate(work.cells, 1)
    ]
    if bundle.manifest and not work.is_script:
        _apply_outline(bundle, Outline(bundle.manifest, work.cells), cells)
    cells = [cell for cell in cells if cell["source"] or cell["checks"]]
    requested = [f"grader.check({name!r})" for cell in cells for name in cell["checks"]]
    settings = {
        "cells": cells,
        "seed": bundle.config.get("seed"),
        "seed_variable": bundle.config.get("seed_variable"),
        "provide_grader": bundle.manifest is not None,
        "datasets": preload.datasets(bundle),
    }
    predictable = source.checks_are_predictable([*(cell["source"] for cell in cells), *requested])
    return Plan(settings, _folder(bundle, work), predictable, work.is_script)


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
    """The student's files, then the instructor's over them. Tests are there by name only."""
    text = work.cells[0].source if work.is_script else _notebook_text(work)
    ours = {
        work.name: text.encode(),
        **{f"tests/{stem}.py": b"" for stem in bundle.tests},
        **bundle.student_files,
        **_bytecode(bundle),
    }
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
