"""A notebook's habits have the same outcome as under Otter, in a real kernel."""

import contextlib
from pathlib import Path

import nbformat
import pytest
import yaml
from nbformat import v4
from otter.execute import grade_notebook

from autograder.authoring.build.package import pack
from autograder.grading.grader import Grader
from autograder.model.limits import Limits
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.work import Cell, Work
from autograder.otter.archive import Bundle, zip_bytes
from autograder.runtime.environment.choose import current_environment
from autograder.runtime.sandbox.guards import Guards

HABITS = yaml.safe_load((Path(__file__).parents[1] / "cases" / "habits.yaml").read_text())
PRELUDE = """
import os, sys
def kind_of_error(function, *arguments):
    try:
        function(*arguments)
    except BaseException as error:
        return type(error).__name__
class Seen(Exception): pass
"""
CELLS = [(None, PRELUDE)] + [
    (name, cell) for name, cells in HABITS.items() for cell in (*cells, "raise Seen(repr(globals().pop('seen')))")
]


def by_habit(errors):
    found = {name: [] for name in HABITS}
    for at, kind, message in errors:
        found[CELLS[at][0]].append((kind, message))
    return found


@pytest.fixture(scope="module")
def under_otter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("otter")
    (folder / "tests").mkdir()
    nbformat.write(v4.new_notebook(cells=[v4.new_code_cell(cell) for _, cell in CELLS]), folder / "n.ipynb")
    with contextlib.chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "ipython"))
        patch.setenv("SHELL", "/bin/bash")
        cells = grade_notebook("n.ipynb", test_dir="tests", cwd=str(folder)).notebook.cells[2:-1]
    return by_habit(
        (at, each.ename, each.evalue)
        for at, cell in enumerate(cells)
        for each in cell.outputs
        if each.output_type == "error"
    )


@pytest.fixture(scope="module")
def under_us():
    bundle = Bundle(zip_bytes({"tests/q.py": b"test = {'name': 'q', 'suites': [{'cases': []}]}"}))
    preloaded = ["matplotlib.pyplot", "pandas", "ucimlrepo"]
    # The oldest Landlock leaves the most to the broker.
    with Grader(bundle, current_environment(), preloaded, Guards(newest_abi=1)) as grader:
        result = grader.grade(Work("n.ipynb", [Cell("code", cell) for _, cell in CELLS]), Limits(cell_seconds=30))
    assert (result.failure, result.stops) == ("", [])
    return by_habit((error.cell - 1, error.kind, error.message) for error in result.errors)


def test_wide_table_prints_in_the_judge_as_in_a_kernel():
    test = {"name": "q", "points": 1, "suites": [{"cases": [{"code": ">>> '...' in repr(table)\nFalse"}]}]}
    manifest = Manifest("q", [QuestionEntry("q", 0, 0, sealed=True)], [], answers=["table"])
    with Grader(pack({"tests/q.py": f"test = {test}".encode()}, manifest), current_environment(), []) as grader:
        cell = Cell("code", "import pandas as pd\ntable = pd.DataFrame([[10**9] * 15])")
        result = grader.grade(Work("n.ipynb", [cell]), Limits())
    assert (result.scores, result.holds) == ({"q": 1}, [])


def test_every_habit_has_the_same_outcome(under_otter, under_us):
    assert {name: errors for name, errors in under_otter.items() if [kind for kind, _ in errors] != ["Seen"]} == {}
    differences = [
        f"{name}:\n  {us}\n  {under_otter[name]}" for name, us in under_us.items() if us != under_otter[name]
    ]
    assert not differences, "\n".join(differences)
