"""Reads a master from its file, and places each cell in its question and block."""

import functools
import json
import re
import warnings
from pathlib import Path
from typing import Any

import nbformat

from autograder.authoring.build.master import Master, MasterCell, MasterQuestion
from autograder.authoring.build.settings import (
    QUESTION_KEYS,
    assignment_settings,
    known_settings,
    merged,
    parse_settings,
)
from autograder.authoring.nbgrader import convert
from autograder.authoring.yaml_text import with_plain_spaces
from autograder.common.errors import InputError
from autograder.common.text import unicode_text
from autograder.intake.notebook import language_of, read_notebook
from autograder.kit.cells import split_lines
from autograder.otter import assign

# Saved output by another name, or a record of the last run.
_RUN_METADATA = ("widgets", "execution", "executionInfo", "ExecuteTime", "outputId")
_OLD_FORMAT = re.compile(r"^(?:```\w*|<!--)\s*\n\s*BEGIN (?:QUESTION|ASSIGNMENT)\b", re.M)


def read_master(path: Path) -> Master:
    """Faults in single cells are left in its `problems`."""
    notebook = _load(path)
    metadata = {
        key: value for key, value in notebook.metadata.items() if key not in (*_RUN_METADATA, "otter", "celltoolbar")
    }
    # Students and Gradescope do not have the instructor's own kernel.
    metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3", "language": "python"}
    master = Master(path, metadata, [], language_of(read_notebook(path.name, path.read_bytes())) or "en")
    numbered = list(enumerate(notebook.cells, 1))
    if convert.is_source(notebook):
        conversion = convert.convert(notebook, path, master.main_language)
        numbered, master.supplied, master.problems = conversion.cells, conversion.files, conversion.problems
        master.is_converted, master.notes = True, conversion.notes
    saved_ids = {node.get("id") for _, node in numbered}
    for number, node in numbered:
        with master.checking(MasterCell(node, number)):
            for piece in assign.unfence(node):
                piece.metadata = {key: value for key, value in node.metadata.items() if key not in _RUN_METADATA}
                master.cells.append(MasterCell(piece, number))
    _give_ids(master.cells, saved_ids)
    _place_cells(master)
    if not master.questions:
        _refuse_without_questions(master)
    return master


def _load(path: Path) -> Any:
    if not path.is_file():
        raise InputError("no such file")
    data = path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            document = json.loads(unicode_text(data))
            notebook = nbformat.convert(nbformat.versions[document["nbformat"]].to_notebook_json(document), 4)
        for node in notebook.cells:
            node.source = _as_meant(node.source, node.cell_type)
            if document.get("nbformat_minor", 0) < 5:
                node.pop("id", None)  # made up at random on reading
    except Exception:  # nbformat raises whatever the damage leads to
        raise InputError("it is not a valid notebook: name the master's .ipynb, as Jupyter saves it") from None
    if not notebook.cells:
        raise InputError("it has no cells")
    language = str(notebook.metadata.get("kernelspec", {}).get("language") or "python")
    if not language.lower().startswith("python"):
        raise InputError(f"its kernel's language is {language}, and only Python assignments are built here")
    return notebook


def _as_meant(source: str, kind: str) -> str:
    """Without the line ends and no-break spaces that would hide a marker from Otter."""
    source = "\n".join(split_lines(source))
    if kind == "markdown":
        return source
    source = re.sub(r"#\xa0(?=[A-Z@])", "# ", source)
    return with_plain_spaces(source) if kind == "raw" else source


def _refuse_without_questions(master: Master) -> None:
    if old := next((cell for cell in master.cells if _OLD_FORMAT.search(cell.node.source)), None):
        raise InputError(
            f"it is in the format of Otter 3 and earlier (v0), with a BEGIN block in the text of cell {old.number}. "
            "Otter 7 would hand out its solutions. Convert it with Otter 4: "
            "`uvx --from otter-grader==4.4.1 --with 'ipython<9' --with 'setuptools<80' "
            "python -m otter.assign.v0.convert OLD.ipynb NEW.ipynb`"
        )
    if master.config:  # such as a lecture's notebook, whose solutions are stripped
        return
    if any("grader.check(" in cell.node.source for cell in master.cells):
        raise InputError("it is a handout or a solution that a build wrote: name the master, which has the raw cells")
    master.problems.append("it has no question: start one with a raw cell `# BEGIN QUESTION`, or try `autograder new`")


def _give_ids(cells: list[MasterCell], saved: set[str]) -> None:
    """Keep the ids that the master was saved with, and make up the others the same way each time."""
    taken = set(saved)
    for position, cell in enumerate(cells):
        if (own := cell.node.get("id")) and own in saved and re.fullmatch(r"[\w-]{1,64}", own, re.A):
            saved.remove(own)
            continue
        cell.node["id"] = f"master-cell-{position}"
        while cell.node["id"] in taken:
            cell.node["id"] += "-new"


def _place_cells(master: Master) -> None:
    open_blocks: list[str] = []
    for position, cell in enumerate(master.cells):
        cell.question = master.questions[-1] if open_blocks else None
        cell.block = open_blocks[-1] if open_blocks else ""
        is_empty = not cell.node.source.strip() and not cell.is_code
        with master.checking(cell):
            if assign.is_dropped(cell.node) or (is_empty and (cell.node.cell_type == "raw" or cell.block == "tests")):
                cell.block = "dropped"
            elif (found := assign.boundary(cell.node)) == ("config", ""):
                cell.block = "dropped"
                note, refuse = functools.partial(master.note, cell), functools.partial(master.refuse, cell)
                config = assignment_settings(cell.node.source, master.path.parent, note, refuse)
                master.config = merged(master.config, config)
            elif found:
                cell.block = "marker"
                _cross_boundary(master, open_blocks, position, *found)
        if open_blocks:
            master.questions[-1].end = position + 1
    if open_blocks:
        master.refuse(
            master.cells[master.questions[-1].begin],
            f"its {open_blocks[-1]} block never ends: add a raw cell `# END {open_blocks[-1].upper()}`",
        )


def _cross_boundary(master: Master, open_blocks: list[str], position: int, edge: str, kind: str) -> None:
    """After a marker that is out of place, it goes on as if the missing ones had been there."""
    cell, around = master.cells[position], [] if kind == "question" else ["question"]
    if open_blocks != (around if edge == "begin" else [*around, kind]):
        where = f"inside a {open_blocks[-1]} block" if open_blocks else "outside any question"
        master.refuse(cell, f"`# {edge.upper()} {kind.upper()}` stands {where}: check the markers above it")
    if around and not open_blocks:
        return
    open_blocks[:] = [*around, kind] if edge == "begin" else around
    if (edge, kind) == ("begin", "question"):
        question = MasterQuestion({"name": f"of cell {cell.number}"}, position)
        master.questions.append(question)
        cell.question = None
        note, refuse = functools.partial(master.note, cell), functools.partial(master.refuse, cell)
        config = known_settings(parse_settings(cell.node.source), QUESTION_KEYS, note, refuse)
        question.config |= config
        cell.question = question
        if "name" not in config:
            raise InputError("the question has no name: add a line such as `name: q1`")
