"""Derives reference.py from the master: as much of the solution as the tests compare with or lend."""

import ast
from collections.abc import Iterable

from autograder.authoring.build.master import Master
from autograder.authoring.build.shipping.code import (
    MasterStatement,
    first_language,
    notebook_statements,
    test_nodes,
    words_of,
)
from autograder.kit.cells import parse
from autograder.kit.statements import Statement, in_own_scope

FILE_NAME = "reference.py"
USES_SOLUTION = frozenset(("same_as_solution", "solution", "depends_on", "reference"))
_HEADER = '''"""Derived from the master by `autograder build`. For the autograder only."""
from gradekit.figures import new_figures as _new_figures
from gradekit.solutions import solving as _solving
with _solving(globals()) as _keep:
    pass
'''
_TAKE_A_NAME = ("same_as_solution", "variable", "call", "plot")
_ONLY_SHOWS = frozenset(("print", "display"))
_DRAWS = frozenset(("pyplot", "plt", "sns", "plot", "hist", "boxplot"))
_RANDOM = frozenset(("random", "seed", "sample", "shuffle"))


def derive(master: Master, helpers: Iterable[str]) -> bytes | None:
    """None if no test needs the solution. `helpers` are the sources of the modules that tests may import."""
    everything = [each for each in notebook_statements(master, first_language(master)) if _matters(each)]
    answers = {name for each in everything if each.question for name in each.binds.keys() | each.changes}
    helper_nodes = ([node for each in parse(source) for node in ast.walk(each)] for source in helpers)
    shared = [node for nodes in helper_nodes if words_of(nodes) & USES_SOLUTION for node in nodes]
    asked: dict[str, set[str]] = {}
    for question in master.questions:
        nodes = test_nodes(master.block(question, "tests"))
        if nodes and words_of(nodes + shared) & USES_SOLUTION:
            asked[question.name] = _asked_for(nodes + shared, answers)
    ends = {question.end: question.name for question in master.questions if question.name in asked}
    if not ends:
        return None
    kept = _needed([each for each in everything if each.cell < max(ends)], set().union(*asked.values()))
    body: list[ast.stmt] = []
    for at in sorted({statement.cell for statement in kept} | ends.keys()):
        if at in ends:
            body += parse(f"_keep({ends[at]!r}, {sorted(_with_globals(asked[ends[at]], kept))})")
        else:
            body += _as_a_cell([statement for statement in kept if statement.cell == at])
    module = ast.parse(_HEADER)
    module.body[-1].body = body  # type: ignore[attr-defined]
    return (ast.unparse(ast.fix_missing_locations(module)) + "\n").encode()


def _asked_for(nodes: list[ast.AST], answers: set[str]) -> set[str]:
    """The names that these tests give to the kit, or take from `reference` themselves."""
    compares = "same_as_solution" in words_of(nodes)
    given: list[ast.expr] = []
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Call):
            called = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
            arguments = [each for each in node.args if getattr(each, "id", "") != "env"]
            if called == "solution" or (compares and called in _TAKE_A_NAME):
                given += arguments[:1]
            given += arguments if called == "depends_on" else []
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "reference":
            names.add(node.attr)
        elif isinstance(node, ast.ImportFrom) and node.module == "reference":
            names.update(alias.name for alias in node.names)
    if compares or not all(isinstance(each, ast.Constant) for each in given):  # as in a loop over names
        names |= answers & words_of(nodes)
    return names | {str(each.value) for each in given if isinstance(each, ast.Constant)}


def _as_a_cell(cell: list[MasterStatement]) -> list[ast.stmt]:
    """One that draws starts on a new figure."""
    nodes = [statement.node for statement in cell]
    if any(_is_step(statement) and _words(statement) & _DRAWS for statement in cell):
        return [ast.With([ast.withitem(ast.parse("_new_figures()", mode="eval").body)], nodes)]
    return nodes


def _matters(statement: Statement) -> bool:
    match statement.node:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in _ONLY_SHOWS:
            return False
        case ast.ImportFrom(module="__future__") | ast.Pass():
            return False
    return not ({"otter", "grader"} & (statement.reads | statement.binds.keys()))


def _is_step(statement: Statement) -> bool:
    """Whether it does something, rather than define or import it."""
    return not (statement.defines_code or statement.is_import)


def _words(statement: Statement) -> set[str]:
    return words_of(list(ast.walk(statement.node)))


def _needed(code: list[MasterStatement], names: set[str]) -> list[MasterStatement]:
    """Definitions one by one. Steps a cell at a time, since their neighbours may act through hidden state."""
    needed, kept = {*names, "*"}, set[MasterStatement]()
    while True:
        data = needed & {name for statement in code if _is_step(statement) for name in statement.binds}
        is_random = any(_words(statement) & _RANDOM for statement in kept) and any(map(_is_step, kept))
        found = {
            statement
            for statement in code
            if needed & (statement.binds.keys() | statement.changes)
            or (_is_step(statement) and (_may_alter(statement, data) or (is_random and _words(statement) & _RANDOM)))
        }
        cells = {statement.cell for statement in found if _is_step(statement)}
        found |= {statement for statement in code if statement.cell in cells and _is_step(statement)}
        if found == kept:
            return [statement for statement in code if statement in kept]
        kept = found
        needed.update(*(statement.reads for statement in kept))


def _may_alter(statement: Statement, data: set[str]) -> bool:
    """By passing one of them to a function, by calling a method of a generator, or by giving it another name."""
    if _words(statement) & _DRAWS:
        return False
    for node in in_own_scope([statement.node]):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") not in _ONLY_SHOWS:
            given = [*node.args, getattr(node.func, "value", None)]
            if any(getattr(each, "id", None) in data for each in given):
                return True
    return any(getattr(alias, "id", None) in data for alias in statement.binds.values())


def _with_globals(names: set[str], code: list[MasterStatement]) -> set[str]:
    """And the variables that their functions read, which later questions may change."""
    found = set(names)
    while more := {n for each in code if each.defines_code and found & each.binds.keys() for n in each.reads} - found:
        found |= more
    return found
