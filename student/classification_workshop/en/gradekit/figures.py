"""Reads what a matplotlib figure shows into plain data. It runs in the process that drew the figure."""

import contextlib
import datetime
import importlib
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypedDict

import numpy as np

from .context import jupyter_shell

Coordinate = float | str


class Series(TypedDict):
    kind: str
    x: list[Any]  # a histogram's are its edges
    y: list[Any]
    ticks: list[Coordinate | None]  # what the axis shows at each x, where it is labelled by hand or by category


class Panel(TypedDict):
    series: list[Series]
    title: str
    xlabel: str
    ylabel: str
    legend: list[str]


def is_drawing(value: Any) -> bool:
    return _figure_or_axes(value) is not None


def read(drawing: Any) -> list[Panel]:
    """From axes, a figure, or what a plotting function returned."""
    found = _figure_or_axes(drawing)
    panels = (_panel(axes) for axes in ([] if found is None else np.ravel(found.axes)))
    return [panel for panel in panels if panel["series"]]


def reading(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> list[Panel]:
    """What a function draws, whether it shows it, returns it or does neither."""
    with new_figures() as figures:
        returned = function(*arguments, **keywords)
        drawings = [returned] if is_drawing(returned) else [*figures(), *filter(is_drawing, arguments)]
        return [panel for drawing in drawings for panel in read(drawing)]


@contextlib.contextmanager
def new_figures() -> Iterator[Callable[[], list[Any]]]:
    """Starts on an empty figure, as a cell does, and shows nothing."""
    pyplot = importlib.import_module("matplotlib.pyplot")  # by name, so that it is not preloaded for every course
    _choose_backend(pyplot)
    before, show, close = set(pyplot.get_fignums()), pyplot.show, pyplot.close
    active = pyplot.gcf() if before else None

    def figures() -> list[Any]:
        return [pyplot.figure(number) for number in pyplot.get_fignums() if number not in before]

    def start_another(*_: Any, **__: Any) -> None:
        pyplot.figure()

    start_another()
    vars(pyplot).update(show=start_another, close=start_another)
    try:
        yield figures
    finally:
        vars(pyplot).update(show=show, close=close)
        for figure in figures():
            close(figure)
        if active:
            pyplot.figure(active)


def _choose_backend(pyplot: Any) -> None:
    """Jupyter's backend starts at the first figure, and needs the formatters that Otter takes away in a doctest."""
    shell = jupyter_shell()
    if shell and not shell.display_formatter.formatters:
        shell.display_formatter.formatters = shell.display_formatter.trait_defaults("formatters")
        pyplot.close(pyplot.figure())
        shell.display_formatter.formatters = {}


def coordinate(value: Any) -> Coordinate:
    """The same for a number or a date however it is stored or printed."""
    value = value.to_timestamp() if hasattr(value, "to_timestamp") else value
    value = value.astype("M8[us]").item() if isinstance(value, np.datetime64) else value
    if isinstance(value, datetime.date):
        value = str(value)
    try:
        return float(value)
    except (TypeError, ValueError):
        return str(value).removesuffix(" 00:00:00")


def _figure_or_axes(value: Any) -> Any:
    if any(kind.__module__ == "matplotlib.artist" for kind in type(value).__mro__):
        return value if value.axes is not None else None
    if isinstance(value, (list, tuple)) or (isinstance(value, np.ndarray) and value.dtype == object):
        members = value.flat if isinstance(value, np.ndarray) else value
        found = [each for each in map(_figure_or_axes, list(members)[:100]) if each is not None]
        return None if not found else found[0] if all(each.axes is found[0].axes for each in found) else found[0].figure
    return value.figure if type(value).__module__.startswith("seaborn") and hasattr(value, "figure") else None


def _panel(axes: Any) -> Panel:
    figure = axes.figure
    legends = [axes.get_legend()] if axes.get_legend() else figure.legends
    is_colour_bar = axes.get_label() == "<colorbar>"
    return {
        "series": [] if is_colour_bar else [*_bars(axes), *_outlines(axes), *_lines(axes), *_others(axes)],
        "title": "".join(axes.get_title(side) for side in ("left", "center", "right")) or figure.get_suptitle(),
        "xlabel": axes.get_xlabel() or figure.get_supxlabel(),
        "ylabel": axes.get_ylabel() or figure.get_supylabel(),
        "legend": [text.get_text() for legend in legends for text in legend.get_texts()],
    }


def _series(kind: str, x: Any, y: Any, axis: Any = None, reach: float = 1e-9) -> Series:
    xs, ys = [coordinate(_as_dated(each, axis)) for each in x], [coordinate(each) for each in y]
    named = _named_ticks(axis) if axis else {}

    def tick(at: Coordinate) -> Coordinate | None:
        if isinstance(at, str) or not named:
            return None
        nearest = min(named, key=lambda place: abs(place - at))
        return named[nearest] if abs(nearest - at) < reach else None

    return {"kind": kind, "x": xs, "y": ys, "ticks": [tick(at) for at in xs]}


def _as_dated(value: Any, axis: Any) -> Any:
    """On an axis of dates, matplotlib and pandas each count in their own way."""
    locator = axis and axis.get_major_locator()
    if not isinstance(value, (int, float, np.number)):
        return value
    if type(locator).__module__.startswith("pandas") and hasattr(axis.axes, "freq"):
        return sys.modules["pandas"].Period(ordinal=int(value), freq=axis.axes.freq)
    if "Date" in type(locator).__name__:
        return sys.modules["matplotlib.dates"].num2date(round(float(value), 8)).replace(tzinfo=None)
    return value


def _named_ticks(axis: Any) -> dict[float, Coordinate]:
    if type(axis.get_major_locator()).__name__ not in ("FixedLocator", "StrCategoryLocator"):
        return {}
    places = axis.get_majorticklocs()
    texts = axis.get_major_formatter().format_ticks(places)
    return {float(place): coordinate(text) for place, text in zip(places, texts, strict=True) if text}


def _bars(axes: Any) -> Iterator[Series]:
    for bars in axes.containers:
        if type(bars).__name__ == "BarContainer" and len(bars):
            boxes = np.array([[bar.get_x(), bar.get_width(), bar.get_y(), bar.get_height()] for bar in bars], float)
            is_upright = bars.orientation != "horizontal"
            start, width, _, length = boxes.T if is_upright else np.roll(boxes, 2, axis=1).T
            series = _series("bar", start + width / 2, length, axes.xaxis if is_upright else axes.yaxis, 0.5)
            is_numeric = not any(isinstance(each, str) for each in series["x"] + series["ticks"])
            if len(bars) > 1 and is_numeric and np.allclose(start[1:], (start + width)[:-1]):
                series = _series("histogram", [*start, start[-1] + width[-1]], length)
            yield series


def _outlines(axes: Any) -> Iterator[Series]:
    """Histograms drawn as steps."""
    for patch in axes.patches:
        if type(patch).__name__ == "StepPatch":
            yield _series("histogram", patch.get_data().edges, patch.get_data().values)
        elif type(patch).__name__ == "Polygon" and len(corners := patch.get_xy()) > 3:
            corners = corners[: int(np.argmax(corners[:, 0])) + 2]
            if len(corners) % 2 == 0 and (corners[::2, 0] == corners[1::2, 0]).all():
                yield _series("histogram", corners[::2, 0], corners[1:-1:2, 1])


def _lines(axes: Any) -> Iterator[Series]:
    for line in axes.lines:
        if line.get_transform() is axes.transData and len(line.get_xdata()):  # not axhline, nor a legend's sample
            kind = "scatter" if line.get_linestyle() == "None" else "line"
            yield _series(kind, line.get_xdata(), line.get_ydata(), axes.xaxis)


def _others(axes: Any) -> Iterator[Series]:
    for marks in axes.collections:
        if type(marks).__name__ == "PathCollection" and len(points := np.ma.filled(marks.get_offsets(), np.nan)):
            x, y = points[~np.isnan(points).any(axis=1)].T
            yield _series("scatter", x, y, axes.xaxis)
    if wedges := [patch for patch in axes.patches if type(patch).__name__ == "Wedge"]:
        yield _series(
            "pie", [each.get_label() for each in wedges], [(each.theta2 - each.theta1) / 360 for each in wedges]
        )
    for image in [*axes.images, *(each for each in axes.collections if type(each).__name__ == "QuadMesh")]:
        yield {
            "kind": "image",
            "x": [],
            "y": np.ma.filled(image.get_array().astype(float), np.nan).tolist(),
            "ticks": [],
        }
