"""The student's side of whatever does not cross as data: their own objects, and what the test lends or copies."""

import importlib
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.runtime.wire.bounds import Limit
from autograder.runtime.wire.conversation import (
    ABILITIES,
    BASES,
    Copy,
    Handle,
    Lent,
    Module,
    Pickled,
    StudentClass,
    StudentObject,
)

CallLent = Callable[[int, tuple[Any, ...], dict[str, Any]], Any]

_CONTAINERS = (list, dict, set)
_PLAIN_VALUES: dict[str, Callable[[Any], Any]] = {
    "int": int.__index__,
    "float": float.__float__,
    "complex": complex.__complex__,
    "str": str.__str__,
    "bytes": bytes.__bytes__,
    "tuple": lambda value: tuple(tuple.__iter__(value)),
    "frozenset": lambda value: frozenset(frozenset.__iter__(value)),
}


class _LentFunction:
    def __init__(self, lent: Lent, call: CallLent) -> None:
        self._number, self._call = lent.number, call
        self.__name__ = self.__qualname__ = lent.name

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._call(self._number, arguments, keywords)

    def __deepcopy__(self, _: Any) -> "_LentFunction":
        return self


class _LentIterator:
    def __init__(self, lent: Lent, call: CallLent) -> None:
        self._number, self._call = lent.number, call

    def __iter__(self) -> "_LentIterator":
        return self

    def __next__(self) -> Any:
        return self._call(self._number, (), {})


@dataclass
class _Unpickled:
    source: Pickled
    value: Any
    state: bytes | None  # pickled again on arrival

    def has_changed(self) -> bool:
        return _pickled(self.value) != self.state


class References:
    def __init__(self, call_lent: CallLent) -> None:
        self._call_lent = call_lent
        self._objects: dict[int, Any] = {}
        self._classes: dict[int, StudentClass] = {}
        self._lent: dict[int, Any] = {}
        self._copies: dict[int, _Unpickled] = {}
        self._unchanged: dict[int, _Unpickled] = {}  # by id
        self.arrivals: list[_Unpickled] = []  # for the caller to take after each message, as is `limit`
        self.limit: Limit | None = None

    def forget_classes(self) -> None:
        """A cell may have given them new methods."""
        self._classes.clear()

    def describe(self, value: Any) -> StudentObject | StudentClass | Lent | Copy:
        kind = type(value)
        if kind is _LentFunction or kind is _LentIterator:
            return Lent(value._number)
        if (copy := self._unchanged.get(id(value))) and not is_container(kind):
            if not copy.has_changed():
                return Copy(copy.source.number, None)
            del self._unchanged[id(value)]
            return Copy(copy.source.number, self._object(value))
        return self._class(value) if issubclass(kind, type) else self._object(value)

    def resolve(self, description: Handle | Lent | Module | Pickled) -> Any:
        match description:
            case Handle(number):
                return self._objects[number]
            case Lent(number, _, is_iterator):
                kind = _LentIterator if is_iterator else _LentFunction
                return self._lent.setdefault(number, kind(description, self._call_lent))
            case Module(name):
                return self._loaded(importlib.import_module, name)
        return self._copy(description)

    def _copy(self, pickled: Pickled) -> Any:
        """The same one until the test changes its original, so that a random generator goes on where it was."""
        copy = self._copies.get(pickled.number)
        if copy is None or copy.source != pickled:
            if copy:
                self._unchanged.pop(id(copy.value), None)
            value = self._loaded(pickle.loads, pickled.data)
            copy = self._copies[pickled.number] = self._unchanged[id(value)] = _Unpickled(
                pickled, value, _pickled(value)
            )
        if id(copy.value) in self._unchanged:
            self.arrivals.append(copy)
        return copy.value

    def _loaded(self, load: Callable[[Any], Any], source: Any) -> Any:
        try:
            return load(source)
        except Exception:  # only the tests have it, so student code can do no more than pass it around
            self.limit = Limit.TEST_OBJECT
            return object()

    def _object(self, value: Any) -> StudentObject:
        self._objects[id(value)] = value
        kind = self._class(type(value))
        return StudentObject(id(value), kind, _PLAIN_VALUES[kind.base](value) if kind.base in _PLAIN_VALUES else None)

    def _class(self, kind: type) -> StudentClass:
        if id(kind) not in self._classes:
            self._objects[id(kind)] = kind
            base = next((each for each in BASES.values() if issubclass(kind, each)), object)
            abilities = _abilities(kind, base)
            if base in _CONTAINERS and not abilities.isdisjoint(vars(base)):
                # It has its own way to reach its items, so every method has to be the real one.
                abilities = _abilities(kind, object) | _public(base)
            base_name = "Exception" if issubclass(kind, Exception) else "" if base is object else base.__name__
            self._classes[id(kind)] = StudentClass(id(kind), lineage(kind), " ".join(sorted(abilities)), base_name)
        return self._classes[id(kind)]


def is_container(kind: type) -> bool:
    return issubclass(kind, _CONTAINERS)


def lineage(kind: type) -> str:
    return "\n".join(f"{base.__module__}:{base.__qualname__}" for base in kind.__mro__[:-1] or [kind])


def _abilities(kind: type, base: type) -> set[str]:
    """What the class does differently from its base."""
    names = ABILITIES | {"__array_interface__"} | _public(base)
    members = {name: vars(each)[name] for each in reversed(kind.__mro__) for name in vars(each).keys() & names}
    if isinstance(members.get("__array_interface__"), property):  # an image, for one
        members["__array__"] = members["__array_interface__"]
    found = {name for name, member in members.items() if member is not None and member is not vars(base).get(name)}
    found -= {name for name in found if members[name] is vars(object).get(name)}
    # Python would take a class with `__eq__` alone to be unhashable.
    return found | {"__hash__"} if "__eq__" in found and members["__hash__"] is not None else found


def _public(base: type) -> set[str]:
    return {name for name in vars(base) if not name.startswith("_")}


def _pickled(value: Any) -> bytes | None:
    try:
        return pickle.dumps(value)
    except Exception:
        return None
