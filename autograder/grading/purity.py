"""Tells, from a notebook's source, whether calling some of its functions can do anything but give their results.

It errs on one side only: whatever it does not recognise counts as an effect.
"""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.kit.cells import cached_by_source
from autograder.kit.statements import CHANGING_METHODS, Statement, as_text, bindings, in_cell

_PURE_LIBRARY = re.compile(r"(numpy|math|scipy\.special)(\.\w+)*")
# The parts of those libraries, and of their arrays and tables, that draw numbers, write files or change something.
_IMPURE_WORD = re.compile(r".*(rand|seed|sample|save|dump|write|memmap|to_csv|tofile|seterr).*|out|inplace|__\w+")
_PURE_BUILTINS = vars(builtins).keys() - {"open", "input", "next", "setattr", "delattr", "getattr"}
_MAKES_A_NEW_VALUE = re.compile(r"list|dict|set|float|int|.*\.((zeros|ones|empty|full)(_like)?|array|copy)")
_NEW_VALUES = (ast.Constant, ast.BinOp, ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp)


@dataclass(frozen=True)
class _Definition:
    name: str
    uses: frozenset[str]  # the global names in its functions, or the one that it stands for
    is_pure: bool


class Definitions:
    """Every statement of a notebook that gives a name its value, or changes it."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._by_name: defaultdict[str, list[_Definition]] = defaultdict(list)
        for source in sources:
            for each in _definitions(source):
                self._by_name[each.name].append(each)

    def reached(self, names: Iterable[str]) -> set[str]:
        """These names, and those that their functions use in turn."""
        found, waiting = set(), set(names)
        while waiting:
            found |= waiting
            waiting = {used for name in waiting for each in self._by_name.get(name, ()) for used in each.uses} - found
        return found

    def are_pure(self, functions: Iterable[str]) -> bool:
        return all(
            all(each.is_pure for each in self._by_name[name]) if name in self._by_name else name in _PURE_BUILTINS
            for name in self.reached(functions)
        )


@cached_by_source
def _definitions(source: str) -> list[_Definition]:
    found = []
    for statement in in_cell(source):
        has_code = any(isinstance(node, ast.FunctionDef | ast.Lambda) for node, _ in statement.nodes)
        is_alias = isinstance(getattr(statement.node, "value", None), ast.Name)
        uses = frozenset(statement.reads if has_code or is_alias else ())
        found += [_Definition(name, uses, _is_pure(statement, name)) for name in statement.binds]
        found += [_Definition(name, uses, False) for name in statement.changes]
    return found


def _is_pure(statement: Statement, name: str) -> bool:
    node = statement.node
    if statement.is_import:
        return _is_pure_library(statement.binds[name])
    is_plain_function = isinstance(node, ast.FunctionDef) and not node.decorator_list
    is_plain_value = isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant | ast.Lambda | ast.Name)
    if not (is_plain_function or is_plain_value):
        return False
    nodes = [each for each, _ in statement.nodes]
    own = _own_values(nodes)
    return not any(_has_an_effect(each, own) for each in nodes)


def _is_pure_library(path: object) -> bool:
    return isinstance(path, str) and bool(_PURE_LIBRARY.fullmatch(path)) and not _IMPURE_WORD.fullmatch(path)


def _own_values(nodes: list[ast.AST]) -> set[str]:
    """The local variables that only ever hold what the function has itself made."""
    made: set[ast.AST] = set()
    for node in nodes:
        if isinstance(node, ast.AugAssign):
            made.add(node.target)
        elif isinstance(node, ast.Assign):
            target, value = node.targets[0], node.value
            is_unpacked = isinstance(target, ast.Tuple)
            pairs = zip(getattr(target, "elts", ()), getattr(value, "elts", ()), strict=False)
            made.update(part for part, each in (pairs if is_unpacked else [(target, value)]) if _is_new(each))
    stores = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    borrowed = {node.id for node in stores if node not in made}
    return {node.id for node in stores} - borrowed - {node.arg for node in nodes if isinstance(node, ast.arg)}


def _is_new(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return bool(_MAKES_A_NEW_VALUE.fullmatch(as_text(value.func)))
    return isinstance(value, _NEW_VALUES)


def _has_an_effect(node: ast.AST, own: set[str]) -> bool:
    match node:
        case ast.Global() | ast.Nonlocal() | ast.ClassDef():
            return True
        case ast.Import() | ast.ImportFrom():
            return not all(map(_is_pure_library, bindings([node]).values()))
        case ast.AugAssign(target=ast.Name(id=name)):
            return name not in own
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
            return getattr(node.value, "id", "") not in own
        case ast.Expr(value=ast.Call(func=called)):  # a call whose result is dropped is made for its effect
            return getattr(called, "id", "") != "print" and getattr(getattr(called, "value", None), "id", "") not in own
        case ast.Attribute(attr=word, value=owner):
            changes_another = CHANGING_METHODS.fullmatch(word) and getattr(owner, "id", "") not in {*own, "np"}
            return bool(changes_another or _IMPURE_WORD.fullmatch(word))
        case ast.keyword(arg=str(word)):
            return bool(_IMPURE_WORD.fullmatch(word))
    return False
