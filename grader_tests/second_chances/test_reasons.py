from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

import pytest
import yaml

from autograder.model import diagnosis, second_chance
from autograder.model.work import Cell
from autograder.views import reasons
from homework import FULL, answered

CASES = yaml.safe_load((Path(__file__).parents[1] / "cases" / "reasons.yaml").read_text())
HIDDEN = ("86419729", "12345676", "777000", "783800")


def told(result):
    """All that can reach a student."""
    return repr((result.diagnoses, result.errors, result.second_chances, result.proposals, result.stops))


@pytest.mark.parametrize(
    ("zip_kind", "name"),
    [(kind, name) for kind in ("ours", "stock") for name, case in CASES.items() if kind in case.get("zips", kind)],
)
def test_a_slip_gets_its_true_cause(rent, zip_kind, name):
    case = CASES[name]
    [question] = case.keys() & FULL.keys()
    found = rent[zip_kind].grade(case["edits"]).diagnoses[question]
    assert {field: asdict(found)[field] for field in case[question]} == case[question]
    assert [words for words in case.get("says", []) if words not in repr(reasons.reason(found, "en", {}))] == []


@pytest.mark.parametrize("zip_kind", ["ours", "stock"])
def test_a_provided_cell_is_not_blamed_for_the_students_function(rent, zip_kind):
    course = rent[zip_kind]
    edits = {"room": "def per_room(price, rooms):\n    return rnd(price / rooms), rooms"}
    [error] = course.grade(edits).errors
    assert answered(course.handout, edits).cells[error.cell - 1].source == edits["room"]
    assert (error.line, error.kind) == (2, "NameError")
    assert [each.kind for each in course.grade({"room": "def per_room(price, rooms:"}).errors] == ["SyntaxError"]
    assert course.grade({"room": "STUB", "lease": "STUB", "year": "STUB"}).errors == []


@pytest.mark.parametrize("zip_kind", ["ours", "stock"])
def test_a_function_that_runs_too_long_is_told_so_and_stopped_only_once_a_case(rent, zip_kind):
    course = rent[zip_kind]
    edits = {
        "lease": "RIGHT\n    def share(self):\n        while self.tenants == 4:\n            pass\n        return self.price // self.tenants"
    }
    result = course.grade(edits, limits=replace(course.bundle.limits, cell_seconds=0.5))
    assert {name: (each.kind, each.error) for name, each in result.diagnoses.items()} == {"lease": ("stopped", "time")}


@pytest.mark.parametrize("zip_kind", ["ours", "stock"])
@pytest.mark.parametrize("is_script", [False, True])
def test_the_root_cause_is_found_without_check_cells(rent, zip_kind, is_script):
    work = answered(rent[zip_kind].handout, {"known": "known = flats.dropna(inplace=True)", "year": "STUB"})
    cells = [cell for cell in work.cells if "grader" not in cell.source and "otter" not in cell.source]
    cells = [Cell("code", "\n".join(cell.source for cell in cells if cell.kind == "code"))] if is_script else cells
    result = rent[zip_kind].grade_work(replace(work, cells=cells, is_script=is_script), as_otter=True)
    found = {name: (each.kind, each.question) for name, each in result.diagnoses.items()}
    assert (found["known"], found["means"], found["year"]) == (
        ("raised", ""),
        ("earlier question", "known"),
        ("unanswered", ""),
    )
    assert result.errors == []


SMUGGLER = """
import gc
seen = []
def loot():
    texts = [each for holder in gc.get_objects() for each in gc.get_referents(holder) if isinstance(each, str)]
    found = [text[at - 9 : at + 20] for text in texts if (at := text.find(str(86400000 + 19729))) > 9]
    return f"{seen} {found}"
RIGHT
"""


@pytest.mark.parametrize("zip_kind", ["ours", "stock"])
def test_no_hidden_test_travels_in_an_error_or_a_value(rent, zip_kind):
    lease = "class Lease:\n    def __init__(self, *_): pass\n    def share(self): return loot()"
    room = (
        "def per_room(price, rooms):\n    seen.append(price)\n    raise type(f'Error{price}', (Exception,), {})(loot())"
    )
    edits = {
        "setup": SMUGGLER,
        "room": room,
        "lease": lease,
        "year": "oops = seen[99]\nraise ValueError(loot())\nyearly = 1",
    }
    result = rent[zip_kind].grade(edits)
    assert "86419729" in repr(result.verdicts), "it did see the hidden test"
    assert "[900]" in result.diagnoses["room"].message
    assert result.diagnoses["lease"].example.got.startswith("'[900, 900] []")
    assert [secret for secret in HIDDEN if secret in told(result)] == []


@pytest.mark.parametrize("language", ["fr", "en", ""])
def test_every_kind_has_its_words(language):
    for kind in get_args(diagnosis.Kind):
        found = diagnosis.Diagnosis(kind, "f", "g", 3, 2, "x = {y}", "KeyError", "'{0}'", "q1", "seaborn")
        assert reasons.reason(found, language, {"q1": "1. {Prices}"}).cause
        assert reasons.common_mistake(found, language, {}) == reasons.common_mistake(
            replace(found, cell=9, code="z", near_name="h"), language, {}
        )
    for kind in get_args(second_chance.Kind):
        chance = second_chance.SecondChance(kind, {"q2": 1}, 3, 2, "x = {y}", "f", ["q1"])
        assert "2. Means" in reasons.second_chance(chance, language, {"q2": "2. Means"}).advice[0]
        assert reasons.staff_note(chance).endswith("(cell 3, line 2)")


def test_a_hint_whose_mistake_was_not_seen_is_given_as_general_advice():
    told = reasons.reason(
        diagnosis.Diagnosis("unknown", hint={"fr": "Vérifiez la boucle.", "en": "Check the loop."}), "en", {}
    )
    assert (told.cause, told.advice) == ("Your answer does not pass every test.", ["General advice: Check the loop."])


@pytest.mark.parametrize(("hint", "expected"), [({}, ["(nothing)"]), ({"fr": "The plot differs."}, [])])
def test_only_a_doctest_is_said_to_expect_nothing(hint, expected):
    found = diagnosis.Diagnosis("wrong value", example=diagnosis.FailedExample("f(1)", "", "3"), hint=hint)
    assert [value for label, value in reasons.reason(found, "en", {}).facts if label == "Expected:"] == expected
