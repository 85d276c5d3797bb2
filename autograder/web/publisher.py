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
from collections.abc import Callable
from pathlib import Path

import autograder
from autograder.common.errors import GraderError, InputError, logging_failures
from autograder.gradebook.grades import GradeTable
from autograder.gradebook.store import Gradebook
from autograder.views.publish import publish

_QUIET_SECONDS, _MOST_SECONDS = 1.5, 20  # it writes once marking pauses, or has gone on for this long


class Publisher:
    def __init__(self, folder: Path, say: Callable[[str], None]) -> None:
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
        self.note_change()  # the machine may have gone down before the last server's changes were written

    def note_change(self) -> None:
        with contextlib.suppress(OSError):  # `_pass_on` tells of its end
            self._changes.write(b".")

    def close(self) -> None:
        self._changes.close()
        self._relay.join()

    def _pass_on(self, say: Callable[[str], None]) -> None:
        with self._messages:
            for line in self._messages:
                say(line.decode(errors="replace").rstrip())
        if self._process.wait():
            say("The table and the feedback are no longer kept current. The marks are saved: start this again.")


def _keep_current(folder: Path) -> None:
    changes = queue.SimpleQueue[bool]()  # True for a change, False for the end

    def listen() -> None:
        while os.read(0, 4096):
            changes.put(True)
        changes.put(False)

    threading.Thread(target=listen, daemon=True).start()
    table, is_open = None, True
    while is_open:
        is_open, deadline = changes.get(), time.monotonic() + _MOST_SECONDS
        with contextlib.suppress(queue.Empty):
            while is_open and time.monotonic() < deadline:
                is_open = changes.get(timeout=_QUIET_SECONDS)
        table = _publish(folder, table)


def _publish(folder: Path, earlier: GradeTable | None) -> GradeTable | None:
    try:
        with logging_failures(folder, (OSError, sqlite3.Error)), Gradebook(folder) as book:
            return publish(book, earlier=earlier, say=_tell)
    except (GraderError, InputError, OSError, sqlite3.Error) as error:
        _tell(f"The marks are saved, but the table and the feedback could not be written: {error}")
        return None


def _tell(text: str) -> None:
    with contextlib.suppress(OSError):  # the server may be gone
        os.write(1, f"{text}\n".encode(errors="replace"))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _keep_current(Path(sys.argv[1]))
