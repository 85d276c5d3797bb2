"""pandas' extension arrays and their dtypes. Each goes as NumPy arrays, of objects only if it has to."""

import datetime as dt
import re
import sys
from typing import Any

import numpy as np

from autograder.runtime.wire.bounds import require
from autograder.runtime.wire.values import time_values

MOST_ROWS = 2**28
_MASKED_DTYPE = re.compile(r"U?Int\d+|Float\d+|boolean")
_ARROW_TYPE = (
    r"u?int\d+|float|double|bool|null|large_string|(date|time|duration)\d*\[\w+\]|timestamp\[\w+(, tz=[\w/+:-]+)?\]"
)
_NAMED_DTYPE = re.compile(rf"{_MASKED_DTYPE.pattern}|period\[[\w-]{{1,12}}\]|({_ARROW_TYPE})\[pyarrow\]")


def crosses(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) or split_dtype(dtype) is not None


def split_dtype(dtype: Any) -> tuple[Any, ...] | None:
    pd = sys.modules["pandas"]
    if isinstance(dtype, pd.StringDtype):
        return "pandas.string dtype", dtype.storage, dtype.na_value is pd.NA
    if isinstance(dtype, pd.CategoricalDtype):
        return "pandas.categorical dtype", dtype.categories, bool(dtype.ordered)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return ("pandas.zoned dtype", dtype.unit, dtype.tz) if time_values.split(dtype.tz) else None
    if isinstance(dtype, pd.IntervalDtype):
        return "pandas.interval dtype", dtype.subtype, dtype.closed
    if isinstance(dtype, pd.SparseDtype):
        return "pandas.sparse dtype", dtype.subtype, dtype.fill_value
    if str(dtype) == "string[pyarrow]":  # a name that pandas would take for its own StringDtype
        return ("pandas.arrow string dtype",)
    return ("pandas.named dtype", str(dtype)) if _NAMED_DTYPE.fullmatch(str(dtype)) else None


def split_array(array: Any) -> tuple[Any, ...] | None:
    pd, dtype = sys.modules["pandas"], array.dtype
    if isinstance(array, pd.arrays.NumpyExtensionArray) and not isinstance(dtype, pd.StringDtype):
        return "pandas.extension", array.to_numpy(), dtype.numpy_dtype
    if not crosses(dtype):
        return None
    if isinstance(dtype, np.dtype):
        return "pandas.extension", array.to_numpy(), dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return "pandas.categorical", np.asarray(array.codes), dtype
    if isinstance(dtype, pd.DatetimeTZDtype):
        return "pandas.zoned", array.tz_convert(None).to_numpy(), dtype
    if isinstance(dtype, pd.PeriodDtype):
        return "pandas.periods", array.asi8, dtype
    if isinstance(dtype, pd.IntervalDtype):
        return "pandas.intervals", array.left, array.right, dtype
    if isinstance(dtype, pd.SparseDtype):
        return "pandas.sparse", array.sp_values, array.sp_index.to_int_index().indices, len(array), dtype
    if _MASKED_DTYPE.fullmatch(str(dtype)):
        return "pandas.masked", array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0)), array.isna()
    return "pandas.extension", array.to_numpy(dtype=object), dtype


def builders() -> dict[str, tuple[Any, ...]]:
    import pandas as pd

    any_dtype, none = (np.dtype, pd.api.extensions.ExtensionDtype), type(None)
    masked_kinds = {"b": pd.arrays.BooleanArray, "f": pd.arrays.FloatingArray}

    def named_dtype(name: str) -> Any:
        require(_NAMED_DTYPE.fullmatch(name))
        return pd.api.types.pandas_dtype(name)

    def string_dtype(storage: str, uses_na: bool) -> Any:
        return pd.StringDtype(storage) if uses_na else pd.StringDtype(storage, na_value=np.nan)

    def arrow_string_dtype() -> Any:
        import pyarrow

        return pd.ArrowDtype(pyarrow.string())

    def extension(values: Any, dtype: Any) -> Any:
        require(values.dtype in (object, dtype))  # a cast to wide text could multiply its size
        require(not isinstance(dtype, np.dtype) or values.dtype == dtype)
        return pd.array(values, dtype)

    def masked(values: Any, mask: Any) -> Any:
        return masked_kinds.get(values.dtype.kind, pd.arrays.IntegerArray)(values, mask)

    def zoned(moments: Any, dtype: Any) -> Any:
        return pd.DatetimeIndex(moments).tz_localize("UTC").tz_convert(dtype.tz).array

    def intervals(left: Any, right: Any, dtype: Any) -> Any:
        require(pd.RangeIndex not in (type(left), type(right)))
        return pd.arrays.IntervalArray.from_arrays(left, right, dtype.closed)

    def sparse(values: Any, places: Any, length: int, dtype: Any) -> Any:
        require(0 <= length <= MOST_ROWS and values.shape == places.shape and values.dtype == dtype.subtype)
        if hasattr(pd.arrays.SparseArray, "from_indices"):  # since pandas 3.1; both ways check the places
            return pd.arrays.SparseArray.from_indices(values, places, length, dtype.fill_value, dtype=dtype.subtype)
        index = type(pd.arrays.SparseArray([0]).sp_index)(length, places)
        return pd.arrays.SparseArray(values, sparse_index=index, dtype=dtype)

    return {
        "pandas.extension": (extension, np.ndarray, any_dtype),
        "pandas.masked": (masked, np.ndarray, np.ndarray),
        "pandas.categorical": (lambda c, t: pd.Categorical.from_codes(c, dtype=t), np.ndarray, pd.CategoricalDtype),
        "pandas.zoned": (zoned, np.ndarray, pd.DatetimeTZDtype),
        "pandas.periods": (pd.arrays.PeriodArray, np.ndarray, pd.PeriodDtype),
        "pandas.intervals": (intervals, pd.Index, pd.Index, pd.IntervalDtype),
        "pandas.sparse": (sparse, np.ndarray, np.ndarray, int, pd.SparseDtype),
        "pandas.named dtype": (named_dtype, str),
        "pandas.string dtype": (string_dtype, str, bool),
        "pandas.arrow string dtype": (arrow_string_dtype,),
        "pandas.categorical dtype": (pd.CategoricalDtype, (pd.Index, none), bool),
        "pandas.zoned dtype": (pd.DatetimeTZDtype, str, dt.tzinfo),
        "pandas.interval dtype": (pd.IntervalDtype, (*any_dtype, none), (str, none)),
        "pandas.sparse dtype": (pd.SparseDtype, np.dtype, object),
    }
