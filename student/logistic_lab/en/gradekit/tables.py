"""Compares pandas tables and series: type, columns, labels, rows, the columns' types, values and order, in turn."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import words
from .difference import (
    WRONG_ORDER,
    Difference,
    Terms,
    instead_of,
    missing_or_extra,
    unequal_numbers,
    wrong_type,
    wrong_value,
)
from .show import is_pandas, show
from .words import Text

Compare = Callable[[Any, Any, Terms], Difference | None]
_VALUES = "values"  # a series is compared as a table with this one column
_FAMILIES: dict[str, Text] = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal", "boolean"), words.NUMBERS),
    **dict.fromkeys(("datetime", "datetime64"), words.DATES),
    "string": words.TEXT,
}


def is_missing(value: Any) -> bool:
    """None, NaN, NaT and NA all mean the same."""
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and pandas.isna(value) is True)


def difference(got: Any, expected: Any, terms: Terms, compare_cells: Compare) -> Difference | None:
    is_series = is_pandas(expected, "Series")
    if not is_pandas(got, kind := "Series" if is_series else "DataFrame"):
        return wrong_type(got, kind)
    if is_series:
        got, expected = got.to_frame(_VALUES), expected.to_frame(_VALUES)
    elif (odd := missing_or_extra(got.columns, expected.columns)) or got.shape[1] != expected.shape[1]:
        return Difference(
            "wrong shape",
            words.WRONG_COLUMNS,
            odd or words.EXTRA.fill(item=show(got.columns[got.columns.duplicated()])),
        )
    if not got.columns.equals(expected.columns):
        got = got[expected.columns]
    rows = _Rows(got, expected, terms, compare_cells)
    has_labels = _labels_count(rows, is_series) if terms.labels is None else terms.labels
    if has_labels and (odd := missing_or_extra(_labels(got), _labels(expected))):
        return Difference("wrong value", words.WRONG_LABELS, odd)
    if len(got) != len(expected):
        return Difference("wrong shape", words.WRONG_ROWS, instead_of(str(len(got)), str(len(expected))))
    return _wrong_column_type(got, expected, terms, is_series) or rows.difference(has_labels, is_series)


class _Rows:
    """Two tables with the same columns."""

    def __init__(self, got: Any, expected: Any, terms: Terms, compare_cells: Compare) -> None:
        self.got, self.expected, self.terms, self._compare_cells = got, expected, terms, compare_cells

    def match_in_place(self) -> bool:
        return len(self.got) == len(self.expected) and not self._unequal(self.got, self.expected).any()

    def difference(self, has_labels: bool, is_series: bool) -> Difference | None:
        got, expected = self.got, self.expected
        attempts = []
        if not has_labels or _labels(got) == _labels(expected):
            attempts.append((self._unequal(got, expected), got, expected))
            if not attempts[0][0].any():
                return None
        got, expected = _sorted(got, has_labels), _sorted(expected, has_labels)
        if has_labels and _labels(got) != _labels(expected):  # the same labels, but not repeated as often
            return Difference("wrong value", words.WRONG_LABELS)
        attempts.append((self._unequal(got, expected), got, expected))
        unequal, got, expected = min(attempts, key=lambda attempt: attempt[0].sum())
        if not unequal.any():
            return None if self._is_order_right() else WRONG_ORDER
        row, column = np.argwhere(unequal)[0]
        place = [expected.index[row], *([] if is_series else [expected.columns[column]])]
        return wrong_value(got.iat[row, column], expected.iat[row, column], f"[{', '.join(map(show, place))}]")

    def _is_order_right(self) -> bool:
        """Asked once the rows are known to be the same ones, in some other order."""
        if not isinstance(column := self.terms.ordered, str):
            return not column
        return not self._unequal(self.got[[column]], self.expected[[column]]).any()

    def _unequal(self, got: Any, expected: Any) -> Any:
        mask = np.zeros(expected.shape, dtype=bool)
        for at in range(expected.shape[1]):
            mask[:, at] = self._unequal_column(got.iloc[:, at], expected.iloc[:, at])
        return mask

    def _unequal_column(self, got: Any, expected: Any) -> Any:
        mask = got.isna().to_numpy() != expected.isna().to_numpy()
        present = got.notna().to_numpy() & expected.notna().to_numpy()
        got, expected = got[present], expected[present]
        if got.dtype.kind in "biuf" and expected.dtype.kind in "biuf":
            got, expected = (np.asarray(each, getattr(each.dtype, "numpy_dtype", None)) for each in (got, expected))
            mask[present] = unequal_numbers(got, expected, self.terms.tolerance)
        elif not (got.dtype == expected.dtype != object and got.array.equals(expected.array)):
            cell_terms = Terms(self.terms.tolerance, loose=self.terms.loose)
            mask[present] = [bool(self._compare_cells(*pair, cell_terms)) for pair in zip(got, expected, strict=True)]
        return mask


def _labels_count(rows: _Rows, is_series: bool) -> bool:
    """Row numbers do not: they change with reset_index, or with the order of a merge."""
    got, expected = rows.got.index, rows.expected.index
    if expected.dtype.kind not in "iu" or expected.name is not None:
        return True
    counting = list(range(len(expected)))
    is_renumbered = counting in (list(got), list(expected))
    if set(got) != set(expected):
        return is_series and not (is_renumbered or rows.terms.ordered)
    if is_series:
        return not (is_renumbered and rows.match_in_place())
    return set(expected) != set(counting)


def _labels(table: Any) -> list[Any]:
    def plain(label: Any) -> Any:
        return tuple(map(plain, label)) if isinstance(label, tuple) else None if is_missing(label) else label

    return [plain(label) for label in table.index]


def _sorted(table: Any, has_labels: bool) -> Any:
    """By label, then by the exact columns, and last by the floats, which may differ a little."""

    def key(value: Any) -> tuple[int, float, str]:
        if isinstance(value, (int, float, np.number, np.bool_)) and value == value:
            return 1, float(f"{float(value):.9g}"), ""
        return (0, 0, "") if is_missing(value) else (2, 0, show(value) if isinstance(value, tuple) else str(value))

    columns = [list(map(key, table.iloc[:, at])) for at in range(table.shape[1])]
    columns.sort(key=lambda keys: any(number % 1 for _, number, _ in keys))
    rows = list(zip(*([list(map(key, _labels(table)))] if has_labels else []), *columns, strict=True))
    return table.iloc[sorted(range(len(rows)), key=rows.__getitem__)] if rows else table


def _wrong_column_type(got: Any, expected: Any, terms: Terms, is_series: bool) -> Difference | None:
    infer = sys.modules["pandas"].api.types.infer_dtype
    for at, name in enumerate(expected.columns):
        columns = (got.iloc[:, at], expected.iloc[:, at])
        kinds: list[Text] = [str(column.dtype) for column in columns]
        if kinds[0] != kinds[1] and not terms.dtypes:
            kinds = [_FAMILIES.get(infer(column.dropna().astype(object)), "") for column in columns]
        if all(kinds) and kinds[0] != kinds[1]:
            return Difference(
                "wrong shape", words.WRONG_DTYPE, instead_of(*kinds), "" if is_series else f"[{show(name)}]"
            )
    return None
