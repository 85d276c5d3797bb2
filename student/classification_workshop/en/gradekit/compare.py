"""Finds the first difference between an answer and the expected value. The expected value's type decides how."""

import datetime
import numbers
from collections import deque
from collections.abc import Mapping, Set
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from . import tables, words
from .difference import (
    WRONG_ORDER,
    Difference,
    Terms,
    as_numbers,
    instead_of,
    loosely,
    missing_or_extra,
    unequal_numbers,
    wrong_type,
    wrong_value,
)
from .show import is_pandas, shape_of, show

_SEQUENCES = (list, tuple, range, deque, np.ndarray)
_CONTEXT = 20  # characters of text around a difference
# What a model learnt about its input's form or about its own run, which right answers may differ in.
_INCIDENTAL = ("feature_names_in_", "n_iter_", "t_", "n_steps_")


def difference(got: Any, expected: Any, terms: Terms) -> Difference | None:
    if is_pandas(expected, "DataFrame", "Series"):
        return tables.difference(got, expected, terms, difference)
    if isinstance(expected, str):
        return _text(got, expected, terms)
    if isinstance(expected, Mapping):
        return _mapping(got, expected, terms)
    if isinstance(expected, Set):
        return _set(got, expected, terms)
    if expected is None:
        return None if got is None else wrong_value(got, None)
    if isinstance(expected, (numbers.Number, np.number, np.bool_)) or (
        isinstance(expected, np.ndarray) and not expected.ndim
    ):
        return _numbers(got, as_numbers(expected), terms)
    if _is_sequence(expected):
        array = as_numbers(expected) if terms.ordered is not False and not _holds_tables(expected) else None
        return _sequence(got, expected, terms) if array is None or not array.size else _numbers(got, array, terms)
    if hasattr(expected, "get_params") or type(expected).__module__ in ("reference", "__main__"):
        return _object(got, expected, terms)
    return _by_equality(got, expected)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, _SEQUENCES) or (type(value).__module__.startswith("pandas") and hasattr(value, "tolist"))


def _holds_tables(items: Any) -> bool:
    """As an array, they would lose their labels."""
    return isinstance(items, (list, tuple)) and any(is_pandas(item, "DataFrame", "Series") for item in items)


def _numbers(got: Any, expected: Any, terms: Terms) -> Difference | None:
    array = as_numbers(got)
    if array is None:
        if expected.ndim and _is_sequence(got) and getattr(got, "ndim", 1):
            return _sequence(got, list(expected), terms)
        return wrong_type(got, words.NUMBERS if expected.ndim else words.A_NUMBER)
    if not expected.ndim and array.size == 1 and isinstance(got, np.ndarray):  # as NumPy and scikit-learn often give it
        array = array.reshape(())
    if array.shape != expected.shape:
        return wrong_shape(array.shape, expected.shape)
    unequal = unequal_numbers(array, expected, terms.tolerance)
    if not unequal.any():
        return None
    if expected.ndim and _is_shuffled(array, expected, terms):
        return WRONG_ORDER
    at = tuple(int(each) for each in np.argwhere(unequal)[0])
    found = wrong_value(array[at], expected[at], f"[{', '.join(map(str, at))}]" if at else "")
    if array.dtype.kind == "f" and not np.isfinite(array[at]):
        return Difference(found.cause, words.NOT_FINITE, found.detail, found.where)
    return found


def wrong_shape(got: tuple[int, ...], expected: tuple[int, ...]) -> Difference:
    shapes = (words.SHAPE.fill(shape=shape_of(shape)) if shape else words.A_NUMBER for shape in (got, expected))
    return Difference("wrong shape", words.WRONG_SHAPE, instead_of(*shapes))


def _is_shuffled(got: Any, expected: Any, terms: Terms) -> bool:
    """Few or repeated values are too often the same by chance, as when every sign or class is flipped."""
    if got.dtype.kind in "cO" or expected.dtype.kind in "cO":
        return False
    got, expected = (each.reshape(len(each), -1).astype(float) for each in (got, expected))
    rows = np.unique(expected, axis=0)
    if len(rows) < max(3, len(expected)) or not unequal_numbers(-got, expected, terms.tolerance).any():
        return False
    return not unequal_numbers(got[np.lexsort(got.T[::-1])], rows, terms.tolerance).any()


def _text(got: Any, expected: str, terms: Terms) -> Difference | None:
    if not isinstance(got, str):
        return wrong_type(got, words.TEXT)
    got = str.__str__(got)
    if (loosely(got) == loosely(expected)) if terms.loose else str.__eq__(got, expected):
        return None
    if max(len(got), len(expected)) <= 2 * _CONTEXT:
        return wrong_value(got, expected)
    pairs = enumerate(zip_longest(got, expected))
    at = next(at for at, (ours, theirs) in pairs if ours != theirs)
    start = max(0, at - _CONTEXT)
    return wrong_value(got[start : at + _CONTEXT], expected[start : at + _CONTEXT], f"[{start}:{at + _CONTEXT}]")


def _mapping(got: Any, expected: Mapping[Any, Any], terms: Terms) -> Difference | None:
    if not isinstance(got, Mapping):
        return wrong_type(got, "dict")
    if odd := missing_or_extra(got, expected):
        return Difference("wrong value", words.WRONG_KEYS, odd)
    for key, value in expected.items():
        if found := difference(got[key], value, terms):
            return found.inside(f"[{show(key)}]")
    return WRONG_ORDER if terms.ordered is True and list(got) != list(expected) else None


def _set(got: Any, expected: Set[Any], terms: Terms) -> Difference | None:
    if terms.loose and (isinstance(got, Set) or _is_sequence(got)):
        got, expected = ({loosely(str(item)) for item in each} for each in (got, expected))
    if not isinstance(got, Set):
        return wrong_type(got, "set")
    odd = missing_or_extra(sorted(got, key=str), sorted(expected, key=str))
    return Difference("wrong value", words.WRONG_ITEMS, odd) if odd else None


def _sequence(got: Any, expected: Any, terms: Terms) -> Difference | None:
    if not _is_sequence(got) or not getattr(got, "ndim", 1):
        return wrong_type(got, "tuple" if isinstance(expected, tuple) else "list")
    got, expected = list(got), list(expected)
    # `ordered=False` frees this list, not the rows or pairs inside it.
    inner = replace(terms, ordered=terms.ordered or None)
    if terms.ordered is False:
        odd = _unmatched(got, expected, inner)
        return Difference("wrong value", words.WRONG_ITEMS, odd) if odd else None
    if len(got) != len(expected):
        return wrong_shape((len(got),), (len(expected),))
    for at, pair in enumerate(zip(got, expected, strict=True)):
        if found := difference(*pair, inner):
            return found.inside(f"[{at}]") if _unmatched(got, expected, inner) else WRONG_ORDER
    return None


def _unmatched(got: list[Any], expected: list[Any], terms: Terms) -> words.Hint | None:
    """Sorted first, so that each item's match is nearly always the first one tried."""
    left = sorted(got, key=show, reverse=True)
    for item in sorted(expected, key=show):
        at = next((at for at in reversed(range(len(left))) if not difference(left[at], item, terms)), None)
        if at is None:
            return words.MISSING.fill(item=show(item))
        del left[at]
    return words.EXTRA.fill(item=show(left[-1])) if left else None


def _object(got: Any, expected: Any, terms: Terms) -> Difference | None:
    """A model by what it has learnt; an object of the solution's class by its public attributes."""
    if type(got).__name__ != type(expected).__name__:
        return wrong_type(got, type(expected).__name__)
    if hasattr(expected, "get_params") and hasattr(expected, "steps"):  # a pipeline's steps may have any names
        return _sequence([step for _, step in got.steps], [step for _, step in expected.steps], terms)
    names = [name for name in getattr(expected, "__dict__", ()) if not name.startswith("_")]
    if hasattr(expected, "get_params"):
        names = [name for name in names if name.endswith("_") and name not in _INCIDENTAL]
    if not names:
        raise TypeError(f"a {type(expected).__name__} has nothing to compare: check what its methods return")
    for name in names:
        if not hasattr(got, name):
            problem = words.NOT_FITTED if name.endswith("_") and not is_fitted(got) else words.NO_ATTRIBUTE
            return Difference("wrong shape", problem, words.MISSING.fill(item=name))
        ours, theirs = getattr(got, name), getattr(expected, name)
        if hasattr(expected, "get_params") and isinstance(ours, np.ndarray):  # y may have been given as a column
            ours = ours.reshape(np.shape(theirs)) if np.squeeze(ours).shape == np.squeeze(theirs).shape else ours
        if found := difference(ours, theirs, terms):
            return found.inside(f".{name}")
    return None


def is_fitted(model: Any) -> bool:
    """By scikit-learn's convention, which a student's own estimator may follow too."""
    if hasattr(model, "__sklearn_is_fitted__"):
        return bool(model.__sklearn_is_fitted__())
    return any(name.endswith("_") and not name.startswith("_") and hasattr(model, name) for name in dir(model))


def _by_equality(got: Any, expected: Any) -> Difference | None:
    got, expected = (
        each.astype("M8[us]").item() if isinstance(each, np.datetime64) else each for each in (got, expected)
    )
    if tables.is_missing(expected):
        return None if tables.is_missing(got) else wrong_value(got, expected)
    if not callable(expected) and not any("__eq__" in vars(kind) for kind in type(expected).__mro__[:-1]):
        raise TypeError(f"a {type(expected).__name__} cannot be compared: check its attributes or methods")
    # An object of another class could claim to equal anything.
    kind = datetime.datetime if isinstance(expected, datetime.datetime) else type(expected)
    if not isinstance(got, kind) and type(got).__module__.partition(".")[0] != kind.__module__.partition(".")[0]:
        return wrong_type(got, type(expected).__name__)
    return None if expected == got else wrong_value(got, expected)
