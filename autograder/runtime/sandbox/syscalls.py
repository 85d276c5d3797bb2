"""The seccomp filter: an allow-list, compiled once by libseccomp and loaded after each fork.

It closes what Landlock leaves open: sockets, file modes and times, truncation before ABI 3, and
other processes. A student's forks and signals wait for the supervisor's word (see `broker`).
"""

import errno
import functools
import os
import tempfile
from typing import Any

from autograder.runtime.sandbox import landlock, libc

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range
    dup dup2 dup3 pipe pipe2 sendfile copy_file_range splice fadvise64 readahead fsync fdatasync flock
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask creat ftruncate mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 link linkat symlink symlinkat mknod mknodat
    mmap munmap mremap mprotect madvise msync mincore brk membarrier get_mempolicy mbind
    futex futex_waitv set_robust_list set_tid_address rseq arch_prctl restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    pause alarm setitimer getitimer timer_create timer_settime timer_gettime timer_delete
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    eventfd eventfd2 timerfd_create timerfd_settime timerfd_gettime
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
    execve execveat exit exit_group wait4 waitid
    getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getresuid getresgid
    getgroups getrlimit setrlimit getrusage getpriority getrandom getcpu uname sysinfo capget
    sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_min sched_get_priority_max
"""
FORKS = ("fork", "vfork", "clone")
SIGNALS = ("kill", "tkill", "tgkill")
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
def program(*, supervised: bool) -> bytes:
    """The filter for a student (supervised), or for a fork server, which starts and stops its own children."""
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))

    def add(action: int, name: str, *conditions: Any) -> None:
        if number(name) >= 0:  # not every architecture has every call
            rules.add_rule(action, name, *conditions)

    def masked(argument: int, mask: int, value: int) -> Any:
        return pyseccomp.Arg(argument, pyseccomp.MASKED_EQ, mask, value)

    def equal(argument: int, value: int) -> Any:
        return masked(argument, 0xFFFFFFFF, value)

    for name in _ALLOWED.split():
        add(pyseccomp.ALLOW, name)
    for name in _UNINSPECTABLE:
        add(pyseccomp.ERRNO(errno.ENOSYS), name)
    for name in ("listxattr", "llistxattr", "flistxattr", "getxattr", "lgetxattr", "fgetxattr"):
        add(pyseccomp.ERRNO(errno.ENOTSUP), name)  # which shutil.copy2 takes in its stride
    for name, flags in (("open", 1), ("openat", 2)):
        # O_TRUNC without write access empties a readable file, and early Landlock does not see it.
        add(pyseccomp.ALLOW, name, masked(flags, os.O_TRUNC, 0))
        for access in (os.O_WRONLY, os.O_RDWR):
            add(pyseccomp.ALLOW, name, masked(flags, os.O_ACCMODE, access))
    for name, argument, values in (("ioctl", 1, _IOCTLS), ("fcntl", 1, _FCNTLS), ("prctl", 0, _PRCTLS)):
        for value in values:
            add(pyseccomp.ALLOW, name, equal(argument, value))
    for name in ("prlimit64", "sched_setaffinity"):
        add(pyseccomp.ALLOW, name, equal(0, 0))
    # A connected pair of Unix stream sockets reaches nothing else, and asyncio needs one.
    add(pyseccomp.ALLOW, "socketpair", equal(0, 1), masked(1, 0xF, 1))
    ask = pyseccomp.NOTIFY if supervised else pyseccomp.ALLOW
    for name in (*FORKS, *SIGNALS):
        add(ask, name, *([masked(0, _NAMESPACE_OR_SIBLING, 0)] if name == "clone" else []))
    for name in ("setsid", "setpgid"):
        # Reported as done but not done: one kill of the process group must reach every descendant.
        add(pyseccomp.ERRNO(0) if supervised else pyseccomp.ALLOW, name)
    if not supervised:  # its children confine themselves further
        for call in (number("seccomp"), number("capset"), *landlock.CALLS):
            rules.add_rule(pyseccomp.ALLOW, call)
        for option in (libc.SET_PARENT_DEATH_SIGNAL, libc.SET_NO_NEW_PRIVILEGES):
            add(pyseccomp.ALLOW, "prctl", equal(0, option))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
