"""Our two assignments: their figures, their fairness, and their handouts in a real kernel."""

import functools
import os
import re
import shutil

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from autograder import api
from autograder.authoring.audit.catalogue import Answers
from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.compile import notebook_bytes
from autograder.common.files import read_tree, write_tree
from autograder.otter import assign
from autograder.otter.archive import Bundle
from autograder.otter.assign import stock_scores
from support import ROOT

LAB, WORKSHOP = "logistic_lab", "classification_workshop"
FIGURES = {
    LAB: """
assert X_raw.shape == (1030, 8) and (len(train_idx), len(test_idx), y.sum()) == (824, 206, 515)
assert np.round([strength.min(), median, strength.max()], 1).tolist() == [2.3, 34.4, 82.6]
assert X_raw.mean(0).round(1).tolist() == [281.2, 73.9, 54.2, 181.6, 6.2, 972.9, 773.6, 45.7]
assert (round(losses[0], 4), round(losses[-1], 5)) == (0.6931, 0.37777)
assert np.round([train_accuracy, test_accuracy, sklearn_accuracy], 4).tolist() == [0.8556, 0.835, 0.8398]
assert np.allclose(np.exp(theta[[1, 4, 8]]), [4.6, 0.45, 10], rtol=0.02), np.exp(theta)  # as the model answer says
leaky = np.insert((X_raw - X_raw.mean(0)) / X_raw.std(0), 0, 1, axis=1)
weights, history = train_logistic_regression(leaky[train_idx], y_train, 0.5, 200)
assert (round(history[-1], 5), round(np.mean(predict(leaky[test_idx], weights) == y_test), 4)) == (0.37788, 0.8398)
""",
    WORKSHOP: """
assert (round(line_cut, 1), round(curve_cut)) == (205.6, 207)
assert line.predict(lengths).min() < 0 < 1 < line.predict(lengths).max()
assert images.shape == (1797, 64) and np.sum(images_train.std(0) == 0) == 3
assert round(digit_model.score(scaled_test, digits_test), 3) == 0.967
assert maps.shape == (10, 8, 8) and maps[0, 3:5, 3:5].mean() < -0.5 and agreement == 1
""",
}
MISTAKES = {
    LAB: {
        "scaling": "scaled before the split",
        "sigmoid": "flipped sign",
        "gradient": "without 1/N",
        "sklearn": "ones kept",
    },
    WORKSHOP: {"split": "not stratified", "pixel_scaling": "fitted on all rows", "by_hand": "votes"},
}


def master(name):
    return ROOT / "assignments" / name / f"{name}.ipynb"


@functools.cache
def answers(name, edition=0):
    return Answers(*checked_and_compiled(master(name)), edition)


def in_a_kernel(notebook, folder):
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


@pytest.mark.parametrize("name", [LAB, WORKSHOP])
def test_committed_handouts_are_current_and_all_is_sealed(built, name):
    fresh = read_tree(built(name) / "student")
    committed = {
        path: data
        for path, data in read_tree(ROOT / "student" / name).items()
        if not re.search(r"__pycache__|/\.", path)
    }
    assert committed == fresh, "run `autograder build`"
    bundle = Bundle.open(built(name) / "autograder/autograder.zip")
    assert all(entry.sealed or entry.manual_points for entry in bundle.entries)
    assert bundle.manifest.judge_only == ["hidden.py", "reference.py"]
    assert not any(cell.get("outputs") for cell in nbformat.read(master(name), 4).cells)
    assert not re.search(r"\b(the|your|and)\b", re.sub(r"\*Source.*", "", fresh[f"fr/{name}.ipynb"].decode()), re.I)


@pytest.mark.parametrize("name", [LAB, WORKSHOP])
def test_tests_are_fair(name):
    audit = api.audit(master(name))
    assert (audit.findings, audit.notes) == ([], [])
    assert audit.counts["right"] >= (25 if name == LAB else 15)
    assert audit.counts["wrong"] >= (50 if name == LAB else 40)
    assert audit.counts["mutant"] >= 40


@pytest.mark.parametrize("name", [LAB, WORKSHOP])
def test_solution_reproduces_the_figures_and_passes_its_checks(built, tmp_path, name):
    notebook = answers(name).notebook({})
    notebook.cells.append(nbformat.v4.new_code_cell(FIGURES[name]))
    printed = in_a_kernel(notebook, shutil.copytree(built(name) / "student/fr", tmp_path / "fr"))
    assert printed.count("✅") == len(answers(name).catalogue)
    assert "Warning" not in printed


@pytest.mark.parametrize(
    ("name", "language", "words"), [(LAB, "fr", "sans réponse"), (WORKSHOP, "en", "is unanswered")]
)
def test_renamed_blank_handout_runs_without_a_traceback(built, tmp_path, name, language, words):
    folder = shutil.copytree(built(name) / "student" / language, tmp_path / "mine")
    os.rename(folder / f"{name}.ipynb", folder / "Ada (1).ipynb")
    printed = in_a_kernel(nbformat.read(folder / "Ada (1).ipynb", 4), folder)
    assert printed.count(words) >= len(answers(name).catalogue)
    assert "Traceback" not in printed


def test_failed_check_teaches(built, tmp_path):
    printed = in_a_kernel(
        answers(LAB, 1).notebook({"gradient": "without 1/N"}),
        shutil.copytree(built(LAB) / "student/en", tmp_path / "en"),
    )
    assert re.search(
        r"Called: compute_gradient\(.*\nExpected: .*\nGot: .*\nFirst difference: .*\nHint: .*N times too large", printed
    )
    assert "Your answer uses compute_gradient, whose own check (gradient) fails" in printed


@pytest.mark.parametrize("name", [LAB, WORKSHOP])
def test_stock_otter_agrees_and_mistakes_cost_once(built, tmp_path, name):
    zip_path = built(name) / "autograder/autograder.zip"
    files = {
        "right.ipynb": answers(name).notebook({}),
        "wrong.ipynb": answers(name, 1).notebook(MISTAKES[name]),
    }
    write_tree(tmp_path / "in", {file: notebook_bytes(notebook) for file, notebook in files.items()})
    shutil.copy(built(name) / "student/en" / f"{name}.ipynb", tmp_path / "in/blank.ipynb")
    graded = api.grade(zip_path, tmp_path / "in", tmp_path / "out").table
    blank, right, wrong = (row.entry.result.scores for row in graded.rows)
    assert set(blank.values()) == {0}
    assert right == {question.name: question.points for question in graded.assignment.questions if not question.manual}
    assert graded.maximum == 30
    assert {question for question in right if wrong[question] < right[question]} == MISTAKES[name].keys()
    assert stock_scores(tmp_path / "in/wrong.ipynb", zip_path) == wrong


def test_endless_sigmoid_costs_only_its_own_question(built, tmp_path):
    text = notebook_bytes(answers(LAB).notebook({})).replace(b"return 1 / (1 + np.exp(-a))", b"while True: pass")
    write_tree(tmp_path, {"hw.ipynb": text})
    [row] = api.grade(
        built(LAB) / "autograder/autograder.zip", tmp_path / "hw.ipynb", tmp_path / "out", cell_timeout=0.7
    ).table.rows
    assert (row.points["sigmoid"], row.total) == (0, 23)


@pytest.mark.parametrize("outcome", ["unreachable", "same", "different"])
def test_data_refresh_says_what_it_found(tmp_path, monkeypatch, outcome):
    from types import SimpleNamespace

    from autograder.authoring.build import datasets

    folder = shutil.copytree(master(LAB).with_name("data"), tmp_path / "data")
    served = pd.read_csv(folder / "concrete.csv")
    served.iloc[3, 0] += outcome == "different"

    def fetch(id):
        if outcome == "unreachable":
            raise ConnectionError
        return SimpleNamespace(data=SimpleNamespace(original=served))

    monkeypatch.setattr(datasets, "fetch_ucirepo", fetch)
    before = read_tree(folder)
    is_current, message = datasets.refresh(folder / "concrete.uci.json", write=False)
    assert (is_current, read_tree(folder)) == (outcome == "same", before)
    assert {"unreachable": "out of reach", "same": "same values", "different": "1 value"}[outcome] in message
    if outcome == "different":
        datasets.refresh(folder / "concrete.uci.json", write=True)
        assert np.array_equal(pd.read_csv(folder / "concrete.csv"), served)


def test_stock_otter_can_compile_our_master(tmp_path):
    assign.compile_master(master(LAB), tmp_path)
    assert (tmp_path / "student/tests/sigmoid.py").is_file()
