"""The judge's end of the conversation with a student's process."""

import contextlib
import copy
import functools
import random
import socket
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.random  # NumPy loads it lazily, which every judge would pay for

from autograder.runtime.judge import exceptions
from autograder.runtime.judge.references import References
from autograder.runtime.judge.remote import remote_of
from autograder.runtime.wire import containers, conversation
from autograder.runtime.wire.bounds import Limit, LimitError, require
from autograder.runtime.wire.codec import Codec
from autograder.runtime.wire.conversation import Operation, Raised, Reply, Request, Turn
from autograder.runtime.wire.frames import WireError
from autograder.runtime.wire.sharing import SharedValues

_SEEDERS = {module: module.seed for module in (numpy.random, random)}


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._references = References(self)
        self._codec = Codec(self._references.describe, self._references.resolve)
        self._shared = SharedValues()
        self._depth = 0  # of requests that await their reply
        self._bound: dict[str, Any] = {}  # the proxies that names are known to stand for
        self._recalled: dict[tuple[Any, ...], Any] = {}
        self._reseeded = False
        self._numpy_errors = np.geterr().items()
        self.turn = 0  # moves on whenever student code may have run, and so changed a variable
        # These three are sticky, because a test may swallow the exception that reports them.
        self.broken = False
        self.limit = ""  # for staff: the first limit of the judge's own that this case has met
        self.forged = False  # in this case, an object has agreed with whatever it was shown
        for module, seed in _SEEDERS.items():
            vars(module)["seed"] = self._noting_reseed(seed)

    def request(self, operation: Operation, /, *arguments: Any, **keywords: Any) -> Any:
        if not self._depth and operation != "get":
            self._recalled.clear()
        return self._ask(operation, arguments, keywords)[0]

    def recall(self, operation: Operation, proxy: Any, *details: str) -> Any:
        """Ask once, until the test next runs student code. Otherwise `2.9 < x < 3.1` could get two answers."""
        key = (operation, id(proxy), *details)
        if key not in self._recalled:
            self._recalled[key] = self._ask(operation, (proxy, *details), {})[0], proxy
        return self._recalled[key][0]

    def call_without_arguments(self, proxy: Any) -> Any:
        """A defaultdict calls its factory for each missing key, which is too often to ask `lambda: 0` each time."""
        if ("call", id(proxy)) in self._recalled:
            return copy.deepcopy(self._recalled["call", id(proxy)][0])
        recalled, self._recalled = self._recalled, {}
        value, is_constant = self._ask("call", (proxy,), {})
        if is_constant:
            self._recalled = recalled | {("call", id(proxy)): (copy.deepcopy(value), proxy)}
        return value

    def look_up(self, name: str) -> Any:
        """A function is asked for once, since each reply tells which names have changed."""
        if name in self._bound:
            return self._bound[name]
        found, value = self.request("get", name)
        if not found:
            raise KeyError(name)
        if remote_of(value) and not issubclass(type(value), containers.BASES):
            self._bound[name] = value
        return value

    def fingerprint(self, value: Any) -> object:
        entry = self._shared.by_id.get(id(value))
        if entry and not entry.is_container:
            return entry.known  # as it has just crossed, which saves encoding a large table again
        return id(value) if remote_of(value) else self._codec.dumps(value)

    def note_limit(self, limit: Limit) -> None:
        if not self.forged:
            self.limit = self.limit or limit.value

    def note_forgery(self) -> None:
        self.forged, self.limit = True, ""

    def end_case(self) -> None:
        self._references.end_case()
        self._recalled.clear()
        self._shared.reset()
        self.limit, self.forged = "", False

    def release(self) -> None:
        self._bound.clear()
        with contextlib.suppress(WireError):
            self._send(Turn.RELEASE, b"")

    def _ask(self, operation: Operation, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, bool]:
        # Random state goes one way only: a student who set the judge's would choose the test's inputs.
        states = (np.random.get_state(), random.getstate()) if self._reseeded else None
        self._reseeded = False
        numpy_errors = tuple(np.geterr().items() - self._numpy_errors)
        request = Request(operation, arguments, tuple(keywords.items()), states, numpy_errors)
        try:
            reply = self._exchange(request)
        except LimitError as error:
            self.note_limit(error.limit)
            raise
        for name in reply.rebound:
            self._bound.pop(name, None)
        if reply.limit:
            self.note_limit(Limit[reply.limit])
        sys.stdout.write(reply.printed)
        for warning in reply.warnings:
            warnings.warn(exceptions.warning(warning), stacklevel=4)
        if reply.error:
            raise self._as_raised(reply.error, request)
        given = (*arguments, *keywords.values())
        return reply.value if reply.same_as is None else given[reply.same_as], reply.is_constant

    def _as_raised(self, raised: Raised, request: Request) -> Exception:
        error = exceptions.error(raised)
        # Inside all(map(answer, inputs)), a StopIteration would end the test early, as a pass.
        if isinstance(error, StopIteration) and (request.operation, request.arguments[1:]) != ("method", ("__next__",)):
            self.note_limit(Limit.CONTROL)
            return RuntimeError("StopIteration")
        return error

    def _exchange(self, request: Request) -> Reply:
        runs_code = request.operation != "get"
        turn = Turn.NESTED_REQUEST if self._depth else Turn.REQUEST if runs_code else Turn.LOOK_UP
        shared = SharedValues() if self._depth else self._shared
        self._depth += 1
        try:
            if runs_code and shared.by_number:
                shared.keep_if_affordable()
            self._send(turn, self._codec.dumps(request, shared, with_changes=runs_code))
            while (received := self._receive())[0] != Turn.REPLY:
                self._answer_call(received[1])
            self.turn += runs_code
            reply = self._codec.loads(received[1], shared)
        finally:
            self._depth -= 1
        require(type(reply) is Reply)
        return reply

    def _answer_call(self, data: memoryview) -> None:
        self.turn += 1
        self._bound.clear()
        self._recalled.clear()
        shared = SharedValues()
        try:
            request = self._codec.loads(data, shared)
            require(type(request) is Request)
            number, *arguments = request.arguments
            reply = self._codec.dumps(
                Reply(self._references.lent(number)(*arguments, **dict(request.keywords))), shared
            )
        except Exception as error:
            if isinstance(error, LimitError):
                self.note_limit(error.limit)
            # Only its kind: the message could hold an expected value.
            builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            reply = self._codec.dumps(Reply(error=Raised(f"builtins:{builtin.__name__}", "")))
        self._send(Turn.REPLY, reply)

    def _noting_reseed(self, seed: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(seed)
        def seed_both_sides(*arguments: Any, **keywords: Any) -> None:
            self._reseeded = True
            seed(*arguments, **keywords)

        return seed_both_sides

    def _send(self, turn: Turn, data: bytes) -> None:
        try:
            conversation.send(self._connection, turn, data)
        except OSError:
            raise self._break() from None

    def _receive(self) -> tuple[Turn, memoryview]:
        if self.broken:
            raise self._break()
        try:
            return conversation.receive(self._connection)
        except (OSError, EOFError, WireError):
            raise self._break() from None

    def _break(self) -> WireError:
        self.broken = True
        return WireError("the submission has gone")
