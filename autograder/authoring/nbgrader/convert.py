"""Regroups the cells of a source notebook as Otter's questions: one for each cell that nbgrader grades."""

import copy
import re
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from autograder.authoring.nbgrader import course, regions, release
from autograder.authoring.nbgrader.cells import SourceCell, read_cell
from autograder.authoring.nbgrader.shared import shared_statements
from autograder.authoring.nbgrader.tests import RUNNER, otter_tests
from autograder.common.errors import InputError
from autograder.common.text import listing, unicode_text
from autograder.gradebook.columns import RESERVED

_ONLY_HIDDEN = {"fr": "*Les tests de cette question sont cachés.*", "en": "*This question's tests are hidden.*"}

Numbered = list[tuple[int, Any]]  # cells, each with the number of the source cell that it comes from


@dataclass
class Conversion:
    cells: Numbered = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # that the master lists, and that are not beside it
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def is_source(notebook: Any) -> bool:
    has_markers = any(re.search(r"^# BEGIN QUESTION", cell.source, re.M) for cell in notebook.cells)
    return not has_markers and any(cell.metadata.get("nbgrader", {}).get("grade_id") for cell in notebook.cells)


def convert(notebook: Any, path: Path, language: str) -> Conversion:
    settings, conversion = course.read_settings(path), Conversion()
    nodes = [*_included(settings.header), *enumerate(notebook.cells, 1), *_included(settings.footer)]
    cells = _read_cells(nodes, settings, conversion.problems)
    text = "\n".join(node.source for _, node in nodes)
    files, left_out = course.released_files(path, text, settings)
    if left_out:
        conversion.notes.append(f"Not handed out, for the notebooks or solutions in it: {listing(left_out, 20)}.")
    conversion.notes += [
        f"Cell {number}: NBGRADER_EXECUTION is never set here, so it runs as it does for a student."
        for number, node in nodes
        if "NBGRADER_EXECUTION" in node.source
    ]
    modules = [unicode_text((path.parent / name).read_bytes()) for name in files if name.endswith(".py")]
    conversion.files = _shipped(with_nose=bool(re.search(r"(?:from|import) +nose\b", "\n".join([text, *modules]))))
    config = {
        "name": course.assignment_name(path),
        "files": sorted({*files, *conversion.files}),
        "export_cell": False,
        "tests": {"files": True, "ok_format": False},
    }
    conversion.cells = _marker(0, "ASSIGNMENT CONFIG", config)
    writer = _Writer(cells, "\n".join([text, *modules]), language)
    for group in _groups(cells):
        conversion.cells += writer.question(group) if any(cell.kind != "given" for cell in group) else _given(group)
    conversion.notes += writer.notes
    return conversion


def _included(path: str) -> Numbered:
    try:
        return [(0, node) for node in nbformat.read(path, 4).cells] if path else []
    except (OSError, ValueError):
        raise InputError(f"nbgrader_config.py adds {path} to every notebook, but it cannot be read") from None


def _read_cells(nodes: Numbered, settings: course.Settings, problems: list[str]) -> list[SourceCell]:
    cells, numbers = [], dict[str, int]()
    for number, node in nodes:
        try:
            cells.append(cell := read_cell(node, number, settings))
            if cell.grade_id in numbers:
                raise InputError(f"cell {numbers[cell.grade_id]} has the same id, {cell.grade_id}: change one")
            numbers |= {cell.grade_id: number} if cell.grade_id else {}
        except InputError as error:
            problems.append(f"cell {number}: {error}")
    return cells


def _shipped(*, with_nose: bool) -> dict[str, bytes]:
    names = [f"{RUNNER}.py", *(["nose/__init__.py", "nose/tools.py"] if with_nose else [])]
    return {name: (resources.files(__package__) / "shipped" / name).read_bytes() for name in names}


def _groups(cells: list[SourceCell]) -> list[list[SourceCell]]:
    """Runs of cells. A test cell takes the answers above it, and a task those below it that no test follows."""
    groups: list[list[SourceCell]] = []
    pending: list[SourceCell] = []
    for cell in [*cells, None]:
        if cell and cell.kind in ("given", "answer"):
            pending.append(cell)
            continue
        answers = [at for at, each in enumerate(pending) if each.kind == "answer"]
        if answers and not (cell and cell.kind == "test"):
            untested, pending = pending[: answers[-1] + 1], pending[answers[-1] + 1 :]
            if groups and groups[-1][-1].kind == "task":
                groups[-1] += untested
            else:
                groups += [untested[: answers[0]], untested[answers[0] :]]
            answers = []
        start = _start_of_prompt(pending, answers[0] if answers else len(pending)) if cell else len(pending)
        start = len(pending) if cell and cell.kind == "task" else start
        groups += [pending[:start], [*pending[start:], cell]] if cell else [pending]
        pending = []
    return groups


def _start_of_prompt(cells: list[SourceCell], end: int) -> int:
    """The text that leads up to an answer, as far back as a heading or code."""
    start = end
    while start and cells[start - 1].node.cell_type == "markdown":
        start -= 1
        if re.search(r"^#+ ", cells[start].node.source, re.M):
            break
    return start


class _Writer:
    def __init__(self, cells: list[SourceCell], known_code: str, language: str) -> None:
        self._cells, self._known_code, self._language = cells, known_code, language
        self._names = set(RESERVED)
        self.notes: list[str] = []

    def question(self, group: list[SourceCell]) -> Numbered:
        graded = next((cell for cell in group if cell.kind in ("test", "manual", "task")), None)
        named = graded or next(cell for cell in group if cell.kind == "answer")
        config: dict[str, Any] = {"name": self._name(named)}
        if graded:
            config |= {"points": graded.points} if graded.kind == "test" else {"points": graded.points, "manual": True}
        written = _marker(named.number, "BEGIN QUESTION", config)
        for cell in group:
            if cell.kind == "test":
                written += self._test(cell, config["name"])
            else:
                written += _given([cell]) if cell.kind == "given" else _answer(cell, has_answers=group[-1] is not cell)
        return written + _marker(group[-1].number, "END QUESTION")

    def _name(self, cell: SourceCell) -> str:
        name = re.sub(r"[^\w.-]", "_", cell.grade_id).lstrip(".") or f"cell-{cell.number}"
        while name.casefold() in self._names:
            name += "_"
        self._names.add(name.casefold())
        return name

    def _test(self, cell: SourceCell, name: str) -> Numbered:
        shared, lacking = shared_statements(cell, self._cells)
        if lacking:
            self.notes.append(
                f"Cell {cell.number}: later cells need {listing(lacking)} from this test. Scores are right, but "
                "feedback may call it undefined: define it in a cell of its own."
            )
        text = [f"````python\n{cell.released.strip()}\n````"] if cell.released.strip() else []
        text += [] if cell.shows_code else [_ONLY_HIDDEN[self._language]]
        shown = _with_release(new_markdown_cell("\n\n".join(text)), cell, restored=shared, check=name)
        tests = otter_tests(name, cell, self._known_code)
        return [
            (cell.number, shown),
            *([(cell.number, _without_id(new_code_cell(shared)))] if shared else []),
            *_block("TESTS", cell.number, [_without_id(new_code_cell(test)) for test in tests]),
        ]


def _given(cells: list[SourceCell]) -> Numbered:
    written = []
    for cell in cells:
        node = _copy(cell, regions.without_otter_markers(cell.released) if cell.is_code else cell.released)
        restored = {"restored": cell.released} if cell.is_code and cell.is_locked else {}
        written.append((cell.number, _with_release(node, cell, **restored) if cell.grade_id else node))
    return written


def _answer(cell: SourceCell, *, has_answers: bool) -> Numbered:
    if cell.is_code and cell.kind != "task":
        return _block("SOLUTION", cell.number, [_with_release(_copy(cell, cell.solution), cell)])
    shown = _with_release(_copy(cell, cell.released), cell)
    model = _without_id(new_markdown_cell(cell.solution))
    solution = _block("SOLUTION", cell.number, [model]) if cell.solution.strip() else []
    if cell.kind == "manual":
        return _block("PROMPT", cell.number, [shown]) + solution
    # An empty prompt keeps Otter from adding a cell to write in.
    prompt = _block("PROMPT", cell.number, []) if cell.kind == "task" and has_answers else []
    return [(cell.number, shown), *prompt, *solution]


def _copy(cell: SourceCell, source: str) -> Any:
    node = copy.deepcopy(cell.node)
    node.source = source
    node.metadata.pop("nbgrader", None)
    if "attachments" in node:  # those of a solution must not stay behind
        node.attachments = {name: data for name, data in node.attachments.items() if name in source}
    return node


def _with_release(node: Any, cell: SourceCell, **details: str) -> Any:
    node.pop("id", None)
    if cell.grade_id:
        node["id"] = cell.grade_id
        node.metadata[release.KEY] = {"id": cell.grade_id, "source": cell.released, **details}
    return node


def _block(kind: str, number: int, nodes: list[Any]) -> Numbered:
    return [*_marker(number, f"BEGIN {kind}"), *((number, node) for node in nodes), *_marker(number, f"END {kind}")]


def _marker(number: int, text: str, config: dict[str, Any] | None = None) -> Numbered:
    settings = "\n" + yaml.safe_dump(config, sort_keys=False, allow_unicode=True).rstrip() if config else ""
    return [(number, _without_id(new_raw_cell(f"# {text}{settings}")))]


def _without_id(node: Any) -> Any:
    """nbformat makes one up at random, and two builds must agree."""
    del node["id"]
    return node
