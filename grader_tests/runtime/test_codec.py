"""Values survive the round trip exactly, and no bytes can do more than be refused."""

import collections
import contextlib
import datetime as dt
import json
import pickle
import struct
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as np_st

from autograder.runtime.wire import codec, pandas_values
from autograder.runtime.wire.frames import WireError, frame, take_frame

CODEC = codec.Codec(lambda value: pytest.fail(f"{value!r} is not plain"), lambda description: description)
SCALARS = st.one_of(
    *(
        st.none(),
        st.booleans(),
        st.integers(),
        st.floats(),
        st.binary(),
        st.complex_numbers(),
        st.fractions(),
    ),
    *(
        st.text(st.characters(exclude_categories=())),
        st.decimals(allow_nan=False),
        st.dates(),
        st.timedeltas(),
    ),
    st.datetimes(timezones=st.none() | st.just(dt.UTC) | st.timezones()),
    st.integers(-(2**5000), 2**5000),
)
KEYS = st.integers() | st.text() | st.tuples(st.integers(), st.binary())
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.one_of(
        st.lists(inner),
        st.lists(inner).map(tuple),
        st.lists(inner).map(collections.deque),
        st.dictionaries(KEYS, inner),
        st.dictionaries(KEYS, inner).map(collections.OrderedDict),
    ),
    max_leaves=12,
)
DTYPES = np_st.scalar_dtypes() | np_st.unicode_string_dtypes() | np_st.byte_string_dtypes()
COLUMNS = [
    lambda n: pd.array([v if v % 2 else None for v in n], dtype="Int64"),
    lambda n: pd.array([bool(v % 2) if v % 3 else None for v in n], dtype="boolean"),
    lambda n: pd.array([str(v) if v % 3 else None for v in n], dtype="string"),
    lambda n: pd.Series([str(v) if v % 3 else None for v in n]).array,
    lambda n: np.array([[v, str(v), None][v % 3] for v in n], dtype=object),
    lambda n: np.array([str(v) for v in n], dtype=object),
    lambda n: np.array([v / 7 if v % 3 else np.nan for v in n], dtype="float32"),
    lambda n: pd.Categorical([v % 3 for v in n], categories=[2, 0, 1], ordered=True),
    lambda n: pd.cut(np.array(n, dtype=float), [-1, 10, 1000]),
    lambda n: pd.to_datetime(n, unit="h").tz_localize("UTC").tz_convert("America/Toronto"),
    lambda n: pd.date_range("2026-01-01", periods=len(n), freq="MS"),
    lambda n: pd.period_range("2026-01", periods=len(n), freq="M"),
    lambda n: pd.to_timedelta(n, unit="s"),
    lambda n: pd.RangeIndex(3, 3 + 2 * len(n), 2),
]


def round_trip(value):
    return CODEC.loads(CODEC.dumps(value))


def message(tree, buffers=b""):
    text = tree if isinstance(tree, bytes) else json.dumps(tree).encode()
    return struct.pack("<I", len(text)) + text + buffers


@given(VALUES | st.sets(KEYS, max_size=1) | st.lists(KEYS).map(collections.Counter))
def test_plain_values_survive(value):
    assert repr(round_trip(value)) == repr(value)


@given(np_st.arrays(DTYPES, np_st.array_shapes(min_dims=0, min_side=0, max_side=4)), st.booleans())
def test_arrays_survive(array, transposed):
    array = array.T if transposed else array
    copy = round_trip(array)
    assert (copy.dtype, copy.shape, copy.tobytes()) == (array.dtype, array.shape, array.tobytes())
    assert copy.flags.f_contiguous == array.flags.f_contiguous
    if array.size:
        assert repr(round_trip(array.flat[0])) == repr(array.flat[0])


@given(
    st.lists(st.integers(0, 999), max_size=5),
    st.lists(st.sampled_from(COLUMNS), min_size=1, max_size=4),
    st.booleans(),
)
def test_frames_survive(numbers, makers, nested):
    columns = [make(numbers) for make in makers]
    frame = pd.DataFrame({at: pd.Series(column, dtype=column.dtype) for at, column in enumerate(columns)})
    frame.index = (
        pd.MultiIndex.from_arrays([numbers, columns[0]], names=["n", None]) if nested else pd.Index(columns[-1])
    )
    frame.columns = ["same"] * len(columns)
    pd.testing.assert_frame_equal(round_trip(frame), frame, check_exact=True, check_index_type=True)
    pd.testing.assert_series_equal(round_trip(frame.iloc[:, 0]), frame.iloc[:, 0], check_exact=True)
    for value in frame.iloc[:, 0].array:
        assert repr(round_trip(value)) == repr(value)


TAGS = st.sampled_from([*codec._BUILDERS, *pandas_values.builders(), "list", "tuple", "set", "dict", "array", "bytes"])
WORDS = st.sampled_from(["<f8", "|O", "<U1", "<M8[s]", "<m8", "<f16", "|b1", "C", "UTC", "Int64", "python", "D", "1"])
TREES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 4) | st.floats() | WORDS,
    lambda inner: st.builds(lambda tag, parts: [tag, *parts], TAGS, st.lists(inner, max_size=6)),
)
SAMPLE = CODEC.dumps(
    [pd.DataFrame({at: make([1, 2, 3]) for at, make in enumerate(COLUMNS)}), np.eye(2), {"a": dt.date.min}]
)
DAMAGED = st.lists(st.tuples(st.integers(4, len(SAMPLE) - 1), st.sampled_from(b'0123456789-\xff"')), max_size=4).map(
    lambda changes: bytes(dict(changes).get(at, byte) for at, byte in enumerate(SAMPLE))
)


@settings(max_examples=600)
@given(st.binary() | st.builds(message, TREES, st.binary(max_size=64)) | DAMAGED)
@pytest.mark.filterwarnings("ignore")
def test_any_bytes_are_decoded_or_refused_quickly(data):
    started = time.thread_time()
    with contextlib.suppress(WireError):
        CODEC.loads(data)
    assert time.thread_time() - started < 2


@pytest.mark.parametrize(
    "data",
    [
        message(b'["list",' * 100 + b"1" + b"]" * 100),
        message(b"[" * 10**6),
        message(["array", "<f8", "C", True, None, 10**15, 0]),
        message(["array", "|O", "C", True, None, 1], bytes(8)),
        message(["array", "<M8[0s]", "C", True, None, 1], bytes(8)),
        message(["array", "<U1", "C", True, None, 1], b"\xff" * 4),
        message(["bytearray", 10**12]),
        message(["decimal", "1e999999999999"]),
        message(["set", *(n * (2**61 - 1) for n in range(1000))]),
        message(["range index", ["range", 0, 10**15, 1], None]),
        message(
            ["timestamp", ["numpy scalar", ["array", "<M8[s]", "C", True, None]], "../../etc/passwd"],
            bytes(8),
        ),
        message(["type", "builtins.eval"]),
        message(["list", {"a": 1}]),
        message(b"9" * 10**6),
        pickle.dumps(print),
    ],
    ids=lambda data: data[4:40].decode("ascii", "ignore").replace("\0", ""),
)
def test_hostile_message_is_refused(data):
    with pytest.raises(WireError):
        CODEC.loads(data)


def test_value_that_contains_itself_is_refused():
    loop = []
    loop += [loop, loop]
    with pytest.raises(WireError, match="contains itself"):
        CODEC.dumps(loop)


@given(st.lists(st.binary(max_size=20)), st.integers(1, 9))
def test_frames_come_out_whole_however_they_arrive(payloads, step):
    stream, buffer, taken = b"".join(map(frame, payloads)), bytearray(), []
    for at in range(0, len(stream), step):
        buffer += stream[at : at + step]
        while (payload := take_frame(buffer, 100)) is not None:
            taken.append(payload)
    assert taken == payloads


def test_oversized_frame_is_refused_from_its_header():
    with pytest.raises(WireError):
        take_frame(bytearray(struct.pack("<I", 101)), 100)
