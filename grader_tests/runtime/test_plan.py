"""Which cells of a submission run, and what its folder holds."""

import json

from autograder.authoring.build.package import pack
from autograder.intake.notebook import read_notebook
from autograder.model.manifest import Manifest
from autograder.model.work import Cell, Work
from autograder.runtime.supervisor.plan import make_plan
from support import code_cell

FILES = {"tests/q.py": b"secret", "files/tools.py": b"stub", "files/given.py": b"given"}
BUNDLE = pack(FILES, Manifest("q", [], [], openings=[["import tools"]], student_modules=["tools.py"]))


def plan(**files):
    work = Work("n.ipynb", [Cell("code", "import tools")], {f"{name}.py": data for name, data in files.items()})
    return make_plan(BUNDLE, work)


def test_completed_module_replaces_the_stub_and_no_other_file_does():
    files = plan(tools=b"completed", given=b"altered", extra=b"extra").files
    del files["n.ipynb"]
    assert files == {"tools.py": b"completed", "given.py": b"given", "extra.py": b"extra", "tests/q.py": b""}


def test_module_handed_in_alone_replaces_the_stub():
    assert (
        make_plan(BUNDLE, Work("tools.py", [Cell("code", "done = 1")], is_script=True)).files["tools.py"] == b"done = 1"
    )


def test_cells_are_shared_only_where_the_folder_is_as_shipped():
    assert plan().shared_cells == plan(given=b"altered").shared_cells == ("import tools",)
    assert plan(tools=b"completed").shared_cells == plan(extra=b"").shared_cells == ()


def test_cell_tagged_skip_execution_does_not_run():
    skipped = {**code_cell("x = 2"), "metadata": {"tags": ["skip-execution"]}}
    work = read_notebook("n.ipynb", json.dumps({"cells": [code_cell("x = 1"), skipped]}).encode())
    assert [cell.source for cell in make_plan(BUNDLE, work).notebook.cells] == ["x = 1"]


def test_script_is_written_in_the_encoding_that_it_names():
    source = "# coding: latin-1\nword = 'été'\n"
    assert make_plan(BUNDLE, Work("a.py", [Cell("code", source)], is_script=True)).files["a.py"] == source.encode(
        "latin-1"
    )
