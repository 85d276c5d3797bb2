"""The syntax tree of a code cell, and the names that it binds."""

import ast
import warnings
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager


def parse_cell(text: str) -> ast.Module:
    """Magics become calls, on the same lines. A cell that is not Python yields nothing."""
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("\n" * blank_lines + TransformerManager().transform_cell(text))
    except SyntaxError:
        return ast.Module([], [])


def bound_names(node: ast.AST, *, with_imports: bool = False) -> Iterator[str]:
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.alias) and with_imports:
        yield node.asname or node.name
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child, with_imports=with_imports)
