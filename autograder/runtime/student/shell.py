"""An IPython shell that runs cells as Jupyter does, and renders only what someone will look at."""

import base64
import contextlib
import io
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from types import CodeType
from typing import Any, Protocol

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.otter import testfiles

_CHATTY_THREAD_PAUSE = 0.02
_INSTALL = re.compile(r"\b(pip[\d.]*|conda|mamba|micromamba|apt|apt-get)\s+(-\S+\s+)*(un)?install\b")
# Leading space, a pasted prompt, or any character that can begin a magic, a command or a call for help.
_NEEDS_IPYTHON = re.compile(r"\A\s|[%!?]|^[ \t]*(>>>|In \[|[,;/])", re.M)


class StatementObserver(Protocol):
    def before(self, code: CodeType) -> bool:
        """Whether to run this top-level statement."""

    def after(self, error: BaseException | None) -> bool:
        """Whether to go on with the cell."""


class ExitCalled(SystemExit):
    """From exit() or quit(). Jupyter runs the rest of the cell, and so do we."""


class Sink(io.TextIOBase):
    """A standard stream that keeps the start of what is printed, and says when it has had too much."""

    encoding = "utf-8"

    def __init__(self, keep: int, most: int, overflow: Callable[[], None]) -> None:
        self._most, self._overflow = most, overflow
        self._notebook_thread = threading.get_ident()
        self.reset(keep)

    def reset(self, keep: int) -> None:
        self._keep, self._count, self._from_background = keep, 0, 0
        self._parts: list[str] = []

    def take(self) -> str:
        text, self._parts = "".join(self._parts), []
        return text

    def write(self, text: str) -> int:
        if self._count < self._keep:
            self._parts.append(text[: self._keep - self._count])
        self._count += len(text)
        if threading.get_ident() != self._notebook_thread:
            self._from_background += len(text)
            if self._from_background > self._most:
                time.sleep(_CHATTY_THREAD_PAUSE)  # slowed, not stopped: it may hold a lock that the notebook needs
        elif self._count - self._from_background > self._most:
            self._overflow()
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open, so that later cells can still print."""


class _Formatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> tuple[Any, Any]:
        if testfiles.is_report(obj):
            obj._repr_html_()  # Otter draws a random emoji here, which moves the `random` module on
            return {}, {}
        shell = NotebookShell.instance()
        if shell.on_display or shell.draws_every_figure:
            return super().format(obj, include=["text/plain", "image/png"])
        # A student's own __repr__ is code that they wrote, so it runs.
        if getattr(type(obj), "__module__", "") == "__main__":
            super().format(obj)
        return {}, {}


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        if show := NotebookShell.instance().on_display:
            if image := data.get("image/png"):
                show("png", image if isinstance(image, str) else base64.b64encode(image).decode())
            elif "text/plain" in data:
                show("text", f"{data['text/plain']}\n")

    def clear_output(self, wait: bool = False) -> None:
        """Nothing is on a screen."""


class _Hook(DisplayHook):
    def quiet(self) -> bool:
        """IPython tokenises the cell to find a final semicolon."""
        history: Any = NotebookShell.instance().history_manager
        return ";" in "".join(history.input_hist_parsed[-1:]) and super().quiet()

    def write_output_prompt(self) -> None:
        """Jupyter prints no Out[n] on standard output."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        NotebookShell.instance().display_pub.publish(format_dict)


class NotebookShell(InteractiveShell):
    observer: StatementObserver | None = None
    on_display: Callable[[str, str], None] | None = None
    last_error: BaseException | None = None
    draws_every_figure = False
    _depth = 0

    async def run_code(self, code_obj: CodeType, result: Any = None, *, async_: bool = False) -> bool:
        if self._depth or self.observer is None:  # a magic such as %%capture runs cells of its own
            return await super().run_code(code_obj, result, async_=async_)
        if not self.observer.before(code_obj):
            return False
        self._depth, self.last_error = 1, None
        try:
            failed = await super().run_code(code_obj, None, async_=async_)
        finally:
            self._depth = 0
        error, self.last_error = self.last_error if failed else None, None
        return not self.observer.after(error)

    def transform_cell(self, raw_cell: str) -> str:
        """IPython tokenises each cell in Python, which plain code can do without."""
        if _NEEDS_IPYTHON.search(raw_cell) or ("\n" not in raw_cell.strip() and not raw_cell.startswith("grader.")):
            return super().transform_cell(raw_cell)
        return raw_cell + "\n"

    def should_run_async(self, raw_cell: str, **details: Any) -> bool:
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **details)

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        self.last_error = (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def system(self, cmd: str) -> None:
        command = self.var_expand(cmd, depth=1)
        if _INSTALL.search(command):
            print("Nothing is installed during grading. / Rien n'est installé pendant la correction.")
            self.user_ns["_exit_code"] = 1
            return
        # IPython's own needs a terminal device.
        streams: dict[str, Any] = {
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
            "errors": "replace",
        }
        with subprocess.Popen(command, shell=True, **streams) as process:
            if process.stdout and not command.rstrip().endswith("&"):
                shutil.copyfileobj(process.stdout, sys.stdout)
        self.user_ns["_exit_code"] = process.returncode

    def ask_exit(self) -> None:
        raise ExitCalled

    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen."""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return super().enable_matplotlib("inline")

    def init_virtualenv(self) -> None:
        """The environment is already the course's."""

    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)

    def _tee(self, channel: str) -> Any:
        return contextlib.nullcontext()  # IPython would keep every printed line in its history

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}


def create_shell() -> NotebookShell:
    config = Config()
    config.HistoryManager.enabled = False  # its thread would not survive a fork
    shell = NotebookShell.instance(config=config, displayhook_class=_Hook, display_pub_class=_Publisher)
    shell.register_magic_function(lambda line: None, magic_name="autosave")
    return shell
