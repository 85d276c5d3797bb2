"""What each test file asks of a notebook, and the part of it that students have."""

import ast
import doctest
import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from autograder.kit.cells import parse
from autograder.kit.returns import returns_a_value
from autograder.kit.statements import Statement, statements
from autograder.model.assignment import Question
from autograder.model.manifest import QuestionEntry
from autograder.otter.archive import Bundle

_KIT_LOOK_UPS = ("call", "variable", "plot", "same_as_solution")


@dataclass(frozen=True)
class Target:
    """Its names can come from hidden cases."""

    reads: frozenset[str]  # of the notebook's names
    answers: frozenset[str] | None = None  # those that this question asks for; None if the zip does not tell
    replaced: frozenset[str] = frozenset()  # functions for which it has stand-ins, through `depends_on`
    stubs: frozenset[str] = frozenset()  # digests of the handout's placeholders
    returning: frozenset[str] = frozenset()  # functions that must return a value


@functools.lru_cache(maxsize=2)
def targets(bundle: Bundle) -> dict[str, Target]:
    entries = {entry.name: entry for entry in bundle.entries}
    known = frozenset(bundle.manifest.answers if bundle.manifest else ())
    return {test: _target(source, entries.get(test), known) for test, source in bundle.tests.items()}


def names_read(source: str) -> set[str]:
    """From a test file of either format."""
    names: set[str] = set()
    for node in _nodes(parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and ">>>" in node.value:
            bound: set[str] = set()
            for example in _examples(node.value):
                names |= (example.reads | set(map(_looked_up, ast.walk(example.node)))) - bound
                bound |= example.binds.keys()
        elif isinstance(node, ast.FunctionDef) and _is_case(node):
            names.update(argument.arg for argument in node.args.args)
        names.add(_looked_up(node))
    return names - {"", "env"}


def public_source(source: str, question: Question) -> str:
    """A test file with the public cases alone, in their order."""
    public = [case for case in question.cases if not case.hidden]
    if any(case.code for case in public):
        cases = [{"code": case.code, "hidden": False} for case in public]
        return f"test = {{'name': {question.name!r}, 'suites': [{{'cases': {cases!r}}}]}}"
    hidden = frozenset(case.name for case in question.cases if case.hidden)
    return _with_functions(source, frozenset(case.name for case in public), hidden)


@functools.lru_cache(maxsize=256)
def _with_functions(source: str, public: frozenset[str], hidden: frozenset[str]) -> str:
    kept: list[ast.stmt] = []
    wanted = {"name", "OK_FORMAT", *public}
    for each in reversed(statements([source])):
        if hidden.isdisjoint(each.binds) and not wanted.isdisjoint(each.binds.keys() | each.changes):
            kept.insert(0, each.node)
            wanted |= each.reads
    return ast.unparse(ast.Module(kept, []))


def _target(source: str, entry: QuestionEntry | None, known: frozenset[str]) -> Target:
    reads = frozenset(names_read(source))
    if entry is None:
        return Target(reads, returning=frozenset(_results_used(source)))
    if reads.isdisjoint(entry.defines):  # it finds them in a way of its own
        reads |= set(re.findall(r"\w+", source.replace("\\n", "\n"))).intersection(entry.defines)
    solution, stub = statements(entry.solution), statements(entry.stub)
    given = {each.digest for each in solution} & {each.digest for each in stub}
    written = [each for each in solution if each.digest not in given]
    answers = {name for each in written for name in (*each.binds, *each.changes)} if solution else set(entry.defines)
    replaced = re.findall(r"\w+", " ".join(re.findall(r"depends_on\(([^()]*)\)", source)))
    returning = {name for each in solution if returns_a_value(each.node) for name in each.binds}
    returning = returning - plotted(_nodes(_test_code(source))) if solution else _results_used(source)
    stubs = frozenset(each.digest for each in stub) - given
    return Target(reads, reads & answers, known.intersection(replaced), stubs, frozenset(returning))


def _results_used(source: str) -> set[str]:
    """The functions whose results a test computes with."""
    roots = _test_code(source)
    through_the_kit = (node for node in _nodes(roots) if isinstance(node, ast.Call) and _is_the_kits(node.func))
    return set(map(_looked_up, through_the_kit)) - plotted(_nodes(roots)) | {
        child.func.id
        for node in _nodes(roots)
        if not isinstance(node, (ast.Expr, ast.Lambda, ast.Assign)) and not _mentions_none(node)
        for child in ast.iter_child_nodes(node)
        if isinstance(child, ast.Call) and isinstance(child.func, ast.Name)
    }


def plotted(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that tests give to the kit's `plot`, which reads a figure whether or not it is returned."""
    calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("plot"))
    return set(map(_looked_up, calls))


def _test_code(source: str) -> list[ast.stmt]:
    """With the examples of its doctests."""
    roots = parse(source)
    texts = (node.value for node in _nodes(roots) if isinstance(node, ast.Constant) and ">>>" in str(node.value))
    return roots + [example.node for text in texts for example in _examples(str(text))]


def _mentions_none(node: ast.AST) -> bool:
    return any(isinstance(child, ast.Constant) and child.value is None for child in ast.iter_child_nodes(node))


def _nodes(roots: list[ast.stmt]) -> Iterator[ast.AST]:
    return (node for root in roots for node in ast.walk(root))


def _examples(text: str) -> list[Statement]:
    try:
        return statements(example.source for example in doctest.DocTestParser().get_examples(text))
    except ValueError:
        return []


def _is_case(function: ast.FunctionDef) -> bool:
    return any(getattr(getattr(each, "func", each), "id", "") == "test_case" for each in function.decorator_list)


def _is_the_kits(function: ast.expr) -> bool:
    match function:
        case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="gradekit"), attr=name):
            return name in _KIT_LOOK_UPS
    return False


def _looked_up(node: ast.AST) -> str:
    """The name in `env["name"]`, `env.get("name")`, or the kit's `call("name")` with or without `env`."""
    match node:
        case (
            ast.Subscript(value=ast.Name(id="env"), slice=ast.Constant(value=str(name)))
            | ast.Call(func=ast.Attribute(value=ast.Name(id="env")), args=[ast.Constant(value=str(name)), *_])
        ):
            return name
        case ast.Call(func=function, args=given) if _is_the_kits(function):
            texts = [each.value for each in given[:2] if isinstance(each, ast.Constant)]
            return str(texts[0]) if texts and str(texts[0]).isidentifier() else ""
    return ""
