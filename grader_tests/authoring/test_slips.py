"""Beginners' slips in our two assignments get their true cause from `grader.check`, and never a false one."""

import functools
import re

import pytest
import yaml

from autograder.authoring.audit.catalogue import Answer, Answers
from autograder.authoring.build.builder import checked_and_compiled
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
