"""Plain values as bounded data.

A message is a JSON tree followed by raw buffers. JSON's own scalars stand for themselves; every
other node is a list that starts with a tag. Decoding only ever calls the fixed constructors below:
nothing is imported, evaluated or unpickled. Whatever is not plain goes through the two hooks.
"""

import datetime as dt
import functools
import json
import math
import re
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import PosixPath
from typing import Any

import numpy as np

from autograder.runtime.wire import pandas_values
from autograder.runtime.wire.frames import HEADER, WireError

MOST_BYTES = 256 * 2**20
MOST_TREE_BYTES = 32 * 2**20
MOST_DEPTH = 60
_MOST_EQUAL_HASHES = 64
_MOST_NUMBER_BITS = 2**20

_JSON_SCALARS = frozenset({type(None), bool, str, float})
_DECODED_SCALARS = _JSON_SCALARS | {int}
_SEQUENCES = {kind.__name__: kind for kind in (list, tuple)}
_SETS = {kind.__name__: kind for kind in (set, frozenset)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, OrderedDict, Counter)}
_COLLECTIONS = frozenset([*_SEQUENCES.values(), *_SETS.values()])
_TYPES: dict[str, type] = {
    f"{kind.__module__}.{kind.__name__}": kind
    for kind in (
        *(type(None), bool, int, float, complex, str, bytes, list, tuple, set, frozenset, dict, object),
        *(np.bool_, np.int8, np.int16, np.int32, np.int64, np.uint8, np.float32, np.float64, np.str_),
    )
}
_TYPE_NAMES = {kind: name for name, kind in _TYPES.items()}
# No structured or zero-width types, and no multiples of a time unit: NumPy divides by those unchecked.
_DTYPE = re.compile(r"\|O|[<>|][biufcSU][1-9]\d{0,7}|[<>][Mm]8(\[([YMWDhms]|[munpfa]s)\])?")


_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Codec:
    """`describe` turns any other object into a plain description; `resolve` turns that into an object."""

    def __init__(self, describe: Callable[[Any], Any], resolve: Callable[[Any], Any]) -> None:
        self._describe = describe
        self._resolve = resolve

    def dumps(self, value: Any) -> bytes:
        encoder = _Encoder(self._describe)
        tree = _to_json(encoder.each([value], 0)[0]).encode("utf-8", "surrogatepass")
        if len(tree) > MOST_TREE_BYTES or HEADER.size + len(tree) + len(encoder.buffers) > MOST_BYTES:
            raise WireError("the value is too large to cross to the judge")
        return b"".join([HEADER.pack(len(tree)), tree, encoder.buffers])

    def loads(self, data: bytes) -> Any:
        try:
            (size,) = HEADER.unpack_from(data)
            _require(size <= MOST_TREE_BYTES and len(data) <= MOST_BYTES)
            body = memoryview(data)[HEADER.size :]
            tree = json.loads(str(body[:size], "utf-8", "surrogatepass"))
            return tree if type(tree) in _DECODED_SCALARS else _Decoder(self._resolve, body[size:]).decode(tree, 0)
        except Exception as error:
            raise WireError(f"not a valid value ({type(error).__name__})") from None


def rehearse_codec(*values: Any) -> None:
    """Before forking: Python specialises code only once it has run a few times, in each process anew."""
    codec = Codec(repr, str)
    for _ in range(1 if values else 60):
        codec.loads(codec.dumps([values, {"a": np.eye(2)}, np.float64(1), object(), str(np.allclose(1, 1))]))


class _Encoder:
    def __init__(self, describe: Callable[[Any], Any]) -> None:
        self._describe = describe
        self.buffers = bytearray()

    def each(self, values: Iterable[Any], depth: int) -> list[Any]:
        return [
            value
            if type(value) in _JSON_SCALARS or (type(value) is int and value.bit_length() < 64)
            else self._node(type(value), value, depth + 1)
            for value in values
        ]

    def _node(self, kind: type, value: Any, depth: int) -> list[Any]:
        if depth > MOST_DEPTH:
            raise WireError("the value is nested too deeply, or contains itself")
        if kind in _COLLECTIONS:
            return [kind.__name__, *self.each(value, depth)]
        if kind is np.ndarray and _is_plain(value.dtype.str):
            return self._array(value, depth)
        if _MAPPINGS.get(kind.__name__) is kind:
            return [kind.__name__, *self.each(value, depth), *self.each(value.values(), depth)]
        if kind is bytes:
            self.buffers += value
            return ["bytes", len(value)]
        parts = _split(kind, value) or pandas_values.split(value) or ("object", self._describe(value))
        return self.each(parts, depth)

    def _array(self, array: Any, depth: int) -> list[Any]:
        if array.nbytes > MOST_BYTES:
            raise WireError("the array is too large to cross to the judge")
        flags = array.flags
        order = "F" if flags.f_contiguous and not flags.c_contiguous else "C"
        if array.dtype.hasobject:
            content = ["list", *self.each(array.ravel(order).tolist(), depth + 1)]
        else:
            self.buffers += array.tobytes(order)
            content = None
        return ["array", array.dtype.str, order, flags.writeable, content, *array.shape]


def _split(kind: type, value: Any) -> tuple[Any, ...] | None:
    """Name a value's constructor in `_BUILDERS`, and its arguments."""
    if kind is np.str_ or kind is np.bytes_:
        return "numpy text", str(value) if kind is np.str_ else bytes(value)
    if issubclass(kind, np.generic) and kind is value.dtype.type and _is_plain(value.dtype.str):
        return "numpy scalar", np.asarray(value)
    if issubclass(kind, np.dtype) and _is_plain(value.str):
        return "dtype", value.str
    if kind is type and value in _TYPE_NAMES:
        return "type", _TYPE_NAMES[value]
    if kind in (dt.datetime, dt.time):
        zone = pandas_values.describe_zone(value.tzinfo)
        text = value.replace(tzinfo=None).isoformat()
        return None if zone is NotImplemented else (kind.__name__, text, zone, value.fold)
    splitter = _SPLITTERS.get(kind)
    return splitter(value) if splitter else None


_SPLITTERS: dict[type, Callable[[Any], tuple[Any, ...]]] = {
    int: lambda v: ("int", hex(v)),
    complex: lambda v: ("complex", v.real, v.imag),
    bytearray: lambda v: ("bytearray", bytes(v)),
    range: lambda v: ("range", v.start, v.stop, v.step),
    slice: lambda v: ("slice", v.start, v.stop, v.step),
    type(...): lambda v: ("ellipsis",),
    deque: lambda v: ("deque", list(v), v.maxlen),
    type({}.keys()): lambda v: ("keys", dict.fromkeys(v)),
    type({}.items()): lambda v: ("items", dict(v)),
    Decimal: lambda v: ("decimal", str(v)),
    Fraction: lambda v: ("fraction", v.numerator, v.denominator),
    dt.date: lambda v: ("date", v.toordinal()),
    dt.timedelta: lambda v: ("timedelta", v.days, v.seconds, v.microseconds),
    PosixPath: lambda v: ("path", str(v)),
    np.matrix: lambda v: ("matrix", np.asarray(v)),
    np.ma.MaskedArray: lambda v: ("masked", np.asarray(v.data), np.ma.getmaskarray(v)),
}


class _Decoder:
    def __init__(self, resolve: Callable[[Any], Any], buffers: memoryview) -> None:
        self._resolve = resolve
        self._buffers = buffers

    def decode(self, node: Any, depth: int) -> Any:
        if type(node) is not list or depth > MOST_DEPTH:
            raise WireError
        tag, *parts = [p if type(p) in _DECODED_SCALARS else self.decode(p, depth + 1) for p in node]
        if type(tag) is not str:
            raise WireError
        if tag in _SEQUENCES:
            return _SEQUENCES[tag](parts)
        if tag == "array":
            return self._array(*parts)
        if tag in _MAPPINGS:
            half = len(parts) // 2
            return _MAPPINGS[tag](dict(zip(_spread(parts[:half]), parts[half:], strict=True)))
        if tag in _SETS:
            return _SETS[tag](_spread(parts))
        if tag == "bytes":
            return bytes(self._take(*parts))
        if tag == "object":
            return self._resolve(*parts)
        build, *kinds = _BUILDERS.get(tag) or pandas_values.builders()[tag]
        for part, kind in zip(parts, kinds, strict=True):
            _require(issubclass(type(part), kind))
        return build(*parts)

    def _take(self, size: int) -> memoryview:
        """Buffers are consumed in order, so a short message cannot decode to a large value."""
        _require(type(size) is int and 0 <= size <= len(self._buffers))
        taken, self._buffers = self._buffers[:size], self._buffers[size:]
        return taken

    def _array(self, name: str, order: Any, writeable: bool, objects: Any, *shape: int) -> Any:
        dtype, cells = _dtype(name), 1
        for size in shape:  # an empty array could otherwise be 10**18 rows long
            _require(type(size) is int and size >= 0 and (cells := cells * (size or 1)) <= MOST_BYTES)
        _require(order in ("C", "F") and type(writeable) is bool and dtype.hasobject == (type(objects) is list))
        if dtype.hasobject:
            flat = np.fromiter(objects, dtype, len(objects))
        else:
            flat = _well_formed(np.frombuffer(self._take(math.prod(shape) * dtype.itemsize), dtype))
        array = flat.reshape(shape, order=order).copy(order)
        if not writeable:
            array.flags.writeable = False
        return array


def _require(condition: bool) -> None:
    if not condition:
        raise WireError


def _spread(keys: list[Any]) -> list[Any]:
    """Refuse keys chosen to collide, which would make a set or dict take quadratic time."""
    if len(keys) > _MOST_EQUAL_HASHES:
        _require(max(Counter(map(hash, keys)).values()) <= _MOST_EQUAL_HASHES)
    return keys


@functools.lru_cache(256)
def _is_plain(dtype: str) -> bool:
    return bool(_DTYPE.fullmatch(dtype))


def _dtype(name: str) -> np.dtype[Any]:
    _require(type(name) is str and _is_plain(name))
    return np.dtype(name)


def _well_formed(flat: Any) -> Any:
    """Keep out bit patterns that NumPy itself never makes, and so does not expect."""
    kind = flat.dtype.kind
    if kind == "U" and flat.size:
        _require(flat.view(flat.dtype.byteorder + "u4").max() <= 0x10FFFF)
    if kind == "b":
        return flat.view("u1") != 0
    if flat.dtype.char in "gG":
        with np.errstate(all="ignore"):
            return (flat.view(flat.real.dtype) * 1).astype(flat.real.dtype).view(flat.dtype)
    return flat


def _fraction(numerator: int, denominator: int) -> Fraction:
    _require(numerator.bit_length() + denominator.bit_length() <= _MOST_NUMBER_BITS // 16)
    return Fraction(numerator, denominator)


def _decimal(text: str) -> Decimal:
    value = Decimal(text)
    _require(abs(value.adjusted()) <= _MOST_NUMBER_BITS and len(text) <= _MOST_NUMBER_BITS)
    return value


def _moment(kind: Any) -> tuple[Any, ...]:
    def build(text: str, zone: Any, fold: int) -> Any:
        return kind.fromisoformat(text).replace(tzinfo=pandas_values.resolve_zone(zone), fold=fold)

    return build, str, object, int


# Each constructor, then the types that its arguments must have.
_BUILDERS: dict[str, tuple[Any, ...]] = {
    "numpy scalar": (lambda array: array.reshape(())[()], np.ndarray),
    "numpy text": (lambda text: np.str_(text) if isinstance(text, str) else np.bytes_(text), (str, bytes)),
    "dtype": (_dtype, str),
    "matrix": (lambda array: array.view(np.matrix), np.ndarray),
    "masked": (np.ma.MaskedArray, np.ndarray, np.ndarray),
    "type": (_TYPES.__getitem__, str),
    "int": (lambda digits: int(digits, 16), str),
    "complex": (complex, float, float),
    "bytearray": (bytearray, bytes),
    "range": (range, int, int, int),
    "slice": (slice, object, object, object),
    "ellipsis": (lambda: ...,),
    "deque": (deque, list, (int, type(None))),
    "keys": (dict.keys, dict),
    "items": (dict.items, dict),
    "decimal": (_decimal, str),
    "fraction": (_fraction, int, int),
    "date": (dt.date.fromordinal, int),
    "timedelta": (dt.timedelta, int, int, int),
    "datetime": _moment(dt.datetime),
    "time": _moment(dt.time),
    "path": (PosixPath, str),
}
