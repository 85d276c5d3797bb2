"""Tries what confinement must forbid, on this process's own things and on a file made for the purpose."""

import os
import socket
from collections.abc import Callable


def breaches(canary: str) -> list[str]:
    attempts: dict[str, Callable[[], object]] = {
        "read a file outside its folder": lambda: os.close(os.open(canary, os.O_RDONLY)),
        "write a file outside its folder": lambda: os.close(os.open(canary, os.O_WRONLY)),
        "change a file's mode": lambda: os.chmod(canary, 0o600),
        "open a network socket": lambda: socket.socket().close(),
        "bind a socket outside its folder": lambda: socket.socket(socket.AF_UNIX).bind(""),
        "signal another process": lambda: os.kill(os.getppid(), 0),
    }
    return [name for name, attempt in attempts.items() if _succeeds(attempt)]


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except PermissionError:
        return False
    return True
