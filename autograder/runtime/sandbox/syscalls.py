"""The seccomp filter: an allow-list, compiled once by libseccomp and loaded after each fork.

It closes what Landlock leaves open: sockets, file modes and times, truncation before ABI 3, and
other processes. A student's calls that are safe only with some arguments wait for the `broker`.
"""

import errno
import functools
import os
import signal
import socket
import tempfile
from collections.abc import Iterable
from typing import Any

from autograder.runtime.sandbox import landlock, libc

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range
    dup dup2 dup3 pipe pipe2 sendfile copy_file_range splice fadvise64 readahead fsync fdatasync flock
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask creat ftruncate mkdir mkdirat rmdir
    symlink symlinkat mknod mknodat
    mmap munmap mremap mprotect madvise msync mincore brk membarrier get_mempolicy mbind
    futex futex_waitv set_robust_list set_tid_address rseq arch_prctl restart_syscall
    rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    pause alarm setitimer getitimer timer_create timer_settime timer_gettime timer_delete
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    eventfd eventfd2 timerfd_create timerfd_settime timerfd_gettime
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt accept accept4
    execve execveat exit exit_group wait4 waitid
    getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid
    getgroups getrlimit setrlimit getrusage getpriority getrandom getcpu uname sysinfo capget
    sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_min sched_get_priority_max
"""
FORKS = ("fork", "vfork", "clone")
SIGNALS = ("kill", "tkill", "tgkill")
MOVES = ("rename", "renameat", "renameat2", "link", "linkat")
FILE_CHANGES = (
    *("chmod", "fchmod", "fchmodat", "chown", "lchown", "fchown", "fchownat"),
    *("utimensat", "truncate"),
)
SHARED_MEMORY = ("open", "openat", "unlink", "unlinkat")  # only in the forms that shm_open and shm_unlink use
SOCKET_NAMES = ("bind", "connect")
# They work in Jupyter, but reach things that all submissions would share, or that no limit of ours counts.
UNSUPPORTED = {
    **dict.fromkeys(("shmget", "semget", "msgget", "mq_open"), "message queues, or System V's shared memory"),
    **dict.fromkeys(("inotify_init", "inotify_init1"), "watching files with inotify"),
    "memfd_create": "files in memory (memfd_create)",
}
# Reported as done but not done. One kill of the process group must reach every descendant,
# and the broker makes a socket listen as it binds it.
_PRETENDED = ("setsid", "setpgid", "listen")
_ATTRIBUTES = [f"{prefix}{verb}xattr" for prefix in ("", "l", "f") for verb in ("list", "get", "set", "remove")]
_FCHMODAT2 = 452  # the same on every architecture, and newer than many a libseccomp
# These hide their arguments behind a pointer. On ENOSYS, libc falls back to the older call.
_UNINSPECTABLE = ("clone3", "openat2")
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
# Duplication, flags and locks. Not F_SETOWN, which would send signals to any process.
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38, 1030)
_PRCTLS = (15, 16)  # a thread's name
_NAMESPACE_OR_SIBLING = 0x7E020000 | 0x8000  # CLONE_NEW*, CLONE_PARENT


@functools.cache
def number(name: str) -> int:
    import pyseccomp

    return pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name)


@functools.cache
def name_of(code: int) -> str:
    import pyseccomp

    return pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, code).decode()


@functools.cache
def student_filter(*, brokers_moves: bool) -> bytes:
    import pyseccomp

    rules = _Rules(supervised=pyseccomp.NOTIFY)
    rules.add(pyseccomp.NOTIFY, (*FILE_CHANGES, *SOCKET_NAMES, *UNSUPPORTED))
    rules.add(pyseccomp.NOTIFY if brokers_moves else pyseccomp.ALLOW, MOVES)
    rules.add(pyseccomp.ERRNO(0), _PRETENDED)
    rules.add(pyseccomp.ERRNO(0), ["setpriority"], _equal(1, 0))  # its own: waiting for a core is not charged
    is_sigchld, sets_nothing = pyseccomp.Arg(0, pyseccomp.EQ, signal.SIGCHLD), pyseccomp.Arg(1, pyseccomp.EQ, 0)
    rules.add(pyseccomp.ALLOW, ["rt_sigaction"], pyseccomp.Arg(0, pyseccomp.NE, signal.SIGCHLD))
    rules.add(pyseccomp.ALLOW, ["rt_sigaction"], is_sigchld, sets_nothing)
    rules.add(pyseccomp.NOTIFY, ["rt_sigaction"], is_sigchld, pyseccomp.Arg(1, pyseccomp.NE, 0))
    return rules.compile()


@functools.cache
def server_filter() -> bytes:
    """For a fork server, which starts and stops its own children. They confine themselves further."""
    import pyseccomp

    rules = _Rules(supervised=pyseccomp.ALLOW)
    # With no tracer this refuses the call, but unlike ERRNO it gives way to the answer of a student's filter.
    rules.add(pyseccomp.TRACE(0), (*FILE_CHANGES, *SOCKET_NAMES, *UNSUPPORTED, "setpriority", "listen"))
    rules.add(pyseccomp.ALLOW, (*MOVES, "rt_sigaction", "setsid", "setpgid", "seccomp", "capset", *landlock.CALLS))
    for option in (libc.SET_PARENT_DEATH_SIGNAL, libc.SET_NO_NEW_PRIVILEGES):
        rules.add(pyseccomp.ALLOW, ["prctl"], _equal(0, option))
    return rules.compile()


class _Rules:
    """What both filters have. `supervised` is the action for forks, signals and shared memory."""

    def __init__(self, supervised: int) -> None:
        from pyseccomp import ALLOW, ERRNO, SyscallFilter

        self._filter = SyscallFilter(ERRNO(errno.EPERM))
        self.add(ALLOW, _ALLOWED.split())
        self.add(ERRNO(errno.ENOSYS), (*_UNINSPECTABLE, _FCHMODAT2))
        self.add(ERRNO(errno.ENOTSUP), (*_ATTRIBUTES, "fallocate"))  # as on a file system without them
        for name, flags in (("open", 1), ("openat", 2)):
            # O_TRUNC without write access empties a readable file, and early Landlock does not see it.
            self.add(ALLOW, [name], _masked(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
            self.add(ALLOW, [name], _masked(flags, os.O_ACCMODE, os.O_WRONLY))
            self.add(ALLOW, [name], _masked(flags, os.O_ACCMODE | os.O_NOFOLLOW, os.O_RDWR))
            self.add(supervised, [name], _masked(flags, os.O_ACCMODE | os.O_NOFOLLOW, os.O_RDWR | os.O_NOFOLLOW))
        self.add(supervised, ["unlink"])
        self.add(supervised if number("unlink") < 0 else ALLOW, ["unlinkat"])
        for name, argument, values in (("ioctl", 1, _IOCTLS), ("fcntl", 1, _FCNTLS), ("prctl", 0, _PRCTLS)):
            for value in values:
                self.add(ALLOW, [name], _equal(argument, value))
        self.add(ALLOW, ("prlimit64", "sched_setaffinity"), _equal(0, 0))
        # A Unix stream socket reaches nothing but its pair, unless the broker binds or connects it.
        self.add(ALLOW, ("socket", "socketpair"), _equal(0, socket.AF_UNIX), _masked(1, 0xF, socket.SOCK_STREAM))
        self.add(ALLOW, ["setsockopt"], _equal(1, socket.SOL_SOCKET), _equal(2, socket.SO_REUSEADDR))
        self.add(supervised, ("fork", "vfork", *SIGNALS))
        self.add(supervised, ["clone"], _masked(0, _NAMESPACE_OR_SIBLING, 0))

    def add(self, action: int, calls: Iterable[str | int], *conditions: Any) -> None:
        for call in calls:
            if (code := number(call) if isinstance(call, str) else call) >= 0:  # not every architecture has each
                self._filter.add_rule(action, code, *conditions)

    def compile(self) -> bytes:
        with tempfile.TemporaryFile() as file:
            self._filter.export_bpf(file)
            file.seek(0)
            return file.read()


def _masked(argument: int, mask: int, value: int) -> Any:
    import pyseccomp

    return pyseccomp.Arg(argument, pyseccomp.MASKED_EQ, mask, value)


def _equal(argument: int, value: int) -> Any:
    return _masked(argument, 0xFFFFFFFF, value)
