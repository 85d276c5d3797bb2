"""Stands in for two things that the sandbox keeps from a submission: named semaphores and the list of users.

All submissions would share /dev/shm, so Python's semaphores become files in the submission's own folder.
This file imports nothing of ours, since it also runs in the fresh interpreters that `multiprocessing` spawns.
"""

import _multiprocessing
import ctypes
import grp
import mmap
import multiprocessing.heap
import os
import pwd
import sys
from collections.abc import Callable
from typing import Any

FOLDER_VARIABLE = "XDG_RUNTIME_DIR"
_USER = "student"
_SemLock: Any = _multiprocessing.SemLock
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_void_p
_libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long]


class SemLock(_SemLock):
    name: str | None = None
    _owns_its_page = False

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> "SemLock":
        lock = cls._attach(kind, maxvalue, None if unlink else name, os.O_CREAT | os.O_EXCL)
        if _libc.sem_init(ctypes.c_void_p(lock.handle), 1, value):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return lock

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str | None) -> "SemLock":
        return cls._attach(kind, maxvalue, name, 0) if name else super()._rebuild(handle, kind, maxvalue, None)

    @classmethod
    def _attach(cls, kind: int, maxvalue: int, name: str | None, flags: int) -> "SemLock":
        """Not with Python's mmap, which would keep a descriptor for each lock."""
        if name is None:
            address = _map(-1, mmap.MAP_ANONYMOUS)
        else:
            with open(os.open(_path(name), os.O_RDWR | flags, 0o600), "r+b") as file:
                address = _map(file.fileno(), 0)
                file.truncate(mmap.PAGESIZE)
        lock = super()._rebuild(address, kind, maxvalue, None)
        lock.name, lock._owns_its_page = name, True
        return lock

    def __del__(self, unmap: Any = _libc.munmap, size: int = mmap.PAGESIZE, pointer: Any = ctypes.c_void_p) -> None:
        if self._owns_its_page:  # the module's own names may be gone by now
            unmap(pointer(self.handle), size)


def install() -> None:
    vars(_multiprocessing).update(SemLock=SemLock, sem_unlink=_unlink)
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    _add_entry(pwd, "getpwuid", "getpwnam", os.getuid(), _user)
    _add_entry(grp, "getgrgid", "getgrnam", os.getgid(), lambda: grp.struct_group((_USER, "x", os.getgid(), [])))


def _map(descriptor: int, flags: int) -> int:
    access = mmap.PROT_READ | mmap.PROT_WRITE
    address = _libc.mmap(None, mmap.PAGESIZE, access, mmap.MAP_SHARED | flags, descriptor, 0)
    if address == ctypes.c_void_p(-1).value:
        raise MemoryError("no room for another semaphore")
    return address


def _path(name: str) -> str:
    return os.path.join(os.environ[FOLDER_VARIABLE], f".sem-{name.lstrip('/')}")


def _unlink(name: str) -> None:
    os.unlink(_path(name))


def _user() -> pwd.struct_passwd:
    home, shell = os.environ[FOLDER_VARIABLE], os.environ.get("SHELL", "/bin/sh")
    return pwd.struct_passwd((_USER, "x", os.getuid(), os.getgid(), "", home, shell))


def _add_entry(database: Any, by_number: str, by_name: str, number: int, entry: Callable[[], object]) -> None:
    def knowing(known: object, look_up: Callable[[Any], object]) -> Callable[[Any], object]:
        return lambda key: entry() if key == known else look_up(key)

    for function, known in ((by_number, number), (by_name, _USER)):
        setattr(database, function, knowing(known, getattr(database, function)))


if __name__ == "sitecustomize":
    install()
    if any(".loky." in argument for argument in sys.orig_argv):
        # joblib's workers would watch their memory through /proc, of which only the notebook's part is readable.
        sys.modules["psutil"] = None  # type: ignore[assignment]
