"""Writes the table and the feedback again after changes.

It is a process of its own, so that a large class's files never slow a marker down, and so that it finishes its job
however the server ends. It reads a byte for each change, and the end of its input tells it to write one last time.
"""

import contextlib
import os
import queue
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from pathlib import Path

import msgspec

import autograder
from autograder.common.errors import GraderError, InputError, logging_failures
from autograder.common.text import Say, storable
from autograder.gradebook.grades import GradeTable
from autograder.gradebook.store import Gradebook
from autograder.views.publish import publish

_QUIET_SECONDS, _MOST_SECONDS = 1.5, 20  # it writes once marking pauses, or has gone on for this long
_RETRY_SECONDS = 3


class _Report(msgspec.Struct):
    """One line of its output, after each writing."""

    notices: list[str] = []
    problem: str = ""


class Publisher:
    def __init__(self, folder: Path, say: Say) -> None:
        self.problem = ""  # why the last writing failed
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, folder.resolve()],
            cwd=Path(autograder.__file__).parents[1],  # not a folder where a student's module could be imported
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._changes, self._messages = self._process.stdin, self._process.stdout
        self._relay = threading.Thread(target=self._pass_on, args=[say], daemon=True)
        self._relay.start()

    def note_change(self) -> None:
        with contextlib.suppress(OSError):  # `_pass_on` tells of its end
            self._changes.write(b".")

    def close(self) -> None:
        self._changes.close()
        self._relay.join()

    def _pass_on(self, say: Say) -> None:
        with self._messages:
            for line in self._messages:
                report = msgspec.json.decode(line, type=_Report)
                if report.problem not in ("", self.problem):
                    say(f"The marks are saved, but the table and the feedback could not be written: {report.problem}")
                self.problem = report.problem
                for notice in report.notices:
                    say(notice)
        if self._process.wait():
            self.problem = "their writer has stopped: start `autograder mark` again"
            say(f"The marks are saved, but the table and the feedback are no longer written, since {self.problem}.")


def _keep_current(folder: Path) -> None:
    changes = queue.SimpleQueue[bool]()  # True for a change, False for the end

    def listen() -> None:
        while os.read(0, 4096):
            changes.put(True)
        changes.put(False)

    threading.Thread(target=listen, daemon=True).start()
    table, is_open = None, True
    while True:
        report, patience = _Report(), None
        try:
            table = _publish(folder, table, report.notices)
        except (GraderError, InputError, OSError, sqlite3.Error) as error:
            report.problem = storable(str(error))
            # A slip in a file is put right outside the application, so no change would tell of it.
            patience = _RETRY_SECONDS if isinstance(error, InputError) else None
        with contextlib.suppress(OSError):  # the server may be gone
            os.write(1, msgspec.json.encode(report) + b"\n")
        if not is_open:
            return
        is_open = _wait_for_a_pause(changes, patience)


def _publish(folder: Path, earlier: GradeTable | None, notices: list[str]) -> GradeTable:
    with logging_failures(folder, (OSError, sqlite3.Error)), Gradebook(folder) as book:
        return publish(book, earlier=earlier, say=lambda text: notices.append(storable(text)))


def _wait_for_a_pause(changes: queue.SimpleQueue[bool], patience: float | None) -> bool:
    """Return whether the server is still there."""
    is_open = True
    with contextlib.suppress(queue.Empty):
        is_open, deadline = changes.get(timeout=patience), time.monotonic() + _MOST_SECONDS
        while is_open and time.monotonic() < deadline:
            is_open = changes.get(timeout=_QUIET_SECONDS)
    return is_open


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _keep_current(Path(sys.argv[1]))
