"""Fingerprints of Python code that survive renaming, reformatting, reordering and added statements.

Each expression gets two. Its *shape* is how it is written, with the student's names left blank. Its *value*
also takes in how each variable in it was computed, so it is the same with or without a temporary variable.
A dead statement adds fingerprints, but changes none of the others.
"""

import ast
import builtins
import contextlib
import re
from dataclasses import dataclass, field

from autograder.kit.cells import parse

_BLANK = hash("a name")
_COMMUTATIVE = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr)
_MIRRORED: dict[type, type] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_UNTELLING_FIELDS = frozenset(("ctx", "annotation", "returns", "type_comment", "type_params", "kind"))
_NO_CODE = (ast.Pass, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal)

Lines = tuple[int, int]
Scope = dict[str, int]


@dataclass
class Fingerprints:
    shapes: dict[int, Lines] = field(default_factory=dict)  # of whole statements
    values: dict[int, Lines] = field(default_factory=dict)
    names: dict[str, Lines] = field(default_factory=dict)  # that the code binds


def fingerprints(source: str) -> Fingerprints:
    reader = _Reader()
    with contextlib.suppress(RecursionError, ValueError):
        if statements := parse(source):
            reader.block(statements, {}, 0)
            return reader.found
    lines = (re.sub(r"#.*|\s", "", line) for line in source.split("\n"))  # broken code is copied too
    return Fingerprints({hash(line): (number, number) for number, line in enumerate(lines, 1) if len(line) > 8})


class _Reader:
    def __init__(self) -> None:
        self.found = Fingerprints()
        self._lines = (1, 1)

    def block(self, statements: list[ast.stmt], scope: Scope, guard: int) -> None:
        """`guard` stands for the loops and conditions around these statements."""
        for node in statements:
            is_idle = isinstance(node, _NO_CODE) or (
                isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            )
            if not is_idle:
                self._lines = (node.lineno, node.lineno if hasattr(node, "body") else node.end_lineno or node.lineno)
                self._statement(node, scope, guard)

    def _statement(self, node: ast.stmt, scope: Scope, guard: int) -> None:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            self.found.names.setdefault(node.name, self._lines)
            parameters = [] if isinstance(node, ast.ClassDef) else node.args.posonlyargs + node.args.args
            self.block(node.body, {each.arg: hash(("parameter", at)) for at, each in enumerate(parameters)}, 0)
            return
        if isinstance(node, ast.AugAssign):
            node = ast.Assign([node.target], ast.BinOp(node.target, node.op, node.value))
        elif isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value)
        blocks = [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]
        blocks += [each.body for each in (*getattr(node, "handlers", ()), *getattr(node, "cases", ()))]
        parts = (getattr(node, name, None) for name in ("value", "test", "iter", "exc", "subject", "items"))
        header = next((part for part in parts if part), None)
        shape, value = self._read(header, scope)
        if isinstance(header, ast.Constant) and any(blocks):  # `if True:` hides nothing
            value = guard
        elif guard:
            value = hash((guard, value))
        if not isinstance(header, (ast.Name, ast.Constant, type(None))):
            self.found.shapes.setdefault(hash((type(node).__name__, shape)) if any(blocks) else shape, self._lines)
            self.found.values.setdefault(value, self._lines)
        for target in getattr(node, "targets", None) or [getattr(node, "target", None)]:
            self._bind(target, value, scope)
        if isinstance(node, ast.Expr) and isinstance(header, ast.Call) and isinstance(header.func, ast.Attribute):
            owner = header.func.value
            if isinstance(owner, ast.Name) and owner.id in scope:  # as in losses.append(loss)
                scope[owner.id] = value
        for statements in blocks:
            self.block(statements, scope, value if header else guard)

    def _bind(self, target: ast.AST | None, value: int, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope[target.id] = value
            self.found.names.setdefault(target.id, self._lines)
        elif isinstance(target, (ast.Tuple, ast.List)):
            for at, each in enumerate(target.elts):
                self._bind(each, hash((at, value)), scope)
        elif isinstance(target, ast.Subscript):
            self._bind(target.value, hash((self._read(target, scope)[1], value)), scope)

    def _read(self, node: object, scope: Scope) -> tuple[int, int]:
        """The shape and the value of an expression."""
        if isinstance(node, ast.Name):
            shape = hash(node.id) if node.id not in scope and hasattr(builtins, node.id) else _BLANK
            return shape, scope.get(node.id, shape)
        if isinstance(node, ast.Constant):
            plain = hash(repr(node.value).removesuffix(".0"))
            return plain, plain
        if isinstance(node, list):
            label, parts = "", [self._read(each, scope) for each in node]
        elif isinstance(node, ast.AST):
            label, parts = self._parts(node, scope)
        else:
            return hash(repr(node)), hash(repr(node))
        shapes, values = [shape for shape, _ in parts], [value for _, value in parts]
        if label.startswith("unordered"):
            shapes, values = sorted(shapes), sorted(values)
        shape, value = hash((label, *shapes)), hash((label, *values))
        if isinstance(node, (ast.Call, ast.BinOp, ast.Compare, ast.Subscript)):
            self.found.values.setdefault(value, self._lines)
        return shape, value

    def _parts(self, node: ast.AST, scope: Scope) -> tuple[str, list[tuple[int, int]]]:
        label, children = (
            type(node).__name__,
            [getattr(node, n, None) for n in node._fields if n not in _UNTELLING_FIELDS],
        )
        if isinstance(node, ast.BinOp) and isinstance(node.op, _COMMUTATIVE):
            label = "unordered operands"
        elif isinstance(node, ast.Compare) and len(node.ops) == 1:
            kind, children = type(node.ops[0]), [node.left, node.comparators[0]]
            label = "unordered " * (kind in (ast.Eq, ast.NotEq)) + _MIRRORED.get(kind, kind).__name__
            children = children[::-1] if kind in _MIRRORED else children
        elif isinstance(node, ast.Call):
            children = [node.func, node.args, sorted(node.keywords, key=lambda each: each.arg or "")]
        elif isinstance(node, ast.arg) or (isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"):
            children = []  # a name of the student's choice
        elif isinstance(node, (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)):
            own = (each for each in ast.walk(node) if isinstance(getattr(each, "ctx", None), ast.Store))
            names = [getattr(each, "id", "") for each in own] + [
                a.arg for a in ast.walk(node) if isinstance(a, ast.arg)
            ]
            scope = scope | dict.fromkeys(names, _BLANK)
        return label, [self._read(child, scope) for child in children]
