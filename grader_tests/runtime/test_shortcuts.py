"""What makes grading fast changes nothing that a notebook or a test can see."""

import json
import subprocess
import sys
import textwrap
from dataclasses import replace

import pytest

from autograder import api
from autograder.authoring.build.figure_cells import without_figure
from autograder.authoring.build.package import pack
from autograder.common.files import write_tree
from autograder.grading.grader import Grader
from autograder.model.limits import Limits
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.work import Cell, Work
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import current_environment
from autograder.runtime.supervisor import first_imports
from autograder.runtime.wire.messages import PlannedCell
from masters import write_master
from support import members_of, zipped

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
    "program": "os.system('chmod +x data/table.csv')",
    "event loop": "import asyncio; kept = asyncio.get_running_loop()",
    "task": "import asyncio; kept = asyncio.create_task(asyncio.sleep(60))",
    "error": "1 / 0",
    "check": "grader.check('q')",
    "own notebook": "open('q.ipynb').close()",
    "exit": "os._exit(0) if not os.path.exists('q.ipynb') else None",
    "endless": "while not os.path.exists('q.ipynb'): pass",
}


def course(*opening, test="pass"):
    source = "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q'\n"
    source += f"@test_case()\ndef test_q(env):\n{textwrap.indent(test, '    ')}\n"
    manifest = Manifest("q", [QuestionEntry("q", 0, 0)], [], openings=[list(opening)] if opening else [])
    return pack({"tests/q.py": source.encode(), "files/data/table.csv": b"1,2"}, manifest)


def grade(grader, *cells, **files):
    result = grader.grade(Work("q.ipynb", [Cell("code", cell) for cell in cells], files), Limits(cell_seconds=3))
    assert (result.failure, result.stops) == ("", [])
    return result


@pytest.fixture(scope="module")
def grader():
    with Grader(
        course(), current_environment(), ["matplotlib.pyplot", "pandas", "PIL.Image", "scipy.sparse", "ucimlrepo"]
    ) as grader:
        yield grader


def test_preloading_is_invisible(grader):
    show = """
import random, numpy as np
tops = {name.partition(".")[0] for name in sys.modules} & {"pandas", "scipy", "matplotlib", "PIL", "ucimlrepo"}
parts = [hasattr(sys.modules.get(top), part) for top, part in [("PIL", "Image"), ("matplotlib", "pyplot"), ("matplotlib", "dates")]]
raise ValueError(sorted(tops), parts, "scipy.sparse" in sys.modules, random.random(), np.random.default_rng().random())
"""
    steps = [
        "import importlib.util; assert importlib.util.find_spec('pandas').origin.endswith('pandas/__init__.py')",
        "import PIL, scipy",
        "import matplotlib",
        f"{PYPLOT}assert not plt.isinteractive() and plt.__spec__.loader is plt.__loader__",
        "import ucimlrepo",
    ]
    cells = [f"{step}\n{show}" for step in steps]
    grader.switch_to(course())
    with Grader(course(), current_environment(), []) as plain:
        expected = plain.grade(Work("q.ipynb", [Cell("code", cell) for cell in cells]), Limits()).errors
    assert [error.kind for error in expected] == ["ValueError"] * len(steps)
    assert expected[0].message.startswith("([], [False, False, False], False")
    assert grade(grader, *cells).errors == expected
    # What was made before the fork is frozen, and so is not listed.
    assert grade(grader, "import gc, pandas\nassert all(each is not pandas for each in gc.get_objects())").errors == []


@pytest.mark.parametrize("name", ["pandas", "autograder"])
def test_own_module_wins_over_one_that_is_loaded_already(grader, name):
    grader.switch_to(course(test="assert env['mine'] == 1"))
    assert grade(grader, f"from {name} import mine", **{f"{name}.py": b"mine = 1"}).scores == {"q": 1}


@pytest.mark.parametrize("ending", ["", "plt.show()"])
def test_figure_is_drawn_for_a_test_that_reads_what_drawing_sets(grader, ending):
    grader.switch_to(course(test=f"{PYPLOT}plt.figure()\nassert len(env['dots'].properties()['facecolor']) == 3"))
    scatter = f"{PYPLOT}dots = plt.scatter([1, 2, 3], [1, 2, 3], c=[1, 2, 3])\n{ending}"
    assert grade(grader, scatter, "plt.plot([1])").scores == {"q": 1}


def test_figure_that_nobody_looks_at_is_not_drawn(grader):
    grader.switch_to(course())
    watch = f"{PYPLOT}draws = []\nplt.figure().canvas.mpl_connect('draw_event', draws.append)\nplt.plot([1])"
    assert grade(grader, watch, "plt.plot([2])\nplt.show()", "assert not draws").errors == []


def test_shared_cells_leave_the_same_state(grader):
    opening = ("import os; pid = os.getpid()", STATE)
    grader.switch_to(course(*opening))
    show = """
drawn += [random.random(), np.random.rand(), np.random.default_rng().random(), os.listdir(FOLDER), len(In)]
open("mine", "w")
raise ValueError(pid != os.getpid(), SIZE, drawn, os.getcwd() == FOLDER)
"""
    first, second, with_a_file, edited = (
        grade(grader, *cells, show, **files).errors[0].message
        for cells, files in [(opening, {}), (opening, {}), (opening, {"mine.py": b""}), ((opening[0], f"{STATE} "), {})]
    )
    assert with_a_file.startswith("(False, 3, ")
    assert first == second == with_a_file.replace("False", "True") == edited.replace("False", "True")


@pytest.mark.parametrize("name", UNSHAREABLE)
def test_cell_that_leaves_a_trace_runs_for_each_student(grader, name):
    opening = ("import os; pid = os.getpid()", UNSHAREABLE[name])
    grader.switch_to(course(*opening))
    errors = grade(grader, *opening, "assert pid == os.getpid()").errors
    assert [error.kind for error in errors] == ["ZeroDivisionError"] * (name == "error")


def test_shared_cells_are_confined(grader, tmp_path):
    opening = f"""
import os, socket
pid, denied = os.getpid(), 0
for attempt in (socket.socket, lambda: os.listdir({str(tmp_path)!r})):
    try: attempt()
    except PermissionError: denied += 1
"""
    grader.switch_to(course(opening))
    assert grade(grader, opening, "assert denied == 2 and pid != os.getpid()").errors == []


def test_build_records_the_cells_to_share(built):
    manifest = Bundle.open(built("classification_workshop") / "autograder" / "autograder.zip").manifest
    assert len(manifest.openings) == 2 and all("load_digits" in "".join(cells) for cells in manifest.openings)
    assert {tuple(cell.names) for cell in manifest.figure_cells} == {("ax", "fig")}


def test_sharing_ends_before_a_cell_that_reads_the_clock(tmp_path):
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


NOTES_ITS_PROCESS = b"import os\npid = os.getpid()"


def starting_alike(grader, module, start, **config):
    """What the first, second and third notebook that start so can see, and whether each was forked after it."""
    members = members_of(course().data) | {"files/helper.py": module, "otter_config.json": json.dumps(config).encode()}
    grader.switch_to(Bundle(zipped(members)))
    show = (
        "import os, random\nraise ValueError(sys.modules['helper'].pid != os.getpid(), random.random(), len(In), dir())"
    )
    errors = [grade(grader, *start[:-1], f"{start[-1]}\n{show}  # {number}").errors for number in range(3)]
    messages = [error.message.split(", ", 1) for [error] in errors]
    assert len({seen for _, seen in messages}) == 1
    return [is_shared == "(True" for is_shared, _ in messages]


def test_imports_are_shared_from_the_second_notebook_that_starts_with_them(grader):
    start = ["import otter\ngrader = otter.Notebook('a.ipynb')", "%matplotlib inline\nfrom helper import *\nx = 1"]
    assert starting_alike(grader, NOTES_ITS_PROCESS, start) == [False, True, True]


def test_other_library_is_loaded_once_and_stays_hidden_until_its_import():
    # What was made before the fork is frozen, and so is not listed.
    show = "import gc, tomlkit\nraise ValueError(hidden, all(each is not tomlkit for each in gc.get_objects()), mine)"
    start = "hidden = 'tomlkit' not in vars(sys)['modules']\nfrom autograder import mine"
    with Grader(course(), current_environment(), ["tomlkit"]) as grader:
        seen = [
            grade(grader, f"{start}  # {number}", more, show, **{"autograder.py": b"mine = 1"}).errors[-1].message
            for number, more in enumerate(
                ["", "", "import os; os.environ['TOML'] = '1'", "import tomlkit; tomlkit.lost"]
            )
        ]
    assert seen == ["(True, False, 1)", "(True, True, 1)", *["(True, False, 1)"] * 2]


@pytest.mark.parametrize(
    ("library", "is_harmless"),
    [
        ("import pandas, numpy", True),
        ("import numpy; numpy.set_printoptions(precision=2)", False),
        ("import pandas; pandas.set_option('display.max_rows', 3)", False),
        ("import pandas; pandas.DataFrame.tidy = len", False),
        ("import random; random.seed(1)", False),
    ],
)
def test_library_that_changes_a_setting_is_not_preloaded(tmp_path, library, is_harmless):
    (tmp_path / "library.py").write_text(library)
    code = "from autograder.runtime.student import other_libraries as o; print(o.preload(['library'], ['pandas']))"
    told = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert told.stdout == f"{is_harmless}\n"


TWO_PRELOADS = """
import sys
from autograder.runtime.student.preloaded import Recorder
for names in (["plots"], ["other", "native", "compiler"]):
    recorder = Recorder()
    with recorder.recording():
        list(map(__import__, names))
    recorder.hide()
assert not sys.modules.keys() & {"plots", "pictures", "pictures.image", "native", "native.part"}
"""


@pytest.mark.parametrize("use", ["import plots, pictures; pictures.image", "import native; native.part"])
def test_hidden_library_comes_back_with_all_that_its_import_gives(tmp_path, use):
    files = {
        "plots.py": b"import pictures.image",
        "pictures/__init__.py": b"",
        "pictures/image.py": b"",
        "other.py": b"import pictures.image",
        # As PyTorch's C extension does.
        "native.py": b"import sys\npart = sys.modules['native.part'] = type(sys)('native.part')",
        "compiler.py": b"from native import part",
    }
    write_tree(tmp_path, files)
    subprocess.run([sys.executable, "-c", TWO_PRELOADS + use], cwd=tmp_path, check=True)


def test_import_that_seeds_is_not_shared(grader):
    module = NOTES_ITS_PROCESS + b"\nimport random\nrandom.seed(5)"
    assert starting_alike(grader, module, ["import helper"], seed=1) == [False] * 3


@pytest.mark.parametrize(
    ("cells", "shared"),
    [
        (
            ["import a, b.c as d  # x\nfrom e import (f,\n g)\nprint(1)\nimport h"],
            "import a, b.c as d\nfrom e import f, g",
        ),
        (
            ["# note", "import a\n%matplotlib inline", "import b\n!ls\nimport c"],
            "import a\n%matplotlib inline\nimport b",
        ),
        (["import a; x = 1", "import b"], "import a"),
        (["import a", "import b\nbroken("], "import a"),
        (["import a", "%%capture\nimport b"], "import a"),
        (["import a\nimport pip.__main__"], "import a"),
        (["from test import autotest"], ""),
        (["import otter\ngrader = otter.Notebook(evil())"], "import otter"),
        (["import otter\ngrader = otter.Notebook('a'); evil()"], "import otter"),
        (["%matplotlib inline; evil()"], ""),
    ],
)
def test_nothing_but_imports_is_shared(cells, shared):
    found = first_imports.find([PlannedCell(number, cell, []) for number, cell in enumerate(cells, 1)])
    assert (found.source, len(found.places)) == (shared, len(shared.splitlines()))


@pytest.mark.parametrize(("later", "has_figure"), [("pass", False), ("ax.get_title()", True)])
def test_provided_figure_is_built_only_for_a_submission_that_needs_it(grader, later, has_figure):
    provided = "fig, ax = plt.subplots()\nax.plot(answer())\nplt.show()"
    bundle = course(test="assert env['calls'] == [1]")
    grader.switch_to(pack(members_of(bundle.data), replace(bundle.manifest, figure_cells=[without_figure(provided)])))
    start = f"{PYPLOT}calls = []\ndef answer(): return calls.append(1) or [1]"
    result = grade(grader, start, provided, later, f"assert plt.isinteractive() == {has_figure}")
    assert (result.scores, result.errors) == ({"q": 1}, [])
