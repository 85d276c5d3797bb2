"""Beginners' slips in our two assignments get their true cause from `grader.check`, and never a false one."""

import copy
import functools
import re

import pytest
import yaml
from bs4 import BeautifulSoup

from autograder import api
from autograder.authoring.audit.catalogue import Answer, Answers
from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.compile import notebook_bytes
from autograder.common.files import write_tree
from jupyter import kernel_in
from support import ROOT

SLIPS = yaml.safe_load((ROOT / "grader_tests/cases/slips.yaml").read_text("utf-8"))
FORGET = "for _name in set(globals()) - _before - {'_before'}: del globals()[_name]"
NOISE = re.compile(r"Traceback|np\.float64\(|site-packages|ipykernel_|Error at line|Test case|def test_")


@functools.cache
def course(name):
    master, compiled = checked_and_compiled(ROOT / "assignments" / name / f"{name}.ipynb")
    return Answers(master, compiled, 1), compiled.editions[1]


def cells_with(name, question, slip):
    """The cells that differ from the solution's, by position."""
    answers, _ = course(name)
    cells = {}
    for earlier, wrong in slip.get("earlier", {}).items():
        cells |= answers.cells_of(earlier, answers.catalogue[earlier].wrong[wrong], wrong)
    if slip.keys() & {"code", "edit"}:
        cells |= answers.cells_of(question, Answer(slip.get("code"), slip.get("edit", [])), "slip")
    return cells


def faults(slip, report):
    text = report["text"]
    hint, line = (next(iter(re.findall(f"(?m)^{label}: (.*)", text)), "") for label in ("Hint", "Your line"))
    wanted = {
        "cause": report["cause"] == slip["cause"],
        "words": slip.get("says", "") in text,
        "named mistake": slip["hint"] in hint if "hint" in slip else not hint,
        "line": slip.get("line", "") in line,
        "clean": not NOISE.search(text) and len(text) < 900,
        "fixed text": not re.search(r"is not defined'|\bError:|Python says", str(report["fixed"])),
    }
    return [f"{aspect}: {slip}\n{report['cause']}: {text}\n" for aspect, holds in wanted.items() if not holds]


def test_the_table_is_large():
    assert sum(len(slips) for questions in SLIPS.values() for slips in questions.values()) >= 150


@pytest.mark.parametrize("name", SLIPS)
def test_each_slip_gets_its_true_cause(tmp_path, name):
    answers, edition = course(name)
    solution = [cell.source if cell.kind == "code" else "" for cell in answers.solution.cells]
    found = []
    with kernel_in(tmp_path, edition.handout_files) as kernel:
        for source in solution:
            if source and not re.search(r"provided_code\(|plt\.show|grader\.check", source):
                assert "Traceback" not in kernel.run(source)
        for question, slips in SLIPS[name].items():
            assert kernel.check(question)["cause"] is None
            for slip in slips:
                cells = cells_with(name, question, slip)
                defined = set(re.findall(r"(?m)^(?:def )?(\w+)(?:\(| =)", "\n".join(solution[at] for at in cells)))
                kernel.run(f"del {', '.join(defined)}\n_before = set(globals())")
                for source in cells.values():
                    kernel.run(source)
                found += faults(slip, kernel.check(question))
                kernel.run("\n".join([FORGET, *(solution[at] for at in cells)]))
    assert not found, "\n".join(found)


FALSE_REASONS = re.compile(r"single number|global variable|column of ones|stop early|math\.exp|unanswered|Check first")
ON_THE_PAGE = {
    "names": {
        "sigmoid": (["np.exp", "exp"], "does not know one of the names"),
        "loss": (["np.log(", "np.ln("], "no function of that name"),
        "sklearn": (["**no_penalty", "C=inf"], "C=inf"),
    },
    "values": {
        "scaling": (["def prepare_features", "def prepare_feature"], "defines prepare_feature,"),
        "sigmoid": (["-a)", "-abs(a))"], "wrong for negative ones"),
        "loss": (["1 - 1e-12)", "1 - 1e-12"], "do not pair up"),
    },
    "order": {
        "training": (["return theta, losses", "return losses, theta"], "in the wrong order"),
        "prediction": (["sigmoid(X @ theta)", "sigmoid(X * theta)"], "shape"),
    },
    "shapes": {"training": (["np.zeros(X.shape[1])", "0"], "shapes do not fit")},
}


def test_the_feedback_page_gives_the_same_causes(built, tmp_path):
    for file, slips in ON_THE_PAGE.items():
        notebook = copy.deepcopy(course("logistic_lab")[1].solution)
        for question, (edit, _) in slips.items():
            for at, source in cells_with("logistic_lab", question, {"edit": edit}).items():
                notebook.cells[at].source = source
        write_tree(tmp_path / "in", {f"{file}.ipynb": notebook_bytes(notebook)})
    api.grade(built("logistic_lab") / "autograder/autograder.zip", tmp_path / "in", tmp_path / "out")
    for file, slips in ON_THE_PAGE.items():
        [page] = (tmp_path / "out/feedback").glob(f"{file}*.html")
        text = BeautifulSoup(page.read_bytes(), "html.parser").get_text(" ")
        assert [words for _, words in slips.values() if words not in text] == [], text
        assert not FALSE_REASONS.search(text), text
        assert "google" not in text
