"""Finds the imports with which a notebook begins, so that notebooks that begin alike can be forked after them.

A submission only names modules that are installed or in the zip. No statement of its own is ever shared.
"""

import ast
import functools
import re
import warnings
from dataclasses import dataclass

from autograder.runtime.wire.messages import PlannedCell

_MOST_CELLS, _MOST_CHARACTERS = 10, 5000
_HARMLESS_MAGICS = ("%matplotlib inline", "%load_ext autoreload", "%autoreload 2")
_MAGIC = re.compile(r"^[%!].*", re.M)
_NEW_GRADER = re.compile(r"""grader = otter\.Notebook\(("[^"\\]*"|'[^'\\]*')?\)""")
# Importing one of these runs a program.
_PROGRAM = re.compile(r"\b(__main__|tests?|conftest|setup|idlelib|antigravity|sandbox|examples)\b")


@dataclass(frozen=True)
class FirstImports:
    source: str = ""
    places: frozenset[tuple[int, int]] = frozenset()  # the cell and the number of each statement


def find(cells: list[PlannedCell]) -> FirstImports:
    found: dict[tuple[int, int], str] = {}
    for cell in cells[:_MOST_CELLS]:
        if cell.shown or len(cell.source) > _MOST_CHARACTERS:
            break
        statements, is_whole = _leading_statements(cell.source)
        found |= {(cell.number, at): text for at, text in enumerate(statements, 1)}
        if cell.checks or not is_whole:
            break
    return FirstImports("\n".join(found.values()), frozenset(found))


@functools.lru_cache(maxsize=64)
def _leading_statements(source: str) -> tuple[list[str], bool]:
    """Those that can be shared, and whether they are the whole cell."""
    if source.lstrip().startswith("%%") or "\r" in source:
        return [], False
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(_MAGIC.sub("0", source)).body  # a line magic is one statement to IPython too
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return [], False
    lines, statements = source.split("\n"), []
    for node in body:
        if not (text := _as_shared(node, lines[node.lineno - 1].rstrip())):
            break
        statements.append(text)
    return statements, len(statements) == len(body)


def _as_shared(node: ast.stmt, line: str) -> str:
    if line in _HARMLESS_MAGICS:
        return line
    if isinstance(node, ast.Import | ast.ImportFrom):
        return "" if _PROGRAM.search(text := ast.unparse(node)) else text
    return "grader = otter.Notebook()" if _NEW_GRADER.fullmatch(line) else ""
