"""Makes empty figures and their axes ahead of time, before the students are forked.

Setting up its axes is half the cost of a figure that is never drawn. A plain new figure or subplot takes one
from the stock. Any other call, or any change of style, goes to matplotlib as usual.
"""

import functools
from typing import Any

_SINGLE_FIGURES = 8


class _Stock:
    def __init__(self, plt: Any, grids: list[int]) -> None:
        from matplotlib.gridspec import SubplotSpec

        self._plt, self._sizes = plt, [1] * _SINGLE_FIGURES + grids
        self._new_figure, self._subplots, self._add_subplot = plt.figure, plt.subplots, plt.Figure.add_subplot
        self._spec, self._spec_of = SubplotSpec, vars(SubplotSpec)["_from_subplot_args"]
        self._settings: dict[str, Any] = {}
        self._unused: list[Any] = []
        self._spare_axes: dict[Any, list[Any]] = {}
        self._wanted = 1

    def fill(self) -> None:
        if not self._suits_the_style():
            self._spare_axes = {}
            for size in self._sizes:
                figure = self._plt.Figure()
                self._spare_axes[figure] = [self._add_subplot(figure) for _ in range(size)]
                for axes in self._spare_axes[figure]:
                    figure.delaxes(axes)
            self._unused, self._settings = list(self._spare_axes), self._style()

    def figure(self, *arguments: Any, **keywords: Any) -> Any:
        size = self._settings["figure.figsize"] if keywords.get("figsize") is None else keywords["figsize"]
        is_plain = not arguments and keywords.keys() <= {"figsize"} and _is_in_inches(size)
        if not (self._unused and is_plain and self._suits_the_style()):
            return self._new_figure(*arguments, **keywords)
        figure = min(self._unused, key=lambda each: abs(len(self._spare_axes[each]) - self._wanted))
        self._unused.remove(figure)
        figure.set_size_inches(size)
        return self._new_figure(FigureClass=lambda **_: figure)  # so that pyplot itself numbers and registers it

    def subplots(self, nrows: Any = 1, ncols: Any = 1, *arguments: Any, **keywords: Any) -> Any:
        self._wanted = nrows * ncols if type(nrows) is type(ncols) is int else 1
        try:
            return self._subplots(nrows, ncols, *arguments, **keywords)
        finally:
            self._wanted = 1

    def add_subplot(self, figure: Any, /, *arguments: Any, **keywords: Any) -> Any:
        is_plain = all(type(each) in (int, self._spec) for each in arguments) and all(
            name in ("sharex", "sharey") and value is None for name, value in keywords.items()
        )
        if not (self._spare_axes.get(figure) and is_plain and self._suits_the_style()):
            return self._add_subplot(figure, *arguments, **keywords)
        place = self._spec_of(figure, arguments or (1, 1, 1))
        axes = self._spare_axes[figure].pop()
        axes.set_subplotspec(place)
        return self._add_subplot(figure, axes)

    def _suits_the_style(self) -> bool:
        return self._style() == self._settings

    def _style(self) -> dict[str, Any]:
        return dict(dict.items(self._plt.rcParams), backend=None)  # %matplotlib inline only respells the backend


_stocks: list[_Stock] = []


def install(plt: Any, grids: list[int]) -> None:
    """`grids` has the number of axes in each of the assignment's larger figures."""
    stock = _Stock(plt, grids)
    stock.fill()
    for owner, name in ((plt, "figure"), (plt, "subplots"), (plt.Figure, "add_subplot")):
        setattr(owner, name, _in_place_of(getattr(owner, name), getattr(stock, name)))
    # After a cell with no plt.show(), pyplot would draw its figures for a screen that is not there.
    plt.draw_all = lambda force=False: None
    _stocks.append(stock)


def follow_the_style() -> None:
    """After the opening cells, where a course sets its own."""
    for stock in _stocks:
        stock.fill()


def _in_place_of(original: Any, replacement: Any) -> Any:
    return functools.wraps(original)(lambda *arguments, **keywords: replacement(*arguments, **keywords))


def _is_in_inches(size: Any) -> bool:
    return (
        type(size) in (tuple, list)
        and len(size) == 2
        and all(type(side) in (int, float) and 0 < side < 1000 for side in size)
    )
