"""The trusted process's handle on a fork server."""

import os
import socket
from typing import Any

from autograder.common.errors import GraderError
from autograder.runtime.wire.frames import receive_json
from autograder.runtime.wire.messages import send_order


class ForkServer:
    def __init__(self, connection: socket.socket, name: str, pid: int = 0) -> None:
        self._connection = connection
        self._name = name
        self.pid = pid

    def ask(self, request: object, descriptors: tuple[int, ...] = ()) -> Any:
        try:
            send_order(self._connection, (request, own_cores()), descriptors)
            return receive_json(self._connection)
        except (OSError, EOFError):
            raise GraderError(f"the {self._name} stopped") from None

    def spawn_server(self, request: object, name: str) -> "ForkServer":
        ours, theirs = socket.socketpair()
        with theirs:
            return ForkServer(ours, name, self.ask(request, (theirs.fileno(),)))

    def close(self) -> None:
        self._connection.close()


def own_cores() -> set[int]:
    """Those of the calling thread; none where the system does not say."""
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()
