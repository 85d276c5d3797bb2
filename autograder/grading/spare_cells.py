"""Leaves out the provided cells and figures that `build` proved spare, where this submission could not tell."""

import re
from collections.abc import Mapping

from autograder.grading.purity import Definitions
from autograder.grading.reading.tests import Target
from autograder.kit.cells import cached_by_source
from autograder.model.spare_cells import DisplayCell, FigureCell
from autograder.otter.source import checked_questions
from autograder.runtime.wire.messages import PlannedCell

_IMPORT = "import matplotlib.pyplot as plt"
# Anything that could keep a figure open after its cell, break pyplot, or reach a variable without naming it.
_DISTURBS = re.compile(
    r"\bplt\b(?!\.)|\bplt\.\w+ *=|%matplotlib(?! inline)|switch_backend|ioff|InlineBackend|(?<!style)\.use\b"
    r"|\b(?:globals|locals|vars|eval|exec|dir)\(|__main__|%who|%run|\b(?:In|Out)[\[)]|\b_i?\d+\b"
)
_BINDING = re.compile(r"\s*(?:([\w, ]{1,80}) =|for ([\w, ]{1,80}?) in) (.*)")
_WORD = re.compile(r"\w+")
_BRANCHES = re.compile(r"^[ \t]{0,80}(?:async def|def|class|if|match|try|while)\b", re.M)


def leave_out_displays(
    displays: list[DisplayCell], cells: list[PlannedCell], first: int, targets: Mapping[str, Target]
) -> None:
    """A cell goes if nothing later reads its names and, where a test is still to come, its calls have no effect.

    The cells before `first` are shared, so they cost nothing as they are.
    """
    known = {each.source: each for each in displays}
    if not any(cell.source in known for cell in cells) or any(_disturbs(cell.source) for cell in cells):
        return
    definitions = Definitions(cell.source for cell in cells)
    checks = [[*cell.checks, *checked_questions(cell.source)] for cell in cells]
    to_come = set(targets).difference(*checks)
    needed = {name for test in to_come for name in targets[test].reads}
    for cell, tests in reversed(list(zip(cells, checks, strict=True))[first:]):
        for test in targets.keys() & tests:
            to_come.add(test)
            needed |= targets[test].reads
        display = None if cell.shown else known.get(cell.source)
        is_unread = display and definitions.reached(needed).isdisjoint(display.names)
        if display and is_unread and (not to_come or definitions.are_pure(display.calls)):
            cell.source = ""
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


@cached_by_source
def _disturbs(source: str) -> bool:
    return bool(_DISTURBS.search(source.replace(_IMPORT, "")))


@cached_by_source
def _may_read(source: str) -> frozenset[str]:
    """Its words, less the names that it surely assigns before anything else."""
    read: set[str] = set()
    assigned: set[str] = set()
    is_straight = not _BRANCHES.search(source)
    for line in source.split("\n"):
        binding = _BINDING.fullmatch(line) if is_straight else None
        read.update(set(_WORD.findall(binding[3] if binding else line)) - assigned)
        assigned.update(_WORD.findall(binding[1] or binding[2]) if binding else ())
    return frozenset(read)
