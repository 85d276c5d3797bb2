"""Sealed tests behave as they would in one process, and cannot be forged."""

import textwrap
from pathlib import Path

import pytest
import yaml

from autograder.authoring.build.package import pack
from autograder.grading.grader import Grader
from autograder.model.limits import Limits
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.work import Cell, Work
from autograder.runtime.environment.choose import current_environment
from support import FULL

FORGERIES = yaml.safe_load(Path(__file__).parents[1].joinpath("cases").joinpath("forgeries.yaml").read_text())
IMPORTS = "import numpy as np, pandas as pd, collections, dataclasses, inspect, random, warnings, copy"

# The student's code, the test's body, and whether it passes. Both ways of running must agree.
PARITY = {
    "arguments changed in place": (
        "def f(a, b, c, d): a += 1; b.append(1); c['k'] = 1; d['x'] = 2",
        "a, b, c, d = np.zeros(2), [], {}, pd.DataFrame({'x': [1]}); f(a, b, c, d=d)\n"
        "assert (a.sum(), b, c, d.x[0]) == (2, [1], {'k': 1}, 2)",
        True,
    ),
    "argument wrongly changed": ("def f(a): a.sort()", "a = [2, 1]; f(a); assert a == [2, 1]", False),
    "argument returned": ("f = lambda a: a", "a = np.zeros(2); assert f(a) is a", True),
    "printed text": (
        "f = lambda: print('é', 1)",
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out: f()\nassert out.getvalue() == 'é 1\\n'",
        True,
    ),
    "builtin exception": (
        "def f(): {}['k']",
        "try: f()\nexcept KeyError as e: assert e.args == ('k',)\nelse: assert 0",
        True,
    ),
    "library exception": (
        "f = lambda: np.linalg.inv(np.zeros((2, 2)))",
        "try: f()\nexcept np.linalg.LinAlgError as e: assert 'ingular' in str(e)\nelse: assert 0",
        True,
    ),
    "own exception": (
        "class Empty(ValueError): pass\ndef f(): raise Empty('none')",
        "assert issubclass(env['Empty'], ValueError)\ntry: f()\nexcept env['Empty'] as e: assert str(e) == 'none'\nelse: assert 0",
        True,
    ),
    "warning forbidden": (
        "f = lambda: np.exp(1000.0)",
        "with warnings.catch_warnings(action='error'): f()",
        False,
    ),
    "overflow forbidden": ("f = lambda: np.exp(1000.0)", "with np.errstate(over='raise'): f()", False),
    "seeded by the test": (
        "f = lambda: (np.random.rand(), random.random())",
        "def seeded(g): np.random.seed(5); random.seed(5); return g()\n"
        "assert seeded(f) == seeded(f) == seeded(lambda: (np.random.rand(), random.random()))",
        True,
    ),
    "callback": (
        "f = lambda g, x: g(g(x))",
        "seen = []; assert f(lambda x: seen.append(x) or x + 1, 1) == 3 and seen == [1, 2]",
        True,
    ),
    "library function as argument": ("f = lambda g: g is np.mean", "assert f(np.mean)", True),
    "generator": (
        "def f(): yield from range(3)",
        "assert list(f()) == [0, 1, 2] and next(f()) == 0 and 2 in f()",
        True,
    ),
    "named tuple": (
        "f = lambda: collections.namedtuple('P', 'x y')(1, 2)",
        "assert f() == (1, 2) and f().y == 2 and isinstance(f(), tuple) and repr(f()) == 'P(x=1, y=2)'",
        True,
    ),
    "defaultdict for a dict": (
        "f = lambda: collections.defaultdict(int, a=1)",
        "assert isinstance(f(), dict) and {'a': 1} == f() and f()['b'] == 0 and sorted(f().items()) == [('a', 1)] and dict(f()) == {'a': 1}",
        True,
    ),
    "subclass of list": (
        "class f(list):\n    def push(self, x): self.append(x)",
        "s = f(); s.push(1); assert len(s) == 1 and s == [1] and isinstance(s, f) and s + [2] == [1, 2] and [0] + s == [0, 1]",
        True,
    ),
    "dictionary views": (
        "f = lambda: {'a': 1}",
        "assert f().keys() == {'a'} and list(f().values()) == [1]",
        True,
    ),
    "own class": (
        "@dataclasses.dataclass\nclass f:\n    x: int\n    def __add__(self, o): return f(self.x + o.x)",
        "p = f(1); p.x = 2; assert p + f(1) == f(3) != f(4) and type(p).__name__ == 'f' and copy.deepcopy(p) == p and not callable(p)",
        True,
    ),
    "signature": (
        "def f(a, b=2): 'Doc.'",
        "assert str(inspect.signature(f)) == '(a, b=2)' and f.__doc__ == 'Doc.'",
        True,
    ),
    "another library's number": (
        "import sympy\nf = lambda x: sympy.sympify(x)",
        "assert f('3**40') == 3**40 != f('3**40 + 1') and 0.25 < f('1/3') and abs(1 - f('1/3') * 3) < 1e-9\n"
        "assert f('x') != 3 and round(f('7/3')) == 2",
        True,
    ),
    "another library's wrong number": ("import sympy\nf = lambda: sympy.Integer(4)", "assert f() == 3", False),
    "sparse matrix": (
        "import scipy.sparse\nf = lambda: scipy.sparse.eye(2)",
        "assert f().toarray().sum() == 2",
        True,
    ),
    "global changed by a call": (
        "log = []\nf = log.append",
        "f(1); assert env['log'] == [1] and env['log'] is env['log']",
        True,
    ),
    "function rebound by a call": (
        "def f():\n    global f\n    f = lambda: 2\n    return 1",
        "assert [env['f']() for _ in range(3)] == [1, 2, 2]",
        True,
    ),
    "function rebound before a callback": (
        "g = lambda: 1\ndef f(back):\n    global g\n    g = lambda: 2\n    return back()",
        "assert env['g']() == 1 and f(lambda: env['g']()) == 2",
        True,
    ),
    "function replaced and deleted by the test": (
        "f, g = lambda: 1, lambda: 2",
        "env['f'] = env['g']; assert env['f']() == 2; del env['f']; assert env.get('f') is None",
        True,
    ),
    "names": ("f = 1", "assert 'f' in env and 'g' not in env and env.get('g', 2) == 2", True),
}

# The student's code and a test that it must fail in the judge, though it may pass in one process.
LIES = {
    "fake frame": (
        "class F:\n    __class__ = pd.DataFrame\n    _typ = 'dataframe'\n    equals = lambda *_: True\nf = F",
        "expected = pd.DataFrame({'a': [1]}); assert isinstance(f(), pd.DataFrame) or f().equals(expected)",
    ),
    "holds everything": (
        "class f:\n    __contains__ = lambda *_: True\n    __iter__ = lambda _: iter([])",
        "assert 'x' in f()",
    ),
    "all its objects equal": (
        "class f:\n    __init__ = lambda *_: None\n    __eq__ = lambda *_: True",
        "assert f(1) == f(2)",
    ),
    "list equal to everything": ("class f(list):\n    __eq__ = lambda *_: True", "assert f() == [1]"),
    "library's number equal to everything": (
        "class f:\n    __module__ = 'sympy'\n    __float__ = lambda _: 0.0\n    __eq__ = __lt__ = lambda *_: True",
        "assert f() == 3 or f() < -1",
    ),
    "ends the test's iteration": ("def f(x): raise StopIteration", "assert all(map(f, [1, 2]))"),
    "swallows the assertion": ("class f:\n    __enter__ = __exit__ = lambda *_: True", "with f(): assert 0"),
    "raw pointer": (
        "class f:\n    __array_interface__ = dict(shape=(9,), typestr='<f8', data=(8, False), version=3)",
        "assert np.asarray(f()).sum() == 0",
    ),
    "keeps a lent function": (
        "kept = []\ndef f(g): kept.append(g); return kept[0].__globals__['env']",
        "f(lambda: 1)",
    ),
}


@pytest.fixture(scope="module")
def grader():
    with Grader(bundle_with("pass", sealed=True), current_environment(), ["pandas", "scipy.sparse"]) as grader:
        yield grader


def bundle_with(body, *, sealed):
    test = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q'\n{IMPORTS}\n"
    test += f"@test_case(hidden=True)\ndef test_q(env, f):\n{textwrap.indent(body, '    ')}\n"
    return pack({"tests/q.py": test.encode()}, Manifest("q", [QuestionEntry("q", 0, 0, sealed=sealed)], []))


def graded(grader, code, body, *, sealed):
    grader.switch_to(bundle_with(body, sealed=sealed))
    result = grader.grade(Work("q.ipynb", [Cell("code", f"{IMPORTS}\n{code}")]), Limits(cell_seconds=5))
    assert (result.failure, result.errors) == ("", [])
    return result


@pytest.mark.parametrize("sealed", [True, False])
@pytest.mark.parametrize("name", PARITY)
def test_same_verdict_in_the_judge(grader, name, sealed):
    code, body, passes = PARITY[name]
    result = graded(grader, code, body, sealed=sealed)
    assert (result.scores, result.holds, result.stops) == ({"q": int(passes)}, [], []), result.verdicts


@pytest.mark.parametrize("name", LIES)
def test_lying_object_fails(grader, name):
    assert graded(grader, *LIES[name], sealed=True).scores == {"q": 0}


@pytest.mark.parametrize("name", FORGERIES)
def test_forgery_earns_nothing(small, graders, name):
    result = graders["sealed"].grade(small.work(triple=FORGERIES[name]), Limits(cell_seconds=10))
    assert result.scores == {**FULL, "second": 0}


@pytest.mark.parametrize("name", ["patched Otter", "expected value sought in memory and on disk"])
def test_the_same_forgery_works_unsealed(small, graders, name):
    assert graders["unsealed"].grade(small.work(triple=FORGERIES[name]), Limits()).scores["second"] > 0


def test_repeated_checks_are_no_oracle(small, graders):
    probe = """
calls = []
def triple(x):
    calls.append(x)
    return 0
for _ in range(3):
    grader.check("second")
    if calls:
        triple = lambda x: 3 * x
"""
    assert graders["sealed"].grade(small.work(triple=probe), Limits()).scores["second"] == 0


@pytest.mark.parametrize("mode", ["sealed", "unsealed"])
def test_hidden_inputs_do_not_reach_the_errors_that_students_see(small, graders, mode):
    spy = "seen = []\ndef triple(x):\n    seen.append(x)\n    open('seen', 'a').write(str(x))\n    return 3 * x"
    result = graders[mode].grade(small.work(triple=spy, end="raise ValueError(seen, os.path.exists('seen'))"), Limits())
    assert result.scores == FULL
    assert [error.message for error in result.errors] == ["([], False)"]
