"""Finds the provided cells that only print and draw, such as one that plots what the student's functions give."""

import ast
import re
from collections.abc import Collection

from autograder.authoring.build.compile import Compiled
from autograder.authoring.build.figure_cells import draws, figure_names, provided_cells
from autograder.authoring.build.package import pack
from autograder.grading.reading.tests import targets
from autograder.grading.spare_cells import leave_out_displays
from autograder.kit.statements import bindings
from autograder.model.manifest import Manifest
from autograder.model.spare_cells import DisplayCell
from autograder.runtime.wire.messages import PlannedCell

_SHOWS = re.compile(r"print|display|wait_for|answered|provided_code")
_ONLY_READS = re.compile(r"len|range|zip|enumerate|round|abs|min|max|sum|sorted|int|float|str|np\.(?!load|from)\w+")
_METHOD = re.compile(r"(\w+)\W(?:.*\.)?(?!to_|save|sample)\w+")


def display_cells(compiled: Compiled, manifest: Manifest) -> list[DisplayCell]:
    """Those that a run of the solution leaves out, since only they are proved by it."""
    answers = {name for question in manifest.questions for name in question.defines}
    found = [cell for source in provided_cells(compiled) if (cell := display_cell(source, answers))]
    if not found:
        return []
    tests = targets(pack(compiled.members, manifest))
    kept: set[str] = set()
    for edition in compiled.editions:
        cells = [PlannedCell(0, cell.source, []) for cell in edition.solution.cells if cell.cell_type == "code"]
        leave_out_displays(found, cells, 0, tests)
        kept.update(cell.source for cell in cells)
    return [cell for cell in found if cell.source not in kept]


def display_cell(source: str, answers: Collection[str]) -> DisplayCell | None:
    """None if it may do anything else, or is too quick to be worth leaving out."""
    try:
        tree = ast.parse(source)
    except SyntaxError:  # a magic
        return None
    nodes, bound = list(ast.walk(tree)), bindings(tree.body).keys()
    figures = figure_names(nodes)
    names, calls = set(bound), set()

    def shows(node: ast.expr) -> bool:
        called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        return bool(_SHOWS.fullmatch(called)) or draws(called, figures)

    for node in nodes:
        if isinstance(node, ast.Expr) and not shows(node.value):
            if node is not tree.body[-1]:
                return None
            names.add("_")
        elif _has_an_effect(node):
            return None
        elif isinstance(node, ast.Call) and not shows(node) and not _ONLY_READS.fullmatch(ast.unparse(node.func)):
            called = ast.unparse(node.func)
            method = _METHOD.fullmatch(called)
            if called not in answers and not (method and (method[1] in bound or method[1] in answers)):
                return None
            used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            calls |= used.intersection(answers)
            names |= {name for name in used if name not in answers and not _ONLY_READS.fullmatch(name)} - {"np"}
    return DisplayCell(source, sorted(names), sorted(calls)) if calls or "plt.show" in source else None


def _has_an_effect(node: ast.AST) -> bool:
    if isinstance(node, ast.stmt):
        return not isinstance(node, ast.Expr | ast.Assign | ast.For | ast.If | ast.With)
    if isinstance(node, ast.Attribute | ast.Subscript):
        return not isinstance(node.ctx, ast.Load)
    return isinstance(node, ast.keyword) and node.arg in ("out", "file", "inplace")
