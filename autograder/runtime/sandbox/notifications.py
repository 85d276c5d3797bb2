"""seccomp's notifications: a system call that waits in a student's process until the supervisor answers."""

import contextlib
import ctypes
import errno
import os
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.runtime.sandbox import libc, syscalls

_RECEIVE, _SEND, _IS_WAITING, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40082102, 0x40182103
_REQUEST = struct.Struct("QIIiIQ6q")
_RESPONSE = struct.Struct("QqiI")
_NEW_DESCRIPTOR = struct.Struct("QIIII")
_CONTINUE = _AT_THIS_NUMBER = 1
_LONGEST_PATH = 4096


class Unreachable(Exception):
    """This machine does not let us into the caller's memory, as under Yama's stricter settings."""


@dataclass(frozen=True)
class Call:
    listener: int
    id: int
    thread: int
    name: str
    arguments: tuple[int, ...]

    def integer(self, place: int) -> int:
        """An argument that the kernel reads as an int, whatever the rest of its register holds."""
        return ctypes.c_int(self.arguments[place]).value

    def read(self, address: int, size: int) -> bytes:
        with self._memory() as memory:
            return os.pread(memory, size, address).ljust(size, b"\0")

    def read_path(self, address: int) -> str:
        return os.fsdecode(self.read(address, _LONGEST_PATH).partition(b"\0")[0])

    def write(self, address: int, data: bytes) -> None:
        with self._memory() as memory:
            os.pwrite(memory, data, address)

    def descriptor_flags(self, number: int) -> int:
        found = re.search(r"flags:\s*(\d+)", Path(f"/proc/{self.thread}/fdinfo/{number}").read_text())
        return int(found[1], 8) if found else 0

    def give_descriptor(self, ours: int, flags: int, number: int | None = None) -> int:
        """Return the caller's number for it. A `number` that is given replaces whatever it was."""
        how = 0 if number is None else _AT_THIS_NUMBER
        order = _NEW_DESCRIPTOR.pack(self.id, how, ours, number or 0, flags & os.O_CLOEXEC)
        return libc.call("ioctl", self.listener, _ADD_DESCRIPTOR, order)

    def let_through(self) -> None:
        """The kernel then reads any memory again, so no guard may rest on what we read there."""
        self._respond(0, 0, _CONTINUE)

    def finish(self, error: int = 0, value: int = 0) -> None:
        """The call returns without being made."""
        self._respond(value, -error, 0)

    def _respond(self, value: int, error: int, flags: int) -> None:
        with contextlib.suppress(FileNotFoundError):  # the caller has died or been interrupted
            libc.call("ioctl", self.listener, _SEND, _RESPONSE.pack(self.id, value, error, flags))

    @contextlib.contextmanager
    def _memory(self) -> Iterator[int]:
        try:
            memory = os.open(f"/proc/{self.thread}/mem", os.O_RDWR)
        except PermissionError:
            self._require_waiting()
            raise Unreachable from None
        try:
            self._require_waiting()  # or its number could have passed to another process
            yield memory
        except OverflowError:
            raise OSError(errno.EFAULT, "bad address") from None
        finally:
            os.close(memory)

    def _require_waiting(self) -> None:
        libc.call("ioctl", self.listener, _IS_WAITING, struct.pack("Q", self.id))


def receive(listener: int) -> Call | None:
    buffer = ctypes.create_string_buffer(_REQUEST.size)
    try:
        libc.call("ioctl", listener, _RECEIVE, buffer)
    except (FileNotFoundError, InterruptedError):  # the caller died first
        return None
    call_id, thread, _, number, _, _, *arguments = _REQUEST.unpack(buffer.raw)
    return Call(listener, call_id, thread, syscalls.name_of(number), tuple(arguments))
