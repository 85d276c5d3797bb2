"""Tells the placeholder that a handout leaves for an answer from an answer."""

import ast

from autograder.kit.returns import is_none
from autograder.kit.statements import as_text, bindings, in_own_scope

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_OFTEN_GIVEN = ("__init__", "__repr__", "__str__")


def is_stub(node: ast.stmt) -> bool:
    """A `...` that was merely left above a finished answer does not make it a stub."""
    if isinstance(node, ast.ClassDef):
        methods = [each for each in node.body if isinstance(each, _FUNCTIONS)]
        if not methods:
            return _is_placeholder(node.body[-1]) and _is_idle(node)
        # A handout often gives `__init__` or `__repr__` whole.
        return any(map(is_stub, methods)) and all(is_stub(each) or each.name in _OFTEN_GIVEN for each in methods)
    if isinstance(node, _FUNCTIONS):
        return _is_idle(node) or _has_gap(node)
    return _is_placeholder(node)


def assigned(node: ast.stmt) -> set[str]:
    """What a statement gives a value to, as written: `total` or `table['price']`."""
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        return {node.name}
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return set(bindings([node]))
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    return {as_text(each) for target in targets for each in getattr(target, "elts", [target])}


def _is_ellipsis(node: ast.AST | None) -> bool:
    if isinstance(node, ast.Tuple):
        return bool(node.elts) and all(map(_is_ellipsis, node.elts))
    return isinstance(node, ast.Constant) and node.value is ...


def _is_placeholder(node: ast.AST) -> bool:
    if isinstance(node, ast.Raise):
        return getattr(getattr(node.exc, "func", node.exc), "id", "") == "NotImplementedError"
    return isinstance(node, (ast.Expr, ast.Assign, ast.AnnAssign, ast.Return)) and _is_ellipsis(node.value)


def _is_idle(definition: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> bool:
    return all(
        _is_placeholder(node)
        or isinstance(node, ast.Pass)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Return) and is_none(node.value))
        for node in definition.body
    )


def _has_gap(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether every variable that the handout left to fill in, or else the result, is still `...`."""
    nodes = list(in_own_scope(function.body))
    gaps = [node for node in nodes if isinstance(node, ast.Assign) and _is_placeholder(node)]
    simple = [node for node in nodes if isinstance(node, (ast.Assign, ast.AugAssign)) and node not in gaps]
    if names := {name for node in gaps for name in assigned(node)}:
        used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        filled = bindings(simple).keys() | {name for node in simple for name in assigned(node)}
        return names.isdisjoint(filled) and any(name in used or not name.isidentifier() for name in names)
    results = [node for node in nodes if isinstance(node, ast.Return)]
    return bool(results) and all(map(_is_placeholder, results))
