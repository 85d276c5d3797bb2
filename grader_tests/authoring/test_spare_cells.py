"""A provided cell, or its figure, is left out only where nothing can tell."""

import pytest

from autograder.authoring.build.display_cells import display_cell
from autograder.authoring.build.figure_cells import without_figure
from autograder.grading import spare_cells
from autograder.grading.reading.tests import Target
from autograder.runtime.wire.messages import PlannedCell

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
        {"later": "print(f'{rows}')"},
        {"later": "globals()['cur' + 'ves']"},
        {"tested": ["rows"]},
        {"tested": ["curves"], "check": ""},
        {"shown": True},
        {"answer": f"{ANSWER}\ndef best(): return min(curves)", "tested": ["best"]},
        {"answer": f"{ANSWER}\nseen = []\ndef helper(x): return seen.append(x)"},
        {"answer": f"{ANSWER}\ndef helper(x, seen=[]): return seen.append(x)"},
        {"answer": f"{ANSWER}\ndef helper(x): helper.calls = 1"},
        {"answer": f"{ANSWER}\n@functools.cache\ndef helper(x): return x"},
        {"answer": f"{ANSWER}\ndef helper(x):\n    global STEP\n    STEP += 1"},
        {"answer": f"{ANSWER}\ndef helper(x): return np.random.rand()", "tested": []},
        {"answer": f"{ANSWER}\nfrom random import choice\ndef helper(x): return choice(x)", "tested": []},
    ],
    ids=str,
)
def test_display_runs_for_a_submission_that_could_tell(change):
    assert not is_skipped(**change)
