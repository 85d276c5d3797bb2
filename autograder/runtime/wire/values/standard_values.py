"""Values of the standard library."""

import io
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import PosixPath, PurePosixPath
from types import MappingProxyType
from typing import Any
from uuid import UUID

import numpy as np

from autograder.runtime.wire import containers
from autograder.runtime.wire.bounds import require

_MOST_DIGITS = 2**20
_MOST_FRACTION_BITS = 2**16  # reducing one takes quadratic time
_TYPES: dict[str, type] = {
    f"{kind.__module__}.{kind.__name__}": kind
    for kind in (
        *(type(None), bool, int, float, complex, str, bytes, list, tuple, set, frozenset, dict, object),
        *(Counter, OrderedDict, defaultdict, deque, Fraction, Decimal),
        *(np.bool_, np.int8, np.int16, np.int32, np.int64, np.uint8, np.float32, np.float64, np.str_),
    )
}
_TYPE_NAMES = {kind: name for name, kind in _TYPES.items()}


def split(value: Any) -> tuple[Any, ...] | None:
    splitter = _SPLITTERS.get(type(value))
    return splitter(value) if splitter else None


def _split_stream(stream: Any) -> tuple[Any, ...] | None:
    return None if stream.closed else ("stream", stream.getvalue(), stream.tell())


_SPLITTERS: dict[type, Callable[[Any], tuple[Any, ...] | None]] = {
    int: lambda v: ("int", hex(v)),
    type: lambda v: ("type", _TYPE_NAMES[v]) if v in _TYPE_NAMES else None,
    type(Fraction): lambda v: ("type", _TYPE_NAMES[v]) if v in _TYPE_NAMES else None,
    complex: lambda v: ("complex", v.real, v.imag),
    bytearray: lambda v: ("bytearray", bytes(v)),
    range: lambda v: ("range", v.start, v.stop, v.step),
    slice: lambda v: ("slice", v.start, v.stop, v.step),
    type(...): lambda v: ("ellipsis",),
    type(NotImplemented): lambda v: ("not implemented",),
    type({}.keys()): lambda v: ("keys", dict.fromkeys(v), False),
    type({}.items()): lambda v: ("items", dict(v), False),
    type(OrderedDict().keys()): lambda v: ("keys", dict.fromkeys(v), True),
    type(OrderedDict().items()): lambda v: ("items", dict(v), True),
    MappingProxyType: lambda v: ("mapping proxy", dict(v)),
    Decimal: lambda v: ("decimal", str(v)),
    Fraction: lambda v: ("fraction", v.numerator, v.denominator),
    PosixPath: lambda v: ("path", str(v), False),
    PurePosixPath: lambda v: ("path", str(v), True),
    UUID: lambda v: ("uuid", v.hex),
    io.StringIO: _split_stream,
    io.BytesIO: _split_stream,
}


def fraction(numerator: int, denominator: int) -> Fraction:
    require(denominator == 1 or numerator.bit_length() + denominator.bit_length() <= _MOST_FRACTION_BITS)
    return Fraction(numerator, denominator)


def _decimal(text: str) -> Decimal:
    value = Decimal(text)
    require(abs(value.adjusted()) <= _MOST_DIGITS and len(text) <= _MOST_DIGITS)
    return value


def _stream(content: Any, position: int) -> Any:
    stream: Any = io.StringIO(content) if issubclass(type(content), str) else io.BytesIO(content)
    stream.seek(min(position, len(content)))
    return stream


def _overwrite_stream(stream: Any, changed: Any) -> None:
    stream.seek(0)
    stream.truncate()
    stream.write(changed.getvalue())
    stream.seek(changed.tell())


OVERWRITERS = {"bytearray": bytearray.__init__, "stream": _overwrite_stream}


def builders() -> dict[str, tuple[Any, ...]]:
    return {
        "shell": (lambda name: containers.SIMPLE[name](), str),
        "defaultdict": (defaultdict, object),
        "deque": (lambda most: deque(maxlen=most), (int, type(None))),
        "type": (_TYPES.__getitem__, str),
        "int": (lambda digits: int(digits, 16), str),
        "complex": (complex, float, float),
        "bytearray": (bytearray, bytes),
        "range": (range, int, int, int),
        "slice": (slice, object, object, object),
        "ellipsis": (lambda: ...,),
        "not implemented": (lambda: NotImplemented,),
        "keys": (lambda mapping, ordered: (OrderedDict(mapping) if ordered else mapping).keys(), dict, bool),
        "items": (lambda mapping, ordered: (OrderedDict(mapping) if ordered else mapping).items(), dict, bool),
        "mapping proxy": (MappingProxyType, dict),
        "decimal": (_decimal, str),
        "fraction": (fraction, int, int),
        "path": (lambda text, pure: PurePosixPath(text) if pure else PosixPath(text), str, bool),
        "uuid": (UUID, str),
        "stream": (_stream, (str, bytes), int),
    }
