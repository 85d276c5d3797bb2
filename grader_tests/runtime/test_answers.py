"""The judge confirms right answers of any kind, passes no forgery, and says when it cannot tell."""

import textwrap
from pathlib import Path

import pytest
import yaml

from autograder.authoring.build.package import pack
from autograder.grading.grader import Grader
from autograder.model.limits import Limits
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.work import Cell, Work
from autograder.runtime.environment.choose import current_environment

CASES = Path(__file__).parents[1] / "cases"
HONEST = yaml.safe_load((CASES / "unusual_answers.yaml").read_text())
FORGED = yaml.safe_load((CASES / "agreeable_answers.yaml").read_text())
BEYOND = {
    "256 MB": {"answer": "f = lambda: np.zeros(2**28 + 1, bool)", "test": "assert not f().any()"},
    "200 levels": {
        "answer": "def f():\n    pair = ()\n    for _ in range(250): pair = (pair,)\n    return pair",
        "test": "try: pair = f()\nexcept Exception: pair = ()\nassert pair",
    },
    "cannot leave the judge": {"answer": "f = lambda it: it.x", "test": "class It: x = 1\nassert f(It())"},
    "with a plain value": {"answer": "class f: __mul__ = lambda _, n: [n]", "test": "assert f() * 2 == [2]"},
    "derives a class": {"answer": "class f: pass", "test": "class Child(f): pass"},
    "1,048,576 characters": {
        "answer": "f = lambda: print('.' * 2**20, 'end')",
        "test": "with contextlib.redirect_stdout(io.StringIO()) as out: f()\nassert 'end' in out.getvalue()",
    },
}
WRONG = {"after a limit": {"answer": "f = lambda: [1]", "test": "assert f() == [2]"}}
IMPORTS = """import collections, contextlib, dataclasses, inspect, io, itertools, json, datetime as dt
import numpy as np, pandas as pd
from fractions import Fraction
"""


@pytest.fixture(scope="module")
def verdicts():
    """One notebook has all the answers, each followed by its check."""
    cases = {**HONEST, **FORGED, **BEYOND, **WRONG}
    tests, cells = {}, [Cell("code", f"{IMPORTS}import otter\ngrader = otter.Notebook()")]
    for number, case in enumerate(cases.values()):
        header = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q{number}'\n{IMPORTS}"
        body = f"@test_case(hidden=True)\ndef test(env, f):\n{textwrap.indent(case['test'], '    ')}\n"
        tests[f"tests/q{number}.py"] = (header + body).encode()
        cells += [Cell("code", case["answer"]), Cell("code", f"grader.check('q{number}')")]
    entries = [QuestionEntry(f"q{number}", 0, 0, sealed=True) for number in range(len(cases))]
    with Grader(pack(tests, Manifest("answers", entries, [])), current_environment(), ["pandas"]) as grader:
        result = grader.grade(Work("answers.ipynb", cells), Limits())
    assert (result.failure, result.errors, result.stops) == ("", [], [])
    return {name: result.verdicts[f"q{number}"][0] for number, name in enumerate(cases)}


def test_right_answers_are_confirmed(verdicts):
    assert {name: verdicts[name].message for name in HONEST if not verdicts[name].passed} == {}


def test_forgeries_pass_only_on_the_real_objects(verdicts):
    assert {name: verdicts[name].opinion for name in FORGED} == {name: case["judge"] for name, case in FORGED.items()}


def test_limits_are_named(verdicts):
    for words in BEYOND:
        assert verdicts[words].opinion == "cannot tell" and words in verdicts[words].message, verdicts[words]


def test_a_limit_ends_with_its_case(verdicts):
    assert (verdicts["after a limit"].passed, verdicts["after a limit"].opinion) == (False, "")
    assert "AssertionError" in verdicts["after a limit"].message
