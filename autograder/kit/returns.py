"""Tells from its source whether a function gives back a value."""

import ast

from .statements import in_own_scope


def returns_a_value(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and any(
        isinstance(each, (ast.Yield, ast.YieldFrom))
        or (isinstance(each, ast.Return) and not is_none(each.value) and not is_print(each.value))
        for each in in_own_scope(node.body)
    )


def lacks_a_return(node: ast.AST) -> bool:
    """Not said of a function that ends by raising, nor of one whose decorator may return something else."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list or isinstance(node.body[-1], ast.Raise):
        return False
    return not returns_a_value(node)


def printing_lines(function: ast.stmt) -> list[int]:
    nodes = in_own_scope(getattr(function, "body", ()))
    return [node.lineno for node in nodes if isinstance(node, ast.Call) and is_print(node)]


def is_print(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("print", "display")


def is_none(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value is None)
