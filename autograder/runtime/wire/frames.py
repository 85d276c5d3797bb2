"""Length-prefixed messages on a stream socket."""

import json
import socket
import struct
from typing import Any

HEADER = struct.Struct("<I")
MOST_TRUSTED_BYTES = 2**32 - 1


class WireError(Exception):
    """A value cannot cross, or the other side sent something that is not a message."""


def frame(payload: bytes) -> bytes:
    return HEADER.pack(len(payload)) + payload


def json_frame(message: Any) -> bytes:
    return frame(json.dumps(message).encode())


def receive_frame(link: socket.socket, most: int = MOST_TRUSTED_BYTES) -> bytes:
    (size,) = HEADER.unpack(_receive_exactly(link, HEADER.size))
    if size > most:
        raise WireError(f"a message of {size} bytes is past the limit of {most}")
    return _receive_exactly(link, size)


def send_json(link: socket.socket, message: Any) -> None:
    link.sendall(json_frame(message))


def receive_json(link: socket.socket) -> Any:
    return json.loads(receive_frame(link))


def take_frame(buffer: bytearray, most: int) -> bytes | None:
    """Remove and return the first message of `buffer`, if all of it has arrived."""
    if len(buffer) < HEADER.size:
        return None
    end = HEADER.size + HEADER.unpack_from(buffer)[0]
    if end > most:
        raise WireError("a message is past the size limit")
    if len(buffer) < end:
        return None
    payload = bytes(buffer[HEADER.size : end])
    del buffer[:end]
    return payload


def _receive_exactly(link: socket.socket, size: int) -> bytes:
    parts = []
    while size:
        part = link.recv(min(size, 2**22))
        if not part:
            raise EOFError("the other process has gone")
        parts.append(part)
        size -= len(part)
    return b"".join(parts)
