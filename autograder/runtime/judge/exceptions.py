"""The judge's counterparts of the exceptions and warnings that student code raises.

They are real exceptions, so that `except` behaves. Only a builtin's constructor ever runs.
"""

import contextlib
import functools
from typing import Any

from autograder.runtime.judge import mirrors
from autograder.runtime.wire.bounds import require
from autograder.runtime.wire.conversation import Raised

_SIMPLE = frozenset({str, int, float, bool, type(None)})


def exception_class(lineage: str) -> type[Exception]:
    return _class_of(tuple(mirrors.ancestors(lineage)))


def error(raised: Raised) -> Exception:
    require(type(raised) is Raised)
    kind = exception_class(raised.lineage)
    if kind.__module__ == "builtins" and set(map(type, raised.arguments)) <= _SIMPLE:
        with contextlib.suppress(Exception):
            if str(exact := kind(*raised.arguments)) == raised.message:
                return exact
    # A builtin's own constructor or text is not what the student's process had.
    mirrored: Any = (kind if "_message" in vars(kind) else _derived(("builtins", kind.__name__), kind))(raised.message)
    mirrored.args = raised.arguments
    # Not on a library's class, whose attributes mean something to the judge's own code.
    if all(base.__module__ == "builtins" or "_message" in vars(base) for base in kind.__mro__):
        mirrored._attributes = dict(raised.attributes)
    return mirrored


def warning(raised: Raised) -> Any:
    require(type(raised) is Raised)
    kind = exception_class(raised.lineage)
    return (kind if issubclass(kind, Warning) else Warning)(raised.message)


@functools.cache
def _class_of(ancestors: tuple[tuple[str, str], ...]) -> type[Exception]:
    if not ancestors:
        return RuntimeError
    known = mirrors.known_class(*ancestors[0])
    if known is None or not issubclass(known, Exception):
        return _derived(ancestors[0], _class_of(ancestors[1:]))
    if issubclass(known, BaseExceptionGroup):
        return RuntimeError
    return known if known.__module__ == "builtins" else _derived(ancestors[0], known)


def _derived(identity: tuple[str, str], base: type) -> type[Exception]:
    body = {"__init__": _keep, "__str__": lambda self: self._message, "__getattr__": _attribute}
    return mirrors.derive(identity, (base,), {**body, "_message": "", "_attributes": {}})


def _keep(self: Any, message: Any = "", *_: Any) -> None:
    self._message = str(message)


def _attribute(self: Any, name: str) -> Any:
    if name.startswith("_") or name not in self._attributes:
        raise AttributeError(name)
    return self._attributes[name]
