"""A notebook's top-level statements, and the names that each one binds, changes and reads. Nothing is run."""

import ast
import hashlib
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LONGEST_REMEMBERED = 5000
_TIMED = re.compile(r"(?<!%)%time +")
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?(?:!(?!=)|%%?[A-Za-z]).*|[\w.]+\?+ *)$", re.M)
CHANGING_METHODS = re.compile(
    r"append|extend|insert|remove|pop|clear|sort|reverse|add|discard|update|setdefault|fill|\w*fit|set_\w+"
)


def parse(source: str) -> list[ast.stmt]:
    """Magics are left out, and lines keep their numbers. A cell that is not Python has no statements."""
    for text in (source, _MAGIC.sub(r"\1pass", _TIMED.sub("", source))):
        # IPython accepts a cell that is indented as a whole.
        margin = re.match(r"(?:[ \t]*\n)*([ \t]*)", text)[1]  # type: ignore[index]
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse(re.sub(f"(?m)^{margin}", "", text)).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return []


def in_own_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all under them, but not the insides of functions, classes and comprehensions."""
    pending = list(nodes)[::-1]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)):
            pending += list(ast.iter_child_nodes(node))[::-1]


def bindings(nodes: Iterable[ast.AST]) -> dict[str, str | ast.expr | None]:
    """Each name that is bound, with what it stands for: an import's dotted path, another name, or None."""
    found: dict[str, str | ast.expr | None] = {}
    aliases: dict[ast.AST, ast.expr] = {}
    for node in in_own_scope(nodes):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                found[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            found |= {alias.asname or alias.name: f"{node.module or ''}.{alias.name}" for alias in node.names}
        elif isinstance(node, _DEFINITIONS):
            found[node.name] = None
        elif isinstance(node, ast.Assign) and isinstance(node.value, (ast.Name, ast.Attribute)):
            aliases |= dict.fromkeys(node.targets, node.value)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found[node.id] = aliases.get(node)
    return found


class Statement:
    def __init__(self, node: ast.stmt, cell: int) -> None:
        self.node, self.cell = node, cell
        self.binds = bindings([node])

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
            for node, scopes in with_scopes(self.node)
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store)
            if not any(node.id in scope for scope in scopes)
        }

    @cached_property
    def members(self) -> set[str]:
        """The methods and attributes of the classes that it defines."""
        found: set[str] = set()
        for node in ast.walk(self.node):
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

    @property
    def defines_code(self) -> bool:
        return isinstance(self.node, _DEFINITIONS) or isinstance(getattr(self.node, "value", None), ast.Lambda)

    @cached_property
    def digest(self) -> str:
        """The same whatever its comments and spacing."""
        try:
            return hashlib.sha256(ast.unparse(self.node).encode(errors="replace")).hexdigest()[:12]
        except (RecursionError, ValueError):
            return ""


def statements(cells: Iterable[str]) -> list[Statement]:
    found: list[Statement] = []
    for at, source in enumerate(cells):
        found += (_remembered if len(source) < _LONGEST_REMEMBERED else _in_cell)(source, at)
    return found


def _in_cell(source: str, at: int) -> list[Statement]:
    return [Statement(node, at) for node in parse(source)]


# Each question reads the same cells, and a class has most of its cells in common.
_remembered = lru_cache(maxsize=512)(_in_cell)


Scopes = tuple[dict[str, str | ast.expr | None], ...]


def with_scopes(root: ast.AST) -> Iterator[tuple[ast.AST, Scopes]]:
    """Every node, in the order of the text, with the local names around it, innermost first."""
    pending: list[tuple[ast.AST, Scopes]] = [(root, ())]
    while pending:
        node, scopes = pending.pop()
        yield node, scopes
        children = list(ast.iter_child_nodes(node))
        inside: set[ast.AST] = set()
        local: dict[str, str | ast.expr | None] = {}
        if isinstance(node, FUNCTIONS):
            body = node.body if isinstance(node.body, list) else [node.body]
            parameters = (each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg))
            shared = {name for each in in_own_scope(body) if isinstance(each, ast.Global) for name in each.names}
            local = dict.fromkeys(parameters) | {k: v for k, v in bindings(body).items() if k not in shared}
            inside = set(body)
        elif isinstance(node, COMPREHENSIONS):
            local, inside = bindings(generator.target for generator in node.generators), set(children)
        pending += [(child, (local, *scopes) if child in inside else scopes) for child in reversed(children)]


def _base_name(node: ast.expr) -> str:
    while isinstance(node, (ast.Subscript, ast.Attribute)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
