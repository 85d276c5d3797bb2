"""Stand-ins for functions and objects that stay in the student's process.

A proxy is never asked for a verdict. Comparisons and arithmetic go across only between two of the
student's own objects: with a value of the test's, an object could simply agree with everything.
"""

import contextlib
import inspect
import numbers
import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from autograder.runtime.judge import mirrors
from autograder.runtime.wire.vocabulary import ABILITIES, OPERATORS, UNARY_ABILITIES

_VERDICT_METHODS = frozenset(
    (
        *("equals", "eq", "ne", "lt", "le", "gt", "ge", "isin", "between", "compare", "all", "any"),
        *("startswith", "endswith", "issubset", "issuperset", "isdisjoint", "sub", "difference"),
        *("symmetric_difference", "_typ"),
    )
)
# Any other could mislead a library: __array_interface__, for one, is a raw pointer.
_READABLE_DUNDERS = frozenset(
    (
        *("__name__", "__qualname__", "__dict__", "__code__", "__defaults__", "__annotations__"),
        *("__bases__", "__mro__", "__sklearn_is_fitted__"),
    )
)
_CONTAINERS = {("builtins", "list"), ("builtins", "dict"), ("builtins", "set")}
# Their numbers are compared and combined here, as plain ones. A student's own class is not: its == may be the question.
_NUMBER_LIBRARIES = ("sympy", "mpmath", "gmpy2", "torch", "jax", "jaxlib", "tensorflow")
_class_handles: dict[type, int] = {}


class Requester(Protocol):
    def request(self, operation: str, /, *arguments: Any, **keywords: Any) -> Any: ...

    def note_limit(self, sentence: str) -> None: ...


class _Remote:
    """Attributes that the local object lacks are the student's."""

    _link: Requester
    _handle: int

    def __getattr__(self, name: str) -> Any:
        if name in _VERDICT_METHODS or (name.startswith("__") and name not in _READABLE_DUNDERS):
            raise AttributeError(name)
        return self._link.request("getattr", self, name)

    def __repr__(self) -> str:
        return self._link.request("repr", self)

    def __str__(self) -> str:
        return self._link.request("str", self)


class Proxy(_Remote):
    _lineage: list[Any]
    _is_container: bool

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return mirrors.inert_class(self._lineage) or type(self)

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.request("setattr", self, name, value)

    def __dir__(self) -> list[str]:
        return self._link.request("dir", self)

    def __format__(self, specification: str) -> str:
        return self._link.request("format", self, specification)

    def __eq__(self, other: object) -> bool:
        if (value := self._plain_beside(other)) is not None:
            return value == other
        if not _is_proxy(other):
            self._link.note_limit("The test compares one of the submission's own objects with a plain value.")
            return False
        return bool(self._link.request("eq", self, other)) and not self._link.request("eq", self, "\0anything")

    def __contains__(self: Any, item: object) -> bool:
        if self._is_container:
            return item in self._contents()
        is_among = any(item == each for each in self)
        return is_among and (hasattr(type(self), "__next__") or bool(self._link.request("contains", self, item)))

    def _contents(self) -> Any:
        """Of a subclass of list, dict or set, which is compared and combined as its plain value."""
        return self._link.request("contents", self)

    def _plain_beside(self: Any, other: object) -> Any:
        """The plain value that stands for this object in an operation with `other`, if there is one."""
        if self._is_container:
            return self._contents()
        if type(self).__module__.partition(".")[0] in _NUMBER_LIBRARIES and isinstance(other, numbers.Real):
            for convert in (operator.index, float):
                with contextlib.suppress(Exception):  # a formula, or several numbers
                    return convert(self)
        return None

    def __getattr__(self, name: str) -> Any:
        if self._is_container and name in _VERDICT_METHODS:
            return getattr(self._contents(), name)
        return super().__getattr__(name)

    def __instancecheck__(self, instance: Any) -> bool:
        return handle_of(instance) is not None and bool(self._link.request("isinstance", instance, self))

    def __subclasscheck__(self, kind: Any) -> bool:
        return _is_proxy(kind) and bool(self._link.request("issubclass", kind, self))

    def __copy__(self) -> Any:
        return self._link.request("copy", self)

    def __deepcopy__(self, _: Any) -> Any:
        return self._link.request("deepcopy", self)

    def __reduce_ex__(self, _: Any) -> Any:
        raise TypeError("a submission's object cannot be pickled in the judge")

    @property
    def __signature__(self) -> inspect.Signature:
        parameters = self._link.request("signature", self)
        return inspect.Signature(
            [
                inspect.Parameter(name, kind, **dict(zip(["default"], rest, strict=False)))
                for name, kind, *rest in parameters
            ]
        )


def create(link: Requester, handle: int, lineage: list[Any], abilities: tuple[str, ...]) -> Proxy:
    body: dict[str, Any] = {name: _METHODS[name] for name in ABILITIES if name in abilities}
    body.setdefault("__hash__", None)
    body["__doc__"] = property(lambda self: link.request("getattr", self, "__doc__"))
    body["__module__"] = str(lineage[0][0])
    kind: Any = type(str(lineage[0][1]).rpartition(".")[2], (Proxy,), body)
    kind._link, kind._handle, kind._lineage = link, handle, lineage
    kind._is_container = any(tuple(ancestor) in _CONTAINERS for ancestor in lineage)
    return kind()


def extended_value(link: Requester, handle: int, lineage: list[Any], value: Any) -> Any:
    """A named tuple or the like: it compares as its plain value, and its extra attributes go across."""
    if type(value) not in (int, float, str, tuple, frozenset):
        raise TypeError(type(value))
    name = str(lineage[0][1]).rpartition(".")[2]
    return type(name, (_Remote, type(value)), {"_link": link, "_handle": handle})(value)


def remember_class(kind: type, handle: int) -> None:
    _class_handles[kind] = handle


def handle_of(value: Any) -> int | None:
    if issubclass(type(value), _Remote):
        return value._handle
    return _class_handles.get(value) if type(value) is type else None


def _is_proxy(value: Any) -> bool:
    return issubclass(type(value), Proxy)


def _forward(name: str) -> Callable[..., Any]:
    return lambda self, *arguments: self._link.request("method", self, name, *arguments)


def _binary(name: str) -> Callable[[Proxy, Any], Any]:
    def apply(self: Proxy, other: Any) -> Any:
        if (value := self._plain_beside(other)) is not None:
            return getattr(operator, name)(value, other)
        return self._link.request("operator", name, self, other) if _is_proxy(other) else NotImplemented

    return apply


def _reflected(name: str) -> Callable[[Proxy, Any], Any]:
    def apply(self: Proxy, other: Any) -> Any:
        value = self._plain_beside(other)
        return NotImplemented if value is None else getattr(operator, name)(other, value)

    return apply


def _call(self: Proxy, /, *arguments: Any, **keywords: Any) -> Any:
    return self._link.request("call", self, *arguments, **keywords)


def _leave(self: Proxy, *_: Any) -> None:
    """Never true: a context manager must not swallow the test's own failed assertion."""
    self._link.request("method", self, "__exit__", None, None, None)


def _as_array(self: Proxy, dtype: Any = None, copy: Any = None) -> Any:
    array = self._link.request("array", self)
    if type(array) is not np.ndarray:
        raise TypeError("the answer cannot be read as an array")
    return np.asarray(array, dtype)


_METHODS = {name: _forward(name) for name in (*UNARY_ABILITIES, "__getitem__", "__setitem__")}
_METHODS.update(__call__=_call, __array__=_as_array, __exit__=_leave)
for _name in OPERATORS:
    setattr(Proxy, f"__{_name}__", _binary(f"__{_name}__"))
    setattr(Proxy, f"__r{_name}__", _reflected(f"__{_name}__"))
