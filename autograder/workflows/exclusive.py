"""Keeps two runs of a command from working on one folder at once."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.common.errors import InputError


@contextlib.contextmanager
def exclusive(lock: Path, who: str) -> Iterator[None]:
    if lock.parent.is_file():
        raise InputError(f"{lock.parent} is a file: give -o a folder")
    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(lock, timeout=0):
            yield
    except Timeout:
        raise InputError(f"{who}; wait for it to finish") from None
