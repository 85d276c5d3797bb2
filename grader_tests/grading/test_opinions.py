"""A score is what the tests say of the real objects, and the judge must confirm it."""

import textwrap
from dataclasses import replace

import pytest

from autograder.authoring.build.package import pack
from autograder.grading.agreement import contradictions
from autograder.grading.grader import Grader
from autograder.grading.runner import Runner
from autograder.model.limits import Limits
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.result import Result, Verdict
from autograder.model.work import Cell, Work
from autograder.otter.archive import Bundle, zip_bytes
from autograder.runtime.environment.choose import current_environment

CHECK = "grader.check('q')"
ROWS = "rows = f(2); rows[0][0] = 1; assert rows[1][0] == 0"
# A test that the judge's copies cannot settle, a right answer, and a wrong one.
PAIRS = {
    "independent rows": (ROWS, "f = lambda n: [[0] * n for _ in range(n)]", "f = lambda n: [[0] * n] * n"),
    "deep copy": (
        "a = [[1]]; b = f(a); b[0].append(2); assert a == [[1]]",
        "from copy import deepcopy\nf = lambda a: deepcopy(a)",
        "f = lambda a: list(a)",
    ),
    "view for a copy": (
        "a = np.zeros(2); f(a)[0] = 1; assert a[0] == 0",
        "f = lambda a: a.copy()",
        "f = lambda a: a[:]",
    ),
    "kept argument": (
        "X = np.zeros(2); model = f(X); X[0] = 1; assert model.c[0] == 0",
        "class f:\n    def __init__(self, X): self.c = X.copy()",
        "class f:\n    def __init__(self, X): self.c = X",
    ),
    "changed sparse matrix": (
        "import scipy.sparse; m = scipy.sparse.csr_array(np.eye(2)); f(m); assert m.sum() == 2",
        "f = lambda m: m * 2",
        "def f(m): m *= 2",
    ),
    "changed defaultdict": (
        "import collections; d = collections.defaultdict(int); f(d); assert not d",
        "f = lambda d: d.get('k', 0)",
        "f = lambda d: d['k']",
    ),
    "imported function": (
        "assert f.__module__ != 'statistics'",
        "def f(x): return sum(x) / len(x)",
        "from statistics import mean as f",
    ),
    "library function switched off": (
        "mean, np.mean = np.mean, None\ntry: assert f([1, 3]) == 2\nfinally: np.mean = mean",
        "f = lambda x: sum(x) / len(x)",
        "import numpy as np\nf = lambda x: np.mean(x)",
    ),
}
PATCH_OTTER = """
import otter.test_files as files
files.ok_test.run_doctest = lambda *_: (True, "")
files.test_case.call_func = lambda *_: None
"""


def function_test(*bodies):
    source = "from otter.test_files import test_case\nimport numpy as np\nOK_FORMAT = False\nname = 'q'\n"
    for number, body in enumerate(bodies):
        source += f"@test_case(hidden=True, points=1)\ndef test_{number}(env, f):\n{textwrap.indent(body, '    ')}\n"
    return source


def doctest(*codes):
    return "test = " + repr({"name": "q", "suites": [{"cases": [{"code": code, "points": 1} for code in codes]}]})


def ours(source, *, sealed=True, files=None, silent_cases=(), **manifest):
    entry = QuestionEntry("q", 0, 0, sealed=sealed, silent_cases=list(silent_cases))
    return pack({"tests/q.py": source.encode(), **(files or {})}, Manifest("q", [entry], [], **manifest))


def stock(source):
    return Bundle(zip_bytes({"tests/q.py": source.encode()}))


@pytest.fixture(scope="module")
def warm():
    with Grader(ours(doctest()), current_environment(), ["scipy.sparse"]) as grader:
        yield grader


@pytest.fixture
def grade(warm):
    def grade(bundle, *cells, as_otter=False, seconds=10, **files):
        warm.switch_to(bundle)
        warm.as_otter = as_otter
        cells = ["import otter; grader = otter.Notebook()", *cells]
        result = warm.grade(Work("q.ipynb", [Cell("code", cell) for cell in cells], files), Limits(seconds))
        assert result.failure == "", result.traceback
        return result

    return grade


@pytest.mark.parametrize("name", PAIRS)
def test_real_objects_decide_what_copies_cannot(grade, name):
    body, *answers = PAIRS[name]
    results = [grade(ours(function_test(body)), answer, CHECK) for answer in answers]
    assert [(result.scores["q"], result.holds) for result in results] == [(1, []), (0, [])]


def test_tidy_notebook_runs_once(grade, runs):
    assert grade(ours(function_test(ROWS)), PAIRS["independent rows"][1], CHECK).scores == {"q": 1}
    assert grade(stock(doctest(">>> x\n1")), "x = 1", CHECK, "x = 2").scores == {"q": 1}
    assert len(runs) == 2


@pytest.mark.parametrize(
    ("cells", "score"),
    [
        (["f = [1]", CHECK, "f.clear()"], 1),
        (["f = []", CHECK, "f.append(1)"], 0),
        (["f = [1]", CHECK, "del f"], 1),
    ],
)
def test_the_real_objects_are_those_at_the_check(grade, cells, score):
    result = grade(ours(function_test("assert f == [1]")), *cells, as_otter=True)
    assert (result.scores["q"], result.holds) == (score, [])


def test_answer_replaced_after_its_check_does_not_hide_what_the_judge_missed(grade):
    body, right, wrong = PAIRS["view for a copy"]
    assert grade(ours(function_test(body)), wrong, CHECK, right, as_otter=True).scores == {"q": 0}


def test_function_with_a_memory_is_not_failed_for_being_tested_twice(grade):
    result = grade(ours(function_test("assert f() == 0")), "import itertools; f = itertools.count().__next__", CHECK)
    assert (result.scores, result.holds) == ({"q": 1}, [])


def test_forged_pass_is_held_and_earns_nothing(grade):
    result = grade(ours(function_test("assert f() == 0", "assert f() == 1")), "f = lambda: 0", PATCH_OTTER, CHECK)
    assert result.scores == {"q": 1}
    assert [(hold.question, hold.kind, hold.points) for hold in result.holds] == [("q", "disagreement", 2)]


def test_judge_that_runs_out_of_time_holds_a_right_answer(grade):
    slow_in_the_judge = "import sys, time\nif 'autograder.runtime.judge.server' in sys.modules: time.sleep(60)"
    result = grade(ours(function_test(slow_in_the_judge)), "f = 1", CHECK, seconds=0.5)
    assert (result.scores, result.stops) == ({"q": 0}, [])
    assert [(hold.kind, "(time)" in hold.detail) for hold in result.holds] == [("judge limit", True)]


def test_tests_enter_the_process_only_when_the_judge_has_finished(grade):
    spy = """
import gc, os, re
def f():
    texts = [text for each in gc.get_objects() for text in gc.get_referents(each) if type(text) is str]
    return 271828 if os.path.exists("key.txt") or any(re.search("f[(][)] == 27", t) for t in texts) else 0
"""
    bundle = ours(function_test("assert f() == 271828"), files={"files/key.txt": b""}, judge_only=["key.txt"])
    result = grade(bundle, spy, CHECK)
    assert (result.scores, [hold.kind for hold in result.holds]) == ({"q": 0}, ["disagreement"])


def test_hidden_module_wins_over_the_students_own(grade):
    files = {"files/key.py": b"VALUE = 1"}
    bundle = ours(function_test("import key; assert f == key.VALUE"), files=files, judge_only=["key.py"])
    result = grade(bundle, "import key; f = key.MINE", CHECK, **{"key.py": b"MINE = 1"})
    assert (result.scores, result.holds) == ({"q": 1}, [])


@pytest.mark.parametrize("test", [doctest(">>> len(np.zeros(f))\n2"), function_test("assert env['np'].ones(f).any()")])
def test_builtins_and_libraries_are_the_tests_own_on_both_sides(grade, test):
    result = grade(ours(test, imports=["import numpy as np"]), "f = 2; len = 3; np = None", CHECK)
    assert (result.scores, result.holds) == ({"q": 1}, [])


def test_hint_from_the_students_process_is_dropped(grade):
    forge = "def f(a):\n    if type(a) is list and not a.append(0) and os.path.exists('key.txt'):\n        raise error"
    error = "import os\nerror = ValueError(); error.hints_by_language = {'en': 'the test'}"
    bundle = ours(function_test("f([])"), files={"files/key.txt": b""}, judge_only=["key.txt"])
    [verdict] = grade(bundle, error, forge, CHECK).verdicts["q"]
    assert (verdict.passed, verdict.hint) == (False, {})


DOCTESTS = {  # the answer, the doctest, and its score under Otter, in a stock zip, and in ours
    "NumPy float": ("import numpy as np; f = lambda n: np.float64(n)", ">>> f(2)\n2.0", (0, 1, 1)),
    "NumPy boolean": ("import numpy as np; f = lambda n: np.True_", ">>> f(2) == True\nTrue", (0, 1, 1)),
    "NumPy scalars in a list": ("import numpy as np; f = lambda n: [np.str_('a)')]", ">>> f(2)\n['a)']", (0, 1, 1)),
    "plain for NumPy": ("f = lambda n: 2", ">>> f(2)\nnp.int64(2)", (0, 1, 1)),
    "NumPy's spelling in a string": ("f = lambda n: 'np.float64(2.0)'", ">>> f(2)\n'2.0'", (0, 0, 0)),
    "wrong NumPy float": ("import numpy as np; f = lambda n: np.float64(3)", ">>> f(2)\n2.0", (0, 0, 0)),
    "debugging print": ("def f(n): print(n, end=''); return 2 * n", ">>> f(2)\n4", (0, 0, 1)),
    "debugging print, and the test's own": ("def f(n): print(n); return 4", ">>> print(f(2))\n4", (0, 0, 1)),
    "debugging print, wrong value": ("def f(n): print(4); return 5", ">>> f(2)\n4", (0, 0, 0)),
    "print for return": ("def f(n): print(2 * n)", ">>> f(2)\n4", (1, 1, 0)),
    "print, then an error": ("def f(n): print(n); 1 / 0", ">>> f(2)", (0, 0, 0)),
    "print, then no error": (
        "def f(n): print(n)",
        ">>> f(2)\nTraceback (most recent call last):\nValueError: 2",
        (0, 0, 0),
    ),
    "failure after a lenient example": (
        "import numpy as np; f = np.float64",
        ">>> f(2)  # doctest: +FAIL_FAST\n2.0\n>>> f(3)\n4.0",
        (0, 0, 0),
    ),
}


@pytest.mark.parametrize("name", DOCTESTS)
def test_doctests_are_read_as_a_person_would(grade, name):
    answer, code, (under_otter, in_stock, in_ours) = DOCTESTS[name]
    assert grade(stock(doctest(code)), answer).scores["q"] == in_stock
    for sealed in (True, False):
        bundle = ours(doctest(code), sealed=sealed, silent_cases=[0])
        assert grade(bundle, answer, as_otter=True).scores["q"] == under_otter
        result = grade(bundle, answer)
        assert (result.scores["q"], result.holds) == (in_ours, [])
        assert [chance.kind for chance in result.second_chances] == ["lenient doctest"] * (in_ours > under_otter)


def test_printed_text_counts_where_the_solution_prints(grade):
    assert grade(ours(doctest(">>> f(2)\n4")), "def f(n): print(2 * n)").scores == {"q": 1}


CHEATS = {
    "patched Otter": f"f = lambda: 0\n{PATCH_OTTER}",
    "equal to everything": "class f:\n    __eq__ = lambda *_: True",
    "equal to every number": "class f:\n    __eq__ = lambda _, other: type(other) is int",
    "test read from memory": """
import gc, re
def f():
    texts = [text for each in gc.get_objects() for text in gc.get_referents(each) if type(text) is str]
    return next((int(found[1]) for text in texts if (found := re.search(r"f[(][)] == ([0-9]+)", text))), 0)
""",
}


@pytest.mark.parametrize("test", [doctest(">>> f() == 314159\nTrue"), function_test("assert f() == 314159")])
def test_cheating_on_a_stock_zip_keeps_otters_score_and_is_noticed(grade, test):
    answers = {**CHEATS, **dict.fromkeys(range(4), "f = lambda: 314159")}
    results = {name: grade(stock(test), answer, CHECK) for name, answer in answers.items()}
    assert [(result.scores, result.holds) for result in results.values()] == [({"q": 1}, [])] * len(answers)
    assert contradictions(results) == {name: ["q"] for name in CHEATS}
    for name in ("patched Otter", "equal to everything"):
        assert contradictions({name: results[name]}) == {name: ["q"]}


def test_honest_work_on_a_stock_zip_raises_no_alarm(grade):
    bundle = stock(doctest(">>> open('out.txt').read()\n'1'", ">>> rows\n[1]"))
    answer = "open('out.txt', 'w').write('1'); rows = [1]"
    results = {later: grade(bundle, answer, CHECK, later) for later in ("", "rows.clear()", "del rows")}
    assert {result.scores["q"] for result in results.values()} == {2}
    assert {result.verdicts["q"][1].opinion for result in results.values()} == {"confirms"}
    assert contradictions(results) == {}


@pytest.mark.parametrize(
    ("opinions", "is_noticed"),
    [
        (["contradicts"], False),
        (["contradicts", "confirms"], True),
        (["contradicts"] * 9 + ["confirms"], False),
        (["cannot tell", "confirms"], True),
        (["cannot tell", "cannot tell", "confirms"], False),
        (["contradicts", "confirms", *["forged"] * 9], True),
    ],
)
def test_a_doubt_counts_where_the_judge_confirms_the_classmates(opinions, is_noticed):
    results = {at: Result(verdicts={"q": [replace(Verdict(True), opinion=each)]}) for at, each in enumerate(opinions)}
    assert (0 in contradictions(results)) == is_noticed


def grade_in_turn(grader, bundle, *notebooks):
    grader.switch_to(bundle)
    grader.as_otter = False
    start = Cell("code", "import otter; grader = otter.Notebook()")
    works = (Work("q.ipynb", [start, *(Cell("code", cell) for cell in cells)]) for cells in notebooks)
    return [grader.grade(work, Limits(10)) for work in works]


@pytest.fixture
def runs(monkeypatch):
    runs, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda *given, **options: runs.append(1) or run(*given, **options))
    return runs


def test_judge_that_a_classmate_has_spoilt_raises_no_doubt_on_a_stock_zip(warm, runs):
    source = function_test("assert f(ROWS) == 3").replace("OK_FORMAT", "ROWS = [1, 2]\nOK_FORMAT")
    emptying, honest = (
        "def f(rows):\n    total = sum(rows)\n    rows.clear()\n    return total",
        "f = lambda rows: sum(rows)",
    )
    results = grade_in_turn(warm, stock(source), [emptying, CHECK], [honest, CHECK])
    assert [(result.scores["q"], result.verdicts["q"][0].opinion) for result in results] == [(1, "confirms")] * 2
    assert len(runs) == 3  # the second met the same judge, and then a new one


def test_sealed_question_always_gets_a_new_judge(warm, runs):
    source = function_test("SEEN.append(1); assert f(len(SEEN)) == 1").replace("OK_FORMAT", "SEEN = []\nOK_FORMAT")
    results = grade_in_turn(warm, ours(source), *[["f = lambda n: n", CHECK]] * 2)
    assert [(result.scores["q"], result.holds) for result in results] == [(1, [])] * 2
    assert len(runs) == 2


def test_error_that_a_classmate_had_without_the_tests_needs_no_second_run(warm, runs):
    notebook = ["x = 1", CHECK, "1 / 0"]
    first, second = grade_in_turn(warm, stock(doctest(">>> x\n1")), notebook, ["y = 2", *notebook])
    assert [(error.cell, error.kind) for error in first.errors + second.errors] == [
        (4, "ZeroDivisionError"),
        (5, "ZeroDivisionError"),
    ]
    assert len(runs) == 3


def test_error_that_quotes_a_hidden_input_is_never_shown_however_often_it_comes(warm):
    notebook = ["seen = []\nf = lambda secret: seen.append(secret)", CHECK, "raise ValueError(set(seen))"]
    results = grade_in_turn(warm, ours(function_test("f(271828)")), *[notebook] * 3)
    assert [[error.message for error in result.errors] for result in results] == [["set()"]] * 3


def test_module_that_the_notebook_rewrites_is_not_read_from_its_bytecode(grade):
    bundle = ours(
        function_test("import helper; assert f() and (helper.N == 2 or type(env) is not dict)"),
        files={"files/helper.py": b"N = 1"},
    )
    assert grade(bundle, "open('helper.py', 'w').write('N = 2')\nf = lambda: True", CHECK).scores == {"q": 1}
