"""A provided cell whose figure no test, manual question or later cell needs."""

from dataclasses import dataclass


@dataclass
class FigureCell:
    source: str
    without_figure: str
    names: list[str]  # the variables that would have held the figure and its axes
