"""Starts a warm parent, with none of the TA's variables or descriptors."""

import contextlib
import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

import platformdirs
import psutil

import autograder
from autograder.common.errors import GraderError
from autograder.common.files import remove_tree
from autograder.runtime.environment.choose import Environment
from autograder.runtime.forks.client import ForkServer
from autograder.runtime.forks.requests import EndChild, Setup
from autograder.runtime.wire.frames import receive_json
from autograder.runtime.wire.messages import order_frame

# Loads this package by its path: the course's environment does not have it, and the folder above
# it may hold our own versions of the course's libraries.
_BOOTSTRAP = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("autograder", sys.argv[1])
sys.modules["autograder"] = importlib.util.module_from_spec(spec)
sys.path += sys.argv[3:]
from autograder.runtime import warm_parent
warm_parent.main(int(sys.argv[2]))
"""
_INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "TZ")
_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "BLIS")

# Page faults take a fifth of a notebook that handles tables. The thresholds are those that glibc works its way up to.
_MALLOC_SETTINGS = f"glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold={2**25}:glibc.malloc.trim_threshold={2**26}"


class WarmParent:
    def __init__(self, environment: Environment, setup: Setup) -> None:
        self._lock = threading.Lock()
        self._connection, theirs = socket.socketpair()
        self._server = ForkServer(self._connection, "warm parent process")
        self.scratch = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.readable: list[str] = []
        command = [environment.python, "-P", "-c", _BOOTSTRAP, autograder.__file__, str(theirs.fileno())]
        try:
            with theirs:
                # In its own session it outlives a killed grader just long enough to clean up.
                self._process = subprocess.Popen(
                    command + ([environment.overlay] if environment.overlay else []),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=self._log,
                    cwd=self.scratch,
                    env=_variables(environment, self.scratch),
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            self._connection.sendall(
                order_frame(replace(setup, scratch=str(self.scratch), overlay=environment.overlay))
            )
        except BaseException:
            self._connection.close()
            remove_tree(self.scratch)
            raise

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def memory(self) -> int:
        return psutil.Process(self._process.pid).memory_info().rss

    def spawn(self, request: object, name: str) -> ForkServer:
        with self._lock:
            if not self.readable:
                self._await_warmth()
            return self._server.spawn_server(request, name)

    def end(self, server: ForkServer) -> None:
        server.close()
        with self._lock, contextlib.suppress(GraderError):  # a parent that has stopped has no children left
            self._server.ask(EndChild(server.pid))

    def close(self) -> None:
        self._connection.close()
        try:
            self._process.wait(10 if self.readable else 0)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._log.close()
        if self.scratch.exists():
            remove_tree(self.scratch)

    def _await_warmth(self) -> None:
        try:
            self.readable = receive_json(self._connection)
        except (EOFError, OSError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(5)  # for its traceback
            self._log.seek(0)
            lines = self._log.read().decode(errors="replace").splitlines()
            error = GraderError(f"the course's Python did not start: {''.join(lines[-1:])}")
            error.add_note("\n".join(lines))
            raise error from None


def _variables(environment: Environment, scratch: Path) -> dict[str, str]:
    """None of the TA's variables, but for the few that the libraries need to run on this machine."""
    variables = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    variables |= {f"{library}_NUM_THREADS": "1" for library in _THREAD_VARIABLES}
    if environment.python == sys.executable and sys.prefix == sys.base_prefix:
        variables["PYTHONUSERBASE"] = site.getuserbase()
    return variables | {
        "PATH": f"{Path(environment.python).parent}:/usr/local/bin:/usr/bin:/bin",
        "HOME": str(scratch),
        "IPYTHONDIR": str(scratch),
        "USER": "student",
        "SHELL": shutil.which("bash", path="/usr/bin:/bin") or "/bin/sh",
        "LANG": "C.UTF-8",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(platformdirs.user_cache_path("notebook-autograder") / "matplotlib"),
        "GLIBC_TUNABLES": _MALLOC_SETTINGS,
        "PYTHONHASHSEED": "0",
        "PYTHONBREAKPOINT": "0",
        "LOKY_MAX_CPU_COUNT": "1",  # n_jobs=-1 means the submission's share of the machine
        "GIT_CONFIG_NOSYSTEM": "1",  # git stops at a file that it may not read
        "PIP_NO_INDEX": "1",
        "VECLIB_MAXIMUM_THREADS": "1",
        "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
    }
