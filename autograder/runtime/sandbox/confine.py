"""Confines the calling process, for good. It must have a single thread: Landlock binds only that one."""

import contextlib
import ctypes
import errno
import os
import resource
import signal
import site
import struct
import sys
import sysconfig

from autograder.runtime.sandbox import landlock, libc
from autograder.runtime.sandbox.policy import Policy

# Not all of /usr: containers keep their application, and so the TA's files, in /usr/src.
_SYSTEM_PATHS = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/include /usr/local/bin /usr/local/lib
    /usr/share/fonts /usr/share/fontconfig /usr/share/zoneinfo /usr/share/locale /usr/share/dict
    /etc/ld.so.cache /etc/localtime /etc/fonts /etc/mime.types /etc/ssl/certs /etc/ssl/openssl.cnf
    /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu /sys/fs/cgroup
"""
_NEW_LISTENER, _WAIT_KILLABLE = 8, 32


def installation_paths() -> list[str]:
    """Python and its libraries. Not all of `sys.path`, where an editable install puts the masters too."""
    paths = [*_SYSTEM_PATHS.split(), *site.getsitepackages(), sysconfig.get_path("stdlib")]
    paths += [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
    if site.ENABLE_USER_SITE:
        paths.append(site.getusersitepackages())
    for prefix in (sys.prefix, sys.base_prefix):
        paths += [os.path.join(prefix, part) for part in ("bin", "lib", "lib64", "share", "pyvenv.cfg")]
    return sorted({os.path.realpath(path) for path in paths if os.path.exists(path)})


def confine(policy: Policy, readable: list[str], writable: list[str], *, is_student: bool) -> int | None:
    """Apply the guards that `policy` names. For a student, return the descriptor that the broker reads."""
    libc.prctl(libc.SET_NO_NEW_PRIVILEGES, 1)
    if policy.landlock:
        landlock.restrict(policy.landlock, [*readable, "/proc/self"], [*writable, "/dev/null"])
    if policy.drop_capabilities:
        version_3_of_this_process = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
        libc.call("capset", version_3_of_this_process, bytes(24))
    program = policy.student_filter if is_student else policy.server_filter
    return _load_filter(policy.seccomp_call, program, listen=is_student) if program else None


def address_space_in_use() -> int:
    """What RLIMIT_DATA already counts against this process: its libraries, and their reserves."""
    if sys.platform != "linux":
        return 0
    with open("/proc/self/statm") as pages:
        return int(pages.read().split()[5]) * resource.getpagesize()


def limit_resources(memory: int, disk: int) -> None:
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_NOFILE, 512)
    _lower(resource.RLIMIT_FSIZE, disk)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # Python ignores it; dying of it names the limit
    if sys.platform == "linux":
        _lower(resource.RLIMIT_DATA, memory)


def volunteer_for_oom_killer() -> None:
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")


def _lower(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value))


def _load_filter(seccomp_call: int, program: bytes, *, listen: bool) -> int | None:
    instructions = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    if not listen:
        libc.system_call(seccomp_call, 1, 0, header)
        return None
    try:
        # Without this flag (Linux 5.19), a signal can make a fork fail while it waits for the broker.
        return libc.system_call(seccomp_call, 1, _NEW_LISTENER | _WAIT_KILLABLE, header)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
        return libc.system_call(seccomp_call, 1, _NEW_LISTENER, header)
