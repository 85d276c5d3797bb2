"""The judge's end of the conversation with a student's process."""

import contextlib
import functools
import os
import pickle
import random
import socket
import sys
import warnings
from collections import deque
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
import numpy.random  # NumPy loads it lazily, which every judge would pay for

from autograder.runtime.judge import mirrors, proxies
from autograder.runtime.wire.codec import MOST_BYTES, Codec
from autograder.runtime.wire.frames import WireError, frame, receive_frame


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._codec = Codec(self._describe, self._resolve)
        self._lent: list[Callable[..., Any]] = []
        self._proxies: dict[int, Any] = {}
        self._bound: dict[str, Any] = {}  # the proxies that names are known to stand for
        self._reseeded = False
        # Sticky, because a test may swallow the exception that reports it.
        self.broken = False
        self.limit = ""  # for staff: the first limit of the judge's own that this case has met
        self.forged = False  # in this case, an object has agreed with whatever it was shown
        self.turn = 0  # moves on whenever student code may have run, and so changed a variable
        for module in (numpy.random, random):
            vars(module)["seed"] = self._noting_reseed(module.seed)

    def request(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any:
        self._send((operation, arguments, keywords, self._context()))
        while True:
            message = self._receive()
            self.turn += operation != "get"
            match message:
                case ("call", int(number), tuple(lent_arguments), dict(lent_keywords)):
                    self._bound.clear()
                    self._answer_call(number, lent_arguments, lent_keywords)
                case (
                    "return" | "raise" as outcome,
                    value,
                    int(same_as),
                    list(changes),
                    str(text),
                    list(warned),
                    list(rebound),
                ):
                    for name in rebound:
                        self._bound.pop(name, None)
                    given = [*arguments, *keywords.values()]
                    for position, changed in changes:
                        _update_in_place(given[position], changed)
                    sys.stdout.write(text)
                    for lineage, message in warned:
                        warnings.warn(mirrors.error(lineage, message, Warning), stacklevel=3)
                    if outcome == "raise":
                        raise mirrors.raised(value, may_end_iteration=arguments[1:] == ("__next__",))
                    return given[same_as] if same_as >= 0 else value
                case _:
                    self.broken = True
                    raise WireError("the submission's answer makes no sense")

    def look_up(self, name: str) -> Any:
        """A function is asked for once, since each reply tells which names have changed."""
        if name in self._bound:
            return self._bound[name]
        found, value = self.request("get", name)
        if not found:
            raise KeyError(name)
        if proxies.handle_of(value) is not None:
            self._bound[name] = value
        return value

    def fingerprint(self, value: Any) -> bytes:
        return self._codec.dumps(value)

    def end_case(self) -> None:
        """A reference lent for one case must not serve as the answer to another."""
        self._lent.clear()
        self.limit, self.forged = "", False

    def note_limit(self, sentence: str) -> None:
        self.limit = self.limit or sentence

    def release(self) -> None:
        self._bound.clear()
        with contextlib.suppress(WireError):
            self._send(("release", (), {}, None))

    def _context(self) -> tuple[Any, ...]:
        """The settings that a test expects to reach the code that it calls.

        Random state goes one way only: a student who set the judge's would choose the test's inputs.
        """
        states = (np.random.get_state(), random.getstate()) if self._reseeded else None
        self._reseeded = False
        return states, dict(np.geterr())

    def _noting_reseed(self, seed: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(seed)
        def seed_both_sides(*arguments: Any, **keywords: Any) -> None:
            self._reseeded = True
            seed(*arguments, **keywords)

        return seed_both_sides

    def _answer_call(self, number: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        try:
            self._send(("return", self._lent[number](*arguments, **keywords)))
        except Exception as error:
            # Only its kind: the message could hold an expected value.
            builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            self._send(("raise", builtin.__name__))

    def _send(self, message: Any) -> None:
        data = frame(self._codec.dumps(message))
        try:
            self._connection.sendall(data)
        except OSError:
            self.broken = True
            raise WireError("the submission has gone") from None

    def _receive(self) -> Any:
        if self.broken:
            raise WireError("the submission has gone")
        try:
            data = receive_frame(self._connection, MOST_BYTES)
        except (OSError, EOFError, WireError):
            self.broken = True
            raise WireError("the submission has gone") from None
        try:
            return self._codec.loads(data)
        except WireError:
            self.note_limit("A value could not be rebuilt in the judge.")
            raise

    def _describe(self, value: Any) -> tuple[str, Any]:
        if (handle := proxies.handle_of(value)) is not None:
            return "handle", handle
        if isinstance(value, ModuleType):
            return "module", value.__name__
        if callable(value) and not _is_from_library(value):
            number = next((n for n, lent in enumerate(self._lent) if lent is value), len(self._lent))
            self._lent[number : number + 1] = [value]
            return "lent", number
        # Safe in this direction only. A library function goes by name, so the student runs its own copy.
        return "pickle", pickle.dumps(value)

    def _resolve(self, description: Any) -> Any:
        match description:
            case ("lent", int(number)):
                return self._lent[number]
            case ("exception class", int(handle), list(lineage)):
                kind = mirrors.exception_class(lineage)
                proxies.remember_class(kind, handle)
                return kind
            case ("value", int(handle), list(lineage), value):
                return proxies.extended_value(self, handle, lineage, value)
            case ("proxy", int(handle), list(lineage), tuple(abilities)):
                if handle not in self._proxies:
                    self._proxies[handle] = proxies.create(self, handle, lineage, abilities)
                return self._proxies[handle]
        raise WireError


def _is_from_library(function: Any) -> bool:
    if isinstance(function, np.ufunc):
        return True
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    if module is None or getattr(module, getattr(function, "__name__", ""), None) is not function:
        return False
    return not (getattr(module, "__file__", None) or "").startswith(os.getcwd())


def _update_in_place(original: Any, changed: Any) -> None:
    kind = type(original)
    if kind is not type(changed):
        return
    if kind is np.ndarray:
        if original.size == changed.size and original.flags.writeable:
            original[...] = changed.reshape(original.shape)
    elif kind in (list, tuple) and len(original) == len(changed):
        for position, (old, new) in enumerate(zip(original, changed, strict=True)):
            if type(old) is type(new) is np.ndarray and (old.shape, old.dtype) == (new.shape, new.dtype):
                _update_in_place(old, new)
            elif kind is list:
                original[position] = new
    elif kind in (list, bytearray, deque):
        original.clear()
        original.extend(changed)
    elif issubclass(kind, (dict, set)):
        original.clear()
        original.update(changed)
    elif kind.__name__ in ("DataFrame", "Series"):
        original._update_inplace(changed)
