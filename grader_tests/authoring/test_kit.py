"""What the build does for the kit, and the examples of `autograder new`."""

import ast
from dataclasses import replace

import nbformat
import pytest
from nbclient import NotebookClient

from autograder import api
from autograder.authoring.audit.catalogue import read_catalogue
from autograder.authoring.audit.mutants import mutants
from autograder.authoring.audit.table_mutants import neighbouring_columns
from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.describe import draft_manifest
from autograder.authoring.build.package import pack
from autograder.common.files import read_tree, write_tree
from autograder.grading.forbidden import breaches
from autograder.grading.reading.tests import targets
from autograder.intake.notebook import read_notebook
from autograder.kit.handout import Handout
from autograder.model.work import Cell
from autograder.otter.archive import Bundle
from autograder.otter.assign import stock_scores
from autograder.otter.outline import digest
from masters import write_master

SETTINGS = "#%% raw\n# ASSIGNMENT CONFIG\nexport_cell: false\ntests: {files: true, ok_format: %s}\n"
DOCTESTS, FUNCTIONS = SETTINGS.replace("%s", "true"), SETTINGS.replace("%s", "false")
TABLES = (
    FUNCTIONS
    + """
#%% code
import pandas as pd
raw = pd.DataFrame({"n": [1, -2, 3]})
#%% question clean 1
clean = raw[raw.n > 0]  # SOLUTION
#%% test
# HIDDEN
def test_clean(env):
    from gradekit import same_as_solution
    same_as_solution(env, "clean")
#%% question total 2
def total(k):
    return k * clean.n.sum()  # SOLUTION
#%% test
# HIDDEN
def test_total(env):
    from gradekit import depends_on, same_as_solution
    @depends_on(env, "clean")
    def check():
        same_as_solution("total", [2, 3])
#%% code
clean = None
"""
)


def answered(folder, output, *edits):
    """The solution, with these pairs of old and new text."""
    notebook = nbformat.read(output / "autograder/course.ipynb", 4)
    for old, new in edits:
        [cell] = [cell for cell in notebook.cells if old in cell.source]
        cell.source = cell.source.replace(old, new)
    write_tree(folder, {"course.ipynb": nbformat.writes(notebook).encode()})
    return folder / "course.ipynb"


def test_forbid_and_the_derived_solution_score_the_same_under_stock_otter(built, tmp_path):
    zip_path = built("kit") / "autograder/autograder.zip"
    assert all(entry.sealed for entry in Bundle.open(zip_path).entries)
    assert Bundle.open(zip_path).manifest.judge_only == ["reference.py"]
    assert "reference.py" not in read_tree(built("kit") / "student")
    work = answered(tmp_path / "in", built("kit"), ("return best", "return max(values)"), ('["a", "b"]', '["b", "a"]'))
    [row] = api.grade(zip_path, work, tmp_path / "out").table.rows
    assert row.points == {"double": 1, "clean": 1, "taxed": 1, "chart": 0.5, "largest": 0}
    assert stock_scores(work, zip_path) == row.points
    diagnosis = row.entry.result.diagnoses["largest"]
    assert (diagnosis.kind, diagnosis.code) == ("forbidden", "return max(values)")


def test_forbid_looks_where_a_deleted_check_stood(built):
    bundle = Bundle.open(built("kit") / "autograder/autograder.zip")
    solution = (built("kit") / "autograder/course.ipynb").read_text().replace('grader.check(\\"largest\\")', "")
    quick, by_hand = "def largest(values): return max(values)", "def largest(values): return values[0]"
    for text, later, rules in (
        (solution, quick, []),
        (solution.replace("return best", "return max(values)"), by_hand, ["max"]),
    ):
        work = read_notebook("course.ipynb", text.encode())
        ending = replace(bundle.manifest.outline[-1], id="end", digests=[digest("The end.")])
        bundle.manifest.outline[bundle.entries[-1].end :] = [ending]
        work.cells += [Cell("markdown", "The end."), Cell("code", later)]
        assert [each.rule for each in breaches(bundle, work).values()] == rules


def test_a_function_that_only_has_to_draw_is_not_asked_for_a_return(tmp_path):
    solution = "def draw(x):\n    return plt.plot(x)  # SOLUTION\ndef size(x):\n    return len(x)  # SOLUTION"
    tests = "#%% test\nplot('draw', [1]).expect('line')\n#%% test\ncall('size', [1]).expect(1)"
    text = f"{DOCTESTS}#%% code\nfrom gradekit import *\n#%% question q 1\n{solution}\n{tests}"
    master, compiled = checked_and_compiled(write_master(tmp_path, text))
    bundle = pack(compiled.members, draft_manifest(master, compiled))
    assert Handout.parse(bundle.files["gradekit/outline.json"]).questions["q"].returning == ["size"]
    assert targets(bundle)["q"].returning == {"size"}


def test_depends_on_a_table(tmp_path):
    api.build(write_master(tmp_path / "source", TABLES), tmp_path)
    work = answered(tmp_path / "in", tmp_path, ("> 0", "> 1"))
    [row] = api.grade(tmp_path / "autograder/autograder.zip", work, tmp_path / "out", as_otter=True).table.rows
    assert row.points == {"clean": 0, "total": 2}


def test_the_reference_holds_only_what_the_tests_need(built):
    reference = (built("logistic_lab") / "autograder/reference.py").read_text()
    assert "def train_logistic_regression" in reference
    assert not any(word in reference for word in ("read_csv", "plt.", "fit_sklearn"))


def test_a_master_with_its_own_kit_and_reference_is_left_alone(tmp_path):
    own = "files: [gradekit.py]\nautograder_files: [reference.py]\n#%% file gradekit.py\nOWN = 1\n#%% file reference.py\nRIGHT = 2\n"
    test = "def test_x(x):\n    import gradekit, reference\n    assert x == reference.RIGHT"
    text = f"{FUNCTIONS}{own}#%% question q 1\nx = 2  # SOLUTION\n#%% test\n# HIDDEN\n{test}"
    _, compiled = checked_and_compiled(write_master(tmp_path, text))
    assert {name: data for name, data in compiled.members.items() if name.startswith("files/")} == {
        "files/gradekit.py": b"OWN = 1\n",
        "files/reference.py": b"RIGHT = 2\n",
    }
    assert test.encode() in compiled.members["tests/q.py"]
    with pytest.raises(api.InputError, match=r"delete gradekit\.py"):
        checked_and_compiled(write_master(tmp_path, text.replace("q 1", "q 1 forbid: [sorted]")))


@pytest.mark.parametrize(
    ("forbid", "words"),
    [
        ("[sorted]", r"its solution uses that in `x = sorted"),
        ("[return]", "cannot be forbidden"),
        ("['a b']", "cannot be forbidden"),
    ],
)
def test_a_rule_that_cannot_hold_is_refused(tmp_path, forbid, words):
    text = f"{DOCTESTS}#%% question q 1 forbid: {forbid}\nx = sorted([2, 1])  # SOLUTION\n#%% test\nx\n#> [1, 2]"
    with pytest.raises(api.InputError, match=words):
        checked_and_compiled(write_master(tmp_path, text))


def test_a_tiny_solution_needs_a_tolerance(tmp_path):
    solution = "x = 1.6e-19  # SOLUTION\ndef f(n):\n    return n * x  # SOLUTION"
    checks = ["'x'", "'f', [1, 2]", "'f', [1, 1e20]", "'x', tolerance=2e-22"]
    tests = "".join(f"#%% test\n# HIDDEN\nimport gradekit\ngradekit.same_as_solution({each})\n" for each in checks)
    with pytest.raises(api.InputError, match=r"(?s)2 problems.*cell 7 .*add tolerance=2e-22.*cell 8 .*gives 3.2e-19"):
        api.build(write_master(tmp_path / "source", f"{DOCTESTS}#%% question q 4\n{solution}\n{tests}"), tmp_path)


def test_a_public_test_cannot_compare_with_the_solution(tmp_path):
    text = f"{DOCTESTS}#%% question q 1\nx = 2  # SOLUTION\n#%% test\nimport gradekit\ngradekit.same_as_solution('x')"
    with pytest.raises(api.InputError, match="hide the test"):
        api.build(write_master(tmp_path / "source", text), tmp_path)


def test_the_audit_reports_a_green_check_that_loses_most_points(tmp_path):
    catalogue = (
        "q:\n  wrong:\n    squared: {edit: ['2 * n', 'n * n']}\n    copied: {edit: ['2 * n', '4'], hidden_only: true}"
    )
    tests = "#%% test\nf(2)\n#> 4\n#%% test\n# HIDDEN\nf(5)\n#> 10"
    text = f"{DOCTESTS}#%% file answers.yaml\n{catalogue}\n#%% question q [0,2]\ndef f(n):\n    return 2 * n  # SOLUTION\n{tests}"
    findings = api.audit(write_master(tmp_path, text)).findings
    assert findings == ["A wrong answer passes the public tests, and gets only 0 of 2: q: squared"]


def test_the_audit_carries_mistakes_forward_in_a_master_with_no_shared_cells(tmp_path):
    text = "#%% raw\n# ASSIGNMENT CONFIG\ninit_cell: false\n#%% question a 1\na = 2  # SOLUTION\n#%% test\na\n#> 2\n"
    audit = api.audit(write_master(tmp_path, text + "#%% question b 1\nb = 5 * a  # SOLUTION\n#%% test\nb\n#> 10"))
    assert (audit.findings, audit.notes) == ([], ["On Gradescope, a mistake in a also costs points on b"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("q:\n  wrong:\n    a: {code: x = 1}\n    a: {code: x = 2}", "`a` is given a second time on line 4"),
        ("q:\n  right: {a: {code: x = 1}}\n  wrong: {a: {code: x = 2}}", "`a` names both a right and a wrong"),
        ("q:\n\twrong: {}", "line 2 .*not tabs"),
    ],
)
def test_no_answer_of_the_catalogue_is_dropped_in_silence(tmp_path, text, words):
    (tmp_path / "Answers.yml").write_text(text)
    with pytest.raises(api.InputError, match=words):
        read_catalogue(tmp_path / "course.ipynb")


@pytest.mark.parametrize(
    ("solution", "mutant"),
    [
        ("t['rent'].mean()", "t['area'].mean()"),
        ("t.rent.mean()", "t.area.mean()"),
        ("t.groupby('city').size()", "t.groupby('kind').size()"),
        ("t.rent.mean()", "t.rent.median()"),
        ("t.agg(top=('rent', 'max'))", "t.agg(top=('rent', 'min'))"),
        ("t.merge(u)", "t.merge(u, how='left')"),
        ("pd.merge(t, u, how='left')", "pd.merge(t, u, how='inner')"),
        ("t.sort_values('rent')", "t.sort_values('rent', ascending=False)"),
        ("t.sort_values('rent').tail()", "t.tail()"),
        ("t[t.kind.isin(k)].rent", "t.rent"),
        ("t.loc[t.rent > 0, 'city']", "t.loc[:, 'city']"),
        ("t.dropna().rent", "t.rent"),
    ],
)
def test_pandas_mutants(solution, mutant):
    columns = neighbouring_columns({"t.csv": b"city;rent;kind;area\nLyon;900;flat;30\n", "empty.csv": b""})
    found = list(mutants(f"x = {solution}  # SOLUTION", columns))
    assert f"x = {mutant}" in [each.change for each in found]
    assert all(ast.parse(each.source) for each in found)


def test_the_data_example_passes_its_audit(tmp_path):
    audit = api.audit(api.new(tmp_path / "rents", example="data"))
    assert audit.findings == []
    assert audit.counts["mutant"] >= 40
    assert audit.notes == ["On Gradescope, a mistake in clean also costs points on facts, join, medians, model"]


@pytest.mark.parametrize("example", ["functions", "data"])
def test_an_example_runs_in_jupyter_with_no_kit_beside_it(tmp_path, example):
    master = api.new(tmp_path / "week", example=example)
    assert not list(master.parent.rglob("*.py"))
    notebook = NotebookClient(nbformat.read(master, 4), resources={"metadata": {"path": master.parent}}).execute()
    tests = [cell for cell in notebook.cells if "same_as_solution(" in cell.source]
    assert tests and not any(cell.outputs for cell in tests)
