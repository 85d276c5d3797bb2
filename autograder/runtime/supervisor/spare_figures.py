"""Leaves out the figures of provided cells, where `build` proved them spare and the submission does not need them."""

import re

from autograder.model.figure_cell import FigureCell
from autograder.runtime.wire.messages import PlannedCell

_IMPORT = "import matplotlib.pyplot as plt"
# Anything that could keep a figure open after its cell, break pyplot, or reach a variable without naming it.
_DISTURBS = re.compile(
    r"\bplt\b(?!\.)|\bplt\.\w+ *=|%matplotlib(?! inline)|switch_backend|ioff|InlineBackend|(?<!style)\.use\b"
    r"|\b(?:globals|locals|vars|eval|exec|dir)\(|__main__|%who"
)


def leave_out(figure_cells: list[FigureCell], cells: list[PlannedCell], first: int) -> None:
    """The cells before `first` are shared, so they cost nothing as they are."""
    known = {each.source: each for each in figure_cells}
    spare = {at: known[cell.source] for at, cell in enumerate(cells) if at >= first and cell.source in known}
    spare = {at: each for at, each in spare.items() if not cells[at].shown}
    if not spare or not any(_IMPORT in cell.source.split("\n") for cell in cells[: min(spare)]):
        return
    others = [cell.source.replace(_IMPORT, "") for at, cell in enumerate(cells) if at not in spare]
    names = {name for each in spare.values() for name in each.names}
    if not any(_DISTURBS.search(source) or any(_may_read(source, name) for name in names) for source in others):
        for at, each in spare.items():
            cells[at].source = each.without_figure


def _may_read(source: str, name: str) -> bool:
    """False if the cell does not have the name, or assigns it before anything else."""
    word = re.compile(rf"\b{name}\b")
    line = next(filter(word.search, source.split("\n")), None) if name in source else None
    if line is None:
        return False
    binding = re.fullmatch(r"\s*(?:[\w, ]{1,80} =|for [\w, ]{1,80}? in) (.*)", line)
    return not binding or bool(word.search(binding[1])) or "def " in source
