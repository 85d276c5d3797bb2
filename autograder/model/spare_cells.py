"""Provided cells that only show something, which grading can do without in whole or in part."""

from dataclasses import dataclass


@dataclass
class DisplayCell:
    """A cell that only prints and draws."""

    source: str
    names: list[str]  # the variables that it binds, and those that it hands to code which could change them
    calls: list[str]  # the student's answers that it calls or hands on


@dataclass
class FigureCell:
    """A cell whose figure no test needs, although its other results may be."""

    source: str
    without_figure: str
    names: list[str]  # the variables that would have held the figure and its axes
