"""What the judge can have done to the objects of the student's process."""

import builtins
import collections
import copy
import dataclasses
import dis
import importlib
import inspect
import math
import operator
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from autograder.runtime.student import conditions, plain_forms, references
from autograder.runtime.wire import containers
from autograder.runtime.wire.conversation import Operation, Raised

_SCALARS = frozenset({str, int, float, bool, type(None)})
_MUTABLE = (list, dict, set, np.ndarray)
# What a constant function may give, and what it may use besides variables that hold scalars.
_CONSTANT_KINDS = _SCALARS | containers.KINDS | {tuple, np.ndarray}
_HARMLESS_GLOBALS = (int, float, str, *containers.KINDS, collections, math, np)
_HARMLESS_ATTRIBUTES = frozenset({"defaultdict", "Counter", "deque", "inf", "nan", "log", "zeros"})


def as_raised(error: BaseException) -> Raised:
    text = conditions.text_of(error)
    arguments = error.args if all(map(_is_simple, error.args)) else (text,)
    attributes = tuple((name, value) for name, value in vars(error).items() if _is_simple(value))
    return Raised(references.lineage(type(error)), text, arguments, attributes)


def is_constant(function: Any, result: Any) -> bool:
    """Whether it is a factory such as `lambda: 0`, `lambda: 1 / size` or `lambda: defaultdict(list)`."""
    if type(function) is not FunctionType or function.__defaults__ or type(result) not in _CONSTANT_KINDS:
        return False
    try:
        if not all(type(cell.cell_contents) in _SCALARS for cell in function.__closure__ or ()):
            return False
    except ValueError:  # a variable that is not yet set
        return False
    return all(_is_harmless(step, function) for step in dis.get_instructions(function))


def _is_harmless(step: dis.Instruction, function: FunctionType) -> bool:
    if step.opname == "LOAD_GLOBAL":
        value = function.__globals__.get(step.argval, vars(builtins).get(step.argval))
        return type(value) in _SCALARS or any(value is each for each in _HARMLESS_GLOBALS)
    if step.opcode in dis.hasname:
        return step.opname.startswith("LOAD") and step.argval in _HARMLESS_ATTRIBUTES
    return step.opname not in ("STORE_DEREF", "MAKE_FUNCTION")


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
