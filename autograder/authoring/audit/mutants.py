"""Small changes to a solution: one operator, constant, statement or pandas step at a time.

The mutation libraries drive a test runner over files on disk; here the code is a cell, and only its
solution lines may change.
"""

import ast
import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from autograder.authoring.audit.table_mutants import table_replacements
from autograder.authoring.build.markers import solution_lines
from autograder.kit.cells import parse

_SWAPS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_DROPPABLE = (
    ast.Assign,
    ast.AugAssign,
    ast.AnnAssign,
    ast.Expr,
    ast.Return,
    ast.Break,
    ast.Continue,
    ast.Raise,
)


@dataclass(frozen=True)
class Mutant:
    change: str  # the line as it now reads, or "without" and the line that went
    source: str


def mutants(source: str, neighbours: Mapping[str, str]) -> Iterator[Mutant]:
    """`neighbours` gives each column of the data another that could be taken for it."""
    marked = {at + 1 for at in solution_lines(source.split("\n"))}
    tree = ast.Module(parse(source), [])
    original = ast.unparse(tree)
    for position, node in enumerate(ast.walk(tree)):
        if getattr(node, "lineno", 0) not in marked:
            continue
        for replacement in (*_replacements(node), *table_replacements(node, neighbours)):
            mutated = copy.deepcopy(tree)
            target = next(each for at, each in enumerate(ast.walk(mutated)) if at == position)
            text = ast.unparse(_Replace(target, replacement).visit(mutated))
            pairs = zip(original.split("\n"), text.split("\n"), strict=False)
            if changed := next(((old.strip(), new.strip()) for old, new in pairs if old != new), None):
                yield Mutant(f"without {changed[0]}" if isinstance(replacement, ast.Pass) else changed[1], text)


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, (ast.BinOp, ast.AugAssign, ast.BoolOp)):
        yield from (_with(node, op=swap()) for swap in _SWAPS.get(type(node.op), ()))
    if isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            yield from (
                _with(node, ops=[*node.ops[:at], swap(), *node.ops[at + 1 :]]) for swap in _SWAPS[type(operator)]
            )
    if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.UAdd):
        yield node.operand
    if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        yield ast.Constant(not node.value if isinstance(node.value, bool) else node.value + 1)
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, _DROPPABLE) and not is_docstring:
        yield ast.Pass()


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


class _Replace(ast.NodeTransformer):
    def __init__(self, target: ast.AST, replacement: ast.AST) -> None:
        self._target, self._replacement = target, replacement

    def visit(self, node: ast.AST) -> Any:
        return self._replacement if node is self._target else self.generic_visit(node)
