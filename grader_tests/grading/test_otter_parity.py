"""Zips that stock Otter built get stock Otter's scores."""

import json
import re

import nbformat
import pytest
from otter.run import AutograderConfig

from autograder import api
from autograder.common.errors import InputError
from autograder.common.files import write_tree
from autograder.otter.assign import stock_results
from masters import assigned_by_otter
from support import edited_zip, members_of, run, table, zipped


def replacing(*pairs):
    def change(notebook):
        for old, new in pairs:
            cells = [cell for cell in notebook.cells if old in cell.source]
            assert cells, old
            for cell in cells:
                cell.source = cell.source.replace(old, new)

    return change


def with_ignored_cell(notebook):
    notebook.cells.insert(3, nbformat.v4.new_code_cell("rides = None", metadata={"tags": ["otter_ignore"]}))
    notebook.cells.append(nbformat.v4.new_code_cell("describe = None\ngrader.check('q3')\nraise ValueError"))


VARIANTS = {
    ("data_science", "right"): replacing(),
    ("data_science", "mistakes"): replacing(
        ("hours(row['minutes'])", "min(1, hours(row['minutes']))"),
        ("> limit", ">= limit"),
        (".mean().sort", ".sum().sort"),
    ),
    ("data_science", "check deleted, cell failing"): replacing(
        ('grader.check("q2")', ""), ("draws = ", "1 / 0\ndraws = ")
    ),
    ("data_science", "cell ignored, checked again"): with_ignored_cell,
    ("objects", "right"): replacing(),
    ("objects", "mistakes"): replacing(
        ("items.pop()", "items.pop(0)"), ("2 * x", "3 * x"), ('grader.check("first_entry")', "")
    ),
}


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    return {name: assigned_by_otter(tmp_path_factory.mktemp(name), name) for name in ("data_science", "objects")}


def require_same_results(zip_path, submission, out):
    theirs = stock_results(submission, zip_path)
    [row] = api.grade(zip_path, submission, out, as_otter=True).table.rows
    assert row.points == pytest.approx({name: test.score for name, test in theirs.results.items()})
    config = AutograderConfig(json.loads(members_of(zip_path.read_bytes())["otter_config.json"]))
    ours = json.loads(next(out.glob("results/*/results.json")).read_text())

    def essentials(results):
        return results.get("score"), sorted(
            [t.get(key) for key in ("name", "score", "max_score", "visibility", "status")] for t in results["tests"]
        )

    assert essentials(ours) == essentials(theirs.to_gradescope_dict(config))
    return row


@pytest.mark.parametrize(("course", "variant"), VARIANTS)
def test_notebook_scores_as_under_otter(stock, tmp_path, course, variant):
    zip_path, solution, _ = stock[course]
    notebook = nbformat.read(solution, 4)
    VARIANTS[course, variant](notebook)
    nbformat.write(notebook, tmp_path / solution.name)
    row = require_same_results(zip_path, tmp_path / solution.name, tmp_path / "out")
    assert 0 < row.total <= (full := {"data_science": 10, "objects": 8}[course])
    assert (row.total == full) == (variant == "right")


def test_script_scores_as_under_otter(stock, tmp_path):
    zip_path, solution, _ = stock["objects"]
    code = "\n".join(cell.source for cell in nbformat.read(solution, 4).cells if cell.cell_type == "code")
    (tmp_path / "hw.py").write_text(re.sub(r".*(otter|grader).*", "", code))
    assert 0 < require_same_results(zip_path, tmp_path / "hw.py", tmp_path / "out").total < 8


def test_export_zip_scores_as_under_otter(stock, tmp_path):
    zip_path, solution, _ = stock["data_science"]
    (tmp_path / "hw.zip").write_bytes(
        zipped({solution.name: solution.read_bytes(), "__zip_filename__": "hw.zip", ".OTTER_LOG": "x"})
    )
    assert require_same_results(zip_path, tmp_path / "hw.zip", tmp_path / "out").total == 10


def test_otter_command_line_works_and_otters_faults_are_gone(stock, tmp_path):
    zip_path, solution, handout = stock["data_science"]
    # Otter 2 wrote no OK_FORMAT line.
    members = {name: data.replace(b"OK_FORMAT = True", b"") for name, data in members_of(zip_path.read_bytes()).items()}
    write_tree(
        tmp_path,
        {
            "autograder.zip": zipped(members),
            "renamed.ipynb": solution.read_bytes(),
            "blank.ipynb": handout.read_bytes(),
            "x.py": b"1",
        },
    )
    flags = "-n hw1 --ext ipynb --containers 2 --timeout 60 --no-network --summaries --pdfs --image ubuntu:22.04 -v"
    for _ in range(2):
        done = run("grade", *flags.split(), ".", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    assert "--pdfs: no PDF" in done.stdout
    assert "no question is sealed" in done.stdout
    rows = table(tmp_path)
    assert list(rows) == ["points-per-question", "blank.ipynb", "renamed.ipynb"]
    assert list(rows["renamed.ipynb"].items())[1:7] == [
        ("q1", "2.0"),
        ("q2", "3.0"),
        ("q3", "1.0"),
        ("q4", "2.0"),
        ("q10", "2.0"),
        ("total_points_earned", "10.0"),
    ]
    summary = (tmp_path / "grading-summaries/blank.txt").read_text()
    assert "q10: 0 / 2 This question is unanswered" in summary
    assert "32.75" not in summary


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('"lang": "r"', "R assignment"),
        ('"grade_from_log": true', "grade_from_log"),
        ('"plugins": [{"my.Override": {}}]', "my.Override"),
    ],
)
def test_feature_that_could_change_a_score_is_refused(stock, tmp_path, setting, words):
    zip_path, solution, _ = stock["data_science"]
    (tmp_path / "a.zip").write_bytes(edited_zip(zip_path, "otter_config.json", '"lang": "python"', setting))
    with pytest.raises(InputError, match=words):
        api.grade(tmp_path / "a.zip", solution, tmp_path / "out")


def test_test_file_may_import_the_students_module(tmp_path):
    test = "from otter.test_files import test_case\nfrom mine import f\nOK_FORMAT = False\nname = 'q'\n@test_case()\ndef test(): assert f() == 1"
    write_tree(
        tmp_path,
        {
            "a.zip": zipped({"tests/q.py": test}),
            "in/a/mine.py": b"def f(): return 1",
            "in/b/mine.py": b"def f(:",
        },
    )
    assert [row.total for row in api.grade(tmp_path / "a.zip", tmp_path / "in", tmp_path / "out").table.rows] == [1, 0]
