"""Splits pandas objects into plain parts and builds them again, with their dtypes and indexes.

pandas is imported only by a process that meets one of its objects.
"""

import datetime as dt
import functools
import re
import sys
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from autograder.runtime.wire.frames import WireError

_MOST_ROWS = 2**28
_EXTENSION_DTYPE = re.compile(r"U?Int\d+|Float\d+|boolean|period\[[\w-]{1,12}\]|interval\[[\w\[\], ]{1,40}\]")
_NONE = type(None)


def describe_zone(zone: Any) -> Any:
    if zone is None:
        return None
    if type(zone) is dt.timezone:
        return zone.utcoffset(None)
    return getattr(zone, "key", None) or getattr(zone, "zone", None) or NotImplemented


def resolve_zone(description: Any) -> dt.tzinfo | None:
    if description is None:
        return None
    return ZoneInfo(description) if type(description) is str else dt.timezone(description)


def split(value: Any) -> tuple[Any, ...] | None:
    """Name the value's constructor in `builders`, and its arguments; None if it is not plain pandas."""
    pd = sys.modules.get("pandas")
    kind = type(value)
    if pd is None or not str(kind.__module__).startswith("pandas"):
        return None
    if kind is pd.DataFrame:
        return "frame", value.index, value.columns, [_values(pd, column) for _, column in value.items()]
    if kind is pd.Series:
        return "series", _values(pd, value), value.index, value.name
    if kind is pd.RangeIndex:
        return "range index", range(value.start, value.stop, value.step), value.name
    if kind is pd.MultiIndex:
        return "multi index", list(value.levels), [np.asarray(c) for c in value.codes], list(value.names)
    if isinstance(value, pd.Index):
        timed = kind in (pd.DatetimeIndex, pd.TimedeltaIndex)
        return "index", _values(pd, value), value.name, value.freqstr if timed else None
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return _split_array(pd, value)
    if isinstance(value, pd.api.extensions.ExtensionDtype):
        return _split_dtype(pd, value)
    return _split_scalar(pd, kind, value)


def _values(pd: Any, column: Any) -> Any:
    if isinstance(column.dtype, np.dtype):
        return column.to_numpy()
    if _split_dtype(pd, column.dtype) is None:
        raise WireError(f"a column of dtype {column.dtype} cannot cross to the judge")
    return column.array


def _split_array(pd: Any, array: Any) -> tuple[Any, ...] | None:
    dtype = array.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return "categorical", np.asarray(array.codes), dtype
    if isinstance(dtype, pd.DatetimeTZDtype):
        return "zoned", array.tz_convert(None).to_numpy(), dtype
    if isinstance(dtype, np.dtype):
        return "extension", array.to_numpy(), dtype
    return _split_dtype(pd, dtype) and ("extension", array.to_numpy(dtype=object), dtype)


def _split_dtype(pd: Any, dtype: Any) -> tuple[Any, ...] | None:
    if isinstance(dtype, pd.CategoricalDtype):
        return "categorical dtype", dtype.categories, bool(dtype.ordered)
    if isinstance(dtype, pd.DatetimeTZDtype):
        zone = describe_zone(dtype.tz)
        return None if zone is NotImplemented else ("zoned dtype", dtype.unit, zone)
    if isinstance(dtype, pd.StringDtype):
        return "string dtype", dtype.storage, dtype.na_value is pd.NA
    return ("named dtype", str(dtype)) if _EXTENSION_DTYPE.fullmatch(str(dtype)) else None


def _split_scalar(pd: Any, kind: type, value: Any) -> tuple[Any, ...] | None:
    if value is pd.NA or value is pd.NaT:
        return "missing", value is pd.NA
    if kind is pd.Timestamp and (zone := describe_zone(value.tz)) is not NotImplemented:
        return "timestamp", value.to_datetime64(), zone
    if kind is pd.Timedelta:
        return "duration", value.to_timedelta64()
    if kind is pd.Period:
        return "period", value.ordinal, value.freqstr
    if kind is pd.Interval:
        return "interval", value.left, value.right, value.closed
    return None


@functools.cache
def builders() -> dict[str, tuple[Any, ...]]:
    """Each constructor, then the types that its arguments must have."""
    import pandas as pd

    column = (np.ndarray, pd.api.extensions.ExtensionArray)

    def series(values: Any, index: Any, name: Any) -> Any:
        return pd.Series(values, index=index, name=name, dtype=values.dtype, copy=True)

    def frame(index: Any, labels: Any, columns: list[Any]) -> Any:
        if not all(issubclass(type(values), column) and len(values) == len(index) for values in columns):
            raise WireError
        rows = pd.RangeIndex(len(index))
        # pandas would guess a narrower dtype for a bare array of objects.
        typed = [series(values, rows, None) if values.dtype == object else values for values in columns]
        built = pd.DataFrame(dict(enumerate(typed)), index=rows)
        built.index, built.columns = index, labels
        return built

    def index(values: Any, name: Any, frequency: str | None) -> Any:
        built = pd.Index(values, name=name, dtype=values.dtype, tupleize_cols=False)
        return type(built)(built, freq=frequency) if frequency else built

    def range_index(rows: range, name: Any) -> Any:
        if len(rows) > _MOST_ROWS:
            raise WireError
        return pd.RangeIndex(rows.start, rows.stop, rows.step, name=name)

    def multi_index(levels: list[Any], codes: list[Any], names: list[Any]) -> Any:
        if not all(issubclass(type(level), pd.Index) for level in levels):
            raise WireError
        if not all(type(column) is np.ndarray and column.ndim == 1 for column in codes):
            raise WireError
        return pd.MultiIndex(levels, codes, names=names, verify_integrity=True)

    def named_dtype(name: str) -> Any:
        if not _EXTENSION_DTYPE.fullmatch(name):
            raise WireError
        return pd.api.types.pandas_dtype(name)

    def string_dtype(storage: str, uses_na: bool) -> Any:
        return pd.StringDtype(storage) if uses_na else pd.StringDtype(storage, na_value=np.nan)

    def timestamp(moment: Any, zone: Any) -> Any:
        built = pd.Timestamp(moment)
        return built if zone is None else built.tz_localize("UTC").tz_convert(resolve_zone(zone))

    def zoned(moments: Any, dtype: Any) -> Any:
        return pd.DatetimeIndex(moments).tz_localize("UTC").tz_convert(dtype.tz).array

    return {
        "frame": (frame, pd.Index, pd.Index, list),
        "series": (series, column, pd.Index, object),
        "index": (index, column, object, (str, _NONE)),
        "range index": (range_index, range, object),
        "multi index": (multi_index, list, list, list),
        "categorical": (lambda c, t: pd.Categorical.from_codes(c, dtype=t), np.ndarray, pd.CategoricalDtype),
        "zoned": (zoned, np.ndarray, pd.DatetimeTZDtype),
        "extension": (pd.array, np.ndarray, (np.dtype, pd.api.extensions.ExtensionDtype)),
        "categorical dtype": (pd.CategoricalDtype, (pd.Index, _NONE), bool),
        "zoned dtype": (lambda unit, zone: pd.DatetimeTZDtype(unit, resolve_zone(zone)), str, object),
        "string dtype": (string_dtype, str, bool),
        "named dtype": (named_dtype, str),
        "missing": (lambda is_na: pd.NA if is_na else pd.NaT, bool),
        "timestamp": (timestamp, np.datetime64, object),
        "duration": (pd.Timedelta, np.timedelta64),
        "period": (lambda ordinal, frequency: pd.Period(ordinal=ordinal, freq=frequency), int, str),
        "interval": (pd.Interval, object, object, str),
    }
