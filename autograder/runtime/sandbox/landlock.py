"""Landlock: which files a process may touch. Rights that an older kernel lacks are left to seccomp."""

import ctypes
import os
import struct
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.runtime.sandbox.libc import system_call

CALLS = _CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_CHAR, _MAKE_SOCKET, _MAKE_BLOCK = 1 << 6, 1 << 9, 1 << 11
_REFER, _TRUNCATE, _DEVICE_IOCTL = 1 << 13, 1 << 14, 1 << 15
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_NEVER = _MAKE_CHAR | _MAKE_SOCKET | _MAKE_BLOCK | _DEVICE_IOCTL
_SCOPE_SIGNALS = 2
# How many bits of each field of `Features` an ABI defines.
_BITS = {1: (13, 0, 0), 2: (14, 0, 0), 3: (15, 0, 0), 4: (15, 2, 0), 5: (16, 2, 0), 6: (16, 2, 2)}
NEWEST_ABI = max(_BITS)


@dataclass(frozen=True)
class Features:
    """What a ruleset handles, as the kernel's masks."""

    files: int = 0
    network: int = 0
    scopes: int = 0

    @property
    def moves_between_folders(self) -> bool:
        """Without this, every such rename or link fails with EXDEV."""
        return bool(self.files & _REFER)

    @property
    def scopes_signals(self) -> bool:
        return bool(self.scopes & _SCOPE_SIGNALS)


def kernel_abi() -> int:
    """The kernel's Landlock version, or 0 if it has none."""
    try:
        return system_call(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def probe(newest_abi: int = NEWEST_ABI) -> Features:
    """Ask the kernel for each feature in turn: RHEL 9.6 reports ABI 6 and lacks part of it."""
    masks = (
        sum(1 << bit for bit in range(bits) if _accepts(Features(**{field: 1 << bit})))
        for field, bits in zip(("files", "network", "scopes"), _BITS[newest_abi], strict=True)
    )
    return Features(*masks)


def restrict(features: Features, readable: Iterable[str], writable: Iterable[str]) -> None:
    """Binds the calling thread, and whatever it starts."""
    rules = dict.fromkeys(readable, _READ) | dict.fromkeys(writable, features.files & ~_NEVER)
    _enforce(features, rules)


def restrict_new_sockets(folder: str) -> None:
    """The calling thread can bind a socket to no path outside this folder."""
    _enforce(Features(files=_MAKE_SOCKET), {folder: _MAKE_SOCKET})


def _accepts(features: Features) -> bool:
    try:
        os.close(_new_ruleset(features))
    except OSError:
        return False
    return True


def _new_ruleset(features: Features) -> int:
    attributes = struct.pack("QQQ", features.files, features.network, features.scopes)
    return system_call(_CREATE_RULESET, attributes, len(attributes), 0)


def _enforce(features: Features, rules: dict[str, int]) -> None:
    ruleset = _new_ruleset(features)
    try:
        for path, rights in rules.items():
            _allow(ruleset, path, rights)
        system_call(_RESTRICT_SELF, ruleset, 0)
    finally:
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
