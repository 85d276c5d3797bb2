"""Draws a figure that nobody will see only when code looks at it again.

Jupyter draws each figure as it shows it, which takes most of a typical notebook's time. Drawing also settles
colours, positions and ticks, which a test can read. So while a figure waits to be drawn, every attribute of
matplotlib's artists is read through `_intercept`, which draws the figure first.

That would slow the building of the next figure, so a statement stops being watched once it turns to another one.
A test is watched throughout.
"""

import contextlib
import sys
import traceback
import warnings
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from IPython.core.pylabtools import print_figure

_SHOWING = ("matplotlib_inline.backend_inline", "matplotlib._pylab_helpers", "IPython.core.formatters")
# For each figure that has been shown, the drawings that it still lacks, with the style in force at the time.
_postponed: weakref.WeakKeyDictionary[Any, list[tuple[Callable[[Any], object], Any]]] = weakref.WeakKeyDictionary()


class _Watch:
    artist_class: Any = None
    is_testing = is_busy = False


def is_figure(value: object) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return module is not None and issubclass(type(value), module.Figure)


def postpone(figure: Any, draw: Callable[[Any], object] = print_figure) -> None:
    import matplotlib.artist

    _Watch.artist_class = matplotlib.artist.Artist
    _postponed.setdefault(figure, []).append((draw, dict(dict.items(matplotlib.rcParams))))
    watch()


def postpone_redrawing(plt: Any) -> None:
    """After each cell, pyplot also draws the open figures on their own canvases."""
    draw_all = plt.draw_all

    def draw_later(force: bool = False) -> None:
        if force or "inline" not in plt.get_backend():
            draw_all(force)
            return
        with _unwatched():
            for manager in plt._pylab_helpers.Gcf.get_all_fig_managers():
                if manager.canvas.figure.stale:
                    postpone(manager.canvas.figure, plt.Figure.draw_without_rendering)

    plt.draw_all = draw_later


def watch() -> None:
    if any(_postponed.values()) and "__getattribute__" not in vars(_Watch.artist_class):
        _Watch.artist_class.__getattribute__ = _intercept


@contextlib.contextmanager
def watched_throughout() -> Iterator[None]:
    watch()
    _Watch.is_testing = True
    try:
        yield
    finally:
        _Watch.is_testing = False


def _stop_watching() -> None:
    with contextlib.suppress(AttributeError):
        del _Watch.artist_class.__getattribute__


@contextlib.contextmanager
def _unwatched() -> Iterator[None]:
    _Watch.is_busy = True
    try:
        yield
    finally:
        _Watch.is_busy = False


def _intercept(artist: Any, name: str) -> Any:
    if name != "__class__" and not _Watch.is_busy:  # isinstance() asks for that one
        with _unwatched():
            _notice(artist)
    return object.__getattribute__(artist, name)


def _notice(artist: Any) -> None:
    # An artist's figure may be a subfigure, whose own is the whole.
    figure = getattr(getattr(artist, "figure", None), "figure", None)
    if figure is None or figure not in _postponed:
        if not _Watch.is_testing:
            _stop_watching()
    elif _postponed[figure] and not _is_being_shown():
        _stop_watching()
        _catch_up(figure)
        watch()


def _is_being_shown() -> bool:
    return any(frame.f_globals.get("__name__") in _SHOWING for frame, _ in traceback.walk_stack(None))


def _catch_up(figure: Any) -> None:
    import matplotlib

    drawings, _postponed[figure] = _postponed[figure], []
    for draw, style in drawings:
        # In Jupyter, what goes wrong here is printed under the cell, and the notebook goes on.
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"), matplotlib.rc_context():
            dict.update(matplotlib.rcParams, style)  # they have been validated once
            draw(figure)
