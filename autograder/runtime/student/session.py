"""Runs one notebook, statement by statement, and does what the supervisor says at each check."""

import dis
import functools
import os
import random
import socket
import sys
import threading
import time
import traceback
from types import CodeType
from typing import Any, NoReturn

import numpy as np

from autograder.model.result import CellError
from autograder.otter import failures
from autograder.runtime import seeds
from autograder.runtime.sandbox import disk
from autograder.runtime.student import adapters, background_output, conditions, figures
from autograder.runtime.student.answering import Answerer
from autograder.runtime.student.checks import Checks
from autograder.runtime.student.outputs import CellOutputs
from autograder.runtime.student.shell import ExitCalled, NotebookShell
from autograder.runtime.student.streams import Sink
from autograder.runtime.wire.messages import PROGRESS, Check, End, PlannedCell, RunNotebook, Unsupported, send_report

_LONGEST_HOME_FOR_SOCKETS = 107 - len("/pymp-12345678/listener-12345678")
_USERS_OF_SOCKETS = ("multiprocessing.managers", "multiprocessing.forkserver")
_SECONDS_TO_FILL_DISK = 0.02  # a quicker statement is not worth a look at the folder


class Session:
    def __init__(self, notebook: RunNotebook, home: str) -> None:
        self._home, self._folder = home, os.getcwd()
        self._shell = NotebookShell.instance()
        self._screen: Any = self._shell.display_pub
        overflow = functools.partial(self._stop, "output")
        self._sink, self._test_sink = (Sink(0, notebook.limits.output, overflow) for _ in range(2))
        self._colab = conditions.ColabImports()
        self._cell = self._statement = self._line = self._blank_lines = 0
        self._filename = ""
        self._started = time.monotonic()
        self._testing = False
        self._shell.move_in(home)
        self._shell.observer = self
        sys.path.append(self._folder)
        sys.stdout = sys.stderr = self._sink
        adapters.begin(self._check, notebook.datasets)
        seeds.reset()
        self._shell.user_ns["sys"] = sys  # Otter's own first cell leaves it there
        if notebook.provide_grader:
            self._shell.user_ns["grader"] = adapters.Notebook()
        conditions.remember_builtins()

    def run_cells(self, control: socket.socket, judge: socket.socket, progress: int, notebook: RunNotebook) -> None:
        """Called again after a fork, with the student's own cells, where the first ones are shared."""
        self._control, self._progress, self._notebook, self._pid = control, progress, notebook, os.getpid()
        answerer = Answerer(judge, self._shell.user_ns, self._test_sink, self.settle)
        self._checks = Checks(control, answerer, self._folder, self.settle)
        self._record_progress()
        for cell in notebook.cells:
            self._cell, self._statement, self._line, self._filename = cell.number, 0, 0, ""
            self._record_progress()
            if cell.source.strip() and (self._cell, 0) not in notebook.skipped:
                self._run_cell(cell)
            if cell.checks:
                self._shell.call_as_cell(functools.partial(self._check_all, cell.checks))

    def prepare_to_fork(self) -> bool:
        """False if a fork could not go on from here."""
        return self._shell.close_event_loop()

    def finish(self) -> None:
        self._shell.call_as_cell(lambda: self._wait(End(self._checks.rebound(self._shell.user_ns)), None))

    def _run_cell(self, cell: PlannedCell) -> None:
        source = cell.source
        self._blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
        self._sink.reset(0)
        self._screen.outputs = outputs = CellOutputs(self._cell, self._sink) if cell.shown else None
        self._colab.next_cell()
        if not source.startswith("%%"):
            self._seed()
        if error := self._shell.execute(source, is_numbered=cell.number > 0):
            self._report(error)
        self._screen.outputs = None
        for output in outputs.finish() if outputs else ():
            send_report(self._control, output)
        conditions.restore_broken_streams(self._sink)

    def _seed(self) -> None:
        seed, variable = self._notebook.seed, self._notebook.seed_variable
        if seed is not None and variable:
            self._shell.user_ns[variable] = seed
        elif seed is not None:
            np.random.seed(seed)
            random.seed(seed)

    def before(self, code: CodeType) -> bool:
        self._statement += 1
        self._filename = code.co_filename
        self._line = next((line for _, line in dis.findlinestarts(code) if line), 1) + self._blank_lines
        self._record_progress()
        self._started = time.monotonic()
        figures.watch()
        return (self._cell, self._statement) not in self._notebook.skipped

    def after(self, error: BaseException | None) -> bool:
        conditions.restore_broken_builtins()
        self.settle(error)
        if error is None or isinstance(error, ExitCalled) or self._colab.explains(error):
            return True
        self._report(error)
        return self._colab.failed_in_this_cell or self._notebook.keeps_going

    def settle(self, error: BaseException | None) -> None:
        """Called each time that student code hands control back, so that a limit is laid at the right door."""
        if os.getpid() != self._pid:  # the child of a bare os.fork() would go on as a second notebook
            os._exit(0)
        if isinstance(error, MemoryError):
            self._stop("memory")
        started, self._started = self._started, time.monotonic()
        was_slow = self._started - started > _SECONDS_TO_FILL_DISK
        if was_slow and disk.folder_exceeds(self._home, self._notebook.limits.disk):
            self._stop("disk")

    def _stop(self, cause: str) -> NoReturn:
        if os.getpid() == self._pid:
            self._record_progress(cause)
        os._exit(1)

    def _record_progress(self, cause: str = "") -> None:
        os.pwrite(self._progress, PROGRESS.pack(self._cell, self._statement, self._line, cause.encode()), 0)

    def _report(self, error: BaseException) -> None:
        frames = list(traceback.walk_tb(error.__traceback__))
        if feature := self._limit_behind(error, {frame.f_globals.get("__name__") for frame, _ in frames}):
            send_report(self._control, Unsupported(feature))
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._filename]
        if not lines and isinstance(error, SyntaxError):
            lines = [error.lineno or 1]
        line = lines[-1] + self._blank_lines if lines else self._line
        message = conditions.text_of(error).replace(self._folder, ".")[:1000]
        # From Python 3.13, a bracket left open raises a private kind of SyntaxError.
        kind = type(error).__name__.replace("_IncompleteInputError", "SyntaxError")
        report = CellError(self._cell, line, kind, message, self._line, failures.frames(error))
        send_report(self._control, report)

    def _limit_behind(self, error: BaseException, modules: set[object]) -> str:
        """What we could not give, where the broker never hears of the attempt."""
        if not isinstance(error, OSError | EOFError):
            return ""
        if "pty" in modules:
            return "a pseudo-terminal"
        if len(self._home) > _LONGEST_HOME_FOR_SOCKETS and not modules.isdisjoint(_USERS_OF_SOCKETS):
            return "multiprocessing's sockets, for which the path of the grader's TMPDIR is too long"
        return ""

    @property
    def _may_speak(self) -> bool:
        """Only the notebook's own thread talks to the supervisor, and not from inside a test."""
        return not self._testing and os.getpid() == self._pid and threading.current_thread() is threading.main_thread()

    def _check_all(self, names: list[str]) -> None:
        self._seed()
        for name in names:
            self._check(name, None)

    def _check(self, name: str, namespace: dict[str, Any] | None) -> None:
        if self._may_speak:
            self._wait(Check(str(name)), namespace)

    def _wait(self, report: Check | End, namespace: dict[str, Any] | None) -> None:
        self._testing = True
        with (
            self._screen.switched_off(),
            conditions.ordinary_conditions(),
            background_output.printing_to(self._sink),
            figures.watched_throughout(),
        ):
            send_report(self._control, report)
            self._checks.obey(self._shell.user_ns if namespace is None else namespace)
        self._testing = False
