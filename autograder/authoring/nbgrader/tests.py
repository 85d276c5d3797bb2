"""Writes the Otter tests that stand for one nbgrader test cell."""

import ast
import re
from collections.abc import Iterator

from autograder.authoring.nbgrader.cells import SourceCell
from autograder.kit.cells import parse

RUNNER = "nbgrader_cell"  # the module that they call
_NUMERIC_CALL = re.compile(r"(?i)sum|len|min|max|round|float|int|abs|mean|count\w*|\w*(?:score|grade|point|credit)\w*")


def otter_tests(name: str, cell: SourceCell, known_code: str) -> list[str]:
    """`known_code` has the functions that the cell may call."""
    points, whole, visible = cell.points, cell.solution, cell.released
    has_hidden = whole.split() != visible.split()
    shares = _shares(points) if _may_end_with_a_number(whole, known_code) else []
    arguments = f"env, {name!r}, {_literal(whole)}" + ("" if shares else f", points={points:g}")
    tests = [_test("whole_cell", f"run({arguments})", 0 if shares else points, hidden=has_hidden)]
    if has_hidden and cell.shows_code:
        tests.append(_test("visible_part", f"run_visible(env, {name!r}, {_literal(visible)})", 0, hidden=False))
    for at, share in enumerate(shares):
        tests.append(_test(f"share_{at + 1}", f"require_share({name!r}, {shares}, {at})", share / 100, hidden=True))
    return tests


def _test(function: str, call: str, points: float, *, hidden: bool) -> str:
    return (
        f'""" # BEGIN TEST CONFIG\npoints: {points:g}\nhidden: {str(hidden).lower()}\n""" # END TEST CONFIG\n'
        f"def test_{function}(env):\n    import {RUNNER}\n    {RUNNER}.{call}\n\ntest_{function}(globals())"
    )


def _literal(code: str) -> str:
    """A string in which the code can still be read and edited."""
    quotes = next((quotes for quotes in ('"""', "'''") if quotes not in code), None)
    return f"r{quotes}\n{code}\n{quotes}" if quotes else repr(f"\n{code}\n")


def _shares(points: float) -> list[int]:
    """An Otter test passes or fails. Any partial credit, in hundredths, is a sum of some of these, largest first."""
    left, shares = round(points * 100), []
    while left:
        shares.append((left + 1) // 2)
        left //= 2
    return shares


def _may_end_with_a_number(code: str, known_code: str) -> bool:
    body = parse(code)
    if not body or not isinstance(last := body[-1], ast.Expr) or code.rstrip().endswith(";"):
        return False
    if isinstance(last.value, ast.Constant):
        return type(last.value.value) in (int, float)
    if not isinstance(last.value, ast.Call):
        return isinstance(last.value, (ast.Name, ast.BinOp, ast.IfExp, ast.Subscript, ast.Attribute, ast.UnaryOp))
    called = ast.unparse(last.value.func).rpartition(".")[2]
    return bool(_NUMERIC_CALL.fullmatch(called)) or any(_returned(called, f"{known_code}\n{code}"))


def _returned(function: str, code: str) -> Iterator[str]:
    for body in re.findall(rf"^def {re.escape(function)}\(.*\n((?:[ \t#)].*\n?|\n)*)", code, re.M):
        yield from re.findall(r"^\s+return +(?!None\b|True\b|False\b|[\"'#])\S", body, re.M)
