"""A fork server: on request it forks a child in a new process group, and later ends that group."""

import contextlib
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from typing import Any

from autograder.runtime.forks.requests import EndChild
from autograder.runtime.sandbox import libc
from autograder.runtime.wire.frames import send_json
from autograder.runtime.wire.messages import receive_order_with_descriptors

Role = Callable[[Any, list[int]], None]  # what a new child does with its request and descriptors
Service = Callable[[Any], Any]  # what the server does itself


def serve(
    connection: socket.socket, roles: dict[type, Role], services: dict[type, Service], *, patient: bool = False
) -> None:
    """Serve until the other end closes, even by being killed, and then leave no child behind.

    A patient server's children are servers too: they get the time to end their own children.
    """
    children: set[int] = set()
    try:
        while True:
            (request, cores), descriptors = receive_order_with_descriptors(connection)
            if cores:  # the server and its children follow the thread that is using them
                os.sched_setaffinity(0, cores)
            if type(request) in roles:
                reply = _fork(connection, roles[type(request)], request, descriptors)
                children.add(reply)
            elif isinstance(request, EndChild):
                children.discard(request.pid)
                reply = _end_group(request.pid)
            else:
                reply = services[type(request)](request)
            send_json(connection, reply)
    except (EOFError, ConnectionError):
        return
    finally:
        for pid in children:
            os.waitpid(pid, 0) if patient else _end_group(pid)


def adopt_orphans() -> None:
    if sys.platform == "linux":
        libc.prctl(libc.SET_CHILD_SUBREAPER, 1)


def _fork(connection: socket.socket, role: Role, request: object, descriptors: list[int]) -> int:
    pid = os.fork()
    if pid == 0:
        status = 1
        try:
            os.setpgid(0, 0)
            connection.close()
            role(request, descriptors)
            status = 0
        except (EOFError, ConnectionError):
            pass
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(status)
    with contextlib.suppress(OSError):  # whichever of the two runs first makes the group
        os.setpgid(pid, pid)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def _end_group(leader: int) -> int:
    """Kill and reap a whole process group. Return the leader's exit code, negative for a signal."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(leader, 0)[1])
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-leader, 0)
    return code
