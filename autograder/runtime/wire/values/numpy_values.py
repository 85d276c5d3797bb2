"""NumPy's arrays, scalars and dtypes."""

import functools
import math
import re
from typing import Any

import numpy as np

from autograder.runtime.wire.bounds import MOST_BYTES, Limit, LimitError, require

# No zero-width types, and no multiples of a time unit: NumPy divides by those unchecked.
_DTYPE = re.compile(r"\|O|[<>|][biufcSU][1-9]\d{0,7}|[<>][Mm]8(\[([YMWDhms]|[munpfa]s)\])?")
_LAYOUT = re.compile(r"(\S+) ([CF]) (True|False) \(([\d, ]{0,500})\)")


def split(value: Any) -> tuple[Any, ...] | None:
    kind = type(value)
    if kind is np.ndarray:
        return _split_array(value)
    if kind is np.str_ or kind is np.bytes_:
        return "numpy.text", str(value) if kind is np.str_ else bytes(value)
    if issubclass(kind, np.dtype):
        return ("numpy.dtype", np.empty(0, value)) if _crosses(value) and not value.shape else None
    if issubclass(kind, np.generic) and kind is value.dtype.type and _crosses(value.dtype):
        return "numpy.scalar", np.asarray(value)
    if kind is np.ma.core.MaskedConstant:
        return ("numpy.masked constant",)
    if kind is np.ma.MaskedArray and _crosses(value.dtype):
        return "numpy.masked", np.asarray(value.data), np.ma.getmaskarray(value), value.fill_value
    if kind in (np.matrix, np.recarray) and _crosses(value.dtype):
        return "numpy.view", np.asarray(value), kind.__name__
    if kind is np.poly1d:
        return "numpy.poly1d", value.coeffs, value.variable
    return None


def _split_array(array: Any) -> tuple[Any, ...] | None:
    dtype, flags = array.dtype, array.flags
    if array.nbytes > MOST_BYTES:
        raise LimitError(Limit.BYTES)
    if _is_plain(dtype.str):
        order = "F" if flags.fnc else "C"
        content = array.ravel(order).tolist() if dtype.hasobject else array.tobytes(order)
        return "numpy.array", f"{dtype.str} {order} {flags.writeable} {array.shape}", content
    if not _crosses(dtype):
        return None
    if dtype.names:  # a field at a time, so that no raw bytes can land on a pointer
        return "numpy.structured", {name: array[name] for name in dtype.names}, array.ndim, dtype.type is np.record
    return "numpy.strings", array.astype(object)


def _crosses(dtype: Any) -> bool:
    if dtype.names:
        return all(_crosses(dtype[name].base) for name in dtype.names)
    return _is_plain(dtype.str) or (dtype.kind == "T" and not hasattr(dtype, "na_object"))


@functools.lru_cache(256)
def _is_plain(dtype: str) -> bool:
    return bool(_DTYPE.fullmatch(dtype))


@functools.lru_cache(256)
def _layout(text: str) -> tuple[Any, Any, bool, tuple[int, ...]]:
    """An array's dtype, order, whether it is writeable, and shape."""
    found = _LAYOUT.fullmatch(text)
    if not found or not _is_plain(found[1]):
        raise LimitError(Limit.UNREADABLE)
    shape = tuple(map(int, re.findall(r"\d+", found[4])))
    require(math.prod(size or 1 for size in shape) <= MOST_BYTES)  # an empty array could be 10**18 rows long
    return np.dtype(found[1]), found[2], found[3] == "True", shape


def _array(layout: str, content: Any) -> Any:
    dtype, order, writeable, shape = _layout(layout)
    if dtype.hasobject:
        require(type(content) is list)
        flat = np.fromiter(content, dtype, len(content))
    else:
        flat = _well_formed(np.frombuffer(content, dtype))
    array = flat.reshape(shape, order=order).copy(order)
    if not writeable:
        array.flags.writeable = False
    return array


def _well_formed(flat: Any) -> Any:
    """Keep out bit patterns that NumPy itself never makes, and so does not expect."""
    kind = flat.dtype.kind
    if kind == "U" and flat.size:
        require(flat.view(flat.dtype.byteorder + "u4").max() <= 0x10FFFF)
    if kind == "b":
        return flat.view("u1") != 0
    if flat.dtype.char in "gG":
        with np.errstate(all="ignore"):
            return (flat.view(flat.real.dtype) * 1).astype(flat.real.dtype).view(flat.dtype)
    return flat


def _structured(fields: dict[str, Any], ndim: int, of_records: bool) -> Any:
    require(all(type(name) is str and type(field) is np.ndarray for name, field in fields.items()) and ndim >= 0)
    (shape,) = {field.shape[:ndim] for field in fields.values()}
    layout = [(name, field.dtype, field.shape[ndim:]) for name, field in fields.items()]
    array = np.zeros(shape, (np.record, layout) if of_records else layout)
    for name, field in fields.items():
        array[name] = field
    return array


def _strings(objects: Any) -> Any:
    require(set(map(type, objects.flat)) <= {str})
    return objects.astype("T")


def _masked(data: Any, mask: Any, fill_value: Any) -> Any:
    require(data.shape == mask.shape)
    return np.ma.MaskedArray(data, mask, fill_value=fill_value)


def _overwrite(array: Any, changed: Any) -> None:
    require((array.size, array.dtype) == (changed.size, changed.dtype), Limit.CHANGE)
    if array.flags.writeable:
        array[...] = changed.reshape(array.shape)


OVERWRITERS = dict.fromkeys(
    ("numpy.array", "numpy.structured", "numpy.strings", "numpy.masked", "numpy.view"), _overwrite
)


def builders() -> dict[str, tuple[Any, ...]]:
    views = {"matrix": np.matrix, "recarray": np.recarray}
    return {
        "numpy.array": (_array, str, (bytes, list)),
        "numpy.structured": (_structured, dict, int, bool),
        "numpy.strings": (_strings, np.ndarray),
        "numpy.scalar": (lambda array: array.reshape(())[()], np.ndarray),
        "numpy.text": (lambda text: np.str_(text) if isinstance(text, str) else np.bytes_(text), (str, bytes)),
        "numpy.dtype": (lambda array: array.dtype, np.ndarray),
        "numpy.view": (lambda array, name: array.view(views[name]), np.ndarray, str),
        "numpy.masked": (_masked, np.ndarray, np.ndarray, object),
        "numpy.masked constant": (lambda: np.ma.masked,),
        "numpy.poly1d": (lambda coefficients, name: np.poly1d(coefficients, variable=name), np.ndarray, str),
    }
