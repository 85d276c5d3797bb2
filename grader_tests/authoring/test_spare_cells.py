"""A provided cell, or its figure, is left out only where nothing can tell."""

import pytest

from autograder import api
from autograder.authoring.build.display_cells import display_cell
from autograder.authoring.build.figure_cells import without_figure
from autograder.grading import spare_cells
from autograder.grading.reading.tests import Target
from autograder.otter.archive import Bundle
from autograder.runtime.wire.messages import PlannedCell
from masters import write_master

IMPORT = "import matplotlib.pyplot as plt"
PROVIDED = """title = 'é'; fig, ax = plt.subplots(figsize=size())
for n in range(2):
    ax.plot(answer(n),
            label=answer(9))
plt.title(title)
plt.show()"""


def test_students_functions_are_still_called_and_lines_keep_their_numbers():
    cell, calls = without_figure(PROVIDED), []
    namespace = {"answer": calls.append, "size": lambda: calls.append("size")}
    exec(cell.without_figure, namespace)
    assert (calls, namespace["title"], cell.names) == (["size", 0, 9, 1, 9], "é", ["ax", "fig"])
    assert cell.without_figure.split("\n")[3] == PROVIDED.split("\n")[3]


@pytest.mark.parametrize(
    "line",
    [
        "fig.savefig('a.png')",
        "plt.savefig('a.png')",
        "plt.style.use('bmh')",
        "plt.rcParams['font.size'] = 3",
        "counts = ax.hist(x)[0]",
        "draw(ax)",
        "ax.plot(draw(ax))",
        "table.plot(ax=plt.gca())",
        "ax.plot(x); later = answer(1)",
        "grader.check('q')",
        "def later(): ax.plot(x)",
        "%time ax.plot(x)",
    ],
)
def test_figure_that_has_other_uses_is_kept(line):
    assert without_figure("fig, ax = plt.subplots()\nplt.show()")
    assert without_figure(f"fig, ax = plt.subplots()\n{line}\nplt.show()") is None


def is_left_out(*others, provided=PROVIDED, shown=False, start=IMPORT):
    cells = [PlannedCell(number, source, [], shown) for number, source in enumerate([start, provided, *others], 1)]
    spare_cells.leave_out_figures([without_figure(PROVIDED)], cells, first=0)
    return cells[1].source != provided


def test_figure_is_left_out_beside_a_students_own():
    assert is_left_out("maximum = 3", "fig, ax = plt.subplots()\nax.plot([1])", "for at, ax in pairs: pass")


@pytest.mark.parametrize(
    "other",
    [
        "ax.get_title()",
        "ax = ax.twinx()",
        "def own():\n    fig, ax = plt.subplots()\nfig",
        "globals()['a' + 'x']",
        "plt.title = 'A title'",
        "plt = 3",
        "matplotlib.use('Agg')",
    ],
)
def test_figure_is_kept_for_a_submission_that_could_tell(other):
    assert not is_left_out(other)


def test_figure_is_kept_in_a_cell_that_is_edited_or_marked_or_lacks_its_import():
    assert not is_left_out(provided=f"{PROVIDED}\n# mine")
    assert not is_left_out(shown=True)
    assert not is_left_out(start="")


DISPLAY = """with provided_code():
    wait_for(theta, compare)
    curves = compare(rows, [0.1, 1])
    for rate, curve in curves.items():
        print(rate, np.mean(curve), len(labels))"""
ANSWER = "import numpy as np\nSTEP = 2\ndef helper(x, eps=1e-9): return np.abs(x) * STEP\ndef compare(x, rates): return {r: helper(x) for r in rates}"


def test_display_cell_tells_what_it_could_change():
    cell = display_cell(DISPLAY, {"compare"})
    assert (cell.names, cell.calls) == (["curve", "curves", "rate", "rows"], ["compare"])
    assert display_cell("compare(rows)", {"compare"}).names == ["_", "rows"]


@pytest.mark.parametrize(
    "line",
    [
        "compare(rows); print(1)",
        "curves.to_csv('a.csv')",
        "done = curves.to_csv('a.csv')",
        "last = rows.pop()",
        "noise = np.random.rand(3)",
        "parts = train_test_split(rows)",
        "total = np.add(rows, 1, out=rows)",
        "rows[0] = 1",
        "rows += 1",
        "import seaborn",
        "def later(): pass",
        "grader.check('q')",
        "%time compare(rows)",
    ],
)
def test_cell_that_does_more_than_display_is_kept(line):
    assert display_cell(f"{DISPLAY}\n{line}", {"compare"}) is None


def is_skipped(answer=ANSWER, later="", tested=("helper", "theta", "labels"), check="grader.check('q')", shown=False):
    cells = [PlannedCell(number, source, []) for number, source in enumerate([answer, DISPLAY, later, check], 1)]
    cells[1].shown = shown
    spare_cells.leave_out_displays([display_cell(DISPLAY, {"compare"})], cells, 0, {"q": Target(frozenset(tested))})
    return cells[1].source != DISPLAY


def test_display_is_skipped_when_nothing_later_needs_it():
    assert is_skipped()
    assert is_skipped(later="for rate in (1, 2):\n    print(rate, theta, compare([1], [rate]))")
    assert is_skipped(f"{ANSWER}\ngrader.check('q')", tested=["rows"], check="")


@pytest.mark.parametrize(
    "change",
    [
        {"later": "print(curves)"},
        {"later": "rate = rate + 1"},
        {"later": "if small:\n    rate = 1\nprint(rate)"},
        {"later": "print(f'{rows}')"},
        {"later": "globals()['cur' + 'ves']"},
        {"tested": ["rows"]},
        {"tested": ["curves"], "check": ""},
        {"shown": True},
        {"answer": f"{ANSWER}\ndef best(): return min(curves)", "tested": ["best"]},
    ],
    ids=str,
)
def test_display_runs_for_a_submission_that_could_tell(change):
    assert not is_skipped(**change)


@pytest.mark.parametrize(
    "code",
    [
        "def helper(x):\n    total, found = np.zeros(2), []\n    total -= x\n    total[0] = 1\n    found.append(total)\n    return found",
        "size = lambda x: np.abs(x)\nhelper = size",
        "import math\nfrom scipy.special import expit\ndef helper(x):\n    print(x)\n    return math.exp(expit(np.add(x, 1).sum()))",
    ],
)
def test_display_is_skipped_where_the_functions_change_only_what_they_made(code):
    assert is_skipped(f"{ANSWER}\n{code}")


@pytest.mark.parametrize(
    "code",
    [
        "seen = []\ndef helper(x): return seen.append(x)",
        "def helper(x, seen=[]): seen += [x]",
        "def helper(x): helper.calls = 1",
        "@functools.cache\ndef helper(x): return x",
        "def helper(x):\n    global STEP\n    STEP = 3",
        "def helper(x): return np.random.rand()",
        "from numpy.random import normal\ndef helper(x): return normal()",
        "from pylab import *\ndef helper(x): return normal()",
        "generator = make()\ndef helper(x): return generator.normal()",
        "def helper(x):\n    from scipy.stats import norm\n    return norm.rvs()",
        "from pathlib import Path\ndef helper(x): return Path('a').touch()",
        "def helper(x): return open('a', 'w')",
        "def helper(x): x.sort()",
        "last = lambda x: x.pop()\nhelper = last",
        "def helper(x): return x.pop()",
        "def helper(x): x /= x.max()",
        "def helper(x):\n    view = x[:2]\n    view[0] = 1",
        "def helper(x):\n    rows = [x]\n    rows[0][0] = 1",
        "def helper(x):\n    for row in x: row *= 2",
        "def helper(x): return np.exp(x, out=x)",
        "def helper(x): np.fill_diagonal(x, 0)",
    ],
)
def test_display_runs_before_a_test_if_its_calls_may_have_an_effect(code):
    assert not is_skipped(f"{ANSWER}\n{code}", tested=[])
    assert is_skipped(f"{ANSWER}\n{code}\ngrader.check('q')", check="")


def test_build_lists_only_the_cells_that_the_solution_does_without(tmp_path):
    text = """
    #%% question save 1
    def save(path):
        return open(path, "w").write("12")  # SOLUTION
    def double(x):
        return 2 * x  # SOLUTION
    #%% test
    save("tried.txt"), double(1)
    #> (2, 2)
    #%% code
    print(save("out.txt"))
    #%% code
    print(double(4))
    #%% question load 1
    loaded = open("out.txt").read()  # SOLUTION
    #%% test
    loaded
    #> '12'
    """
    manifest = Bundle.open(api.build(write_master(tmp_path, text), tmp_path / "out").zip_path).manifest
    assert [cell.source for cell in manifest.display_cells] == ["print(double(4))"]
