"""ipykernel's own shell, without its sockets. It tells an observer of each statement."""

import asyncio
import builtins
import contextlib
import contextvars
import getpass
import os
import re
import subprocess
import sys
import weakref
from collections.abc import Callable, Coroutine
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any, NoReturn, Protocol, TypeVar

from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.error import StdinNotImplementedError
from traitlets import Type
from traitlets.config import Config

from autograder.runtime.student import display

_INSTALL = re.compile(r"\b(pip[\d.]*|conda|mamba|micromamba|apt|apt-get)\s+(-\S+\s+)*(un)?install\b")
# Leading space, a pasted prompt, or any character that can begin a magic, a command or a call for help.
_NEEDS_IPYTHON = re.compile(r"\A\s|[%!?]|^[ \t]*(>>>|In \[|[,;/])", re.M)
Value = TypeVar("Value")


class StatementObserver(Protocol):
    def before(self, code: CodeType) -> bool:
        """Whether to run this top-level statement."""

    def after(self, error: BaseException | None) -> bool:
        """Whether to go on with the cell."""


class ExitCalled(SystemExit):
    """From exit() or quit(). Jupyter runs the rest of the cell, and so do we."""


class NotebookShell(ZMQInteractiveShell):
    displayhook_class: Any = Type(display.ResultHook)
    display_pub_class: Any = Type(display.Publisher)
    is_autograder = True  # so `gradekit` leaves `forbid:` to the trusted process
    observer: StatementObserver | None = None
    last_error: BaseException | None = None
    _depth = 0
    _loop: asyncio.AbstractEventLoop | None = None

    def move_in(self, home: str) -> None:
        """Start as a kernel would in the current folder."""
        self.db.root = Path(home, ".ipython")  # for %store, %cd and %bookmark
        self.user_ns["_dh"][:] = [Path.cwd()]
        self._context = contextvars.copy_context()  # one for all cells: decimal and NumPy keep their settings there
        libraries = (at for at, path in enumerate(sys.path) if path.endswith(("site-packages", "dist-packages")))
        sys.path.insert(next(libraries, 0), "")
        sys.argv = ["ipykernel_launcher.py", "-f", os.path.join(home, "kernel.json")]

    def execute(self, source: str, *, is_numbered: bool) -> BaseException | None:
        """Run a notebook's cell, and return the error that kept it from starting, if any."""
        return self._in_event_loop(self._execute(source, is_numbered))

    def call_as_cell(self, function: Callable[[], None]) -> None:
        async def call() -> None:
            with self.builtin_trap:
                function()

        self._in_event_loop(call())

    def close_event_loop(self) -> bool:
        """Before a fork, since the children would share it. False if the notebook would miss it."""
        if self._loop is None:
            return True
        self._loop.close()
        asyncio.set_event_loop(None)
        loop, self._loop = weakref.ref(self._loop), None
        return loop() is None

    def _in_event_loop(self, steps: Coroutine[Any, Any, Value]) -> Value | None:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self._loop)
        task = self._loop.create_task(steps, context=self._context)
        while not task.done():  # the notebook may stop the loop, or leave a task that exits
            with contextlib.suppress(RuntimeError, SystemExit, KeyboardInterrupt, asyncio.CancelledError):
                self._loop.run_until_complete(task)
        return None if task.cancelled() else task.result()

    async def _execute(self, source: str, is_numbered: bool) -> BaseException | None:
        failure, result = None, None
        try:
            transformed = self.transform_cell(source)
        except Exception:
            transformed, failure = source, sys.exc_info()
        try:
            result = await self.run_cell_async(
                source, store_history=is_numbered, transformed_cell=transformed, preprocessing_exc_tuple=failure
            )
        except Exception as error:  # the notebook has broken IPython itself
            return error
        finally:
            self.events.trigger("post_execute")
            self.events.trigger("post_run_cell", result)
        return result.error_before_exec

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
        may_be_a_bare_magic = "\n" not in raw_cell.strip() and not raw_cell.startswith("grader.")
        if may_be_a_bare_magic or self.input_transformers_post or _NEEDS_IPYTHON.search(raw_cell):
            return super().transform_cell(raw_cell)
        return raw_cell + "\n"

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        self.last_error = (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def system(self, cmd: str) -> None:
        """ipykernel's own needs a terminal device, whose line endings this keeps."""
        command = self.var_expand(cmd, depth=1)
        if command.rstrip().endswith("&"):
            raise OSError("Background processes not supported.")
        if _INSTALL.search(command):
            print("Nothing is installed during grading. / Rien n'est installé pendant la correction.")
            self.user_ns["_exit_code"] = 1
            return
        arguments = [os.environ.get("SHELL", "sh"), "-c", command]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as process:
            while process.stdout and (text := process.stdout.read(2**16)):
                sys.stdout.write(text.replace("\n", "\r\n"))
        self.user_ns["_exit_code"] = process.returncode

    def ask_exit(self) -> None:
        raise ExitCalled

    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen."""

    def enable_matplotlib(self, gui: Any = None) -> Any:
        return super().enable_matplotlib("agg" if str(gui).lower() == "agg" else "inline")

    def init_display_formatter(self) -> None:
        self.display_formatter = display.Formatter(parent=self)
        self.configurables.append(self.display_formatter)  # type: ignore[arg-type]

    def _tee(self, channel: str) -> Any:
        return contextlib.nullcontext()  # IPython would keep every printed line in its history

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}


def create_shell() -> NotebookShell:
    # Notebooks and libraries tell Jupyter from a terminal by this name, and by the `kernel` attribute.
    NotebookShell.__name__ = NotebookShell.__qualname__ = ZMQInteractiveShell.__name__
    NotebookShell.__module__ = ZMQInteractiveShell.__module__
    config = Config(HistoryManager={"enabled": False}, IPKernelApp={})  # the history's thread would not survive a fork
    shell: Any = NotebookShell.instance(config=config)
    shell.kernel = SimpleNamespace(shell=shell, get_parent=lambda *_: {})
    shell.extension_manager.load_extension("storemagic")
    shell.db.get("dhist")  # IPython makes its folder on first use, which a confined process could not
    builtins.input = getpass.getpass = _refuse_input
    return shell


def _refuse_input(*_: Any, **__: Any) -> NoReturn:
    raise StdinNotImplementedError("raw_input was called, but this frontend does not support input requests.")
