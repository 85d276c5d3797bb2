"""An nbgrader source notebook builds as it is, and its zip scores nbgrader's own release by nbgrader's rules."""

import contextlib
import json
import re

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4

from autograder import api
from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.describe import draft_manifest
from autograder.authoring.nbgrader import regions
from autograder.authoring.nbgrader.cells import SourceCell
from autograder.authoring.nbgrader.shipped import nbgrader_cell
from autograder.authoring.nbgrader.tests import otter_tests
from autograder.common.errors import InputError
from autograder.common.files import read_tree, write_tree
from autograder.grading.grader import Grader
from autograder.intake.notebook import read_notebook
from autograder.otter.archive import Bundle
from autograder.otter.assign import without_solutions
from autograder.otter.outline import Outline
from autograder.runtime.environment.choose import current_environment

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
FLAGS = {
    "locked": {"locked": True},
    "answer": {"solution": True},
    "test": {"grade": True, "locked": True},
    "manual": {"grade": True, "solution": True},
    "task": {"task": True, "locked": True},
}
# Id, kind, points, source, and the text as released where that differs.
CELLS = [
    ("", "text", 0, "# Lists\nWrite the functions.", None),
    ("setup", "locked", 0, "# ignore the rest\nfrom tools import LIMIT", None),
    ("halve", "answer", 0, "def halve(x):\n    ###BEGIN SOLUTION\n    return x / 2\n    ###END SOLUTION", "def halve(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"),
    ("basic", "test", 1, "from nose.tools import assert_equal\nstack = [4, 8]\nassert_equal(halve(stack.pop()), 4)\nfor n in (1, 2):\n    halve(n)\n    ### BEGIN HIDDEN TESTS\n    assert halve(731 * n) == 365.5 * n\n    ### END HIDDEN TESTS", "from nose.tools import assert_equal\nstack = [4, 8]\nassert_equal(halve(stack.pop()), 4)\nfor n in (1, 2):\n    halve(n)"),
    ("later", "test", 0.25, "### BEGIN HIDDEN TESTS\nassert_equal(halve(stack.pop()), LIMIT)\nassert 'halve' in dir()\n### END HIDDEN TESTS", ""),
    ("quarter", "answer", 0, "def quarter(x):\n    return halve(halve(x))", STUB),
    ("uses", "test", 2, "kept = halve\ndel halve\ntry:\n    quarter(1)\nexcept NameError:\n    pass\nelse:\n    raise AssertionError('call halve')\nfinally:\n    halve = kept", None),
    ("1", "test", 1.5, "earned = 0.4 * (quarter(8) == 2) + 1.1 * (quarter(2) == 0.5)\nearned", None),
    ("why", "manual text", 3, "Because:\nBEGIN SOLUTION\nDivision is associative here.\nEND SOLUTION", "Because:\nYOUR ANSWER HERE"),
    ("notes", "task text", 4, "Comment your code.\n=== BEGIN\xa0MARK SCHEME ===\nTwo for each function.\n=== END MARK SCHEME ===", "Comment your code."),
]  # fmt: skip
RIGHT = {"halve": "def halve(x):\n    return x * 0.5", "quarter": "def quarter(x):\n    return halve(x) / 2"}
FULL = {"basic": 1, "later": 0.25, "uses": 2, "1": 1.5}


def notebook(cells=CELLS, answers=None):
    """The source or, given answers, nbgrader's release with them."""
    nodes = []
    for name, kind, points, source, released in cells:
        if answers is not None:
            source = answers.get(name, source if released is None else released)
        marks = {"grade_id": name, "points": points, **FLAGS.get(kind.split()[0], {})}
        new_cell = v4.new_markdown_cell if "text" in kind else v4.new_code_cell
        nodes.append(new_cell(source, metadata={"nbgrader": marks} if name else {}))
    return nbformat.writes(v4.new_notebook(cells=nodes)).encode()


def write_source(root, cells=CELLS, **more):
    files = {"ps.ipynb": notebook(cells), "tools.py": b"LIMIT = 2", "data.csv": b"1", **more}
    write_tree(root / "source/ps", files)
    return root / "source/ps/ps.ipynb"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("nbgrader")
    built = api.build(write_source(root, **{"copy.py": b"### BEGIN SOLUTION\nx = 1"}), root / "out")
    with Grader(bundle := Bundle.open(built.zip_path), current_environment(), [], as_otter=True) as grader:
        yield built, bundle, grader


def grade(course, data, *, as_otter=True):
    _, bundle, grader = course
    grader.as_otter = as_otter
    result = grader.grade(read_notebook("ps.ipynb", data), bundle.limits)
    assert (result.failure, result.holds) == ("", [])
    return result.scores


WARNS = "import warnings\ndef halve(x):\n    if x == 8: warnings.warn('careful')\n    return x / 2"
# The scores are those that nbgrader 0.9.6 gives.
SUBMISSIONS = {
    "right": ({}, {}),
    "untouched": ({"halve": CELLS[2][4], "quarter": STUB}, {"basic": 0, "later": 0, "1": 0}),
    "fails a hidden line": ({"halve": "def halve(x):\n    return x // 2"}, {"basic": 0}),
    "does not call the helper": ({"quarter": "def quarter(x):\n    return x / 4"}, {"uses": 0}),
    "partial credit": ({"quarter": "def quarter(x):\n    return halve(x) // 2"}, {"1": 0.4}),
    "writes to stderr": ({"quarter": "import sys\ndef quarter(x):\n    print(x, file=sys.stderr)\n    return halve(x) / 2"}, {"uses": 0, "1": 0}),
    "warns": ({"halve": WARNS}, {"basic": 0, "1": 0}),
    "silences its warning": ({"halve": WARNS + "\nwarnings.simplefilter('ignore')"}, {}),
    "edits locked cells": ({"setup": "LIMIT = 3", "uses": "pass", "quarter": "quarter = lambda x: x / 4"}, {"uses": 0}),
}  # fmt: skip


@pytest.mark.parametrize("name", SUBMISSIONS)
def test_released_notebook_gets_nbgraders_scores(course, name):
    answers, lost = SUBMISSIONS[name]
    assert grade(course, notebook(answers=RIGHT | answers)) == FULL | lost


def test_warning_costs_nothing_by_default(course):
    assert grade(course, notebook(answers=RIGHT | {"halve": WARNS}), as_otter=False) == FULL


def test_release_without_its_metadata_and_our_own_handout_score_alike(course):
    stripped, handout = json.loads(notebook(answers=RIGHT)), json.loads(course[0].handouts[0].read_text())
    for cell in stripped["cells"]:
        cell["metadata"] = {}
    for cell in handout["cells"]:
        cell["source"] = RIGHT.get(cell["id"], cell["source"])
    assert [grade(course, json.dumps(each).encode()) for each in (stripped, handout)] == [FULL, FULL]


def test_handout_has_checks_and_nothing_secret(course):
    built, bundle, _ = course
    files = {name: data for name, data in read_tree(built.handouts[0].parent).items() if "gradekit" not in name}
    assert bundle.name == "ps"
    assert {"tools.py", "data.csv", "tests/basic.py"} <= files.keys()
    assert 'grader.check(\\"basic\\")' in files["ps.ipynb"].decode()
    for secret in (b"731", b"x / 2", b"halve(halve", b"associative", b"Two for each", b"x = 1"):
        assert [name for name, data in files.items() if secret in data] == []
    cells = json.loads(files["ps.ipynb"])["cells"]
    assert [cell["metadata"].get("editable", True) for cell in cells if cell["id"] == "why"] == [True]
    assert [entry.name for entry in bundle.entries if entry.sealed] == list(FULL)


def test_manual_and_task_cells_are_for_marking(course):
    manifest = course[1].manifest
    why, task = manifest.questions[-2:]
    assert (why.manual_points, why.model_answer) == (3, {"": "Division is associative here."})
    assert (task.name, task.manual_points, task.model_answer) == ("notes_", 4, {"": "Two for each function."})
    cells = read_notebook("ps.ipynb", notebook(answers={"why": "Mine."})).cells
    assert [cells[at].source for at in Outline(manifest, cells).span(why)] == ["Mine."]


def test_otter_master_builds_the_same_and_is_not_overwritten_once_edited(course):
    built, bundle, _ = course
    path = built.zip_path.parent / "master/ps.ipynb"
    master, compiled = checked_and_compiled(path)
    assert not master.is_converted
    assert {name: compiled.members[f"tests/{name}.py"].decode() for name in FULL} == bundle.tests
    assert draft_manifest(master, compiled).restored_cells == bundle.manifest.restored_cells
    path.write_text(edited := path.read_text().replace("Write the", "Now write the"))
    again = api.build(write_source(path.parents[3], CELLS[:4]), path.parents[2])
    assert path.read_text() == edited
    assert "has been edited" in again.notes[-1]


def test_courses_own_settings_are_followed_and_loose_files_stay_behind(tmp_path):
    config = "c.ClearSolutions.begin_solution_delimeter = 'DEBUT'\nc.ClearSolutions.end_solution_delimeter = 'FIN'"
    cells = [CELLS[1], ("a", "answer", 0, "x = 1\n# DEBUT\ny = 2\n# FIN", None), ("t", "test", 1, "assert y", None)]
    files = {"ps.ipynb": notebook(cells), "tools.py": b"", "marks.csv": b"", "nbgrader_config.py": config.encode()}
    write_tree(tmp_path, files)
    _, compiled = checked_and_compiled(tmp_path / "ps.ipynb")
    assert "x = 1\n..." in [cell.source for cell in compiled.editions[0].handout.cells]
    assert compiled.support["files"].keys() == {"tools.py", "nbgrader_cell.py"}


@pytest.mark.parametrize(
    "config",
    [
        "c.CourseDirectory.ignore = ['*.pdf']",
        "c.CourseDirectory.ignore.append('key*')",
        "if True:\n    c.CourseDirectory.include = ['*.py', '*.csv']",
    ],
)
def test_files_that_the_course_keeps_back_are_not_handed_out(tmp_path, config):
    beside = {f"source/ps/{name}": b"" for name in ("tools.py", "key.pdf", "data/a.csv", "data/key.pdf")}
    write_tree(tmp_path, {"source/ps/ps.ipynb": notebook(CELLS[:3]), "nbgrader_config.py": config.encode(), **beside})
    _, compiled = checked_and_compiled(tmp_path / "source/ps/ps.ipynb")
    assert compiled.support["files"].keys() == {"tools.py", "data/a.csv", "nbgrader_cell.py"}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("c.ClearHiddenTests.begin_test_delimeter = START", "computes `begin_test"),
        ("c.CourseDirectory.ignore = (", "not valid Python"),
    ],
)
def test_settings_that_cannot_be_read_are_refused(tmp_path, config, message):
    """With the default delimiters, the course's hidden tests would be handed out."""
    write_tree(tmp_path, {"ps.ipynb": notebook(), "nbgrader_config.py": config.encode()})
    with pytest.raises(InputError, match=message):
        checked_and_compiled(tmp_path / "ps.ipynb")


def test_answer_that_needs_a_tests_variable_has_it_without_the_test(tmp_path):
    cells = [
        ("t", "test", 1, "import math\nn = 2\ndata = [n, 4]\nspare = 1\nassert data\nlate = 3", None),
        ("u", "test", 1, "top = data.pop()", None),
        ("a", "answer", 0, "total = sum(data) + top\nf = lambda spare: spare", None),
    ]
    master, _ = checked_and_compiled(write_source(tmp_path, cells))
    assert [cell.release.restored for cell in master.cells if cell.release][:2] == [
        "import math\nn = 2\ndata = [n, 4]",
        "",
    ]
    assert [note[:36] for note in master.notes] == ["Cell 2: later cells need top from th"]


@given(st.integers(1, 2000), st.data())
def test_any_partial_credit_is_a_sum_of_passed_tests(hundredths, data):
    credit = data.draw(st.integers(0, hundredths))
    tests = otter_tests("t", SourceCell(None, 1, "t", "earned", "test", "earned", hundredths / 100), "")
    env, total = {"earned": credit / 100}, 0
    for test in tests:
        with contextlib.suppress(AssertionError):
            exec(test.replace("import nbgrader_cell", "pass"), env | {"nbgrader_cell": nbgrader_cell})
            total += float(re.search(r"points: (.*)", test)[1])
    assert total == pytest.approx(credit / 100)


@given(st.lists(st.tuples(st.lists(st.sampled_from(["given", " ", "# SOLUTION"])), st.lists(st.just("secret")))))
def test_no_line_of_a_region_is_released_and_every_other_is(pieces):
    source = "\n".join(["top", *(line for kept, hidden in pieces for line in (*kept, "  ##IN", *hidden, "#OUT"))])
    parts = regions.split(source, "#IN", "#OUT")
    assert regions.replaced(parts, "...").split("\n") == [
        "top",
        *(line for kept, _ in pieces for line in (*kept, "  ...")),
    ]
    handout = "\n".join(without_solutions(regions.with_otter_markers(parts).split("\n")))
    assert (handout.count("secret"), handout.count("given"), handout.count("...")) == (
        0,
        source.count("given"),
        len(pieces),
    )


def test_what_cannot_be_converted_is_named_with_its_cell(tmp_path):
    cells = [
        *CELLS[:3],
        ("auto", "test", 1, "### AUTOTEST halve(2)", None),
        ("open", "test", 1, "### BEGIN HIDDEN TESTS\nassert halve(2)", None),
        ("halve", "test", 1, "assert halve(2)", None),
        ("slip", "test", 1, "### begin hidden test\nassert halve(2)\n### END HIDDEN TESTS", None),
    ]
    with pytest.raises(
        InputError,
        match=r"(?s)cell 4: its AUTOTEST.*cell 5: `BEGIN HIDDEN TESTS` has no.*cell 6: cell 3 has the same id.*cell 7: `### begin hidden test` is not",
    ):
        checked_and_compiled(write_source(tmp_path, cells))
