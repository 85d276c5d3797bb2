"""A provided cell's figure is left out only where nothing can tell."""

import pytest

from autograder.authoring.build.figure_cells import without_figure
from autograder.runtime.supervisor import spare_figures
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
    spare_figures.leave_out([without_figure(PROVIDED)], cells, first=0)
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
