"""The student's end of the conversation with the judge: looks up names, calls functions, reports back."""

import builtins
import contextlib
import random
import socket
import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.runtime.student import operations
from autograder.runtime.student.references import References, is_container
from autograder.runtime.student.streams import Sink
from autograder.runtime.wire import conversation
from autograder.runtime.wire.bounds import MOST_PRINTED, Limit, LimitError
from autograder.runtime.wire.codec import Codec
from autograder.runtime.wire.conversation import Operation, Reply, Request, Turn
from autograder.runtime.wire.sharing import SharedValues

_MOST_WARNINGS = 20


class Answerer:
    def __init__(
        self,
        connection: socket.socket,
        namespace: dict[str, Any],
        sink: Sink,
        settle: Callable[[BaseException | None], None],
    ) -> None:
        self._connection, self._namespace, self._sink, self._settle = connection, namespace, sink, settle
        self._references = References(self._call_lent)
        self._codec = Codec(self._references.describe, self._references.resolve, is_container)
        self._shared = SharedValues()
        self._looked_up: dict[str, Any] = {}
        self._printed = 0
        self._serving = False
        self._calling = threading.RLock()  # student code may call a lent function from several threads
        self._operations: dict[Operation, Callable[..., Any]] = {
            **operations.OPERATIONS,
            "get": self._look_up,
            "set": lambda name, value: self._namespace.update({name: value}),
            "delete": lambda name: self._namespace.__delitem__(name),
            "names": lambda: tuple(name for name in self._namespace if type(name) is str),
        }

    def serve(self, namespace: dict[str, Any]) -> dict[str, Any]:
        """Until the judge has finished. Returns the variables that it looked up, as they now stand."""
        self._namespace, self._serving, self._printed = namespace, True, 0
        self._sink.reset(MOST_PRINTED)
        self._references.forget_classes()
        original, sys.stdout = sys.stdout, self._sink
        while (received := conversation.receive(self._connection))[0] is not Turn.RELEASE:
            self._answer(*received)
        sys.stdout, self._serving = original, False
        self._shared.clear()
        names, self._looked_up = self._looked_up, {}
        return {name: namespace.get(name) for name in names}

    def _look_up(self, name: str) -> tuple[bool, Any]:
        self._looked_up[name] = value = self._namespace.get(name)
        return name in self._namespace, value

    def _answer(self, turn: Turn, data: memoryview) -> None:
        shared = SharedValues() if turn is Turn.NESTED_REQUEST else self._shared
        try:
            # In one expression, so that the arguments and the result stay shared only if student code keeps them.
            encoded = self._codec.dumps(
                self._reply(self._codec.loads(data, shared)), shared, with_changes=turn is not Turn.LOOK_UP
            )
        except LimitError as error:
            reply = Reply(error=operations.as_raised(error), rebound=tuple(self._looked_up), limit=error.limit.name)
            encoded = self._codec.dumps(reply, shared)
        conversation.send(self._connection, Turn.REPLY, encoded)

    def _reply(self, request: Request) -> Reply:
        copies, self._references.arrivals = self._references.arrivals, []
        if request.random_states:
            np.random.set_state(request.random_states[0])
            random.setstate(request.random_states[1])
        errors = np.errstate(**dict(request.numpy_errors)) if request.numpy_errors else contextlib.nullcontext()
        value = failure = None
        with warnings.catch_warnings(record=True) as caught, errors:
            warnings.simplefilter("default")
            try:
                value = self._operations[request.operation](*request.arguments, **dict(request.keywords))
            except BaseException as error:
                failure = error
        self._settle(failure)
        given = (*request.arguments, *(each for _, each in request.keywords))
        same_as = next((place for place, each in enumerate(given) if each is value), None)
        is_bare_call = request.operation == "call" and len(given) == 1 and failure is None
        printed, limit, self._references.limit = self._sink.take(), self._references.limit, None
        self._printed += len(printed)
        limit = Limit.PRINTED if self._printed >= MOST_PRINTED else limit
        return Reply(
            value if same_as is None else None,
            None if failure is None else operations.as_raised(failure),
            same_as,
            printed,
            tuple(operations.as_raised(each.message) for each in caught[:_MOST_WARNINGS]),  # type: ignore[arg-type]
            tuple(name for name, seen in self._looked_up.items() if self._namespace.get(name) is not seen),
            tuple(copy.value for copy in copies if copy.has_changed()),
            is_bare_call and operations.is_constant(given[0], value),
            limit.name if limit else "",
        )

    def _call_lent(self, number: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if not self._serving:
            raise RuntimeError("this function existed only during a test")
        shared = SharedValues()
        request = Request("call", (number, *arguments), tuple(keywords.items()))
        with self._calling:
            conversation.send(self._connection, Turn.NESTED_REQUEST, self._codec.dumps(request, shared))
            while (received := conversation.receive(self._connection))[0] is not Turn.REPLY:
                self._answer(*received)
        reply: Reply = self._codec.loads(received[1], shared)
        if reply.error:
            raise getattr(builtins, reply.error.lineage.partition(":")[2])("in a function provided by the test")
        return reply.value
