"""Landlock: which files a process may touch. Rights that an older kernel lacks are left to seccomp."""

import ctypes
import os
import struct
from collections.abc import Iterable

from autograder.runtime.sandbox.libc import system_call

CALLS = _CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_CHAR, _MAKE_SOCKET, _MAKE_BLOCK = 1 << 6, 1 << 9, 1 << 11
_TRUNCATE, _DEVICE_IOCTL = 1 << 14, 1 << 15
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_NEVER = _MAKE_CHAR | _MAKE_SOCKET | _MAKE_BLOCK | _DEVICE_IOCTL
_RIGHTS_IN_ABI = {1: 13, 2: 14, 3: 15, 4: 15}  # 16 from ABI 5 on


def kernel_abi() -> int:
    """The kernel's Landlock version, or 0 if it has none."""
    try:
        return system_call(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def restrict(abi: int, readable: Iterable[str], writable: Iterable[str]) -> None:
    handled = (1 << _RIGHTS_IN_ABI.get(abi, 16)) - 1
    tcp = 0b11 if abi >= 4 else 0
    signals_and_abstract_sockets = 0b11 if abi >= 6 else 0
    attributes = struct.pack("QQQ", handled, tcp, signals_and_abstract_sockets)
    ruleset = system_call(_CREATE_RULESET, attributes, len(attributes), 0)
    for path in readable:
        _allow(ruleset, path, _READ)
    for path in writable:
        _allow(ruleset, path, handled & ~_NEVER)
    system_call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        target = os.open(path, os.O_PATH)
    except (FileNotFoundError, PermissionError):
        return
    if not os.path.isdir(path):
        rights &= _FILE_RIGHTS
    rule = ctypes.create_string_buffer(struct.pack("=Qi", rights, target))
    system_call(_ADD_RULE, ruleset, 1, rule, 0)
    os.close(target)
