"""The plain values for which a student's own object can stand, when a test compares it with one.

These are guesses, which the object confirms with its own `==`. The judge trusts none of it: see `judge.operators`.
"""

import contextlib
import copy
import datetime as dt
import functools
import gc
import numbers
import operator
import sys
from collections.abc import Callable, Iterator, Set
from fractions import Fraction
from types import ModuleType
from typing import Any

import numpy as np

from autograder.runtime.wire.conversation import Family

_LOW, _HIGH = -(10**9), 2**31 - 1 - 10**9  # a prime apart, so that numbers modulo n tell them apart
_STRANGERS = ((_LOW, _HIGH), (_LOW + 0.25, _HIGH + 0.5), ("\0one", "\0other"), ([_LOW], [_HIGH, _LOW]))
Reader = Callable[[Any], Any]


def plain_form(value: Any, family: Family) -> tuple[Any, bool]:
    """The first that the object holds itself equal to, or else what it converts itself to."""
    if family == "members":
        return _members(value), False
    conversions, guesses = _READERS[family]
    converted = list(_results(value, conversions))
    for form in (*converted, *_results(value, guesses), *_attributes_of_family(value, family)):
        with contextlib.suppress(Exception):
            if _holds_equal(value, form):
                return form, True
    return converted[0] if converted else None, False


def is_agreeable(value: Any) -> bool:
    """Whether it says yes to questions that contradict each other."""

    def says_yes(*questions: Callable[[], Any]) -> bool:
        with contextlib.suppress(Exception):
            return all((answer := ask()) is True or answer is value for ask in questions)
        return False

    return (
        any(says_yes(*(functools.partial(operator.eq, value, each) for each in pair)) for pair in _STRANGERS)
        or says_yes(lambda: value < _LOW, lambda: value > _HIGH)
        # On copies, since a beginner's `-` may change its object.
        or says_yes(lambda: abs(copy.copy(value) - _LOW) < 1, lambda: abs(copy.copy(value) - _HIGH) < 1)
        or says_yes(lambda: value.__contains__("\0one"), lambda: value.__contains__(_LOW))
        or says_yes(lambda: value.equals(_LOW), lambda: value.equals(_HIGH))
    )


def _holds_equal(value: Any, form: Any) -> bool:
    equal = value == form
    if hasattr(equal, "shape"):  # item by item, where a missing one never equals itself
        return bool(np.all(np.asarray(equal) | (form != form)))
    return equal is True


def _results(value: Any, readers: tuple[Reader, ...]) -> Iterator[Any]:
    for read in readers:
        with contextlib.suppress(Exception):
            yield read(value)


def _members(value: Any) -> Any:
    """None if it can be iterated and has no length, since it could be endless."""
    if not hasattr(value, "__iter__"):
        members = tuple(each for each in _scalars_within(value) if any(_results(each, (value.__contains__,))))
    elif hasattr(value, "__len__"):
        members = tuple(_sized(value))
    else:
        return None
    return frozenset(members) if set(map(type, members)) <= {str, int} else members


def _scalars_within(value: Any) -> set[Any]:
    """Such as the keys of a tree."""
    seen, waiting, scalars = {id(value)}, [value], set()
    while waiting:
        for part in gc.get_referents(waiting.pop()):
            if type(part) in (str, int, float):
                scalars.add(part)
            elif id(part) not in seen and not callable(part) and not isinstance(part, ModuleType):
                seen.add(id(part))
                waiting += [part, list(part)] if type(part) is dict else [part]  # a dict does not list its text keys
    return scalars


def _sized(value: Any) -> Any:
    return [item for _, item in zip(range(len(value)), value, strict=False)]


def _attributes(value: Any) -> list[Any]:
    slots = [getattr(value, name) for name in getattr(type(value), "__slots__", ()) if hasattr(value, name)]
    return [*getattr(value, "__dict__", {}).values(), *slots]


def _attributes_of_family(value: Any, family: Family) -> list[Any]:
    kind: Any = {"number": numbers.Number, "text": str, "array": np.ndarray}.get(family)
    return [each for each in _attributes(value) if (isinstance(each, kind) if kind else type(each).__name__ == family)]


def _array(value: Any) -> Any:
    if not hasattr(value, "__array__"):
        raise TypeError
    return np.array(value.detach() if hasattr(value, "detach") else value)


def _table(value: Any) -> Any:
    pd = sys.modules["pandas"]
    return next(kind(value) for kind in (pd.DataFrame, pd.Series) if isinstance(value, kind))


def _set(value: Any) -> set[Any]:
    if not isinstance(value, Set):
        raise TypeError
    return set(value)


def _moment(value: Any) -> dt.datetime:
    return dt.datetime.combine(value.date(), value.timetz())


def _collection(kind: type) -> tuple[tuple[Reader, ...], tuple[Reader, ...]]:
    conversions = (lambda value: kind(kind.__iter__(value)), _array)  # type: ignore[attr-defined]
    return conversions, (lambda value: kind(_sized(value)), lambda value: kind(_attributes(value)))


# For each family: how an object converts itself, and then guesses.
_READERS: dict[Family, tuple[tuple[Reader, ...], tuple[Reader, ...]]] = {
    "number": (
        (operator.index, lambda v: Fraction(v.numerator, v.denominator), lambda v: v.__float__(), complex, _array),
        (
            lambda v: Fraction(*_attributes(v)),
            lambda v: operator.truediv(*_attributes(v)),
            lambda v: complex(*_attributes(v)),
        ),
    ),
    "text": ((str.__str__,), (str,)),
    "tuple": _collection(tuple),
    "list": _collection(list),
    "set": ((_set,), (lambda v: set(_sized(v)),)),
    "dict": ((lambda v: dict(dict.items(v)),), (lambda v: dict(v.items()), lambda v: dict(vars(v)))),
    "array": ((_array,), ()),
    "table": ((_table,), ()),
    "date": ((_moment, lambda v: dt.date.fromordinal(v.toordinal()), dt.timedelta.__pos__), ()),
}
