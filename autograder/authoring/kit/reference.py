"""Derives reference.py from the master: as much of the solution as the tests compare with or lend."""

import ast
from collections.abc import Iterable

from autograder.authoring.build.master import Master
from autograder.authoring.kit.code import first_language, notebook_statements, test_nodes, words_of
from autograder.kit.statements import Statement, in_own_scope, parse

FILE_NAME = "reference.py"
USES_SOLUTION = frozenset(("same_as_solution", "solution", "depends_on", "reference"))
_HEADER = '''"""Derived from the master by `autograder build`. For the autograder only."""
from gradekit.figures import new_figures as _new_figures
from gradekit.solutions import solving as _solving
with _solving(globals()) as _keep:
    pass
'''
_ONLY_SHOWS = frozenset(("print", "display"))
_DRAWS = frozenset(("pyplot", "plt", "sns", "plot", "hist", "boxplot"))
_RANDOM = frozenset(("random", "seed", "sample", "shuffle"))


def derive(master: Master, helpers: Iterable[str]) -> bytes | None:
    """None if no test needs the solution. `helpers` are the sources of the modules that tests may import."""
    code = [each.code for each in notebook_statements(master, first_language(master)) if _matters(each.code)]
    bound = {name for statement in code for name in statement.binds}
    helper_nodes = ([node for each in parse(source) for node in ast.walk(each)] for source in helpers)
    shared = [node for nodes in helper_nodes if words_of(nodes) & USES_SOLUTION for node in nodes]
    asked: dict[int, tuple[str, set[str]]] = {}
    for question in master.questions:
        nodes = test_nodes(master.block(question, "tests"))
        if nodes and words_of(nodes + shared) & USES_SOLUTION:
            asked[question.end] = question.name, _named(nodes + shared) & bound
    if not asked:
        return None
    code = [statement for statement in code if statement.cell < max(asked)]
    kept = _needed(code, {name for _, names in asked.values() for name in names})
    module = ast.parse(_HEADER)
    body: list[ast.stmt] = []
    for at in sorted({statement.cell for statement in kept} | asked.keys()):
        if at in asked:
            question_name, names = asked[at]
            body += parse(f"_keep({question_name!r}, {sorted(_with_globals(names, kept) & bound)})")
            continue
        nodes_of_cell = [statement.node for statement in kept if statement.cell == at]
        if any(_words(s) & _DRAWS and _is_step(s) for s in kept if s.cell == at):
            body.append(ast.With([ast.withitem(ast.parse("_new_figures()", mode="eval").body)], nodes_of_cell))
        else:
            body += nodes_of_cell
    module.body[-1].body = body  # type: ignore[attr-defined]
    return (ast.unparse(ast.fix_missing_locations(module)) + "\n").encode()


def _named(nodes: list[ast.AST]) -> set[str]:
    """The kit is given names as strings. A test may also write `reference.name`, or import it from there."""
    names = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "reference":
            names.add(node.attr)
        elif isinstance(node, ast.ImportFrom) and node.module == "reference":
            names.update(alias.name for alias in node.names)
    return names


def _matters(statement: Statement) -> bool:
    match statement.node:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in _ONLY_SHOWS:
            return False
        case ast.ImportFrom(module="__future__") | ast.Pass():
            return False
    return not ({"otter", "grader"} & (statement.reads | statement.binds.keys()))


def _is_step(statement: Statement) -> bool:
    """Whether it does something, rather than define or import it."""
    return not (statement.defines_code or isinstance(statement.node, (ast.Import, ast.ImportFrom)))


def _words(statement: Statement) -> set[str]:
    return words_of(list(ast.walk(statement.node)))


def _needed(code: list[Statement], names: set[str]) -> list[Statement]:
    """Definitions one by one. Steps a cell at a time, since their neighbours may act through hidden state."""
    needed, kept = {*names, "*"}, set[Statement]()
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


def _with_globals(names: set[str], code: list[Statement]) -> set[str]:
    """And the variables that their functions read, which later questions may change."""
    found = set(names)
    while more := {n for each in code if each.defines_code and found & each.binds.keys() for n in each.reads} - found:
        found |= more
    return found
