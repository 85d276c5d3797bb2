"""pandas' tables, series, indexes and scalars. Their columns are in `pandas_arrays`."""

import contextlib
import functools
import sys
from typing import Any

import numpy as np

from autograder.runtime.wire.bounds import require
from autograder.runtime.wire.values import pandas_arrays, time_values


def split(value: Any) -> tuple[Any, ...] | None:
    pd, kind = sys.modules.get("pandas"), type(value)
    if pd is None:
        return None
    if kind is pd.DataFrame:
        return _split_frame(value)
    if kind is pd.Series:
        crosses = pandas_arrays.crosses(value.dtype) and split(value.index)
        return ("pandas.series", _values(value), value.index, value.name, value.attrs) if crosses else None
    if issubclass(kind, pd.Index):
        return _split_index(pd, kind, value)
    if issubclass(kind, pd.api.extensions.ExtensionArray):
        return pandas_arrays.split_array(value)
    if issubclass(kind, pd.api.extensions.ExtensionDtype):
        return pandas_arrays.split_dtype(value)
    return _split_scalar(pd, kind, value)


def _values(column: Any) -> Any:
    return _unchanging(column.to_numpy()) if isinstance(column.dtype, np.dtype) else column.array


def _unchanging(array: Any) -> Any:
    """With the same flags however pandas stores it, or a table's copy would seem to have changed."""
    return np.require(array, requirements=["C_CONTIGUOUS", "WRITEABLE"])


def _split_frame(frame: Any) -> tuple[Any, ...] | None:
    dtypes = frame.dtypes.tolist()
    if not (all(map(pandas_arrays.crosses, dtypes)) and split(frame.index) and split(frame.columns)):
        return None
    is_one_block = len(set(dtypes)) == 1 and isinstance(dtypes[0], np.dtype) and dtypes[0].kind in "biufc"
    content = _unchanging(frame.to_numpy().T) if is_one_block else [_values(column) for _, column in frame.items()]
    return "pandas.frame", frame.index, frame.columns, content, frame.attrs


def _split_index(pd: Any, kind: type, index: Any) -> tuple[Any, ...] | None:
    if kind is pd.RangeIndex:
        return "pandas.range index", range(index.start, index.stop, index.step), index.name
    if kind is pd.MultiIndex:
        return "pandas.multi index", list(index.levels), [np.asarray(c) for c in index.codes], list(index.names)
    frequency = index.freq if kind in (pd.DatetimeIndex, pd.TimedeltaIndex) else None
    return ("pandas.index", _values(index), index.name, frequency) if pandas_arrays.crosses(index.dtype) else None


def _split_scalar(pd: Any, kind: type, value: Any) -> tuple[Any, ...] | None:
    if value is pd.NA or value is pd.NaT:
        return "pandas.missing", value is pd.NA
    if kind is pd.Timestamp:
        return "pandas.timestamp", value.to_datetime64(), time_values.zone_of(value)
    if kind is pd.Timedelta:
        return "pandas.timedelta", value.to_timedelta64()
    if kind is pd.Period:
        return "pandas.period", value.ordinal, value.freqstr
    if kind is pd.Interval:
        return "pandas.interval", value.left, value.right, value.closed
    if issubclass(kind, pd.offsets.BaseOffset) and getattr(pd.offsets, kind.__name__, None) is kind:
        settings = {name: setting for name, setting in value.kwds.items() if name != "calendar"}
        return "pandas.offset", kind.__name__, value.n, value.normalize, settings
    return ("pandas.names", list(value)) if kind is type(pd.Index([]).names) else None


def _overwrite(table: Any, changed: Any) -> None:
    table._update_inplace(changed)  # what pandas' own `inplace=True` does
    table.attrs = changed.attrs
    if table.ndim == 1:
        table.name = changed.name


OVERWRITERS = {"pandas.frame": _overwrite, "pandas.series": _overwrite}


@functools.cache
def builders() -> dict[str, tuple[Any, ...]]:
    import pandas as pd

    column = (np.ndarray, pd.api.extensions.ExtensionArray)

    def series(values: Any, index: Any, name: Any, attrs: dict[Any, Any]) -> Any:
        require(len(values) == len(index))  # or pandas would repeat a single value
        built = pd.Series(values, index=index, name=name, dtype=values.dtype, copy=True)
        built.attrs = attrs
        return built

    def frame(index: Any, labels: Any, content: Any, attrs: dict[Any, Any]) -> Any:
        rows = pd.RangeIndex(len(index))
        if type(content) is np.ndarray:
            require(content.shape == (len(labels), len(index)))
            built = pd.DataFrame(content.T)
        else:
            require(all(issubclass(type(values), column) and len(values) == len(index) for values in content))
            # pandas would guess a narrower dtype for a bare array of objects.
            typed = [series(values, rows, None, {}) if values.dtype == object else values for values in content]
            built = pd.DataFrame(dict(enumerate(typed)), index=rows)
        built.index, built.columns, built.attrs = index, labels, attrs
        return built

    def index(values: Any, name: Any, frequency: Any) -> Any:
        built = pd.Index(values, name=name, dtype=values.dtype, tupleize_cols=False)
        if frequency is not None:
            with contextlib.suppress(ValueError):  # pandas keeps some frequencies that it would not accept
                return type(built)(built, freq=frequency)
        return built

    def range_index(rows: range, name: Any) -> Any:
        require(len(rows) <= pandas_arrays.MOST_ROWS)
        return pd.RangeIndex(rows.start, rows.stop, rows.step, name=name)

    def multi_index(levels: list[Any], codes: list[Any], names: list[Any]) -> Any:
        require(all(issubclass(type(level), pd.Index) for level in levels))
        require(all(type(each) is np.ndarray and each.ndim == 1 for each in codes))
        return pd.MultiIndex(levels, codes, names=names, verify_integrity=True)

    def timestamp(moment: Any, zone: Any) -> Any:
        built = pd.Timestamp(moment)
        return built if zone is None else built.tz_localize("UTC").tz_convert(zone)

    def offset(name: str, n: int, normalize: bool, settings: dict[str, Any]) -> Any:
        kind = vars(pd.offsets)[name]
        require(issubclass(kind, pd.offsets.BaseOffset))
        return kind(n, normalize=normalize, **settings)

    return pandas_arrays.builders() | {
        "pandas.frame": (frame, pd.Index, pd.Index, (np.ndarray, list), dict),
        "pandas.series": (series, column, pd.Index, object, dict),
        "pandas.index": (index, column, object, (pd.offsets.BaseOffset, type(None))),
        "pandas.range index": (range_index, range, object),
        "pandas.multi index": (multi_index, list, list, list),
        "pandas.names": (type(pd.Index([]).names), list),
        "pandas.missing": (lambda is_na: pd.NA if is_na else pd.NaT, bool),
        "pandas.timestamp": (timestamp, np.datetime64, time_values.ZONE),
        "pandas.timedelta": (pd.Timedelta, np.timedelta64),
        "pandas.period": (lambda ordinal, frequency: pd.Period(ordinal=ordinal, freq=frequency), int, str),
        "pandas.interval": (pd.Interval, object, object, str),
        "pandas.offset": (offset, str, int, bool, dict),
    }
