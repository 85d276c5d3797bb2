"""Stand-ins for the classes, functions and objects that stay in the student's process.

Each class there has a `ProxyClass` here, whose instances are the proxies of its instances. An instance of a subclass of
a builtin, such as a named tuple, is also a real instance of that builtin. What could give a verdict is in `operators`.
"""

import copy
import dataclasses
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.runtime.judge import exceptions, mirrors, operators
from autograder.runtime.judge.remote import ATTRIBUTE, Remote, Remotely, Requester, remote, remote_of
from autograder.runtime.wire.bounds import Limit, require
from autograder.runtime.wire.conversation import BASES, CONVERSIONS, METHODS, StudentClass

# The local object has these too, so `__getattr__` would never be asked.
_OF_INSTANCES = frozenset(("__doc__", "__dict__", "__module__"))
_OF_CLASSES = frozenset(("__doc__", "__dict__", "__annotations__", "__bases__", "__mro__", "__subclasses__", "mro"))
# Any other could mislead a library: __array_interface__, for one, is a raw pointer.
_READABLE_DUNDERS = frozenset(
    (
        *("__name__", "__qualname__", "__code__", "__defaults__", "__kwdefaults__", "__annotations__", "__wrapped__"),
        *("__closure__", "__self__", "__func__", "__slots__", "__members__", "__match_args__", "__abstractmethods__"),
        *("__isabstractmethod__", "__version__", "__sklearn_is_fitted__"),
    )
)
_ITEMS_BEFORE_READING_AHEAD = 1000  # so that a test of laziness sees each one made when it is asked for
_FIELD = dataclasses.fields(dataclasses.make_dataclass("Sample", ["field"]))[0]


class _Forwarding(Remotely):
    """What instances and classes have in common. Attributes that the local object lacks are the student's."""

    def __getattr__(self, name: str) -> Any:
        link = remote(self).link
        if name == "__signature__":
            return _signature(self)
        if name == "__dataclass_fields__":
            return _fields(self)
        if name == "_typ" or name.startswith("__array"):  # how pandas and NumPy know their own
            raise AttributeError(name)
        if name.startswith("__") and name not in _READABLE_DUNDERS:
            if link.recall("hasattr", self, name):
                link.note_limit(Limit.ATTRIBUTE)
            raise AttributeError(name)
        return operators.guarded(self, name, link.request("getattr", self, name))

    def __setattr__(self, name: str, value: Any) -> None:
        remote(self).link.request("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        remote(self).link.request("delattr", self, name)

    def __dir__(self) -> list[str]:
        return remote(self).link.request("dir", self)

    def __repr__(self) -> str:
        return remote(self).link.request("repr", self)

    def __str__(self) -> str:
        return remote(self).link.request("str", self)


class Proxy(_Forwarding):
    def __getattribute__(self, name: str) -> Any:
        if name in _OF_INSTANCES:
            return remote(self).link.request("getattr", self, name)
        if name == "__class__":
            return mirrors.apparent_class(remote(self).lineage) or type(self)
        return super().__getattribute__(name)

    def __format__(self, specification: str) -> str:
        return remote(self).link.request("format", self, specification)

    def __copy__(self) -> Any:
        return remote(self).link.request("copy", self)

    def __deepcopy__(self, _: Any) -> Any:
        return remote(self).link.request("deepcopy", self)

    def __reduce_ex__(self, _: Any) -> Any:
        remote(self).link.note_limit(Limit.ATTRIBUTE)
        raise TypeError("a submission's object cannot be pickled in the judge")


def _forward(name: str) -> Callable[..., Any]:
    return lambda self, *arguments: remote(self).link.request("method", self, name, *arguments)


def _attribute(name: str) -> property:
    return property(lambda self: _Forwarding.__getattr__(self, name))


def _recall(name: str) -> Callable[[Any], Any]:
    return lambda self: remote(self).link.recall("method", self, name)


def _call(self: Any, /, *arguments: Any, **keywords: Any) -> Any:
    link = remote(self).link
    return (
        link.request("call", self, *arguments, **keywords)
        if arguments or keywords
        else link.call_without_arguments(self)
    )


class ProxyClass(_Forwarding, type):
    def __new__(cls, name: str, bases: tuple[type, ...], *_: Any, **__: Any) -> Any:
        for base in filter(None, map(remote_of, bases)):
            base.link.note_limit(Limit.SUBCLASS)
        raise TypeError("a submission's class cannot be derived from in the judge")

    def __getattribute__(cls, name: str) -> Any:
        return remote(cls).link.request("getattr", cls, name) if name in _OF_CLASSES else super().__getattribute__(name)

    def __eq__(cls, other: object) -> bool:
        return cls is other or (type(other) is not ProxyClass and mirrors.stands_for(remote(cls).lineage, other))

    def __ne__(cls, other: object) -> bool:
        return not cls == other

    def __bool__(cls) -> bool:
        return True

    def __instancecheck__(cls, instance: Any) -> bool:
        if not remote_of(instance):
            return mirrors.is_instance(instance, remote(cls).lineage)
        return type(instance) is cls or bool(remote(cls).link.request("isinstance", instance, cls))

    def __subclasscheck__(cls, kind: Any) -> bool:
        return type(kind) is ProxyClass and bool(remote(cls).link.request("issubclass", kind, cls))

    # Caches of classes, such as those of abstract bases, must not take it for the class that it equals.
    __hash__ = type.__hash__
    __call__ = _call
    # For an Enum.
    __iter__, __len__, __getitem__ = map(_forward, ("__iter__", "__len__", "__getitem__"))


def create_class(link: Requester, described: StudentClass) -> ProxyClass:
    base, abilities = BASES.get(described.base), set(described.abilities.split())
    module, name = mirrors.ancestors(described.lineage)[0]
    body: dict[str, Any] = {each: _METHODS[each] for each in abilities & _METHODS.keys()}
    if "__eq__" in abilities:
        body["__ne__"] = operators.not_equal
    # Such as a named tuple's field called `count`.
    overridden = (each for each in abilities if base and each in vars(base) and not each.startswith("_"))
    body |= {each: _attribute(each) for each in overridden}
    body |= {"__module__": module, "__qualname__": name, ATTRIBUTE: Remote(link, described.handle, described.lineage)}
    return type.__new__(ProxyClass, name.rpartition(".")[2], (Proxy, base) if base else (Proxy,), body)


def create(kind: ProxyClass, handle: int, value: Any) -> Any:
    base: Any = next((each for each in BASES.values() if issubclass(kind, each)), object)
    if base in (object, list, dict, set):
        return _attach(base.__new__(kind), handle)
    require(type(value) is base)
    return _attach(base.__new__(kind, value), handle)


def turn_into_proxy(original: Any, kind: ProxyClass, handle: int) -> None:
    """In place, for every name that a test has for it. A TypeError if it is not an ordinary Python object."""
    attributes = vars(original)
    object.__setattr__(original, "__class__", kind)
    attributes.clear()
    _attach(original, handle)


def _attach(proxy: Any, handle: int) -> Any:
    of_class = remote(type(proxy))
    object.__setattr__(proxy, ATTRIBUTE, Remote(of_class.link, handle, of_class.lineage))
    return proxy


def _signature(proxy: Any) -> inspect.Signature:
    if not callable(proxy):
        raise AttributeError("__signature__")
    parameters, returned = remote(proxy).link.request("signature", proxy)
    return inspect.Signature(
        [inspect.Parameter(name, kind, **dict(details)) for name, kind, details in parameters], **dict(returned)
    )


def _fields(proxy: Any) -> dict[str, Any]:
    """`dataclasses` knows a field by a marker that cannot cross."""
    fields = {}
    for name, kind in remote(proxy).link.request("fields", proxy):
        fields[name] = field = copy.copy(_FIELD)
        field.name, field.type = name, kind
    return fields


def _next(self: Any) -> Any:
    state = remote(self)
    state.items_taken += 1
    if not state.read_ahead and state.items_taken > _ITEMS_BEFORE_READING_AHEAD:
        items, error = state.link.request("read ahead", self, state.items_taken // 8)
        state.read_ahead.extend((*items, *([exceptions.error(error)] if error else [])))
    if not state.read_ahead:
        return state.link.request("method", self, "__next__")
    item = state.read_ahead.popleft()
    if issubclass(type(item), Exception):
        raise item
    return item


def _leave(self: Any, kind: Any, *_: Any) -> None:
    """Never true, and never told of an exception: a context manager must not swallow the test's failed assertion."""
    link = remote(self).link
    if kind is not None and not issubclass(kind, AssertionError):
        link.note_limit(Limit.CONTROL)
    link.request("method", self, "__exit__", None, None, None)


def _as_array(self: Any, dtype: Any = None, copy: Any = None) -> Any:
    array = remote(self).link.request("array", self)
    if type(array) is not np.ndarray:
        raise TypeError("the answer cannot be read as an array")
    return np.array(array, dtype)


_METHODS: dict[str, Callable[..., Any]] = {
    **{name: _forward(name) for name in METHODS},
    **{name: _recall(name) for name in (*CONVERSIONS, "__hash__")},
    **{"__call__": _call, "__next__": _next, "__exit__": _leave, "__array__": _as_array},
    **operators.METHODS,
}
