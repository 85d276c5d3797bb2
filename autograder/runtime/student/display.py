"""IPython's display machinery, which renders a library's object only if someone will see the result."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter

from autograder.otter import testfiles
from autograder.runtime.student import figures
from autograder.runtime.student.outputs import CellOutputs

_SENDERS_TO_THE_SCREEN = ("IPython.core.displayhook", "IPython.core.display_functions")
_LIBRARY_FOLDERS = ("/site-packages/", "/dist-packages/")


class Formatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> tuple[Any, Any]:
        if testfiles.is_report(obj):
            obj._repr_html_()  # Otter draws a random emoji here, which moves the `random` module on
            return {}, {}
        publisher = self.parent.display_pub  # type: ignore[union-attr]
        is_seen = type(publisher) is not Publisher or publisher.outputs is not None  # %%capture has its own
        if is_seen or sys._getframe(1).f_globals.get("__name__") not in _SENDERS_TO_THE_SCREEN:
            return super().format(obj, include, exclude)
        if figures.is_figure(obj):
            if self.formatters:  # Otter empties them during a doctest
                figures.postpone(obj)
        elif not _is_a_librarys(type(obj)):  # a student's own __repr__ is code that they wrote, so it runs
            super().format(obj, ["text/plain"] if type(obj).__module__ == "builtins" else include, exclude)
        return {}, {}


class Publisher(DisplayPublisher):
    outputs: CellOutputs | None = None  # of a cell that a person will look at

    @contextlib.contextmanager
    def switched_off(self) -> Iterator[None]:
        outputs, self.outputs = self.outputs, None
        try:
            yield
        finally:
            self.outputs = outputs

    def publish(self, data: dict[str, Any], *_: Any, transient: Any = None, update: bool = False, **__: Any) -> None:
        if self.outputs is not None:
            self.outputs.display(data, (transient or {}).get("display_id"), update=update)

    def clear_output(self, wait: bool = False) -> None:
        if self.outputs is not None:
            self.outputs.clear(wait=wait)


class ResultHook(DisplayHook):
    """Shows the value of a cell's last expression."""

    shell: Any

    def quiet(self) -> bool:
        """IPython tokenises the cell to find a final semicolon."""
        return ";" in "".join(self.shell.history_manager.input_hist_parsed[-1:]) and super().quiet()

    def write_output_prompt(self) -> None:
        """Jupyter prints no Out[n] on standard output."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.display_pub.publish(format_dict)


def _is_a_librarys(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return any(folder in file for folder in _LIBRARY_FOLDERS)
