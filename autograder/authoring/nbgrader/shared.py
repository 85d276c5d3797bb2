"""Finds what the rest of a notebook needs of a test cell.

Those statements are repeated in a given cell, because the run that explains a student's errors meets no test.
"""

import ast
import re

from autograder.authoring.nbgrader.cells import SourceCell
from autograder.authoring.syntax import bound_names, parse_cell

_UNSAFE_TO_REPEAT = re.compile(r"\b(?:pop\w*|next|read|readline|add|append|sample|shuffle|choice)\(|rand|\brng\b")


def shared_statements(cell: SourceCell, cells: list[SourceCell]) -> tuple[str, list[str]]:
    """Its imports and the definitions that other cells use, then the names that cannot be given that way."""
    body = parse_cell(cell.released).body
    needed = _needed_after(cell, cells) & set(bound_names(cell.tree, with_imports=True))
    # What follows an assertion exists only if that holds.
    testing = next((at for at, node in enumerate(body) if _asserts(node)), len(body))
    kept: list[ast.stmt] = []
    wanted = set(needed)
    for at, node in reversed(list(enumerate(body))):
        is_wanted = not wanted.isdisjoint(bound_names(node))
        is_plain = isinstance(node, ast.Assign) and at < testing and not _UNSAFE_TO_REPEAT.search(ast.unparse(node))
        if isinstance(node, (ast.Import, ast.ImportFrom)) or (is_wanted and (is_plain or _is_definition(node))):
            kept.insert(0, node)
            wanted |= _read_names(node)
    given = ast.Module(kept, [])
    lacking = (wanted & set(bound_names(cell.tree))) - set(bound_names(given, with_imports=True))
    if lacking:
        given.body = [node for node in kept if not isinstance(node, ast.Assign)]
    return ast.unparse(given), sorted(needed - set(bound_names(given, with_imports=True)))


def _needed_after(cell: SourceCell, cells: list[SourceCell]) -> set[str]:
    """The names that later cells read, tests aside, and that only tests have defined by then."""
    needed: set[str] = set()
    defined: set[str] = set()
    is_later = False
    for other in cells:
        is_later |= other is cell
        for node in other.tree.body if other.is_code and other.kind != "test" else ():
            own = set(bound_names(node, with_imports=True))
            needed |= _read_names(node) - defined - own if is_later else set()
            defined |= own
    return needed


def _read_names(node: ast.AST) -> set[str]:
    """Without its own parameters and local variables."""
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    local = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    local |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
    return {each.id for each in names} - local


def _is_definition(node: ast.stmt) -> bool:
    return isinstance(node, (ast.FunctionDef, ast.ClassDef))


def _asserts(node: ast.stmt) -> bool:
    return not _is_definition(node) and bool(re.search(r"assert|\braise\b|\b(?:ok|eq)_\(", ast.unparse(node)))
