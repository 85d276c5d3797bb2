"""The terms of a comparison, and its outcome. Numbers and text are compared here."""

import numbers
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import words
from .mistake import Cause
from .show import is_pandas, show
from .words import Hint, Text

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Terms:
    tolerance: float | None = None  # by default TOLERANCE, and none between whole numbers
    ordered: bool | str | None = None  # by default lists are, and tables are not; or the column that must be in order
    loose: bool = False  # text may differ in case, accents and spacing
    labels: bool | None = None  # by default a table's index counts, unless it only numbers the rows
    dtypes: bool = False  # a table's columns must have the very same types


@dataclass(frozen=True)
class Difference:
    cause: Cause
    problem: Hint
    detail: Text = ""
    where: str = ""

    def inside(self, place: str) -> "Difference":
        return Difference(self.cause, self.problem, self.detail, place + self.where)


WRONG_ORDER = Difference("wrong order", words.WRONG_ORDER)


def instead_of(got: Text, expected: Text) -> Hint:
    return words.INSTEAD_OF.fill(got=got, expected=expected)


def wrong_value(got: Any, expected: Any, where: str = "") -> Difference:
    return Difference("wrong value", words.WRONG_VALUE, instead_of(show(got, 8), show(expected, 8)), where)


def wrong_type(got: Any, expected: Text) -> Difference:
    kind = type(got.item() if isinstance(got, np.generic) else got)
    return Difference("wrong shape", words.WRONG_TYPE, instead_of("None" if got is None else kind.__name__, expected))


def missing_or_extra(got: Any, expected: Any) -> Hint | None:
    """The first item that only one of two collections has."""
    for items, others, text in ((expected, set(got), words.MISSING), (got, set(expected), words.EXTRA)):
        for item in items:
            if item not in others:
                return text.fill(item=show(item))
    return None


def as_numbers(value: Any) -> Any:
    """An array of numbers, in which whole numbers stay exact. None for anything else, such as "1200"."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biufc":
            return array
        if array.dtype.kind != "O" or any(each is None or isinstance(each, (str, bytes)) for each in array.flat):
            return None
        return array if all(isinstance(each, numbers.Integral) for each in array.flat) else array.astype(float)
    except (TypeError, ValueError):
        return None


def unequal_numbers(got: Any, expected: Any, tolerance: float | None) -> Any:
    """A mask. NaN equals NaN."""
    if tolerance is None and got.dtype.kind in "biuO" and expected.dtype.kind in "biuO":
        return np.asarray(got != expected)
    got, expected = (each if each.dtype.kind == "c" else each.astype(float) for each in (got, expected))
    allowed = TOLERANCE if tolerance is None else tolerance
    with np.errstate(all="ignore"):
        unequal = np.asarray(~np.isclose(got, expected, rtol=allowed, atol=allowed, equal_nan=True))
        if tolerance is None:  # 12,000,001 rows are not 12,000,000, however they are stored
            unequal |= (got != expected) & (got == np.round(got)) & (expected == np.round(expected)) & (abs(got) < 1e12)
    return unequal


def require_a_tolerance(results: list[Any]) -> None:
    """Where all that the solution gives is tiny, only the author knows whether it is a charge or a rounding error."""
    plain = (float, np.floating, np.ndarray, list, tuple)
    arrays: list[Any] = [
        as_numbers(each) if isinstance(each, plain) or is_pandas(each, "Series") else None for each in results
    ]
    if all(array is not None and array.size and array.dtype.kind == "f" for array in arrays):
        largest = np.max([abs(array).max() for array in arrays])
        if 0 < largest < 10 * TOLERANCE:
            raise ValueError(
                f"the solution gives {largest:.1e}, so small that wrong answers would pass: "
                f"add tolerance={largest / 1000:.0e} or, if it stands for 0, tolerance={TOLERANCE:.0e}"
            )


def close(got: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    """The same shape and nearly the same finite numbers. One number may come as an array of one."""
    got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    if got.shape != expected.shape and not (expected.ndim == 0 and got.size == 1):
        return False
    return bool((np.isfinite(got) & (abs(got - expected) <= tolerance * (1 + abs(expected)))).all())


def loosely(text: str) -> str:
    """Without case, accents, spaces, hyphens inside words, or the punctuation of a choice such as "(b)"."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    bare = re.sub(r"\s|(?<=[a-z])[-_](?=[a-z])|(?<=[a-z])\.\s*$", "", bare)
    return re.sub(r"^\(?(\w)[).]$", r"\1", bare)
