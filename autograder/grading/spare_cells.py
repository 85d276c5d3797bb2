"""Leaves out the provided cells and figures that `build` proved spare, where this submission could not tell."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from autograder.grading.reading.tests import Target
from autograder.kit.cells import cached_by_source
from autograder.kit.statements import Statement, in_cell
from autograder.model.spare_cells import DisplayCell, FigureCell
from autograder.otter.source import checked_questions
from autograder.runtime.wire.messages import PlannedCell

_IMPORT = "import matplotlib.pyplot as plt"
# Anything that could keep a figure open after its cell, break pyplot, or reach a variable without naming it.
_DISTURBS = re.compile(
    r"\bplt\b(?!\.)|\bplt\.\w+ *=|%matplotlib(?! inline)|switch_backend|ioff|InlineBackend|(?<!style)\.use\b"
    r"|\b(?:globals|locals|vars|eval|exec|dir)\(|__main__|%who|%run|\b(?:Out|_\d+)\b"
)
_LEAVES_A_TRACE = re.compile(r"rand|seed|sample|shuffle|\.(?:to_csv|save|set_|seterr|simplefilter)|\b(?:open|global)\b")
_BINDING = re.compile(r"\s*(?:([\w, ]{1,80}) =|for ([\w, ]{1,80}?) in) (.*)")
_WORD = re.compile(r"\w+")


def leave_out_displays(
    displays: list[DisplayCell], cells: list[PlannedCell], first: int, targets: Mapping[str, Target]
) -> None:
    """A cell goes if no later cell or test uses anything that it, or the functions that it calls, could change.

    The cells before `first` are shared, so they cost nothing as they are.
    """
    known = {each.source: each for each in displays}
    if not any(cell.source in known for cell in cells) or any(_disturbs(cell.source) for cell in cells):
        return
    definitions = _Definitions(cell.source for cell in cells)
    checks = [[*cell.checks, *checked_questions(cell.source)] for cell in cells]
    needed = {name for test in set(targets).difference(*checks) for name in targets[test].reads}
    for cell, tests in reversed(list(zip(cells, checks, strict=True))[first:]):
        needed.update(*(targets[test].reads for test in tests if test in targets))
        display = None if cell.shown else known.get(cell.source)
        if display and definitions.cannot_tell(display, needed):
            cell.source = "pass"
        else:
            needed |= _may_read(cell.source)


def leave_out_figures(figures: list[FigureCell], cells: list[PlannedCell], first: int) -> None:
    known = {each.source: each for each in figures}
    spare = {at: known[cell.source] for at, cell in enumerate(cells) if at >= first and cell.source in known}
    spare = {at: each for at, each in spare.items() if not cells[at].shown}
    if not spare or not any(_IMPORT in cell.source.split("\n") for cell in cells[: min(spare)]):
        return
    others = [cell.source for at, cell in enumerate(cells) if at not in spare]
    names = {name for each in spare.values() for name in each.names}
    if not any(_disturbs(source) or names & _may_read(source) for source in others):
        for at, each in spare.items():
            cells[at].source = each.without_figure


@dataclass(frozen=True)
class _Definition:
    name: str
    uses: frozenset[str]  # the global names in its code, if it is a function or a class
    has_state: bool
    leaves_a_trace: bool  # outside the notebook's variables


class _Definitions:
    """Every statement of a notebook that gives a name its value."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._by_name: defaultdict[str, list[_Definition]] = defaultdict(list)
        for source in sources:
            for each in _definitions(source):
                self._by_name[each.name].append(each)

    def cannot_tell(self, display: DisplayCell, needed: set[str]) -> bool:
        called = [each for name in self._reached(display.calls) for each in self._by_name[name]]
        changed = {*display.names, *(each.name for each in called if each.has_state)}
        return not any(each.leaves_a_trace for each in called) and changed.isdisjoint(self._reached(needed))

    def _reached(self, names: Iterable[str]) -> set[str]:
        found, waiting = set(), set(names)
        while waiting:
            found |= waiting
            waiting = {used for name in waiting for each in self._by_name.get(name, ()) for used in each.uses} - found
        return found


@cached_by_source
def _definitions(source: str) -> list[_Definition]:
    found, lines = [], source.split("\n")
    for statement in in_cell(source):
        node = statement.node
        text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        is_code = any(isinstance(each, ast.FunctionDef | ast.Lambda) for each, _ in statement.nodes)
        uses = frozenset(statement.reads if is_code else ())
        trace = (is_code or statement.is_import) and bool(_LEAVES_A_TRACE.search(text))
        found += [_Definition(name, uses, _has_state(statement), trace) for name in statement.binds]
        found += [_Definition(name, uses, True, trace) for name in statement.changes]
    return found


def _has_state(statement: Statement) -> bool:
    """False for an import, a constant, and a function that keeps nothing between its calls."""
    node = statement.node
    if isinstance(node, ast.FunctionDef):
        defaults = filter(None, (*node.args.defaults, *node.args.kw_defaults))
        is_plain = not node.decorator_list and all(isinstance(each, ast.Constant) for each in defaults)
        return not is_plain or node.name in statement.reads
    return not (statement.is_import or isinstance(getattr(node, "value", None), ast.Constant))


@cached_by_source
def _disturbs(source: str) -> bool:
    return bool(_DISTURBS.search(source.replace(_IMPORT, "")))


@cached_by_source
def _may_read(source: str) -> frozenset[str]:
    """Its words, less the names that it assigns before anything else."""
    read: set[str] = set()
    assigned: set[str] = set()
    for line in source.split("\n"):
        binding = None if "def " in source else _BINDING.fullmatch(line)
        read.update(set(_WORD.findall(binding[3] if binding else line)) - assigned)
        assigned.update(_WORD.findall(binding[1] or binding[2]) if binding else ())
    return frozenset(read)
