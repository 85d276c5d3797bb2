"""Checks a plot by what it shows, whichever library call drew it."""

import functools
import importlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import figures, words
from .answer import Answer
from .by_name import variable
from .calling import is_stub, unanswered
from .compare import difference
from .context import is_in_master, notebook, with_name
from .difference import Difference, Terms, instead_of, loosely
from .figures import Panel, Series, coordinate
from .mistake import Mistake
from .show import is_pandas, show
from .words import Hint, Text, joined

_KINDS = {
    "line": Hint("une courbe", "a line plot"),
    "scatter": Hint("un nuage de points", "a scatter plot"),
    "bar": Hint("un diagramme à barres", "a bar chart"),
    "histogram": Hint("un histogramme", "a histogram"),
    "pie": Hint("un diagramme circulaire", "a pie chart"),
    "image": Hint("une image", "an image"),
}
Wording = bool | str | Iterable[str]


def plot(*arguments: Any, **keywords: Any) -> "Plot":
    """What the student's function of this name draws for the other arguments, or what their variable holds."""
    name, *rest = with_name(arguments)
    answer = variable(name)
    # A figure cannot cross to the judge, but its description can.
    beside_student = getattr(notebook(), "student_module", importlib.import_module)(figures.__name__)
    if not callable(answer.value):
        panels = beside_student.read(answer.value)
        return Plot(answer, panels, lambda: figures.read(answer.in_solution.get()))
    if is_stub(answer.value):
        raise unanswered(name)
    drawn = answer.through(
        functools.partial(beside_student.reading, answer.value),
        lambda: functools.partial(figures.reading, answer.in_solution.get()),
        tuple(rest),
        keywords,
    )
    return Plot(drawn, drawn.value, drawn.in_solution.get)


class Plot:
    def __init__(self, answer: Answer, panels: list[Panel], right_panels: Any, at: int = 0) -> None:
        self._answer, self._panels, self._right_panels, self._at = answer, panels, right_panels, at

    def __repr__(self) -> str:
        return self._answer.label()

    def panel(self, at: int) -> "Plot":
        """Of a figure with several, counted from 0."""
        return Plot(self._answer, self._panels, self._right_panels, at)

    def expect(
        self,
        kind: str,
        x: Any = None,
        y: Any = None,
        *,
        hint: Text = "",
        ordered: bool = False,
        tolerance: float | None = None,
        **texts: Wording,
    ) -> None:
        """`texts` are title, xlabel, ylabel and legend: True if it must be there, or words that it must hold."""
        if kind not in _KINDS:
            raise ValueError(f"a plot's kind is one of {', '.join(_KINDS)}")
        terms = Terms(tolerance, ordered)
        drawn = self._of_kind(kind, hint)
        if x is not None:
            self._fail_on(_data_difference(drawn, _described(kind, x, y, drawn), terms), hint)
        self._check_texts(texts, hint)

    def same_as_solution(
        self, *, hint: Text = "", ordered: bool = False, tolerance: float | None = None, **texts: Wording
    ) -> None:
        """The same kinds of mark and the same data. Texts count only where they are asked for, as in `expect`."""
        right = (self._panels if is_in_master() else self._right_panels())[self._at]["series"]
        for kind in dict.fromkeys(series["kind"] for series in right):
            expected = [series for series in right if series["kind"] == kind]
            self._fail_on(_data_difference(self._of_kind(kind, hint), expected, Terms(tolerance, ordered)), hint)
        self._check_texts(texts, hint)

    def _of_kind(self, kind: str, hint: Text) -> list[Series]:
        if self._at >= len(self._panels):
            self._fail_on(Difference("wrong shape", words.NO_PLOT), hint)
        everything = self._panels[self._at]["series"]
        drawn = [found for series in everything if (found := _seen_as(series, kind))]
        if not drawn:
            detail = instead_of(_KINDS[everything[0]["kind"]], _KINDS[kind])
            self._fail_on(Difference("wrong shape", words.PLOT_KIND, detail), hint)
        return drawn

    def _check_texts(self, texts: Mapping[str, Wording], hint: Text) -> None:
        if unknown := texts.keys() - words.PLOT_TEXTS.keys():
            raise TypeError(f"a plot has no {min(unknown)}: use {', '.join(words.PLOT_TEXTS)}")
        for name, wanted in texts.items():
            shown = self._panels[self._at][name]  # type: ignore[literal-required]
            entries = [loosely(entry) for entry in ([shown] if isinstance(shown, str) else shown) if entry.strip()]
            needed = [""] * wanted if isinstance(wanted, bool) else [wanted] if isinstance(wanted, str) else wanted
            for text in needed:
                if not any(loosely(str(text)) in entry for entry in entries):
                    detail = instead_of(show(shown) if entries else words.NOTHING, show(wanted)) if text else ""
                    self._fail_on(Difference("wrong value", words.PLOT_TEXTS[name], detail), hint)

    def _fail_on(self, found: Difference | None, hint: Text) -> None:
        if found:
            detail = joined(found.where and f"{found.where} →", found.detail) if found.detail else ""
            facts = {words.CHECKED: self._answer.label(), words.FIRST_DIFFERENCE: detail}
            raise Mistake(found.cause, found.problem, facts, advice=hint)


def _seen_as(series: Series, kind: str) -> Series | None:
    """Evenly spaced bars over numbers can be either a bar chart or a histogram, whatever their width."""
    x = series["x"]
    if (series["kind"], kind) == ("histogram", "bar"):
        return {"kind": kind, "x": list(np.convolve(x, [0.5, 0.5], "valid")), "y": series["y"], "ticks": []}
    if (series["kind"], kind) == ("bar", "histogram") and not any(
        isinstance(each, str) for each in x + series["ticks"]
    ):
        steps = np.diff(x)
        if len(steps) and np.allclose(steps, steps[0]):
            return {
                "kind": kind,
                "x": list(np.append(x, x[-1] + steps[0]) - steps[0] / 2),
                "y": series["y"],
                "ticks": [],
            }
    return series if series["kind"] == kind else None


def _described(kind: str, x: Any, y: Any, drawn: list[Series]) -> list[Series]:
    """The author's data in the form in which a figure is read."""
    if kind == "image":
        return [{"kind": kind, "x": [], "y": np.asarray(x, dtype=float).tolist(), "ticks": []}]
    if kind == "histogram":
        return [_binned(np.asarray(x, dtype=float), drawn[0])]
    if y is None:
        if not (isinstance(x, Mapping) or is_pandas(x, "Series", "DataFrame")):
            raise TypeError("give x and y, or a dict, a Series or a DataFrame")
        x, y = (list(x), list(x.values())) if isinstance(x, Mapping) else (x.index, x.to_numpy().T)
    rows = [list(row) for row in y] if np.ndim(y) > 1 else [list(y)]
    if kind == "pie":
        rows = [list(np.divide(row, np.sum(row))) for row in rows]
    return [{"kind": kind, "x": list(map(coordinate, x)), "y": list(map(coordinate, row)), "ticks": []} for row in rows]


def _binned(values: Any, drawn: Series) -> Series:
    """In the student's own bins, as counts or as the density or share that they chose."""
    values, edges = values[~np.isnan(values)], np.array(drawn["x"])
    slack = 1e-9 * (edges[-1] - edges[0])  # edges are read back from rectangles, with rounding
    counts = np.histogram(values, np.append(edges[:-1] - slack, edges[-1] + slack))[0]
    shares = counts / len(values)
    heights = [counts, shares / np.diff(edges), shares, 100 * shares]
    closest = min(heights, key=lambda each: abs(each - drawn["y"]).sum())
    left_out = [len(values) - counts.sum()] if counts.sum() < len(values) else []
    return {"kind": "histogram", "x": drawn["x"], "y": [*closest.tolist(), *left_out], "ticks": []}


def _data_difference(drawn: list[Series], expected: list[Series], terms: Terms) -> Difference | None:
    kind = expected[0]["kind"]
    if kind in ("scatter", "bar", "pie"):  # one call or several, in any order
        points = [point for series in expected for point in _points(series, by_tick=_is_categorical(series))]
        attempts = [[point for series in drawn for point in _points(series, by_tick=each)] for each in (True, False)]
        found = _best(difference(attempt, points, Terms(terms.tolerance, bool(terms.ordered))) for attempt in attempts)
    elif len(drawn) != len(expected):
        found = Difference(
            "wrong value", words.PLOT_DATA, words.SERIES_COUNT.fill(got=str(len(drawn)), expected=str(len(expected)))
        )
    else:
        found = _unmatched_series(list(drawn), expected, Terms(terms.tolerance))
    if found is None or found.cause == "wrong order":
        return found
    return Difference("wrong value", words.PLOT_DATA, found.detail, found.where)


def _unmatched_series(left: list[Series], expected: list[Series], terms: Terms) -> Difference | None:
    for right in expected:
        found = [_series_difference(series, right, terms) for series in left]
        if all(found):
            return found[0]
        del left[found.index(None)]
    return None


def _series_difference(series: Series, right: Series, terms: Terms) -> Difference | None:
    if found := difference(series["y"], right["y"], terms):
        return found.inside("y")
    names = right["ticks"] if _is_categorical(right) else right["x"]
    if not (found := difference(series["x"], names, terms)):
        return None
    # A long axis labels only some of its categories.
    pairs = [(a, b) for a, b in zip(_names(series), names, strict=False) if a is not None and b is not None]
    return None if pairs and all(a == b for a, b in pairs) else found.inside("x")


def _names(series: Series) -> list[Any]:
    return series["x"] if all(isinstance(each, str) for each in series["x"]) else series["ticks"]


def _is_categorical(series: Series) -> bool:
    """Whether its x are only positions, which the axis names."""
    is_named = any(tick is not None for tick in series["ticks"])
    return is_named and (series["kind"] == "bar" or set(series["x"]) == set(range(len(set(series["x"])))))


def _points(series: Series, *, by_tick: bool) -> list[tuple[Any, Any]]:
    ticks = series["ticks"] if by_tick and series["ticks"] else series["x"]
    return [(x if tick is None else tick, y) for x, tick, y in zip(series["x"], ticks, series["y"], strict=True)]


def _best(differences: Iterable[Difference | None]) -> Difference | None:
    found = list(differences)
    return found[0] if all(found) else None
