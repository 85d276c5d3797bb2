"""Makes empty figures ahead of time, in the warm parent.

Setting up its axes is half the cost of a figure that is never drawn. A plain `plt.subplots()` takes one
of these, and any other call, or any change of style, goes to matplotlib as usual.
"""

import functools
from typing import Any

_STOCK = 8


def stock_figures(plt: Any) -> None:
    create, new_figure, settings = plt.subplots, plt.figure, dict(dict.items(plt.rcParams))
    stock = [(figure := plt.Figure(), figure.subplots()) for _ in range(_STOCK)]

    @functools.wraps(create)
    def subplots(*arguments: Any, **keywords: Any) -> Any:
        size = keywords.get("figsize", settings["figure.figsize"])
        is_plain = arguments in ((), (1, 1)) and keywords.keys() <= {"figsize"} and _is_in_inches(size)
        if not (stock and is_plain and plt.figure is new_figure and dict.__eq__(plt.rcParams, settings)):
            return create(*arguments, **keywords)
        figure, axes = stock.pop()
        figure.set_size_inches(size)
        new_figure(FigureClass=lambda **_: figure)  # so that pyplot itself numbers and registers it
        return figure, axes

    plt.subplots = subplots


def _is_in_inches(size: Any) -> bool:
    return (
        type(size) in (tuple, list) and len(size) == 2 and all(type(side) in (int, float) and side > 0 for side in size)
    )
