"""Finds what the rest of a notebook needs of a test cell.

Those statements are repeated in a given cell, because the run that explains a student's errors meets no test.
"""

import ast
import re
from collections.abc import Iterable

from autograder.authoring.nbgrader.cells import SourceCell
from autograder.kit.statements import Statement, in_cell

_UNSAFE_TO_REPEAT = re.compile(r"\b(?:pop\w*|next|read|readline|add|append|sample|shuffle|choice)\(|rand|\brng\b")


def shared_statements(cell: SourceCell, cells: list[SourceCell]) -> tuple[str, list[str]]:
    """Its imports and the definitions that other cells use, then the names that cannot be given that way."""
    visible, whole = in_cell(cell.released), in_cell(cell.solution)
    needed = _needed_after(cell, cells) & _bound(whole)
    # What follows an assertion exists only if that holds.
    testing = next((at for at, each in enumerate(visible) if _asserts(each)), len(visible))
    kept: list[Statement] = []
    wanted = set(needed)
    for at, each in reversed(list(enumerate(visible))):
        is_plain = at < testing and _is_safe_assignment(each.node)
        if each.is_import or (not wanted.isdisjoint(each.binds) and (is_plain or _is_definition(each.node))):
            kept.insert(0, each)
            wanted |= each.reads
    if (wanted & _bound(each for each in whole if not each.is_import)) - _bound(kept):
        kept = [each for each in kept if not isinstance(each.node, ast.Assign)]
    return ast.unparse(ast.Module([each.node for each in kept], [])), sorted(needed - _bound(kept))


def _needed_after(cell: SourceCell, cells: list[SourceCell]) -> set[str]:
    """The names that later cells read, tests aside, and that only tests have defined by then."""
    needed: set[str] = set()
    defined: set[str] = set()
    is_later = False
    for other in cells:
        is_later |= other is cell
        for each in in_cell(other.solution) if other.is_code and other.kind != "test" else ():
            defined |= each.binds.keys()
            needed |= each.reads - defined if is_later else set()
    return needed


def _bound(statements: Iterable[Statement]) -> set[str]:
    return {name for each in statements for name in each.binds}


def _is_safe_assignment(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and not _UNSAFE_TO_REPEAT.search(ast.unparse(node))


def _is_definition(node: ast.stmt) -> bool:
    return isinstance(node, (ast.FunctionDef, ast.ClassDef))


def _asserts(statement: Statement) -> bool:
    node = statement.node
    return not _is_definition(node) and bool(re.search(r"assert|\braise\b|\b(?:ok|eq)_\(", ast.unparse(node)))
