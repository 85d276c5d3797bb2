"""A notebook's top-level statements, and the names that each one binds, changes and reads. Nothing is run."""

import ast
import builtins
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from .cells import cached_by_source, parse

Bindings = dict[str, str | ast.expr | None]
Scopes = tuple[Bindings, ...]  # the local names around a node, innermost first

# Besides Python's own, IPython and Otter put these in every notebook.
ALWAYS_THERE = frozenset([*vars(builtins), "display", "get_ipython", "grader", "In", "Out"])
CHANGING_METHODS = re.compile(
    r"append|extend|insert|remove|pop|clear|sort|reverse|add|discard|update|setdefault|fill|\w*fit|set_\w+"
)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_WITH_A_SCOPE = (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)


def as_text(node: ast.AST) -> str:
    """Empty for code that is nested too deeply to be written out."""
    try:
        return ast.unparse(node)
    except (RecursionError, ValueError):
        return ""


def in_own_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all under them, but not the insides of functions, classes and comprehensions."""
    pending = list(nodes)[::-1]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _WITH_A_SCOPE):
            pending += _children(node)[::-1]


def bindings(nodes: Iterable[ast.AST]) -> Bindings:
    """Each name that is bound, with what it stands for: an import's dotted path, another name, or None."""
    found: Bindings = {}
    aliases: dict[ast.AST, ast.expr] = {}
    for node in in_own_scope(nodes):
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                found[node.id] = aliases.get(node)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                found[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            found |= {alias.asname or alias.name: f"{node.module or ''}.{alias.name}" for alias in node.names}
        elif isinstance(node, _DEFINITIONS):
            found[node.name] = None
        elif isinstance(node, ast.Assign) and isinstance(node.value, (ast.Name, ast.Attribute)):
            aliases |= dict.fromkeys(node.targets, node.value)
    return found


class Statement:
    def __init__(self, node: ast.stmt) -> None:
        self.node, self.binds = node, bindings([node])

    @cached_property
    def nodes(self) -> list[tuple[ast.AST, Scopes]]:
        """All of them, in the order of the text."""
        return list(_with_scopes(self.node))

    @cached_property
    def changes(self) -> set[str]:
        """The names whose objects it plainly alters, as in `rows.sort()` or `table["a"] = 1`."""
        altered: list[ast.expr] = []
        for node in in_own_scope([self.node]):
            if isinstance(node, (ast.Subscript, ast.Attribute)) and not isinstance(node.ctx, ast.Load):
                altered.append(node)
            elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
                is_in_place = any(keyword.arg == "inplace" for keyword in call.keywords)
                if is_in_place or CHANGING_METHODS.fullmatch(getattr(call.func, "attr", "")):
                    altered.append(call.func)
        return set(filter(None, map(_base_name, altered)))

    @cached_property
    def reads(self) -> set[str]:
        """The global names that it reads, now or when its functions are called."""
        return {
            node.id
            for node, scopes in self.nodes
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store)
            if not any(node.id in scope for scope in scopes)
        }

    @cached_property
    def members(self) -> set[str]:
        """The methods and attributes of the classes that it defines."""
        found: set[str] = set()
        for node, _ in self.nodes:
            if isinstance(node, ast.ClassDef):
                found.update(each.name for each in node.body if isinstance(each, ast.FunctionDef))
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
                found.update([node.attr] if isinstance(node.ctx, ast.Store) else [])
        return found

    def affects(self, name: str) -> bool:
        return name in self.binds or name in self.changes

    def replaces(self, name: str) -> bool:
        """Whether the name surely gets a new value, so that its earlier ones no longer matter."""
        return name in self.binds and isinstance(
            self.node, (*_DEFINITIONS, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)
        )

    @cached_property
    def defines_code(self) -> bool:
        return isinstance(self.node, _DEFINITIONS) or isinstance(getattr(self.node, "value", None), ast.Lambda)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, (ast.Import, ast.ImportFrom))

    @cached_property
    def digest(self) -> str:
        """The same whatever its comments and spacing."""
        text = as_text(self.node)
        return text and hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


@cached_by_source
def in_cell(source: str) -> tuple[Statement, ...]:
    return tuple(map(Statement, parse(source)))


def statements(cells: Iterable[str]) -> list[Statement]:
    return [statement for source in cells for statement in in_cell(source)]


def _with_scopes(root: ast.AST) -> Iterator[tuple[ast.AST, Scopes]]:
    pending: list[tuple[ast.AST, Scopes]] = [(root, ())]
    while pending:
        node, scopes = pending.pop()
        yield node, scopes
        children = _children(node)[::-1]
        if isinstance(node, _FUNCTIONS):
            body = node.body if isinstance(node.body, list) else [node.body]
            inner, inside = (_local_names(node.args, body), *scopes), set(body)
            pending += [(child, inner if child in inside else scopes) for child in children]
        elif children:
            if isinstance(node, _COMPREHENSIONS):
                scopes = (bindings(generator.target for generator in node.generators), *scopes)
            pending += [(child, scopes) for child in children]


def _local_names(parameters: ast.arguments, body: Iterable[ast.AST]) -> Bindings:
    own: Bindings = {each.arg: None for each in _children(parameters) if isinstance(each, ast.arg)}
    shared = {name for each in in_own_scope(body) if isinstance(each, ast.Global) for name in each.names}
    return own | {name: meaning for name, meaning in bindings(body).items() if name not in shared}


def _children(node: ast.AST) -> list[ast.AST]:
    """Names and constants are half of all nodes, and have nothing under them but a name's `ctx`."""
    return [] if isinstance(node, (ast.Name, ast.Constant)) else list(ast.iter_child_nodes(node))


def _base_name(node: ast.expr) -> str:
    while isinstance(node, (ast.Subscript, ast.Attribute)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
