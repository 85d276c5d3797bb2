"""What the judge can have done to the objects of the student's process."""

import copy
import dataclasses
import importlib
import inspect
import operator
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from autograder.runtime.student import conditions, plain_forms, references
from autograder.runtime.wire.conversation import Operation, Raised

_SCALARS = frozenset({str, int, float, bool, type(None)})
_MUTABLE = (list, dict, set, np.ndarray)
# All that a constant `lambda` may name.
_CONSTANT_NAMES = frozenset(
    (
        *("int", "float", "str", "list", "dict", "set", "collections", "defaultdict", "Counter", "deque"),
        *("math", "np", "inf", "nan", "zeros"),
    )
)


def as_raised(error: BaseException) -> Raised:
    text = conditions.text_of(error)
    arguments = error.args if all(map(_is_simple, error.args)) else (text,)
    attributes = tuple((name, value) for name, value in vars(error).items() if _is_simple(value))
    return Raised(references.lineage(type(error)), text, arguments, attributes)


def is_constant(function: Any) -> bool:
    """Whether it is a factory such as `lambda: 0` or `lambda: defaultdict(list)`."""
    if type(function) is not FunctionType or function.__name__ != "<lambda>" or function.__defaults__:
        return False
    code, cells = function.__code__, function.__closure__ or ()
    is_plain = _CONSTANT_NAMES.issuperset(code.co_names) and all(map(_is_simple, code.co_consts))
    return is_plain and all(type(cell.cell_contents) in _SCALARS for cell in cells)


def _is_simple(value: Any) -> bool:
    return type(value) in _SCALARS or (type(value) in (tuple, list) and set(map(type, value)) <= _SCALARS)


def _signature(function: Any) -> tuple[Any, ...]:
    def given(**details: Any) -> tuple[tuple[str, Any], ...]:
        return tuple((name, value) for name, value in details.items() if value is not inspect.Parameter.empty)

    signature = inspect.signature(function)
    parameters = [
        (each.name, int(each.kind), given(default=each.default, annotation=each.annotation))
        for each in signature.parameters.values()
    ]
    return parameters, given(return_annotation=signature.return_annotation)


def _fields(value: Any) -> list[tuple[str, Any]]:
    if not dataclasses.is_dataclass(value):
        raise AttributeError("__dataclass_fields__")
    return [(field.name, field.type) for field in dataclasses.fields(value)]


def _read_ahead(iterator: Iterator[Any], most: int) -> tuple[tuple[Any, ...], Raised | None]:
    """Items, and the exception that follows them. It stops at one that the iterator might change and give again."""
    items: list[Any] = []
    try:
        while len(items) < most and not (items and isinstance(items[-1], _MUTABLE)):
            items.append(next(iterator))
    except MemoryError:
        raise
    except Exception as error:
        return tuple(items), as_raised(error)
    return tuple(items), None


def _method(target: Any, name: str, *arguments: Any) -> Any:
    if not hasattr(type(target), name):  # a class's proxy has the methods of an Enum, whatever it is
        raise TypeError(f"{type(target).__name__!r} object has no {name}")
    return getattr(type(target), name)(target, *arguments)


OPERATIONS: dict[Operation, Callable[..., Any]] = {
    "import": importlib.import_module,
    "call": operator.call,
    "method": _method,
    "operator": lambda name, left, right: getattr(operator, name)(left, right),
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "hasattr": hasattr,
    "dir": dir,
    "repr": repr,
    "str": str,
    "format": format,
    "isinstance": isinstance,
    "issubclass": issubclass,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "signature": _signature,
    "fields": _fields,
    "array": np.asarray,
    "plain form": plain_forms.plain_form,
    "is agreeable": plain_forms.is_agreeable,
    "read ahead": _read_ahead,
}
