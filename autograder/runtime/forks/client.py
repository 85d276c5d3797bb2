"""The trusted process's handle on a fork server."""

import os
import socket
from typing import Any

from autograder.common.errors import GraderError
from autograder.runtime.wire.frames import receive_json, send_json


class ForkServer:
    def __init__(self, connection: socket.socket, name: str, pid: int = 0) -> None:
        self._connection = connection
        self._name = name
        self.pid = pid

    def ask(self, action: str, descriptors: tuple[int, ...] = (), **request: Any) -> Any:
        try:
            socket.send_fds(self._connection, [b"!"], descriptors)
            send_json(self._connection, {"do": action, "cores": _own_cores(), **request})
            return receive_json(self._connection)
        except (OSError, EOFError):
            raise GraderError(f"the {self._name} process stopped") from None

    def spawn_server(self, role: str, **request: Any) -> "ForkServer":
        ours, theirs = socket.socketpair()
        with theirs:
            return ForkServer(ours, role, self.ask(role, (theirs.fileno(),), **request))

    def close(self) -> None:
        self._connection.close()


def _own_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
