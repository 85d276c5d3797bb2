"""Finds the provided cells whose figure nobody needs during grading, and writes each without it.

Building a figure often takes longer than all of a student's own code. Only the calls to matplotlib are left out:
their arguments are still worked out, so the student's functions are called just as they would be.
"""

import ast
import re
from collections.abc import Iterable

from autograder.authoring.build.compile import Compiled
from autograder.authoring.build.shipping.files import is_kit
from autograder.kit.statements import bindings
from autograder.model.spare_cells import FigureCell

# These change nothing but the current figure.
_PYPLOT = re.compile(
    r"plt\.(subplots?|figure|show|plot|scatter|hist|barh?|imshow|contourf?|fill_between|semilog[xy]|loglog|text"
    r"|(sup)?title|[xy](label|lim|ticks|scale)|legend|grid|axis|ax[hv]line|colorbar|tight_layout)"
)
_NEW_FIGURE = ("plt.subplots", "plt.figure")
_NOT_STRAIGHT_CODE = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Try)
_NOTHING = b"(lambda *_, **__: None)"


def provided_cells(compiled: Compiled) -> list[str]:
    """The code cells that are the same in a handout and in its solution."""
    sources = (
        cell.source
        for edition in compiled.editions
        for cell in edition.handout.cells
        if cell.cell_type == "code" and any(cell.source == solved.source for solved in edition.solution.cells)
    )
    return list(dict.fromkeys(sources))


def figure_cells(compiled: Compiled) -> list[FigureCell]:
    tests = b" ".join(data for name, data in compiled.members.items() if name.endswith(".py") and not is_kit(name))
    words = set(re.findall(r"\w+", tests.decode(errors="ignore").replace("\\n", " ")))
    found = filter(None, map(without_figure, provided_cells(compiled)))
    return [cell for cell in found if words.isdisjoint(cell.names)]


def without_figure(source: str) -> FigureCell | None:
    """None unless the figure is made, filled and shown in this cell, and nothing else in it refers to the figure."""
    try:
        tree = ast.parse(source)
    except SyntaxError:  # a magic
        return None
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    made = [node for node in statements if _function(node) in _NEW_FIGURE]
    names = figure_names(made)
    calls = (node for node in statements if isinstance(node, ast.Expr) and node not in made)
    filling: list[ast.stmt] = [node for node in calls if draws(_function(node), names)]
    if not filling or _function(max(filling, key=lambda node: node.lineno)) != "plt.show":
        return None
    # matplotlib may refuse a wrong answer, and then the rest of the cell would not have run.
    first = min(node.lineno for node in filling)
    others = [node for node in statements if node not in made + filling and not isinstance(node, ast.For | ast.If)]
    if any(node.lineno >= first or isinstance(node, _NOT_STRAIGHT_CODE) for node in others):
        return None
    lighter = _replace_functions(source, made + filling)
    left = {node.id for node in ast.walk(ast.parse(lighter)) if isinstance(node, ast.Name)}
    return FigureCell(source, lighter, sorted(names)) if left.isdisjoint({"plt", "grader", *names}) else None


def figure_names(nodes: Iterable[ast.AST]) -> set[str]:
    """The variables that are given a new figure or its axes."""
    return set(bindings(node for node in nodes if isinstance(node, ast.Assign) and _function(node) in _NEW_FIGURE))


def draws(function: str, figures: set[str]) -> bool:
    method = re.fullmatch(r"(\w+)(\[[\w, ]+\]|\.\w+)+", function)
    return bool(_PYPLOT.fullmatch(function) or (method and method[1] in figures and "savefig" not in function))


def _function(statement: ast.stmt) -> str:
    """What the statement calls, if it is one call on the line where it starts."""
    if isinstance(statement, ast.Expr | ast.Assign) and isinstance(statement.value, ast.Call):
        return ast.unparse(statement.value.func) if statement.value.func.end_lineno == statement.lineno else ""
    return ""


def _replace_functions(source: str, statements: list[ast.stmt]) -> str:
    lines = source.encode().splitlines(keepends=True)  # ast counts bytes
    for node in sorted(statements, key=lambda node: -node.col_offset):
        line, end = lines[node.lineno - 1], node.value.func.end_col_offset  # type: ignore[attr-defined]
        lines[node.lineno - 1] = line[: node.col_offset] + _NOTHING + line[end:]
    return b"".join(lines).decode()
