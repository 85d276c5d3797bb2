"""Answers the system calls that the seccomp filter holds back.

Forks and signals wait because RLIMIT_NPROC does not bind root and counts per user, and Landlock sees signals
only from ABI 6. They are decided on register values, which the caller cannot change once it waits.

No call is let through on the strength of a path, which another thread could rewrite.
The broker copies it once, and makes the call itself inside the submission's folder (see `own_folder`).
"""

import errno
import os
import signal
import struct
from pathlib import Path

from autograder.runtime.sandbox import shared_memory, syscalls
from autograder.runtime.sandbox.notifications import Call, Unreachable
from autograder.runtime.sandbox.own_folder import OwnFolder

_MOST_SOCKETS = 256  # their queues are the kernel's memory, which no limit of ours counts
_ONLY_HELPED = ("rt_sigaction", *syscalls.MOVES, *syscalls.SHARED_MEMORY)  # no guard of ours rests on these
_ACTION_FLAGS, _FLAGS_OFFSET, _RESTART = struct.Struct("L"), struct.calcsize("P"), 0x10000000


class Broker:
    def __init__(self, group: int, home: str) -> None:
        self._group, self._home, self._folder = group, home, OwnFolder(home)
        self.has_sent_kill = False
        self.unsupported = ""  # the first thing that we refused, and that would have worked in Jupyter

    def answer(self, call: Call) -> None:
        """Whoever counts the processes must stop a fork before it gets here."""
        try:
            self._decide(call)
        except OSError as error:
            call.finish(error.errno or errno.EPERM)
        except Unreachable:
            self._refuse(call, f"the system call {call.name}, since this machine forbids tracing (see `doctor`)")

    def _decide(self, call: Call) -> None:
        if call.name in syscalls.FORKS:
            call.let_through()
        elif call.name in syscalls.SIGNALS:
            self._signal(call)
        elif call.name == "rt_sigaction":
            _restart_calls_after_handler(call)
        elif call.name in syscalls.SHARED_MEMORY:
            shared_memory.answer(call, self._home)
        elif call.name in syscalls.UNSUPPORTED:
            self._refuse(call, syscalls.UNSUPPORTED[call.name])
        elif call.name == "bind" and self._named_sockets() >= _MOST_SOCKETS:
            self._refuse(call, f"more than {_MOST_SOCKETS} Unix sockets at a time")
        else:
            self._folder.carry_out(call)
            call.finish()

    def _named_sockets(self) -> int:
        return Path("/proc/net/unix").read_bytes().count(os.fsencode(self._home))

    def _signal(self, call: Call) -> None:
        target = call.integer(0)
        if target not in (0, -self._group) and (target < 0 or os.getpgid(target) != self._group):
            call.finish(errno.EPERM)
            return
        self.has_sent_kill |= call.integer(2 if call.name == "tgkill" else 1) == signal.SIGKILL
        call.let_through()

    def _refuse(self, call: Call, feature: str) -> None:
        if call.name not in syscalls.SHARED_MEMORY:  # nearly all of those are about ordinary files
            self.unsupported = self.unsupported or feature
        if call.name in _ONLY_HELPED:
            call.let_through()
        else:
            call.finish(errno.EPERM)


def _restart_calls_after_handler(call: Call) -> None:
    """Add SA_RESTART to a handler for SIGCHLD.

    A real fork is never interrupted, but one that waits for us is, if an earlier child ends meanwhile.
    dash, which is /bin/sh on Debian, then gives up on its pipeline.
    """
    address = call.arguments[1] + _FLAGS_OFFSET
    (flags,) = _ACTION_FLAGS.unpack(call.read(address, _ACTION_FLAGS.size))
    call.write(address, _ACTION_FLAGS.pack(flags | _RESTART))
    call.let_through()
