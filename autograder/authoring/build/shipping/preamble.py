"""Starts each test with what the kit needs: its imports, and the name of the question."""

import ast

from nbformat import v4

from autograder.authoring.build.master import Master, MasterCell, MasterQuestion
from autograder.authoring.build.questions import is_hidden, test_code
from autograder.authoring.build.shipping.code import words_of
from autograder.authoring.build.shipping.reference import USES_SOLUTION
from autograder.kit.statements import in_own_scope, statements

_RULE_TEST = '""" # BEGIN TEST CONFIG\npoints: 0\n""" # END TEST CONFIG\n'


def start_tests(master: Master, question: MasterQuestion, *, has_reference: bool) -> None:
    if question.forbid and all(map(is_hidden, master.block(question, "tests"))):
        _add_public_test(master, question)
    imports = _kit_imports(master)
    for cell in master.block(question, "tests"):
        tree = ast.parse(test_code(cell))
        used = words_of(list(ast.walk(tree)))
        lines = [
            "import gradekit",
            f"gradekit.enter({question.name!r}, {'globals()' if master.uses_doctests else 'env'})",
        ]
        # Each test imports for itself: the notebook's own names are the student's to rebind.
        free = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        lines += [line for name, line in sorted(imports.items()) if name in free and line not in lines]
        if has_reference and is_hidden(cell) and used & USES_SOLUTION:
            lines.append("import reference as _reference")  # so that the judge loads it once for the whole class
        _insert(tree, ast.parse("\n".join(lines)).body, is_doctest=master.uses_doctests)
        settings = cell.node.source.removesuffix(test_code(cell)) or "# HIDDEN\n" * is_hidden(cell)
        cell.node.source = settings + ast.unparse(tree)


def _kit_imports(master: Master) -> dict[str, str]:
    """Each name that the master takes from the kit outside its tests, with a line that imports it alone."""
    from autograder.kit.api import __all__ as everything  # it loads NumPy

    found: dict[str, str] = {}
    for statement in statements(cell.node.source for cell in master.cells if cell.is_code and cell.block != "tests"):
        for name, path in statement.binds.items():
            if path == "gradekit.*":
                found |= {each: f"from gradekit import {each}" for each in everything}
            elif path == "gradekit":
                found[name] = f"import gradekit as {name}".removesuffix(" as gradekit")
            elif isinstance(path, str) and path.count(".") == 1 and path.startswith("gradekit."):
                found[name] = f"from gradekit import {path.partition('.')[2]}" + f" as {name}" * (
                    path != f"gradekit.{name}"
                )
            else:  # from here on, the name is the notebook's own
                found.pop(name, None)
    return found


def _insert(tree: ast.Module, start: list[ast.stmt], *, is_doctest: bool) -> None:
    if is_doctest:
        # A doctest would print each Answer that a step leaves unused, where Jupyter shows only the last.
        for node in in_own_scope(tree.body):
            if isinstance(node, ast.Expr) and node is not tree.body[-1] and _gives_answer(node.value):
                node.value = ast.parse(f"({ast.unparse(node.value)}, None)[1]", mode="eval").body
        tree.body[:0] = start
    elif isinstance(function := tree.body[0], ast.FunctionDef):
        if "env" not in (each.arg for each in function.args.args):
            function.args.args.insert(0, ast.arg("env"))
        function.body[:0] = start


def _gives_answer(node: ast.expr) -> bool:
    called = getattr(node, "func", None)
    return getattr(called, "attr", getattr(called, "id", "")) in ("call", "method")


def _add_public_test(master: Master, question: MasterQuestion) -> None:
    """So that the student gets a check cell, which warns of a breach."""
    if isinstance(question.config.get("points"), (list, dict)):  # one more test would change those points
        return
    at = master.cells.index(master.block(question, "tests")[0])
    node = v4.new_code_cell(
        _RULE_TEST + ("pass" if master.uses_doctests else "def test_what_is_forbidden(env):\n    pass")
    )
    node["id"] = f"forbid-{at}"
    master.cells.insert(at, MasterCell(node, master.cells[at].number, question, "tests"))
    for each in master.questions:
        each.begin, each.end = each.begin + (each.begin > at), each.end + (each.end >= at)
