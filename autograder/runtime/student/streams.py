"""Standard output and error, for a notebook that nobody is watching."""

import io
import threading
import time
from collections.abc import Callable

_CHATTY_THREAD_PAUSE = 0.02


class Sink(io.TextIOBase):
    """A standard stream that keeps the start of what is printed, and says when it has had too much."""

    encoding = "UTF-8"

    def __init__(self, keep: int, most: int, overflow: Callable[[], None]) -> None:
        self._most, self._overflow = most, overflow
        self._notebook_thread = threading.get_ident()
        self.reset(keep)

    def reset(self, keep: int) -> None:
        self._keep, self._count, self._from_background = keep, 0, 0
        self._keep_until = keep
        self._parts: list[str] = []

    def keep_again(self) -> None:
        """What was printed so far has been cleared from the screen."""
        self._keep_until = self._count + self._keep

    def take(self) -> str:
        text, self._parts = "".join(self._parts), []
        return text

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        if self._count < self._keep_until:
            self._parts.append(text[: self._keep_until - self._count])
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
