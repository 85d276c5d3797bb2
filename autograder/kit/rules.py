"""Finds where an answer uses what its question forbids, from the source alone.

The search starts at the statements that define the answer, and follows the names that they read into the student's
other statements and modules. It does not enter the handout's own code, nor a value that another question produced.
"""

import ast
import bisect
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .cells import split_lines
from .handout import Handout
from .statements import ALWAYS_THERE, Scopes, Statement, in_cell

KEYWORDS: dict[str, tuple[type[ast.AST], ...]] = {
    "for": (ast.For, ast.AsyncFor, ast.comprehension),
    "while": (ast.While,),
    "if": (ast.If, ast.IfExp),
    "lambda": (ast.Lambda,),
    "import": (ast.Import, ast.ImportFrom),
    "try": (ast.Try,),
    "with": (ast.With, ast.AsyncWith),
    "class": (ast.ClassDef,),
    "global": (ast.Global,),
    "nonlocal": (ast.Nonlocal,),
    "yield": (ast.Yield, ast.YieldFrom),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
    "del": (ast.Delete,),
}
_LONGEST_ALIAS = 50  # steps from a name to the import that it stands for


@dataclass(frozen=True)
class Breach:
    rule: str
    cell: int  # cells and lines count from 1; the cell is 0 in a module
    line: int
    code: str
    module: str = ""


def first_breach(
    handout: Handout, question: str, cells: Sequence[str], read_module: Callable[[str], str | None]
) -> Breach | None:
    """`cells` are those that ran before the check. `read_module` gives the source of a module of the student's."""
    return _Search(handout, question, cells, read_module).run()


class _Code:
    """The notebook, or one module."""

    def __init__(self, module: str, cells: Sequence[str]) -> None:
        self.module, self.cells = module, cells
        self.statements: list[Statement] = []
        self.cell_of: list[int] = []
        for at, found in enumerate(map(in_cell, cells)):
            self.statements += found
            self.cell_of += [at] * len(found)
        self.end = len(self.statements)
        self.bound: dict[str, list[int]] = defaultdict(list)
        self.touched: dict[str, list[int]] = defaultdict(list)
        self.starred: list[str] = []
        self.members: set[str] = set()  # the methods and attributes of the student's own classes
        for at, statement in enumerate(self.statements):
            for name in statement.binds:
                self.bound[name].append(at)
            for name in statement.binds.keys() | statement.changes:
                self.touched[name].append(at)
            if isinstance(path := statement.binds.get("*"), str):
                self.starred.append(path.removesuffix(".*"))
            self.members |= statement.members

    def path_of(self, node: ast.AST | None, scopes: Scopes, at: int) -> str | None:
        """The dotted path of the import or builtin that an expression stands for, if it stands for one."""
        attributes: list[str] = []
        for _ in range(_LONGEST_ALIAS):
            if member := _member(node):
                node = member[0]
                attributes.insert(0, member[1])
                continue
            meaning: str | ast.expr | None = _imported_by_call(node)
            if isinstance(node, ast.Name):
                if scope := next((scope for scope in scopes if node.id in scope), None):
                    meaning = scope[node.id]
                elif (earlier := _last(self.bound[node.id], self.end if scopes else at)) is not None:
                    meaning, scopes, at = self.statements[earlier].binds[node.id], (), earlier
                else:
                    meaning = self._unbound(node.id)
            if not isinstance(meaning, ast.expr):
                return meaning and ".".join([meaning, *attributes])
            node = meaning
        return None

    def _unbound(self, name: str) -> str:
        if name in ALWAYS_THERE:
            return f"builtins.{name}"
        # Which of several starred modules has the name cannot be told without importing them.
        return f"{self.starred[0]}.{name}" if len(set(self.starred)) == 1 else name


class _Search:
    def __init__(
        self, handout: Handout, question: str, cells: Sequence[str], read_module: Callable[[str], str | None]
    ) -> None:
        entry = handout.questions[question]
        self._forbid, self._answers, self._read_module = entry.forbid, entry.answers, read_module
        self._keywords = {kind: rule for rule in entry.forbid for kind in KEYWORDS.get(rule, ())}
        self._provided = set(handout.provided_digests)
        others = [other for other in handout.questions.values() if other is not entry]
        self._from_elsewhere = set(handout.provided_names).union(*(other.answers for other in others))
        # A breach in one of these costs that question, and so must not cost this one too.
        as_strict = (other for other in others if set(other.forbid) >= set(entry.forbid))
        self._charged_elsewhere = {name for other in as_strict for name in other.answers} - set(entry.answers)
        self._notebook = _Code("", cells)
        self._modules: dict[str, _Code | None] = {}
        self._pending: deque[tuple[_Code, int]] = deque()
        self._seen: set[tuple[str, str, int]] = set()
        self._innocent: set[str] = set()  # paths that have been looked at: the search ends at the first breach
        last = (_last(self._notebook.touched[name], self._notebook.end) for name in self._answers)
        self._answer_cells = {self._notebook.cell_of[at] for at in last if at is not None}

    def run(self) -> Breach | None:
        for name in self._answers:
            self._follow(self._notebook, name, self._notebook.end, is_answer=True)
        while self._pending:
            code, at = self._pending.popleft()
            for node, rule in self._uses(code, at):
                line = getattr(node, "lineno", None) or node.target.lineno  # type: ignore[attr-defined]
                text = split_lines(code.cells[code.cell_of[at]])[line - 1]
                return Breach(rule, 0 if code.module else code.cell_of[at] + 1, line, text.strip()[:200], code.module)
        return None

    def _follow(self, code: _Code, name: str, before: int, *, is_answer: bool = False) -> None:
        """Queue the statements that gave a name the value that it has at this point."""
        while (at := _last(code.touched[name], before)) is not None and (code.module, name, at) not in self._seen:
            statement, before = code.statements[at], at
            if statement.digest not in self._provided and self._is_part_of_answer(code, at, name, is_answer):
                self._seen.add((code.module, name, at))
                if (code.module, "", at) not in self._seen:
                    self._seen.add((code.module, "", at))
                    self._pending.append((code, at))
            if statement.replaces(name):
                break

    def _is_part_of_answer(self, code: _Code, at: int, name: str, is_answer: bool) -> bool:
        statement = code.statements[at]
        if isinstance(statement.binds.get(name), str):  # an import counts where it is used
            return is_answer
        if name in self._charged_elsewhere and not code.module:
            return False
        is_own = bool(code.module) or statement.defines_code or name not in self._from_elsewhere
        return is_own or code.cell_of[at] in self._answer_cells

    def _uses(self, code: _Code, at: int) -> Iterator[tuple[ast.AST, str]]:
        statement = code.statements[at]
        for name in self._answers:
            if isinstance(path := statement.binds.get(name), str):
                yield from ((statement.node, rule) for rule in self._broken_by(path))
        called: set[ast.AST] = set()
        for node, scopes in statement.nodes:
            if type(node) in self._keywords:
                yield node, self._keywords[type(node)]
            if isinstance(node, ast.Call):
                called.add(node.func)
            if not isinstance(node, (ast.Name, ast.Attribute, ast.Call)) or _is_stored(node):
                continue
            if isinstance(node, ast.Name) and not any(node.id in scope for scope in scopes):
                self._follow(code, node.id, code.end if scopes else at)
            if path := code.path_of(node, scopes, at):
                if path not in self._innocent:
                    yield from ((node, rule) for rule in self._broken_by(path))
                    self._innocent.add(path)
            elif node in called and (method := _method_name(node, scopes)) not in code.members:
                yield from ((node, rule) for rule in self._forbid if rule == method)

    def _broken_by(self, path: str) -> list[str]:
        parts = path.split(".")
        for length in range(len(parts), 0, -1):
            if module := self._module(".".join(parts[:length])):
                if length < len(parts):
                    self._follow(module, parts[length], module.end, is_answer=True)
                    at = _last(module.bound[parts[length]], module.end)
                    if at is not None and isinstance(imported := module.statements[at].binds[parts[length]], str):
                        return self._matching(".".join([imported, *parts[length + 1 :]]))
                return []
        return self._matching(path)

    def _matching(self, path: str) -> list[str]:
        return [rule for rule in self._forbid if f".{rule}." in f".{path}."]

    def _module(self, name: str) -> _Code | None:
        if name not in self._modules:
            source = self._read_module(name) if name else None
            self._modules[name] = None if source is None else _Code(name, [source])
        return self._modules[name]


def _last(positions: list[int], before: int) -> int | None:
    count = bisect.bisect_left(positions, before)
    return positions[count - 1] if count else None


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del))


def _member(node: ast.AST | None) -> tuple[ast.expr, str] | None:
    """The two halves of `a.b`, or of `getattr(a, "b")`."""
    match node:
        case ast.Attribute(value=owner, attr=name):
            return owner, name
        case ast.Call(func=ast.Name(id="getattr"), args=[owner, ast.Constant(value=str(name)), *_]):
            return owner, name
    return None


def _imported_by_call(node: ast.AST | None) -> str | None:
    match node:
        case ast.Call(
            func=ast.Name(id="__import__" | "import_module") | ast.Attribute(attr="import_module"),
            args=[ast.Constant(value=str(module)), *_],
        ):
            return module
    return None


def _method_name(node: ast.AST, scopes: Scopes) -> str:
    """Of `rows.sort`, or of a local name that was given it."""
    meaning = (
        next((scope[node.id] for scope in scopes if node.id in scope), None) if isinstance(node, ast.Name) else node
    )
    member = _member(meaning) if isinstance(meaning, ast.AST) else None
    return member[1] if member else ""
