"""Writes down, for the manifest, where each question stands and what the solution names."""

import ast
import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

from autograder.authoring.build.compile import Compiled
from autograder.authoring.build.master import Master, MasterCell, MasterQuestion, in_language
from autograder.authoring.build.rubric import read_rubric
from autograder.authoring.build.shipping.files import is_kit
from autograder.authoring.build.titles import title
from autograder.kit.cells import parse
from autograder.kit.statements import bindings
from autograder.model.manifest import HandoutCell, Manifest, QuestionEntry, RestoredCell
from autograder.otter import outline, source
from autograder.runtime.supervisor.preload import safe_modules

# Clocks, the process and the folder's listing (which has the student's notebook), from Python or the shell.
_DIFFERS_BY_STUDENT = re.compile(
    r"\b(?:time|time_ns|perf_counter|monotonic|process_time|default_timer|now|today|utcnow|getpid|alarm|setitimer"
    r"|listdir|scandir|walk|iterdir|[ir]?glob)\(|[\"'](?:now|today)[\"']|^[^#\n]*!\s*(?:ls|date|find)\b",
    re.M,
)


def draft_manifest(master: Master, compiled: Compiled) -> Manifest:
    """With nothing sealed yet."""
    placed = _outline(master, compiled)
    entries = [_entry(master, compiled, question, [at for at, _ in placed]) for question in master.questions]
    entries = [entry for entry in entries if entry.manual_points or f"tests/{entry.name}.py" in compiled.members]
    edition = compiled.editions[0]
    given = {ast.unparse(node) for node in _statements(edition.handout)}
    mentioned = _names_in_tests(compiled)
    imports: list[str] = []
    answers: set[str] = set()
    for node in _statements(edition.solution):
        # `from scipy.special import expit as sigmoid` in a solution is an answer, not a library name.
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and ast.unparse(node) in given):
            names = [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
            imports += [ast.unparse(node)] if "*" in names or not mentioned.isdisjoint(names) else []
        else:  # an import inside `if` or `try` is of a library
            is_own = isinstance(node, ast.ImportFrom)
            answers.update(name for name, path in bindings([node]).items() if is_own or not isinstance(path, str))
    return Manifest(
        name=str(master.config.get("name") or ""),
        questions=entries,
        outline=[known for _, known in placed],
        imports=list(dict.fromkeys(imports)),
        answers=sorted(answers),
        draws=any(
            c.is_code and c.question and c.question.config.get("manual") and "plt." in c.node.source
            for c in master.cells
        ),
        libraries=safe_modules(imported_modules(compiled)),
        restored_cells=[
            RestoredCell(release.id, outline.digest(release.source), release.restored, release.check)
            for cell in master.cells
            if (release := cell.release) and release.restored is not None
        ],
        student_modules=compiled.student_modules,
    )


def shared_cells(master: Master, compiled: Compiled, raising: list[str]) -> list[list[str]]:
    """The code that a whole class is likely to leave as it is."""
    helpers = (data.decode(errors="ignore") for name, data in compiled.support["files"].items() if is_course_code(name))
    if compiled.student_modules or any(map(_DIFFERS_BY_STUDENT.search, helpers)):
        return []
    first = min((question.begin for question in master.questions), default=0)
    later = {cell.node["id"] for cell in master.cells[first:]}
    found = []
    for edition in compiled.editions:
        cells = itertools.takewhile(lambda cell: cell["id"] not in later, edition.handout.cells)
        texts = (cell.source for cell in cells if cell.cell_type == "code" and cell.source)
        unchanged = {cell.source for cell in edition.solution.cells if not _DIFFERS_BY_STUDENT.search(cell.source)}
        unchanged = {text for text in unchanged if outline.digest(text) not in raising}
        found.append(list(itertools.takewhile(unchanged.__contains__, texts)))
    return [each for each in found if each]


def imported_modules(compiled: Compiled) -> set[str]:
    texts = [cell.source for cell in compiled.editions[0].solution.cells if cell.cell_type == "code"]
    texts += [
        data.decode(errors="ignore").replace("\\n", "\n")
        for name, data in compiled.members.items()
        if is_course_code(name) and "/" in name
    ]
    texts += [
        data.decode(errors="ignore") for name, data in compiled.support["student_files"].items() if name.endswith(".py")
    ]
    return {module for text in texts for module in source.imported_modules(text)}


def is_course_code(name: str) -> bool:
    return name.endswith(".py") and not is_kit(name)


def _names_in_tests(compiled: Compiled) -> set[str]:
    """Every word of the tests, and each name that a helper could look up, as in env["np"]."""
    names: set[str] = set()
    for name, data in compiled.members.items():
        if is_course_code(name):
            pattern = r"\w+" if name.startswith("tests/") else r"""["'](\w+)["']"""
            names.update(re.findall(pattern, data.decode(errors="ignore").replace("\\n", "\n")))
    return names


def _statements(notebook: Any) -> Iterator[ast.stmt]:
    for cell in notebook.cells:
        if cell.cell_type == "code":
            yield from parse(cell.source)


def _outline(master: Master, compiled: Compiled) -> list[tuple[float, HandoutCell]]:
    """The handouts' cells, merged across languages, each with its position in the master."""
    positions: dict[str, float] = {cell.node["id"]: at for at, cell in enumerate(master.cells)}
    check_cells = {f'grader.check("{question.name}")': question.end for question in master.questions}
    merged: dict[str, tuple[float, HandoutCell]] = {}
    for edition in compiled.editions:
        following = math.inf
        for cell in reversed(edition.handout.cells):
            # Of the cells that Otter adds, only checks are followed by id: the others may become an answer.
            at = positions.get(cell["id"], check_cells.get(cell.source))
            following = following - 0.01 if at is None else at
            _, known = merged.setdefault(cell["id"], (following, HandoutCell("" if at is None else cell["id"], [])))
            known.digests = sorted({*known.digests, outline.digest(cell.source)})
    for cell in master.cells:
        if cell.release and cell.node["id"] in merged:
            texts = (cell.release.source, cell.release.restored or cell.release.source)
            _, known = merged[cell.node["id"]]
            known.digests = sorted({*known.digests, *map(outline.digest, texts)})
    return sorted(merged.values(), key=lambda placed: (placed[0], placed[1].digests))


def _code_of(cells: list[MasterCell], notebook: Any) -> list[str]:
    ids = {cell.node["id"] for cell in cells if cell.is_code}
    return [cell.source for cell in notebook.cells if cell["id"] in ids]


def _entry(master: Master, compiled: Compiled, question: MasterQuestion, positions: list[float]) -> QuestionEntry:
    solution = master.block(question, "solution")
    answers = [*master.block(question, "prompt"), *solution]
    stubs = [text for each in compiled.editions for text in _code_of(answers, each.handout)]
    stubs += [cell.release.source for cell in answers if cell.release and cell.is_code]
    entry = QuestionEntry(
        name=question.name,
        first=sum(at < question.begin for at in positions),
        end=sum(at <= question.end for at in positions),
        defines=sorted(bindings(node for cell in solution if cell.is_code for node in parse(cell.node.source))),
        title={each.language: text for each in compiled.editions if (text := title(master, question, each.language))},
        solution=_code_of(solution, compiled.editions[0].solution),
        stub=list(dict.fromkeys(stubs)),
        forbid=question.forbid,
        rubric=read_rubric(question, master.languages or [""]),
    )
    if question.config.get("manual") and not master.block(question, "tests"):
        entry.manual_points = float(question.config.get("points") or 0)
        for language in master.languages or [""]:
            for kind, texts in (("question", entry.prompt), ("solution", entry.model_answer)):
                cells = [
                    c
                    for c in master.block(question, kind)
                    if c.is_in(language) and (kind == "solution" or not c.is_code)
                ]
                texts[language] = "\n\n".join(in_language(cell.node.source, language) for cell in cells)
    return entry
