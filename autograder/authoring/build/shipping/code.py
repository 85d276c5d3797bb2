"""A master's code, as the kit's build steps read it."""

import ast
import re
from collections.abc import Iterator

from autograder.authoring.build.markers import solution_lines
from autograder.authoring.build.master import Master, MasterCell, MasterQuestion, in_language
from autograder.authoring.build.questions import test_code
from autograder.kit.cells import parse
from autograder.kit.statements import Statement

_RUN_BY_STUDENTS = ("", "question", "solution")


class MasterStatement(Statement):
    def __init__(self, node: ast.stmt, cell: int, question: MasterQuestion | None) -> None:
        super().__init__(node)
        self.cell = cell  # its position in Master.cells
        self.question = question  # the one that it answers; None if the handout provides it


def notebook_statements(master: Master, language: str) -> Iterator[MasterStatement]:
    """Those of the solution notebook, in order."""
    for at, cell in enumerate(master.cells):
        if cell.is_code and cell.block in _RUN_BY_STUDENTS and cell.is_in(language):
            source = in_language(cell.node.source, language)
            marked = solution_lines(source.split("\n")) if cell.block == "solution" else set()
            for node in parse(source):
                is_answer = not marked.isdisjoint(range(node.lineno - 1, node.end_lineno or 0))
                yield MasterStatement(node, at, cell.question if is_answer else None)


def first_language(master: Master) -> str:
    return next(iter(master.languages), "")


def test_nodes(cells: list[MasterCell]) -> list[ast.AST]:
    return [node for cell in cells for statement in parse(test_code(cell)) for node in ast.walk(statement)]


def words_of(nodes: list[ast.AST]) -> set[str]:
    """Every name, parameter, attribute and one-word string."""
    found = (getattr(node, field, None) for node in nodes for field in ("id", "arg", "attr", "name", "value"))
    return {word for word in found if isinstance(word, str) and word.isidentifier()}


def imports_kit(source: str) -> bool:
    return bool(re.search(r"(?m)^\s*(?:from|import) +gradekit\b", source))
