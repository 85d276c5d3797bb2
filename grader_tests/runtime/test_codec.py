"""Values survive the round trip exactly, and no bytes can do more than be refused."""

import collections
import contextlib
import datetime as dt
import io
import json
import pickle
import struct
import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sympy
from dateutil import relativedelta, tz
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as np_st

from autograder.runtime.wire import bounds, codec, conversation, values
from autograder.runtime.wire.bounds import Limit, LimitError
from autograder.runtime.wire.frames import WireError, frame, take_frame
from autograder.runtime.wire.sharing import SharedValues

CODEC = codec.Codec(lambda value: pytest.fail(f"{value!r} is not plain"), lambda description: description)
ZONES = [dt.UTC, dt.timezone(dt.timedelta(hours=2), "Mine"), tz.UTC, tz.tzoffset(None, 60), tz.gettz("America/Toronto")]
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
    st.datetimes(timezones=st.none() | st.sampled_from(ZONES) | st.timezones()),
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
        st.dictionaries(KEYS, inner).map(lambda items: collections.defaultdict(list, items)),
    ),
    max_leaves=12,
)
DTYPES = np_st.scalar_dtypes() | np_st.unicode_string_dtypes() | np_st.byte_string_dtypes()
X, Y = sympy.Symbol("x"), sympy.Symbol("y", positive=True)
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
    lambda n: pd.array([v / 2 if v % 3 else None for v in n], dtype="Float64"),
    lambda n: pd.to_datetime(n, unit="D").tz_localize(ZONES[-1]),
    lambda n: pd.date_range("2026-01-31", periods=len(n), freq=pd.DateOffset(months=1, days=2)),
    lambda n: pd.bdate_range("2026-01-01", periods=len(n), freq="C", holidays=["2026-01-02"]),
    lambda n: pd.IntervalIndex.from_breaks(pd.date_range("2026-01-01", periods=len(n) + 1)),
    lambda n: np.array([dt.date.fromordinal(v + 1) for v in n], dtype=object),
    lambda n: pd.RangeIndex(3, 3 + 2 * len(n), 2),
]


def round_trip(value):
    data = CODEC.dumps(value)
    copy = CODEC.loads(data)
    assert CODEC.dumps(copy) == data, "the copy would seem to have changed"
    return copy


def message(tree, buffers=b""):
    text = json.dumps([False, [], [tree]]).encode()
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


@settings(max_examples=50)
@given(st.lists(VALUES | np_st.from_dtype(np.dtype("f4")), min_size=1, max_size=4), st.booleans())
def test_long_rows_survive(items, inside_an_array):
    row = items * 130
    copy = round_trip(np.fromiter(row, object)).tolist() if inside_an_array else round_trip(row)
    assert repr(copy) == repr(row)


@pytest.mark.parametrize(
    "item", ["text", 0.5, 2**40, None, dt.date.max, dt.datetime.max, pd.NA, (1, "a"), np.float32(1)]
)
def test_long_rows_go_into_buffers(item):
    (tree_size,) = struct.unpack_from("<I", CODEC.dumps([item, "other"] * 5000))
    assert tree_size < 1000


FIELDS = st.lists(st.tuples(DTYPES, st.sampled_from([(), (2,)])), min_size=1, max_size=3)
RECORDS = FIELDS.map(lambda fields: np.dtype([(f"field {place}", *field) for place, field in enumerate(fields)]))


@settings(max_examples=30)
@given(np_st.arrays(RECORDS, np_st.array_shapes(min_side=0, max_side=2)))
def test_structured_arrays_survive(array):
    for each in (array, array.view(np.recarray), array.dtype, *array.flat[:1]):
        assert repr(round_trip(each)) == repr(each)


@pytest.mark.parametrize(
    "kind",
    [f"{layout}_{api}" for layout in ["csr", "csc", "bsr", "coo", "dia", "lil", "dok"] for api in ("matrix", "array")],
)
def test_sparse_matrices_survive(kind):
    for dense in (np.array([[0, 1.5, 0], [2, 0, 0]]), np.zeros((2, 2), bool)):
        copy = round_trip(getattr(scipy.sparse, kind)(dense))
        assert (type(copy).__name__, copy.dtype, copy.toarray().tolist()) == (kind, dense.dtype, dense.tolist())


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5))),
    st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]),
)
def test_graphs_keep_the_order_of_neighbours(edges, kind):
    graph = kind(name="g")
    graph.add_edges_from((*edge, {"weight": place}) for place, edge in enumerate(edges))
    copy = round_trip(graph)
    assert (type(copy), copy.graph, repr(copy.adj)) == (kind, graph.graph, repr(graph.adj))
    assert not graph.is_directed() or repr(copy.pred) == repr(graph.pred)


def test_formulas_survive():
    for formula in (
        *(sympy.Rational(-1, 3), sympy.Float("-0.1", 30), sympy.Float(0), sympy.oo, sympy.pi * sympy.I, sympy.factor(2 * X + 2)),
        *(sympy.sqrt(Y) / sympy.exp(X), sympy.Eq(sympy.Function("f")(X).diff(X), 1), sympy.Integral(X, (X, 0, 1)), sympy.Max(X, 1)),
        *(sympy.Piecewise((X, (X > 0) & (X < 1)), (0, True)), sympy.sin(X).series(X), sympy.solveset(X**2 - 1), sympy.Interval.open(0, 1)),
        *(sympy.Matrix([[X, 1]]), sympy.ImmutableMatrix([Y])),
    ):  # fmt: skip
        copy = round_trip(formula)
        assert copy == formula and str(copy) == str(formula)


def test_other_values_survive():
    for value in (
        *(relativedelta.relativedelta(years=1, weekday=relativedelta.MO(2)), pd.offsets.Week(weekday=2), pd.Index([1]).names),
        *(pd.Series(pd.arrays.SparseArray([0, 1.5, 0], fill_value=0)), pd.Series([1]).array, pd.IntervalDtype(), pd.DataFrame()),
        *(np.ma.array([1, 2], mask=[0, 1], fill_value=7), np.ma.masked, np.poly1d([1, 2]), {1: 2}.items(), collections.OrderedDict(a=1).keys()),
    ):  # fmt: skip
        assert repr(round_trip(value)) == repr(value)


def shape_of(root):
    """A value with its aliases and cycles: each mutable part is listed once, and named by its place in the list."""
    parts, places, listed = [root], {id(root): 0}, []

    def name(item):
        if type(item) is tuple:
            return tuple(map(name, item))
        if type(item) is int:
            return item
        if id(item) not in places:
            places[id(item)] = len(parts)
            parts.append(item)
        return f"@{places[id(item)]}"

    for part in parts:
        items = part.items() if type(part) is dict else part.tolist() if type(part) is np.ndarray else part
        listed.append((type(part), [name(item) for item in items]))
    return listed, parts


STEPS = st.tuples(
    st.sampled_from(["list", "dict", "array", "alias", "tuple", "many", "remove", "send"]),
    st.integers(0, 50),
    st.integers(0, 50),
)


@given(st.lists(STEPS, max_size=25))
def test_two_sides_that_take_turns_see_one_value(steps):
    tables, roots = [SharedValues(), SharedValues()], [[], None]
    for step, first, second in [*steps, ("send", 0, 0)]:
        _, parts = shape_of(roots[0])
        target, other = parts[first % len(parts)], parts[second % len(parts)]
        item = {
            "list": [],
            "dict": {},
            "array": np.zeros(1, int),
            "tuple": (other, 1),
            "many": [other, [], 1] * 50,
        }.get(step, other)
        if step == "send":
            copy = CODEC.loads(CODEC.dumps(roots[0], tables[0]), tables[1])
            assert roots[1] is None or copy is roots[1]
            assert shape_of(copy)[0] == shape_of(roots[0])[0]
            tables, roots = tables[::-1], [copy, roots[0]]
        elif type(target) is np.ndarray:
            target += 1
        elif step == "remove":
            target.clear()
        elif type(target) is dict:
            target[second] = item
        else:
            target.append(item)


def test_values_that_nobody_holds_are_forgotten_on_both_sides():
    here, there, held = SharedValues(), SharedValues(), [1]
    CODEC.loads(CODEC.dumps(([[np.eye(2)], io.StringIO()], held), here), there)
    CODEC.loads(CODEC.dumps(None, here), there)
    assert [[entry.value for entry in side.by_number.values()] for side in (here, there)] == [[held], [held]]


def test_large_value_is_not_watched_for_long():
    shared, small, large = SharedValues(), [1], np.zeros(10**6)
    CODEC.dumps(small, shared)
    for _ in range(10_000):
        shared.keep_if_affordable()
    assert len(shared.by_number) == 1
    CODEC.dumps(large, shared)
    for _ in range(3):
        shared.keep_if_affordable()
    assert not shared.by_number and shared.was_reset


BUILDERS = {
    tag for module in values._MODULES.values() for tag in module.builders()
} | values.standard_values.builders().keys()
TAGS = st.sampled_from(
    [
        *sorted(BUILDERS | conversation.RECORD_BUILDERS.keys()),
        *("list", "tuple", "frozenset", "fill", "bytes", "share", "link"),
        *("#each", "#mixed", "#none", "#texts", "#numbers", "#scalars", "#shells", "#nested", "#built"),
    ]
)
WORDS = st.sampled_from(
    ["<f8", "|O", "<U1", "<M8[s]", "<m8", "<f16", "|b1", "C", "UTC", "Int64", "python", "D", "1", "list", "Pow"]
)
TREES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 4) | st.floats() | WORDS,
    lambda inner: st.builds(lambda tag, parts: [tag, *parts], TAGS, st.lists(inner, max_size=6)),
)
SAMPLES = [
    CODEC.dumps(pd.DataFrame({at: make([1, 2, 3]) for at, make in enumerate(COLUMNS)})),
    CODEC.dumps([np.eye(2), {"a": dt.date.min}, scipy.sparse.eye(3, format="csr"), X**2, nx.path_graph(2)]),
    CODEC.dumps([[1], ("a", 0.5), None, dt.date.min] * 40),
]


@st.composite
def damaged(draw):
    data = bytearray(draw(st.sampled_from(SAMPLES)))
    for _ in range(draw(st.integers(0, 4))):
        data[draw(st.integers(4, len(data) - 1))] = draw(st.sampled_from(b'0123456789-\xff"'))
    return bytes(data)


@settings(max_examples=500)
@given(st.binary() | st.builds(message, TREES, st.binary(max_size=64)) | damaged())
@pytest.mark.filterwarnings("ignore")
def test_any_bytes_are_decoded_or_refused_quickly(data):
    started = time.thread_time()
    with contextlib.suppress(LimitError):
        CODEC.loads(data)
    assert time.thread_time() - started < 2


def array(dtype, size, *shape):
    return ["numpy.array", f"{dtype} C True {shape}", ["bytes", size]]


def sparse(kind, *arrays):
    tree = [
        "scipy.sparse",
        kind,
        ["tuple", 2, 2],
        ["tuple", *(array("<i8", 8 * len(each), len(each)) for each in arrays)],
    ]
    return message(tree, np.concatenate(arrays).astype("<i8").tobytes())


def nested(depth):
    return ["tuple", nested(depth - 1)] if depth else 1


ONE = ["sympy.rational", 1, 1]
# A function from one field to a message, a value of that field that is accepted, and those that must be refused.
HOSTILE = {
    "nesting": (lambda depth: message(nested(depth)), 100, 250),
    "rows of nothing": (lambda rows: message(array("<f8", 0, rows, 0)), 10, 10**15, -1),
    "dtype": (lambda name: message(array(name, 8, 1), bytes(8)), "<M8[s]", "|O", "<M8[0s]", "|V8"),
    "character": (lambda data: message(array("<U1", 4, 1), data), b"a\0\0\0", b"\xff" * 4),
    "size of a buffer": (lambda size: message(["bytes", size], b"a"), 1, 10**12, -1),
    "type of a part": (lambda part: message(["bytearray", part]), ["bytes", 0], 10**12),
    "exponent": (lambda text: message(["decimal", text]), "1e9", "1e999999999999"),
    "equal hashes": (lambda step: message(["fill", ["shell", "set"], *(n * step for n in range(1000))]), 1, 2**61 - 1),
    "length of an index": (lambda rows: message(["pandas.range index", ["range", 0, rows, 1], None]), 10, 10**15),
    "name of a zone": (lambda name: message(["dateutil.zone", name]), "Asia/Tokyo", "/etc/localtime", "../zoneinfo/UTC"),
    "name of a type": (lambda name: message(["type", name]), "builtins.int", "builtins.eval"),
    "JSON object": (lambda item: message(["list", item]), 1, {"a": 1}),
    "link as a part": (lambda part: message(["tuple", ["share", 0, ["shell", "list"]], ["pandas.names", part]]), ["list"], ["link", 0]),
    "number shared twice": (lambda n: message(["tuple", *(["share", m, ["shell", "list"]] for m in (0, n))]), 1, 0),
    "field of a record": (lambda name: message(["Module", name]), "os", 1),
    "too many items": (lambda count: message(["list", ["#none", ["bytes", count]]], bytes(count)), 10, bounds.MOST_ITEMS + 1),
    "column of a sparse matrix": (lambda column: sparse("csr_matrix", [1], [column], [0, 1, 1]), 1, 2, -1),
    "row of a sparse matrix": (lambda start: sparse("csr_array", [], [], [0, start, 0]), 0, 10**6),
    "coordinate": (lambda row: sparse("coo_matrix", [1], [row], [0]), 1, 2, -1),
    "text in a formula": (lambda part: message(["sympy.formula", "sin", ["tuple", part]]), ONE, "print(1)"),
    "head of a formula": (lambda name: message(["sympy.formula", name, ["tuple", ONE]]), "f", "eval", "sympify"),
    "name of a variable": (lambda name: message(["sympy.symbol", name, ["fill", ["shell", "dict"]]]), "x", "print(1)"),
}  # fmt: skip


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_field_is_refused(name):
    make, harmless, *hostile = HOSTILE[name]
    CODEC.loads(make(harmless))
    for field in hostile:
        with pytest.raises(LimitError):
            CODEC.loads(make(field))


@pytest.mark.parametrize("data", [b"[" * 10**6, b"9" * 10**6, pickle.dumps(print)], ids=["deep", "long", "pickle"])
def test_what_is_not_a_tree_is_refused(data):
    with pytest.raises(LimitError):
        CODEC.loads(struct.pack("<I", len(data)) + data)


def test_failure_leaves_the_two_sides_in_step():
    here, there, loop, held = SharedValues(), SharedValues(), [], [1]
    loop += [loop, loop]
    CODEC.loads(CODEC.dumps(held, here), there)
    held.append(2)
    with pytest.raises(LimitError) as raised:
        CODEC.dumps(pd.Series([loop, 1]), here)  # nothing is linked inside a library's value
    assert raised.value.limit is Limit.DEPTH
    assert CODEC.loads(CODEC.dumps(held, here), there) == [1, 2] and len(there.by_number) == 1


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
