"""Values as bounded data.

A message is a JSON tree followed by raw buffers, which its nodes consume in order. JSON's own scalars stand for
themselves; every other node is a list that starts with a tag:

    ["tuple" | "frozenset" | "list", *items]
    ["fill", shell, *items]        another container
    ["bytes", size]
    [tag of `values`, *parts]      a value that one fixed constructor builds
    [name of a record, *fields]    see `conversation`; defaults at the end are left out
    ["object", description]        whatever is not plain, through the two hooks
    ["share", number, node]        a mutable value or a shell: new to `SharedValues`, or changed
    ["link", number]               one that is there already

A long row of items is a single column node, whose tag starts with "#". The tree is [whether `SharedValues` was reset,
the numbers to forget, [the value, *shared values that changed], *rounds], where a round fills shared containers.
Decoding only ever calls fixed constructors: nothing is imported, evaluated or unpickled.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.runtime.wire.bounds import MOST_BYTES, MOST_TREE_BYTES, Limit, LimitError, require
from autograder.runtime.wire.conversation import Reply, Request
from autograder.runtime.wire.decoder import Decoder
from autograder.runtime.wire.encoder import Encoder
from autograder.runtime.wire.frames import HEADER
from autograder.runtime.wire.sharing import SharedValues

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Codec:
    """`describe` turns any other object into a plain description; `resolve` turns that into an object.

    `is_container` picks the subclasses of list, dict and set whose items cross. Their description is their shell.
    """

    def __init__(
        self,
        describe: Callable[[Any], Any],
        resolve: Callable[[Any], Any],
        is_container: Callable[[type], bool] = lambda _: False,
    ) -> None:
        self._describe, self._resolve, self._is_container = describe, resolve, is_container

    def dumps(self, value: Any, shared: SharedValues | None = None, *, with_changes: bool = True) -> bytes:
        shared = shared or SharedValues()
        try:
            encoder = Encoder(self._describe, self._is_container, shared)
            nodes = encoder.message(value, with_changes=with_changes)
            del value  # if the caller has let go of it too, nothing in it need stay shared
            forgotten = shared.forget_unused() if with_changes else []
            tree = _to_json([shared.was_reset, forgotten, *nodes]).encode("utf-8", "surrogatepass")
            require(len(tree) <= MOST_TREE_BYTES, Limit.TREE)
            require(HEADER.size + len(tree) + encoder.size <= MOST_BYTES, Limit.BYTES)
        except Exception as error:
            shared.reset()
            raise _as_limit(error) from error
        shared.was_reset = False
        return b"".join([HEADER.pack(len(tree)), tree, *encoder.buffers])

    def loads(self, data: bytes | memoryview, shared: SharedValues | None = None) -> Any:
        shared = shared or SharedValues()
        try:
            (size,) = HEADER.unpack_from(data)
            require(size <= MOST_TREE_BYTES and len(data) <= MOST_BYTES)
            body = memoryview(data)[HEADER.size :]
            was_reset, forgotten, *nodes = json.loads(str(body[:size], "utf-8", "surrogatepass"))
            if was_reset:
                shared.clear()
            value = Decoder(self._resolve, shared, body[size:]).message(*nodes)
            for number in forgotten:
                shared.forget(number)
        except Exception as error:
            shared.reset()
            raise _as_limit(error) from error
        return value


def _as_limit(error: Exception) -> LimitError:
    if isinstance(error, LimitError):
        return LimitError(error.limit)
    return LimitError(Limit.DEPTH if isinstance(error, RecursionError) else Limit.UNREADABLE)


def warm_codec(*values: Any) -> None:
    """Before forking: Python specialises code only once it has run a few times, in each process anew."""
    codec, here, there = Codec(repr, str), SharedValues(), SharedValues()
    for _ in range(1 if values else 30):
        arguments = (values, {"a": np.eye(2)}, np.float64(1), object(), str(np.allclose(1, 1)))
        request = codec.loads(codec.dumps(Request("call", arguments), here), there)
        codec.loads(codec.dumps(Reply([*request.arguments]), there), here)
