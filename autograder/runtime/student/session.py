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

from autograder.model.result import CellError, Output
from autograder.runtime.sandbox import disk
from autograder.runtime.student import adapters, background_output, conditions
from autograder.runtime.student.answering import Answerer
from autograder.runtime.student.checks import Checks
from autograder.runtime.student.shell import ExitCalled, NotebookShell, Sink
from autograder.runtime.wire.messages import Check, End, Unsupported, send_report
from autograder.runtime.wire.vocabulary import PROGRESS

_KEPT_CHARACTERS = 20_000
_MOST_IMAGE_CHARACTERS = 4 * 2**20
_SECONDS_TO_FILL_DISK = 0.02  # a quicker statement is not worth a look at the folder


class Session:
    def __init__(self, plan: dict[str, Any], home: str) -> None:
        self._home, self._folder = home, os.getcwd()
        self._shell = NotebookShell.instance()
        overflow = functools.partial(self._stop, "output")
        self._sink, self._test_sink = (Sink(0, plan["output"], overflow) for _ in range(2))
        self._colab = conditions.ColabImports()
        self._cell = self._statement = self._line = self._blank_lines = 0
        self._filename = ""
        self._started = time.monotonic()
        self._testing = False
        sys.path.insert(0, "")
        sys.path.append(self._folder)
        sys.stdout = sys.stderr = self._sink
        adapters.begin(self._check, plan["datasets"])
        self._shell.observer, self._shell.draws_every_figure = self, plan["tests_need_drawing"]
        self._shell.user_ns["sys"] = sys  # Otter's own first cell leaves it there
        if plan["provide_grader"]:
            self._shell.user_ns["grader"] = adapters.Notebook()
        conditions.remember_builtins()

    def run_cells(self, control: socket.socket, judge: socket.socket, progress: int, plan: dict[str, Any]) -> None:
        """Called again after a fork, with the student's own cells, where the opening ones are shared."""
        self._control, self._progress, self._plan, self._pid = control, progress, plan, os.getpid()
        self._skipped = {tuple(place) for place in plan.get("skipped", ())}
        answerer = Answerer(judge, self._shell.user_ns, self._test_sink, self.settle)
        self._checks = Checks(control, answerer, self._folder, self.settle)
        for cell in plan["cells"]:
            self._run_cell(cell)

    def finish(self) -> None:
        self._wait(End(self._checks.rebound(self._shell.user_ns)), None)

    def report_unsupported(self, feature: str) -> None:
        """The points that the notebook loses from here on are held for a person."""
        if os.getpid() == self._pid and threading.current_thread() is threading.main_thread():
            send_report(self._control, Unsupported(feature))

    def _run_cell(self, cell: dict[str, Any]) -> None:
        self._cell, self._statement, self._line, self._filename = cell["number"], 0, 0, ""
        self._record_progress()
        source = cell["source"]
        if source.strip() and (self._cell, 0) not in self._skipped:
            self._blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
            self._sink.reset(_KEPT_CHARACTERS if cell["shown"] else 0)
            self._shell.on_display = self._show if cell["shown"] else None
            self._colab.next_cell()
            if not source.startswith("%%"):
                self._seed()
            if error := self._shell.run_cell(source, store_history=True).error_before_exec:
                self._report(error)
            self._show("text", "")
            self._shell.on_display = None
            conditions.restore_broken_streams(self._sink)
        if cell["checks"]:
            self._seed()
            for name in cell["checks"]:
                self._check(name, None)

    def _seed(self) -> None:
        seed, variable = self._plan["seed"], self._plan["seed_variable"]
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
        return (self._cell, self._statement) not in self._skipped

    def after(self, error: BaseException | None) -> bool:
        conditions.restore_broken_builtins()
        self.settle(error)
        if error is None or isinstance(error, ExitCalled) or self._colab.explains(error):
            return True
        self._report(error)
        return self._colab.failed_in_this_cell

    def settle(self, error: BaseException | None) -> None:
        """Called each time that student code hands control back, so that a limit is laid at the right door."""
        if os.getpid() != self._pid:  # the child of a bare os.fork() would go on as a second notebook
            os._exit(0)
        if isinstance(error, MemoryError):
            self._stop("memory")
        started, self._started = self._started, time.monotonic()
        if self._started - started > _SECONDS_TO_FILL_DISK and disk.folder_exceeds(self._home, self._plan["disk"]):
            self._stop("disk")

    def _stop(self, cause: str) -> NoReturn:
        if os.getpid() == self._pid:
            self._record_progress(cause)
        os._exit(1)

    def _record_progress(self, cause: str = "") -> None:
        os.pwrite(self._progress, PROGRESS.pack(self._cell, self._statement, self._line, cause.encode()), 0)

    def _report(self, error: BaseException) -> None:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._filename]
        if not lines and isinstance(error, SyntaxError):
            lines = [error.lineno or 1]
        line = lines[-1] + self._blank_lines if lines else self._line
        message = conditions.text_of(error).replace(self._folder, ".")[:1000]
        send_report(self._control, CellError(self._cell, line, type(error).__name__, message))

    @property
    def _may_speak(self) -> bool:
        """Only the notebook's own thread talks to the supervisor, and not from inside a test."""
        return not self._testing and os.getpid() == self._pid and threading.current_thread() is threading.main_thread()

    def _show(self, kind: Any, data: str) -> None:
        if not self._may_speak:
            return
        most = _KEPT_CHARACTERS if kind == "text" else _MOST_IMAGE_CHARACTERS
        for output in (Output(self._cell, "text", self._sink.take()), Output(self._cell, kind, data[:most])):
            if output.data:
                send_report(self._control, output)

    def _check(self, name: str, namespace: dict[str, Any] | None) -> None:
        if self._may_speak:
            self._wait(Check(str(name)), namespace)

    def _wait(self, report: Check | End, namespace: dict[str, Any] | None) -> None:
        self._testing = True
        with conditions.ordinary_conditions(), background_output.printing_to(self._sink):
            send_report(self._control, report)
            self._checks.obey(self._shell.user_ns if namespace is None else namespace)
        self._testing = False
