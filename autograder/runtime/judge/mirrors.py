"""Classes in the judge that stand for classes in the student's process.

A student names a class by its lineage: (module, name) for each class in its MRO. Names are only
looked up among modules that the judge already has, and a class found that way is never constructed:
we derive from it, so that `isinstance` and `except` behave, and replace its constructor.
"""

import builtins
import functools
import sys
import types
from typing import Any

_MOST_ANCESTORS = 50
_exception_classes: dict[tuple[Any, ...], type[Exception]] = {}


def known_class(module: Any, name: Any) -> type | None:
    if type(module) is not str or type(name) is not str or module == "__main__":
        return None
    found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return found if isinstance(found, type) else None


def inert_class(lineage: list[Any]) -> type | None:
    """A class that passes for the nearest library ancestor, and that nobody can instantiate."""
    for module, name in lineage[:_MOST_ANCESTORS]:
        if (ancestor := known_class(module, name)) and (inert := _inert(ancestor)):
            return inert
    return None


@functools.cache
def _inert(ancestor: type) -> type | None:
    # pandas and NumPy values cross as data. What claims to be one, and did not, is a fake.
    if ancestor.__module__.partition(".")[0] in ("pandas", "numpy"):
        return None
    if ancestor.__module__ == "builtins" and ancestor not in (list, dict, set, type):
        return None
    try:
        return _derive((ancestor.__module__, ancestor.__name__), ancestor, {"__new__": _refuse})
    except Exception:  # a final class, or one that vets its subclasses
        return None


def exception_class(lineage: list[Any]) -> type[Exception]:
    key = tuple(map(tuple, lineage[:_MOST_ANCESTORS]))
    if key not in _exception_classes:
        _exception_classes[key] = _new_exception_class(key)
    return _exception_classes[key]


def error(lineage: list[Any], message: Any, base: type[Exception] = Exception) -> Any:
    kind = exception_class(lineage)
    kind = kind if issubclass(kind, base) else base
    if kind.__module__ == "builtins":  # their own constructors and texts differ; ours is the student's
        kind = _derive(("builtins", kind.__name__), kind, _EXCEPTION_BODY)
    return kind(str(message))


def raised(description: Any, *, may_end_iteration: bool) -> Exception:
    lineage, message, arguments = description
    mirrored = error(lineage, message)
    # Inside all(map(answer, inputs)), a StopIteration would end the test early, as a pass.
    if isinstance(mirrored, StopIteration) and not may_end_iteration:
        return RuntimeError("StopIteration")
    builtin = vars(builtins).get(type(mirrored).__name__)
    if builtin in (ValueError, TypeError, KeyError, IndexError, ZeroDivisionError, RuntimeError):
        return builtin(*arguments)
    mirrored.args = tuple(arguments)
    return mirrored


def _new_exception_class(lineage: tuple[Any, ...]) -> type[Exception]:
    if not lineage:
        return RuntimeError
    known = known_class(*lineage[0])
    if known is None or not issubclass(known, Exception):
        return _derive(lineage[0], exception_class(list(lineage[1:])), _EXCEPTION_BODY)
    if issubclass(known, BaseExceptionGroup):
        return RuntimeError
    return known if known.__module__ == "builtins" else _derive(lineage[0], known, _EXCEPTION_BODY)


def _derive(identity: Any, base: type, body: dict[str, Any]) -> Any:
    module, name = map(str, identity)
    body = {**body, "__module__": module, "__qualname__": name}
    return types.new_class(name.rpartition(".")[2], (base,), exec_body=lambda names: names.update(body))


def _refuse(*_: Any, **__: Any) -> None:
    raise TypeError("a submission's class cannot be constructed in the judge")


def _keep_message(self: Any, message: str = "") -> None:
    self._text = message


_EXCEPTION_BODY = {"__init__": _keep_message, "__str__": lambda self: self._text}
