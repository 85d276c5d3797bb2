"""What makes grading fast changes nothing that a notebook or a test can see."""

import textwrap
from dataclasses import replace

import pytest

from autograder import api
from autograder.authoring.build.package import pack
from autograder.grading.grader import Grader
from autograder.model.limits import Limits
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.work import Cell, Work
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import current_environment
from masters import write_master

PLOTS = {
    "subplots": "figure, axes = plt.subplots(figsize=(5, 2)); axes.plot([1, 3, 2]); assert plt.gca() is axes",
    "implicit": "plt.plot([1, 3, 2], label='a'); plt.legend(); plt.title('Title')",
    "figure, then pyplot": "plt.figure(figsize=[3, 2]); plt.imshow([[1, 2]]); plt.colorbar()",
    "grid": "_, axes = plt.subplots(2, 2); axes[1, 0].bar(['a'], [2]); plt.tight_layout()",
    "shared axes": "_, axes = plt.subplots(ncols=4, sharey=True); axes[0].plot([5, 9])",
    "numbered subplots": "plt.subplot(121); plt.plot([1]); plt.subplot(1, 2, 2); plt.subplot(1, 2, 1).plot([2, 4])",
    "polar": "plt.figure().add_subplot(projection='polar').plot([1, 2])",
    "twin": "plt.subplots()[1].twinx().plot([1, 2])",
    "changed before its axes": "f = plt.figure(); f.set_dpi(40); f.subplots_adjust(left=0.4); f.gca().plot([1, 2])",
    "restyled before its axes": "plt.figure()\nwith plt.style.context('ggplot'): plt.plot([1, 2])",
    "pandas": "import pandas as pd; pd.Series([1, 2], pd.date_range('2026', periods=2)).plot()",
}
SHOW_PIXELS = """
import hashlib
plt.gcf().canvas.draw()
raise ValueError(plt.get_fignums(), hashlib.md5(plt.gcf().canvas.buffer_rgba()).hexdigest())
"""
PYPLOT = "import matplotlib.pyplot as plt\n"
STATE = """
import os, random, numpy as np
os.chdir("data")
FOLDER, SIZE = os.getcwd(), len(open("table.csv").read())
drawn = [random.random(), np.random.rand(), np.random.default_rng().random()]
"""
# Each would be lost in a fork, or would join one student to the next.
UNSHAREABLE = {
    "thread": "import threading, time; threading.Thread(target=time.sleep, args=[60]).start()",
    "child": "import subprocess; subprocess.Popen(['sleep', '60'])",
    "open file": "kept = open('data/table.csv')",
    "shared memory": "import mmap; kept = mmap.mmap(-1, 8)",
    "new folder": "os.mkdir('figures')",
    "changed file": "open('data/table.csv', 'w').write('3,4')",
    "error": "1 / 0",
    "check": "grader.check('q')",
    "own notebook": "open('q.ipynb').close()",
    "exit": "os._exit(0) if not os.path.exists('q.ipynb') else None",
    "endless": "while not os.path.exists('q.ipynb'): pass",
}


def course(*opening, test="pass"):
    source = "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q'\n"
    source += f"@test_case()\ndef test_q(env):\n{textwrap.indent(test, '    ')}\n"
    manifest = Manifest("q", [QuestionEntry("q", 0, 0)], [], openings=[list(opening)] if opening else [], grids=[4])
    return pack({"tests/q.py": source.encode(), "files/data/table.csv": b"1,2"}, manifest)


def grade(grader, *cells, **files):
    result = grader.grade(Work("q.ipynb", [Cell("code", cell) for cell in cells], files), Limits(cell_seconds=3))
    assert (result.failure, result.stops) == ("", [])
    return result


@pytest.fixture(scope="module")
def stocked():
    with Grader(course(), current_environment(), ["matplotlib.pyplot", "pandas"]) as grader:
        yield grader


@pytest.mark.parametrize("style", ["", "%matplotlib inline", "plt.style.use('bmh')"])
def test_figures_made_ahead_of_time_have_the_same_pixels(stocked, style):
    cells = [PYPLOT + style, *(plot + SHOW_PIXELS for plot in PLOTS.values())]
    stocked.switch_to(course(cells[0]))
    with Grader(course(), current_environment(), []) as plain:
        expected = plain.grade(Work("q.ipynb", [Cell("code", cell) for cell in cells]), Limits()).errors
    assert [error.kind for error in expected] == ["ValueError"] * len(PLOTS)
    for cell, error in zip(cells[1:], expected, strict=True):
        assert grade(stocked, cells[0], cell).errors == [replace(error, cell=2)], cell
    # What was made before the fork is frozen, and so is not listed.
    from_stock = (
        "import gc\naxes = plt.subplots(2, 2)[1][1, 1]\nassert all(each is not axes for each in gc.get_objects())"
    )
    assert grade(stocked, cells[0], "%matplotlib inline", from_stock).errors == []


@pytest.mark.parametrize("ending", ["", "plt.show()"])
def test_figure_is_drawn_for_a_test_that_reads_what_drawing_sets(stocked, ending):
    stocked.switch_to(course(test="assert len(env['dots'].get_facecolors()) == 3"))
    assert grade(stocked, f"{PYPLOT}dots = plt.scatter([1, 2, 3], [1, 2, 3], c=[1, 2, 3])\n{ending}").scores == {"q": 1}


def test_figure_that_nobody_looks_at_is_not_drawn(stocked):
    stocked.switch_to(course())
    watch = f"{PYPLOT}draws = []\nplt.figure().canvas.mpl_connect('draw_event', draws.append)\nplt.plot([1])"
    assert grade(stocked, watch, "assert not draws").errors == []


def test_shared_opening_leaves_the_same_state(stocked):
    opening = ("import os; pid = os.getpid()", STATE)
    stocked.switch_to(course(*opening))
    show = """
drawn += [random.random(), np.random.rand(), np.random.default_rng().random(), os.listdir(FOLDER), len(In)]
open("mine", "w")
raise ValueError(pid != os.getpid(), SIZE, drawn, os.getcwd() == FOLDER)
"""
    first, second, with_a_file, edited = (
        grade(stocked, *cells, show, **files).errors[0].message
        for cells, files in [(opening, {}), (opening, {}), (opening, {"mine.py": b""}), ((opening[0], f"{STATE} "), {})]
    )
    assert with_a_file.startswith("(False, 3, ")
    assert first == second == with_a_file.replace("False", "True") == edited.replace("False", "True")


@pytest.mark.parametrize("name", UNSHAREABLE)
def test_opening_that_leaves_a_trace_runs_for_each_student(stocked, name):
    opening = ("import os; pid = os.getpid()", UNSHAREABLE[name])
    stocked.switch_to(course(*opening))
    errors = grade(stocked, *opening, "assert pid == os.getpid()").errors
    assert [error.kind for error in errors] == ["ZeroDivisionError"] * (name == "error")


def test_opening_is_confined(stocked, tmp_path):
    opening = f"""
import os, socket
pid, denied = os.getpid(), 0
for attempt in (socket.socket, lambda: os.listdir({str(tmp_path)!r})):
    try: attempt()
    except PermissionError: denied += 1
"""
    stocked.switch_to(course(opening))
    assert grade(stocked, opening, "assert denied == 2 and pid != os.getpid()").errors == []


def test_build_records_the_openings_and_the_grids(built):
    manifest = Bundle.open(built("classification_workshop") / "autograder" / "autograder.zip").manifest
    assert [len(opening) for opening in manifest.openings] == [1, 1]
    assert manifest.grids == [10]


def test_opening_ends_before_a_cell_that_reads_the_clock(tmp_path):
    text = """
    #%% code
    import time
    #%% code
    started = time.time()
    #%% code
    size = 2
    #%% question q 1
    answer = 21 * size  # SOLUTION
    #%% test
    answer
    #> 42
    """
    [opening] = Bundle.open(api.build(write_master(tmp_path, text), tmp_path / "out").zip_path).manifest.openings
    assert opening[-1] == "import time"
