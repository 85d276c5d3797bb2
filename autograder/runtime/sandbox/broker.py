"""Decides a student's forks and signals, which the seccomp filter holds until we answer.

RLIMIT_NPROC does not bind root and counts per user, and Landlock sees signals only from ABI 6.
Every decision here rests on register values, which the caller cannot change once it waits.
"""

import contextlib
import ctypes
import errno
import os
import struct
from dataclasses import dataclass

from autograder.runtime.sandbox import libc, syscalls

_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_REQUEST = struct.Struct("QIIiIQ6Q")
_RESPONSE = struct.Struct("QqiI")
_CONTINUE = 1


@dataclass(frozen=True)
class Request:
    id: int
    is_fork: bool
    target: int  # of a signal
    signal: int


def receive(listener: int) -> Request | None:
    buffer = ctypes.create_string_buffer(_REQUEST.size)
    try:
        libc.call("ioctl", listener, _RECEIVE, buffer)
    except (FileNotFoundError, InterruptedError):  # the caller died first
        return None
    request_id, _, _, call, _, _, *arguments = _REQUEST.unpack(buffer.raw)
    signal = arguments[2 if call == syscalls.number("tgkill") else 1]
    is_fork = call in map(syscalls.number, syscalls.FORKS)
    return Request(request_id, is_fork, ctypes.c_int(arguments[0]).value, ctypes.c_int(signal).value)


def stays_inside(request: Request, group: int) -> bool:
    """Whether a signal is aimed at the submission's own process group."""
    if request.target <= 0:
        return request.target in (0, -group)
    try:
        return os.getpgid(request.target) == group
    except OSError:
        return False


def answer(listener: int, request: Request, *, allow: bool) -> None:
    gone = request.target > 0 and not allow and not os.path.exists(f"/proc/{request.target}")
    refusal = -errno.ESRCH if gone else -errno.EPERM
    response = _RESPONSE.pack(request.id, 0, 0 if allow else refusal, _CONTINUE if allow else 0)
    with contextlib.suppress(FileNotFoundError):
        libc.call("ioctl", listener, _SEND, response)
