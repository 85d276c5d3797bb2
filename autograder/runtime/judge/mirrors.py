"""The library classes that a student's object claims to be an instance of.

A student names a class by its lineage. Names are only looked up among modules that the judge already has, and a class
found that way is never constructed: we derive from it, so that `isinstance` behaves, and replace its constructor.
"""

import contextlib
import functools
import itertools
import re
import sys
import types
from typing import Any

from autograder.runtime.wire import containers

_MOST_ANCESTORS = 50
# Builtins that only a proxy can stand for. Most cannot be derived from, and constructing one runs nothing.
_OPAQUE: tuple[type, ...] = (
    *(types.FunctionType, types.MethodType, types.GeneratorType, re.Match, re.Pattern, type({}.values())),
    *(map, filter, zip, enumerate, reversed, property, staticmethod, classmethod),
)
_OPAQUE_CLASSES = {(kind.__module__, kind.__qualname__): kind for kind in _OPAQUE}


def ancestors(lineage: str) -> list[tuple[str, str]]:
    lines = lineage.split("\n", _MOST_ANCESTORS)[:_MOST_ANCESTORS]
    return [(module, name) for module, _, name in (line.partition(":") for line in lines)]


def known_class(module: str, name: str) -> type | None:
    found = None if module == "__main__" else getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return found if isinstance(found, type) else None


def apparent_class(lineage: str) -> type | None:
    """For a proxy's `__class__`: it passes for the object's library ancestors, and nobody can instantiate it."""
    names = ancestors(lineage)
    if names[0] in _OPAQUE_CLASSES:
        return _OPAQUE_CLASSES[names[0]]
    return _inert(names[0], tuple(filter(_may_be_claimed, itertools.starmap(known_class, names))))


def stands_for(lineage: str, other: object) -> bool:
    """Whether the student's class is this class of the judge's."""
    if not isinstance(other, type):
        return False
    known = known_class(*ancestors(lineage)[0])
    return other is apparent_class(lineage) or (
        other is known and _may_be_claimed(known) and known not in containers.KINDS
    )


def is_instance(value: Any, lineage: str) -> bool:
    """Of a plain value, where the test has the class from the student's variables."""
    known = known_class(*ancestors(lineage)[0])
    return known is not None and isinstance(value, known)


def _may_be_claimed(ancestor: type | None) -> bool:
    if ancestor is None:
        return False
    if ancestor.__module__ == "builtins":
        return ancestor in (list, dict, set) or issubclass(ancestor, Exception)
    # Tables and arrays cross as data. What claims to be one, and did not, is a fake.
    is_data = any(hasattr(ancestor, mark) for mark in ("__array_ufunc__", "__array__", "_typ", "itemsize"))
    package = ancestor.__module__.partition(".")[0]
    return package not in ("abc", "typing") and not (is_data and package in ("pandas", "numpy"))


@functools.lru_cache(256)
def _inert(identity: tuple[str, str], known: tuple[type, ...]) -> type | None:
    nearest = tuple(kind for kind in known if not any(kind in other.__mro__[1:] for other in known))
    for bases in filter(None, (nearest, *zip(known))):
        with contextlib.suppress(Exception):  # a final class, or one that vets its subclasses
            return derive(identity, bases, {"__new__": _refuse})
    return None


def derive(identity: tuple[str, str], bases: tuple[type, ...], body: dict[str, Any]) -> Any:
    module, name = identity
    body = {**body, "__module__": module, "__qualname__": name}
    return types.new_class(name.rpartition(".")[2], bases, exec_body=lambda names: names.update(body))


def _refuse(*_: Any, **__: Any) -> None:
    raise TypeError("a submission's class cannot be constructed in the judge")
