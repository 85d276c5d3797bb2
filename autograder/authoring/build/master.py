"""A master notebook, with each cell placed in its question and block."""

import contextlib
import copy
import difflib
import json
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import yaml

from autograder.common.errors import InputError
from autograder.common.text import decode, unicode_text
from autograder.intake.notebook import read_notebook
from autograder.otter import assign

LANGUAGES = ("fr", "en")
_LANGUAGE_LINE = re.compile(r"\s*# ?@(fr|en)\b")
_OUR_QUESTION_KEYS = ("forbid", "rubric")  # Otter passes over them
# Saved output by another name, or a record of the last run.
_RUN_METADATA = ("widgets", "execution", "executionInfo", "ExecuteTime", "outputId", "otter")


@dataclass
class MasterQuestion:
    config: dict[str, Any]
    begin: int  # positions in Master.cells
    end: int = 0

    @property
    def name(self) -> str:
        return str(self.config["name"])

    @property
    def forbid(self) -> list[str]:
        listed = self.config.get("forbid") or []
        return [str(name) for name in listed] if isinstance(listed, list) else re.findall(r"[^\s,]+", str(listed))


@dataclass
class MasterCell:
    node: Any
    number: int  # as the instructor counts in Jupyter
    question: MasterQuestion | None = None
    block: str = ""  # "question", "prompt", "solution", "tests", "marker", "dropped", or nothing

    @property
    def lines(self) -> list[str]:
        return self.node.source.split("\n")

    @property
    def is_code(self) -> bool:
        return self.node.cell_type == "code"

    def is_in(self, language: str) -> bool:
        tagged = set(self.node.metadata.get("tags", [])) & set(LANGUAGES)
        return not tagged or language in tagged

    @property
    def label(self) -> str:
        return f"cell {self.number}" + (f" (question {self.question.name})" if self.question else "")


@contextlib.contextmanager
def blaming(cell: MasterCell) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{cell.label}: {error}") from None


@dataclass
class Master:
    path: Path
    metadata: Any
    cells: list[MasterCell]
    config: dict[str, Any] = field(default_factory=dict)
    questions: list[MasterQuestion] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def uses_doctests(self) -> bool:
        return bool((self.config.get("tests") or {}).get("ok_format", True))

    @property
    def languages(self) -> list[str]:
        """Empty for a master in one language."""
        tags = {tag for cell in self.cells for tag in cell.node.metadata.get("tags", [])}
        tags |= {found for cell in self.cells for found in _LANGUAGE_LINE.findall(cell.node.source)}
        return [language for language in LANGUAGES if language in tags]

    def block(self, question: MasterQuestion, kind: str) -> list[MasterCell]:
        return [cell for cell in self.cells[question.begin : question.end] if cell.block == kind]

    def notebook_in(self, language: str, config: dict[str, Any]) -> Any:
        """What Otter is given: one language's cells and lines, under these settings."""
        cells = [nbformat.v4.new_raw_cell(f"# ASSIGNMENT CONFIG\n{yaml.safe_dump(config)}")]
        for cell in self.cells:
            if cell.is_in(language) and cell.block != "dropped":
                node = copy.deepcopy(cell.node)
                node.source = in_language(node.source, language)
                if tags := [tag for tag in node.metadata.pop("tags", []) if tag not in LANGUAGES]:
                    node.metadata["tags"] = tags
                cells.append(node)
        return nbformat.from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": self.metadata, "cells": cells})


def in_language(source: str, language: str) -> str:
    kept = (line for line in source.split("\n") if language in (_LANGUAGE_LINE.findall(line) or [language]))
    return "\n".join(_LANGUAGE_LINE.sub("", line) for line in kept)


def read_master(path: Path) -> Master:
    if not path.is_file():
        raise InputError("no such file")
    data = path.read_bytes()
    if not read_notebook(path.name, data).cells:
        raise InputError("it has no cells")
    try:
        with warnings.catch_warnings(action="ignore"):
            document = json.loads(unicode_text(data))
            notebook = nbformat.convert(nbformat.versions[document["nbformat"]].to_notebook_json(document), 4)
    except Exception:  # nbformat raises whatever the damage leads to
        raise InputError("it is not a valid notebook; open it in Jupyter and save it again") from None
    metadata = {key: value for key, value in notebook.metadata.items() if key not in _RUN_METADATA}
    kernel = {"language": "python", **metadata.get("kernelspec", {})}
    if kernel["language"].lower() != "python":
        raise InputError("only Python assignments are built here; use `otter assign`")
    # Students and Gradescope do not have the instructor's own kernel.
    metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3", "language": "python"}
    master = Master(path, metadata, [])
    for number, node in enumerate(notebook.cells, 1):
        node.source = node.source.replace("\r\n", "\n")
        with blaming(MasterCell(node, number)):
            for piece in assign.unfence(node):
                piece.metadata = {k: v for k, v in node.metadata.items() if k not in _RUN_METADATA[:-1]}
                master.cells.append(MasterCell(piece, number))
    _give_ids(
        master.cells,
        {node.get("id") for node in notebook.cells if document.get("nbformat_minor", 0) >= 5 and node.get("id")},
    )
    _place_cells(master)
    return master


def settings(text: str, known: Sequence[str]) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", "")
        raise InputError(f"its settings are not valid YAML ({problem}): put text in 'single quotes'") from None
    if not isinstance(config, dict):
        raise InputError("its settings must be lines of the form `key: value`, with a space after the colon")
    _require_known(config, known)
    return config


def _require_known(config: dict[str, Any], known: Sequence[str]) -> None:
    for key in config.keys() - set(known):
        close = difflib.get_close_matches(str(key).lower(), known, 1)
        remedy = f"did you mean `{close[0]}`?" if close else f"use one of {', '.join(known)}"
        raise InputError(f"Otter does not know the key `{key}`: {remedy}")


def _give_ids(cells: list[MasterCell], saved: set[str]) -> None:
    """Keep the ids that the master was saved with, and make up the others the same way each time."""
    for position, cell in enumerate(cells):
        if cell.node.get("id") in saved and re.fullmatch(r"[\w-]{1,64}", cell.node["id"], re.A):
            saved.remove(cell.node["id"])
        else:
            cell.node["id"] = f"master-cell-{position}"


def _place_cells(master: Master) -> None:
    open_blocks: list[str] = []
    for position, cell in enumerate(master.cells):
        cell.question = master.questions[-1] if open_blocks else None
        cell.block = open_blocks[-1] if open_blocks else ""
        with blaming(cell):
            if assign.is_dropped(cell.node):
                cell.block = "dropped"
            elif (found := assign.boundary(cell.node)) == ("config", ""):
                master.config |= _assignment_settings(cell.node.source, master.path.parent)
                cell.block = "dropped"
            elif found:
                _cross_boundary(master, open_blocks, position, *found)
                cell.block = "marker"
    if open_blocks:
        with blaming(master.cells[master.questions[-1].begin]):
            raise InputError(
                f"its {open_blocks[-1]} block never ends: add a raw cell `# END {open_blocks[-1].upper()}`"
            )


def _cross_boundary(master: Master, open_blocks: list[str], position: int, edge: str, kind: str) -> None:
    expected = [] if kind == "question" else ["question"]
    if open_blocks != (expected if edge == "begin" else [*expected, kind]):
        where = f"inside a {open_blocks[-1]} block" if open_blocks else "outside any question"
        raise InputError(f"`# {edge.upper()} {kind.upper()}` stands {where}: check the markers above it")
    if edge == "end":
        open_blocks.pop()
        master.questions[-1].end = position
        return
    open_blocks.append(kind)
    if kind == "question":
        config = settings(master.cells[position].node.source, (*assign.QUESTION_KEYS, *_OUR_QUESTION_KEYS))
        if "name" not in config:
            raise InputError("the question has no name: add a line such as `name: q1`")
        master.questions.append(MasterQuestion(config, position))
        master.cells[position].question = master.questions[-1]


def _assignment_settings(text: str, folder: Path) -> dict[str, Any]:
    config = settings(text, assign.ASSIGNMENT_KEYS)
    if name := config.pop("config_file", None):
        if not (folder / name).is_file():
            raise InputError(f"its config_file {name} does not exist")
        config = settings(decode((folder / name).read_bytes(), name)[0], assign.ASSIGNMENT_KEYS) | config
    for key, known in assign.NESTED_KEYS.items():
        if isinstance(config.get(key), dict):
            _require_known(config[key], known)
    if not isinstance(config.get("tests") or {}, dict):
        raise InputError("`tests` must hold settings, such as `files: true`, on indented lines")
    return config
