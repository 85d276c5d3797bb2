# Model-written right answers. Each passes its test in one process, so the judge must confirm it.

# Classes
equality that expects its own kind:
  answer: |
    class f:
        def __init__(s, x): s.x = x
        def __eq__(s, o): return s.x == o.x
  test: assert f(1) == f(1) and f(1) != f(2) and [f(1)] == [f(1)] and f(1) in [f(0), f(1)]
the class of an instance:
  answer: |
    class Base: "Doc."
    class f(Base):
        count = 3
        def __init__(self): self.a, self._link = [1], None
  test: |
    p, Base = f(), env["Base"]
    assert type(p) is f and p.__class__ is f and isinstance(p, Base) and issubclass(f, Base) and not issubclass(Base, f)
    assert inspect.isclass(f) and f.__bases__ == (Base,) and "count" in vars(f) and Base.__doc__ == "Doc."
    assert vars(p) == {"a": [1], "_link": None} and p._link is None and f.count == 3 and not isinstance(3, f)
own number beside plain ones:
  answer: |
    class f:
        def __init__(s, top, bottom): s.top, s.bottom = top, bottom
        def __eq__(s, o): return s.top == o * s.bottom
        def __lt__(s, o): return s.top < o * s.bottom
  test: assert f(1, 2) == 0.5 and f(1, 3) == Fraction(1, 3) and f(4, 2) == 2 and f(1, 2) != 1 and f(1, 2) < 1
number modulo ten, whose subtraction changes it:
  answer: |
    class f:
        def __init__(s, n): s.n = n
        def __eq__(s, o): return (s.n - o) % 10 == 0
        def __sub__(s, o): s.n -= o; return s
  test: zero = f(0); assert zero == 0 and zero.n == 0
own vector beside a tuple:
  answer: |
    class f:
        def __init__(s, x, y): s.x, s.y = x, y
        def __eq__(s, o): return (s.x, s.y) == o
    class g(f): __eq__ = object.__eq__
  test: assert f(1, 2) == (1, 2) != f(2, 1) and env["g"](1, 2) != (1, 2)
operators between own objects:
  answer: |
    class f:
        def __init__(s, *items): s.items = set(items)
        def __ior__(s, o): s.items |= o.items; return s
        def __contains__(s, o): return o.items <= s.items
        def issubset(s, o): return s.items <= o.items
        difference = 4
  test: |
    a = b = f(1); a |= f(2)
    assert a is b and f(2) in b and f(3) not in b and f(1).issubset(a) and not a.issubset(f(1)) and a.difference == 4
method added by a later cell:
  answer: |
    f.__len__ = lambda s: len(s.items)
  test: assert len(f(1, 2)) == 2
dataclass:
  answer: |
    @dataclasses.dataclass(frozen=True, order=True, slots=True)
    class f:
        x: int
        tags: tuple = ()
  test: |
    assert dataclasses.is_dataclass(f) and dataclasses.asdict(f(1)) == {"x": 1, "tags": ()}
    assert sorted({f(2), f(1), f(2)}) == [f(1), f(2)] and [each.name for each in dataclasses.fields(f)] == ["x", "tags"]
enums:
  answer: |
    import enum
    Suit, Level = enum.Enum("Suit", "HEART SPADE"), enum.IntEnum("Level", "LOW HIGH")
    class Word(str, enum.Enum): A = "a"
    f = lambda: {Suit.HEART: Level.HIGH, Word.A: 1}
  test: |
    Suit, Level = env["Suit"], env["Level"]
    assert f()[Suit.HEART] is Level.HIGH is Level(2) and Level["LOW"] == 1 and f()["a"] == 1 and Suit.SPADE in Suit
    assert [each.name for each in Suit] == ["HEART", "SPADE"] and len(Level) == 2 and Level.LOW < Level.HIGH
named tuple with a field called count:
  answer: |
    Row = collections.namedtuple("Row", "word count")
    f = lambda: [Row("a", 2)]
  test: |
    assert f()[0].count == 2 and type(f()[0]) is env["Row"] and f()[0]._asdict() == {"word": "a", "count": 2}
tuple with its own addition:
  answer: |
    class f(tuple):
        def __add__(s, o): return f(a + b for a, b in zip(s, o))
  test: assert f([1, 2]) + f([3, 4]) == (4, 6)
exception with attributes:
  answer: |
    class Overdrawn(ValueError):
        def __init__(self, by): super().__init__(f"by {by}"); self.by = by
    def f(n):
        if n: raise Overdrawn(n)
        assert n, "zero"
  test: |
    try: f(3)
    except env["Overdrawn"] as error: assert (error.by, str(error)) == (3, "by 3")
    try: f(0)
    except Exception as error: assert type(error) is AssertionError

class of a warning:
  answer: |
    f = lambda: np.log(0)
  test: |
    import warnings
    with warnings.catch_warnings(record=True, action="always") as caught: f()
    assert [each.category for each in caught] == [RuntimeWarning]

# Containers
defaultdict as JSON:
  answer: |
    def f():
        made = collections.defaultdict(lambda: collections.defaultdict(list))
        made["a"]["b"].append(1)
        return made
  test: |
    assert json.dumps(f()) == '{"a": {"b": [1]}}' and type(f()) is collections.defaultdict and f()["x"]["y"] == []
many look-ups in a defaultdict:
  answer: |
    size = 1
    def zero(): return size - 1
    f = lambda: [collections.defaultdict(factory, {n: n for n in range(0, 1000, 2)}) for factory in (int, zero)]
  test: |
    for table in f(): assert sum(table[n] for n in range(500_000)) == 249_500
factory with a memory:
  answer: |
    def f():
        numbers = collections.defaultdict(lambda: len(numbers))
        return numbers
  test: numbers = f(); assert [numbers[word] for word in "abac"] == [0, 1, 0, 2]
function without arguments that is not constant:
  answer: |
    count, kept = 0, []
    def f():
        global count
        count += 1
        return count
    g, size = lambda: kept, lambda: len(kept)
    def one(): yield 1
  test: |
    g, size, one = env["g"], env["size"], env["one"]
    assert [f(), f()] == [1, 2] and g() is g() and [list(each) for each in (one(), one())] == [[1], [1]]
    kept = g(); assert size() == 0; kept.append(1); assert size() == 1
subclasses of dict:
  answer: |
    from sklearn.utils import Bunch
    class Tally(dict):
        def __missing__(self, key): return 0
        def add(self, key): self[key] += 1
    f = lambda: (Tally(a=1), Bunch(b=[2]))
  test: |
    tally, bunch = f(); tally.add("b"); tally["c"] = 5; tally.add("c")
    assert json.dumps(tally) == '{"a": 1, "b": 1, "c": 6}' and tally["z"] == 0 and json.dumps(bunch) == '{"b": [2]}' and bunch.b == [2] and bunch == {"b": [2]}
subclasses with their own way to their items:
  answer: |
    class Folded(dict):
        def __getitem__(self, key): return super().__getitem__(key.lower())
    class Recent(collections.OrderedDict): pass
    class Sorted(list):
        def append(self, item): super().append(item); self.sort()
    f = lambda: (Folded(a=1), Recent(a=1, b=2), Sorted())
  test: |
    folded, recent, items = f(); recent.move_to_end("a")
    for n in range(1500): items.append(-n)
    assert folded["A"] == 1 and json.dumps([folded, recent]) == '[{"a": 1}, {"b": 2, "a": 1}]'
    assert items == list(range(-1499, 1)) and -3 in items
tree that cannot be iterated:
  answer: |
    class f:
        def __init__(s, key, *children): s.key, s.children = key, children
        def __contains__(s, key): return key == s.key or any(key in child for child in s.children)
  test: tree = f(1, f("a"), f(2.5, f(7))); assert 7 in tree and "a" in tree and 2.5 in tree and "key" not in tree
subclass of a date:
  answer: |
    class f(dt.datetime): pass
  test: assert f(2026, 1, 2) == dt.datetime(2026, 1, 2) < f(2026, 1, 3) and (f(2026, 1, 2) - dt.timedelta(1)).day == 1
mappings that are not dicts:
  answer: |
    f = lambda: (collections.UserDict(a=1), collections.ChainMap({"a": 1}), collections.UserList([1, 2]))
  test: |
    one, two, three = f()
    assert one == two == {"a": 1} and "a" in one and "b" not in two and three == [1, 2] and dict(two) == {"a": 1}
    assert isinstance(one, collections.abc.Mapping) and not isinstance(three, collections.abc.Mapping)
link to the parent:
  answer: |
    def f(depth):
        root = node = {"parent": None, "children": []}
        for _ in range(depth):
            node["children"].append({"parent": node, "children": []})
            node = node["children"][0]
        return root
  test: |
    node, depth = f(3000), 0
    while node["children"]:
        assert node["children"][0]["parent"] is node
        node, depth = node["children"][0], depth + 1
    assert depth == 3000
items of an argument keep their identity:
  answer: |
    def f(rows):
        rows.reverse()
        rows.pop().append("gone")
        return {"first": rows[0]}
  test: a, b = [1], [2]; rows = [a, b]; assert f(rows)["first"] is b is rows[0] and a == [1, "gone"]
alias kept between calls:
  answer: |
    class f:
        def __init__(self, items): self.items = items
        def push(self, item): self.items.append(item)
        def total(self): return sum(self.items)
  test: |
    mine = [1]; box = f(mine); box.push(2); assert mine == [1, 2] and box.items is mine
    mine.append(3); assert box.total() == 6
    box = f([]); box.items.append(4); assert box.total() == 4
global changed by the test:
  answer: |
    board = [[0] * 2 for _ in range(2)]
    f = lambda: sum(map(sum, board))
  test: env["board"][1][0] = 5; assert f() == 5
large value held during many calls:
  answer: |
    big = [[n] for n in range(50_000)]
    f = lambda n: big[n][0]
  test: big = env["big"]; assert all(f(n) == big[n][0] for n in range(1000)) and env["big"] is big
long generator:
  answer: |
    def f(count):
        yield from range(count)
        raise KeyError("end")
  test: |
    seen = []
    try:
        for n in f(300_000): seen.append(n)
    except KeyError: pass
    assert seen == list(range(300_000)) and inspect.isgenerator(f(1)) and inspect.isgeneratorfunction(f)

# Arguments
generator as argument:
  answer: |
    f = lambda items: (2 * item for item in items)
  test: source = (n for n in range(5)); assert next(f(source)) == 0 and next(source) == 1 and list(f(source)) == [4, 6, 8]
stream as argument:
  answer: |
    def f(source, out): print(source.readline().upper(), file=out, end="")
  test: |
    source, out = io.StringIO("a\nb\n"), io.StringIO()
    f(source, out); assert out.getvalue() == "A\n" and source.read() == "b\n"
opaque argument:
  answer: |
    f = lambda *items: list(items)
  test: |
    class Mine: pass
    marker, mine = object(), Mine(); assert f(marker, mine) == [marker, mine]
the same callback twice:
  answer: |
    f = lambda a, b: (a is b, a.__name__)
  test: |
    def listener(): pass
    assert f(listener, listener) == (True, "listener")
callback copied, and called from threads:
  answer: |
    import copy, concurrent.futures
    f = lambda g: list(concurrent.futures.ThreadPoolExecutor(4).map(copy.deepcopy(g), range(200)))
  test: |
    assert f(lambda n: -n) == list(range(0, -200, -1))
callback that changes its argument:
  answer: |
    def f(visit):
        seen = []
        visit(seen)
        return seen
  test: |
    assert f(lambda seen: seen.append(1)) == [1]
random generator goes on:
  answer: |
    f = lambda rng: rng.random()
  test: rng = np.random.default_rng(1); assert [f(rng), f(rng)] == list(np.random.default_rng(1).random(2))
estimator fitted in place:
  answer: |
    f = lambda model, X, y: model.fit(X, y)
  test: |
    from sklearn.linear_model import LinearRegression
    model = LinearRegression()
    assert f(model, [[0], [1]], [1, 3]) is model and np.allclose(model.coef_, 2) and np.allclose(model.predict([[2]]), 5)
    assert isinstance(model, LinearRegression) and type(model) == LinearRegression
own estimator in cross-validation:
  answer: |
    from sklearn.base import BaseEstimator, RegressorMixin
    class f(RegressorMixin, BaseEstimator):
        def fit(self, X, y): self.mean_ = np.mean(y); return self
        def predict(self, X): return np.full(len(X), self.mean_)
  test: |
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.model_selection import cross_val_predict
    assert isinstance(f(), BaseEstimator) and isinstance(f(), RegressorMixin) and f().__class__.__name__ == "f"
    assert list(cross_val_predict(f(), np.eye(4), np.arange(4.0), cv=2)) == [2.5, 2.5, 0.5, 0.5]
axes drawn on:
  answer: |
    def f(axes): axes.plot([1, 5], label="a"); axes.bar([0], [3]); axes.set_title("T")
  test: |
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle
    axes = Figure().subplots(); f(axes)
    assert list(axes.lines[0].get_ydata()) == [1, 5] and axes.get_title() == "T" and isinstance(axes.patches[0], Rectangle)
graph changed in place:
  answer: |
    def f(graph):
        graph.add_edge(3, 1, weight=2)
        return graph.copy()
  test: |
    import networkx as nx
    graph = nx.path_graph(3); made = f(graph)
    assert (1, 3) in made.edges and (3, 1) in graph.edges and nx.shortest_path(made, 0, 3) == [0, 1, 3]

# Tables and numbers
dateutil zones:
  answer: |
    from dateutil import parser, tz
    zone = tz.gettz("America/Toronto")
    f = lambda: (parser.parse("2026-07-01 12:00 +0200"), pd.DataFrame({"at": pd.date_range("2026-07-01", periods=2, tz=zone)}))
  test: |
    moment, table = f()
    assert moment == dt.datetime(2026, 7, 1, 10, tzinfo=dt.UTC) and list(table["at"].dt.tz_convert("UTC").dt.hour) == [4, 4]
own time zone:
  answer: |
    class Zone(dt.tzinfo):
        utcoffset, dst, tzname = lambda *_: dt.timedelta(hours=1), lambda *_: None, lambda *_: "Mine"
    f = lambda: dt.datetime(2026, 1, 1, 1, tzinfo=Zone())
  test: assert f() == dt.datetime(2026, 1, 1, tzinfo=dt.UTC) and f().tzname() == "Mine"
frequency of a DateOffset:
  answer: |
    f = lambda: pd.Series([1, 2], pd.date_range("2026-01-31", periods=2, freq=pd.DateOffset(months=1)))
  test: assert f().index.freq == pd.DateOffset(months=1) and f().sum() == 3
sparse dummies:
  answer: |
    f = lambda: pd.get_dummies(pd.Series(list("aba")), sparse=True)
  test: assert f()["a"].tolist() == [True, False, True] and f().sparse.density == 0.5
sparse matrix times an array:
  answer: |
    import scipy.sparse
    def f(matrix):
        matrix.data *= 2
        return matrix.T
  test: |
    import scipy.sparse
    matrix = scipy.sparse.csr_matrix([[0, 1], [2, 0]]); made = f(matrix)
    assert list(made @ np.ones(2)) == [4, 2] and scipy.sparse.issparse(made) and matrix[0, 1] == 2 and (made != matrix.T).nnz == 0
large table of text:
  answer: |
    f = lambda: pd.DataFrame({"text": [f"{n:>350}" if n % 1000 else None for n in range(100_000)]})
  test: assert f()["text"].str.len().sum() == 350 * 99_900
table changed in place:
  answer: |
    def f(table, series):
        table.dropna(inplace=True); table.rename(columns=str.upper, inplace=True); series.name = "b"
  test: |
    table, series = pd.DataFrame({"a": [1, None]}), pd.Series([1]); f(table, series)
    assert table.to_dict("list") == {"A": [1]} and series.name == "b"
subclass of a table:
  answer: |
    class Mine(pd.DataFrame): pass
    f = lambda: Mine({"a": [1]})
  test: |
    assert f().equals(pd.DataFrame({"a": [1]})) and f().shape == (1, 1) and list(f()["a"]) == [1]
groups and windows:
  answer: |
    table = pd.DataFrame({"k": list("aab"), "v": [1, 2, 3]})
    f = lambda: (table.groupby("k"), table.v.rolling(2), table.style.format("{}"))
  test: |
    groups, windows, styled = f()
    assert isinstance(groups, pd.core.groupby.DataFrameGroupBy) and groups["v"].sum().to_dict() == {"a": 3, "b": 3}
    assert [key for key, _ in groups] == ["a", "b"] == list(groups.groups) and windows.sum().iloc[-1] == 5 and styled.data.shape == (3, 2)
structured array:
  answer: |
    f = lambda: np.array([("a", 1.5)], [("name", "U3"), ("size", float)])
  test: assert isinstance(f(), np.ndarray) and f()["size"].sum() == 1.5 and f()[0]["name"] == "a" and f().dtype.names == ("name", "size")
SymPy's numbers and formulas:
  answer: |
    import sympy
    f = lambda text: sympy.sympify(text)
  test: |
    import sympy
    x = sympy.Symbol("x")
    assert f("1/3") == Fraction(1, 3) == f("2/6") and sympy.simplify(f("(x + 1)**2") - x**2 - 2 * x) == 1
    assert abs(f("sqrt(2)") - 1.41421) < 1e-5 and sympy.lambdify(x, f("sin(x) + 1"))(0) == 1
regular expression:
  answer: |
    import re
    f = lambda text: re.search(r"(?P<n>\d+)", text)
  test: |
    import re
    assert f("a12")["n"] == "12" and f("a12").span() == (1, 3) and isinstance(f("1"), re.Match) and f("1") and not f("a")
array-like of another library:
  answer: |
    import array
    f = lambda: array.array("d", [1, 2])
  test: assert np.allclose(f(), [1, 2]) and list(f()) == [1, 2] and 2 in f()
