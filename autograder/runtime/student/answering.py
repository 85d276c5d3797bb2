"""The student's end of the conversation with the judge: looks up names, calls functions, reports back."""

import builtins
import copy
import importlib
import inspect
import operator
import pickle
import random
import socket
import sys
import warnings
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.runtime.student import conditions
from autograder.runtime.student.shell import Sink
from autograder.runtime.wire.codec import Codec
from autograder.runtime.wire.frames import frame, receive_frame
from autograder.runtime.wire.vocabulary import ABILITIES

_KEPT_CHARACTERS = 2**20
_MOST_WARNINGS = 20
_MUTABLE = (np.ndarray, list, tuple, dict, set, bytearray, deque)
_IMMUTABLE_VALUES: dict[type, Callable[[Any], Any]] = {
    int: int.__index__,
    float: float.__float__,
    str: str.__str__,
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
}


class _Lent:
    """A function that stays in the judge."""

    def __init__(self, number: int, call: Callable[..., Any]) -> None:
        self.number, self._call = number, call
        self.__name__ = "function"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call(self.number, arguments, keywords)


class Answerer:
    def __init__(
        self,
        connection: socket.socket,
        namespace: dict[str, Any],
        sink: Sink,
        settle: Callable[[BaseException | None], None],
    ) -> None:
        self._connection, self._namespace, self._sink, self._settle = connection, namespace, sink, settle
        self._codec = Codec(self._describe, self._resolve)
        self._objects: dict[int, Any] = {}
        self._looked_up: dict[str, Any] = {}
        self._serving = False
        self._operations: dict[str, Callable[..., Any]] = {
            **_OPERATIONS,
            "get": self._look_up,
            "set": lambda name, value: self._namespace.update({name: value}),
            "delete": lambda name: self._namespace.__delitem__(name),
            "names": lambda: [name for name in self._namespace if type(name) is str],
        }

    def serve(self, namespace: dict[str, Any]) -> dict[str, Any]:
        """Until the judge has finished. Returns the variables that it looked up, as they now stand."""
        self._namespace, self._serving = namespace, True
        self._sink.reset(_KEPT_CHARACTERS)
        original, sys.stdout = sys.stdout, self._sink
        while (request := self._receive())[0] != "release":
            self._answer(*request)
        sys.stdout, self._serving = original, False
        names, self._looked_up = self._looked_up, {}
        return {name: namespace.get(name) for name in names}

    def _look_up(self, name: str) -> tuple[bool, Any]:
        self._looked_up[name] = value = self._namespace.get(name)
        return name in self._namespace, value

    def _answer(self, operation: str, arguments: tuple[Any, ...], keywords: dict[str, Any], context: Any) -> None:
        given = [*arguments, *keywords.values()]
        before = {place: self._snapshot(value) for place, value in enumerate(given) if _is_mutable(value)}
        states, numpy_errors = context
        if states:
            np.random.set_state(states[0])
            random.setstate(states[1])
        failure = None
        with warnings.catch_warnings(record=True) as caught, np.errstate(**numpy_errors):
            warnings.simplefilter("default")
            try:
                outcome, value = "return", self._operations[operation](*arguments, **keywords)
            except BaseException as error:
                failure, outcome, value = error, "raise", _describe_error(error)
        self._settle(failure)
        warned = [(_lineage(each.category), str(each.message)) for each in caught[:_MOST_WARNINGS]]
        same_as = next((place for place in before if given[place] is value), -1)
        rebound = [name for name, seen in self._looked_up.items() if self._namespace.get(name) is not seen]
        try:
            changes = [(place, given[place]) for place in before if self._snapshot(given[place]) != before[place]]
            reply = self._codec.dumps((outcome, value, same_as, changes, self._sink.take(), warned, rebound))
        except Exception as error:
            reply = self._codec.dumps(("raise", _describe_error(error), -1, [], "", [], rebound))
        self._connection.sendall(frame(reply))

    def _snapshot(self, value: Any) -> object:
        is_numbers = type(value) is np.ndarray and not value.dtype.hasobject
        return (value.shape, value.tobytes()) if is_numbers else self._codec.dumps(value)

    def _call_lent(self, number: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if not self._serving:
            raise RuntimeError("this function existed only during a test")
        self._connection.sendall(frame(self._codec.dumps(("call", number, arguments, keywords))))
        while True:
            match self._receive():
                case ("return", value):
                    return value
                case ("raise", name):
                    raise getattr(builtins, name)("in a function provided by the test")
                case request:
                    self._answer(*request)

    def _receive(self) -> Any:
        return self._codec.loads(receive_frame(self._connection))

    def _describe(self, value: Any) -> tuple[Any, ...]:
        kind = type(value)
        if kind is _Lent:
            return "lent", value.number
        self._objects[id(value)] = value
        if issubclass(kind, type) and issubclass(value, Exception):
            return "exception class", id(value), _lineage(value)
        for base, plain in _IMMUTABLE_VALUES.items():
            if issubclass(kind, base):
                return "value", id(value), _lineage(kind), plain(value)
        return "proxy", id(value), _lineage(kind), _abilities(kind)

    def _resolve(self, description: tuple[str, Any]) -> Any:
        kind, content = description
        if kind == "handle":
            return self._objects[content]
        if kind == "lent":
            return _Lent(content, self._call_lent)
        try:
            return importlib.import_module(content) if kind == "module" else pickle.loads(content)
        except Exception:  # of a class that only the tests have: the case fails, so `build` does not seal it
            return object()


def _is_mutable(value: Any) -> bool:
    return issubclass(type(value), _MUTABLE) or type(value).__name__ in ("DataFrame", "Series")


def _abilities(kind: type) -> tuple[str, ...]:
    members = {name: vars(base)[name] for base in reversed(kind.__mro__) for name in vars(base).keys() & ABILITIES}
    return tuple(sorted(name for name, member in members.items() if member is not None))


def _lineage(kind: type) -> list[tuple[str, str]]:
    return [(str(base.__module__), base.__qualname__) for base in kind.__mro__[:-1] or [kind]]


def _describe_error(error: BaseException) -> tuple[Any, ...]:
    simple = all(type(argument) in (str, int, float, bool, type(None)) for argument in error.args)
    text = conditions.text_of(error)
    return _lineage(type(error)), text, error.args if simple else (text,)


def _signature(function: Any) -> list[tuple[Any, ...]]:
    return [
        (each.name, int(each.kind), *([] if each.default is each.empty else [each.default]))
        for each in inspect.signature(function).parameters.values()
    ]


def _contents(container: Any) -> Any:
    return next(base(container) for base in (list, dict, set) if isinstance(container, base))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (getattr, setattr, repr, str, dir, format, isinstance, issubclass)},
    "call": operator.call,
    "method": lambda target, name, *arguments: getattr(type(target), name)(target, *arguments),
    "operator": lambda name, left, right: getattr(operator, name)(left, right),
    "eq": operator.eq,
    "contains": operator.contains,
    "import": importlib.import_module,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "array": np.asarray,
    "signature": _signature,
    "contents": _contents,
}
