"""Writes our files in OUT. One that we did not write, or that was edited since, is never overwritten or deleted."""

import contextlib
import hashlib
import os
from collections.abc import Callable

from autograder.common.files import unused_name, write_atomically
from autograder.common.text import Say
from autograder.gradebook.store import Gradebook

KEPT = "kept"
_AT_A_TIME = 200


class Outputs:
    """`write` holds files back, to note many in one transaction, so call `flush` after the last."""

    def __init__(self, book: Gradebook, say: Say) -> None:
        self._book, self._say = book, say
        self._waiting: list[tuple[str, bytes, str]] = []

    def is_foreign(self, name: str) -> bool:
        digest = self._digest(name)
        return digest is not None and all(digest != ours for ours, _ in self._book.published(name))

    def write(self, name: str, make: Callable[[], bytes], source: str = "") -> None:
        """`source` stands for all that the file is made from, so that it is made only when that changes."""
        on_disk = self._digest(name)
        if source and (on_disk, source) in self._book.published(name):
            return
        self._waiting.append((name, make(), source))
        if len(self._waiting) >= _AT_A_TIME:
            self.flush()

    def write_now(self, name: str, data: bytes) -> None:
        self.write(name, lambda: data)
        self.flush(durable=True)

    def flush(self, *, durable: bool = False) -> None:
        waiting, self._waiting = self._waiting, []
        # Noted before they are written, so that after a kill they are still known as ours.
        self._book.add_published((name, _digest(data), source) for name, data, source in waiting)
        for name, data, _ in waiting:
            if self._digest(name) != _digest(data):
                self._keep_if_foreign(name)
                write_atomically(self._book.folder / name, data, durable=durable)

    def remove(self, name: str) -> None:
        path = self._book.folder / name
        if path.is_file() and not self.is_foreign(name):
            path.unlink()
            if "/" in name:
                with contextlib.suppress(OSError):
                    path.parent.rmdir()

    def _keep_if_foreign(self, name: str) -> None:
        if self.is_foreign(name):
            path, copy = self._book.folder / name, unused_name(self._book.folder / KEPT / name)
            write_atomically(copy, path.read_bytes(), durable=True, like=path)
            self._say(f"{path} was not as the grader had left it, so it is kept as {copy}.")

    def _digest(self, name: str) -> str | None:
        try:
            with open(os.path.join(self._book.folder, name), "rb") as file:
                return _digest(file.read())
        except FileNotFoundError:
            return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
