"""A master notebook, with each cell placed in its question and block."""

import contextlib
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
import yaml

from autograder.authoring.nbgrader.release import Release, release_of
from autograder.common.errors import InputError
from autograder.common.text import listing, natural_key

LANGUAGES = ("fr", "en")
_LANGUAGE_LINE = re.compile(r"\s*# ?@(fr|en)\b", re.I)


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

    @property
    def release(self) -> Release | None:
        return release_of(self.node)

    def has_tag(self, tag: str) -> bool:
        return tag in self.node.metadata.get("tags", [])

    @property
    def languages(self) -> set[str]:
        """Those that it is tagged with."""
        return {tag.lower() for tag in self.node.metadata.get("tags", [])}.intersection(LANGUAGES)

    def is_in(self, language: str) -> bool:
        return not self.languages or language in self.languages

    @property
    def label(self) -> str:
        return f"cell {self.number}" + (f" (question {self.question.name})" if self.question else "")


@dataclass
class Master:
    path: Path
    metadata: Any
    cells: list[MasterCell]
    main_language: str  # which its text seems to be in
    config: dict[str, Any] = field(default_factory=dict)
    questions: list[MasterQuestion] = field(default_factory=list)
    supplied: dict[str, bytes] = field(default_factory=dict)  # listed files that a conversion made
    is_converted: bool = False  # from an nbgrader source notebook
    problems: list[str] = field(default_factory=list)  # each of them stops the build
    notes: list[str] = field(default_factory=list)
    cell_notes: dict[str, dict[int, str]] = field(default_factory=dict)  # for each remark, its cells' labels

    def refuse(self, cell: MasterCell, problem: str) -> None:
        self.problems.append(f"{cell.label}: {problem}")

    def note(self, cell: MasterCell, remark: str) -> None:
        self.cell_notes.setdefault(remark, {})[cell.number] = cell.label

    def all_notes(self) -> list[str]:
        """A remark that is true of several cells is made once."""
        notes = list(dict.fromkeys(self.notes))
        for remark, labels in self.cell_notes.items():
            where = f"cells {listing(list(map(str, labels)))}" if len(labels) > 1 else next(iter(labels.values()))
            notes.append(f"C{where[1:]}: {remark}" + ("" if remark.endswith("?") else "."))
        return notes

    @contextlib.contextmanager
    def checking(self, cell: MasterCell | None = None) -> Iterator[None]:
        """Records a refusal and goes on, so that one run reports them all."""
        try:
            yield
        except InputError as error:
            self.problems.append(f"{cell.label}: {error}" if cell else str(error))

    def require_no_problems(self) -> None:
        problems = sorted(dict.fromkeys(self.problems), key=lambda text: natural_key(text)[:2])
        if len(problems) > 1:
            raise InputError("\n  ".join([f"{len(problems)} problems, so nothing was written:", *problems]))
        if problems:
            raise InputError(problems[0])

    def cell_with_id(self, cell_id: str) -> MasterCell | None:
        return next((cell for cell in self.cells if cell.node["id"] == cell_id), None)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def uses_doctests(self) -> bool:
        return bool((self.config.get("tests") or {}).get("ok_format", True))

    def listed(self, key: str) -> list[str]:
        """One of its lists of files. A master written on Windows may part folders with a backslash."""
        names = self.config.get(key) or []
        return [name.replace("\\", "/") for name in ([names] if isinstance(names, str) else names)]

    @property
    def languages(self) -> list[str]:
        """Empty for a master in one language."""
        tags = {language for cell in self.cells for language in cell.languages}
        tags |= {found for cell in self.cells for found in _LANGUAGE_LINE.findall(cell.node.source.lower())}
        return [language for language in LANGUAGES if language in tags]

    def block(self, question: MasterQuestion, kind: str) -> list[MasterCell]:
        return [cell for cell in self.cells[question.begin : question.end] if cell.block == kind]

    def notebook_in(self, language: str, config: dict[str, Any]) -> Any:
        """What Otter is given: one language's cells and lines, under these settings."""
        cells = [nbformat.v4.new_raw_cell(f"# ASSIGNMENT CONFIG\n{yaml.safe_dump(config)}")]
        cells[0]["id"] = "assignment-config"
        for cell in self.cells:
            if cell.is_in(language) and cell.block != "dropped":
                node = copy.deepcopy(cell.node)
                node.source = in_language(node.source, language)
                if tags := [tag for tag in node.metadata.pop("tags", []) if tag.lower() not in LANGUAGES]:
                    node.metadata["tags"] = tags
                cells.append(node)
        return nbformat.from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": self.metadata, "cells": cells})


def in_language(source: str, language: str) -> str:
    kept = (line for line in source.split("\n") if language in (_LANGUAGE_LINE.findall(line.lower()) or [language]))
    return "\n".join(_LANGUAGE_LINE.sub("", line) for line in kept)
