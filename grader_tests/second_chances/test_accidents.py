from pathlib import Path

import pytest
import yaml

from homework import FULL, answered

CASES = yaml.safe_load((Path(__file__).parents[1] / "cases" / "accidents.yaml").read_text())


def zip_kinds(case):
    """A manifest hardly bears on these repairs, so they are tried without one only."""
    is_plain = "loses" not in case and set(case["repairs"]) in ({"path"}, {"failing line"}, {"not code"})
    return ["stock"] if is_plain else ["ours", "stock"]


@pytest.mark.parametrize(
    ("zip_kind", "name"), sorted((kind, name) for name, case in CASES.items() for kind in zip_kinds(case))
)
def test_an_accident_costs_nothing_and_a_mistake_beside_it_still_does(rent, zip_kind, name):
    case = CASES[name]
    result = rent[zip_kind].grade(case["edits"])
    assert result.scores == FULL | case.get("loses", {})
    assert [chance.kind for chance in result.second_chances] == case.get("repairs", [])
    assert [(each.kind, each.scores) for each in result.proposals] == [
        (kind, {"year": 2}) for kind in case.get("proposed", [])
    ]
    assert result.diagnoses.keys() == case.get("loses", {}).keys()
    assert not result.holds


@pytest.mark.parametrize("name", ["a missing library above the imports", "the stub below the answer", "a near name"])
def test_as_otter_gives_no_second_chance(rent, name):
    result = rent["stock"].grade(CASES[name]["edits"], as_otter=True)
    assert sum(result.scores.values()) < sum(FULL.values())
    assert not result.second_chances and not result.proposals


def test_the_student_is_told_the_cell_and_line_as_handed_in(rent):
    course, edits = rent["ours"], CASES["five accidents at once"]["edits"]
    result, cells = course.grade(edits), answered(course.handout, edits).cells
    lines = [cells[chance.cell - 1].source.split("\n")[chance.line - 1] for chance in result.second_chances]
    assert lines == [chance.code for chance in result.second_chances]
    assert [line[:9] for line in lines] == ["import se", "flats = p", "My answer", "def per_r", "import nu"]
    assert result.errors == []


def test_a_stock_handouts_own_later_cell_is_only_proposed_as_an_answer(rent):
    result = rent["stock"].grade({"year": "STUB", "end": ["TEXT Run this to go on.", "yearly = 7200"]})
    assert (result.scores["year"], [each.scores for each in result.proposals]) == (0, [{"year": 2}])


@pytest.mark.parametrize(
    ("edits", "runs"),
    [
        ({}, 1),
        ({"setup": "RIGHT\nimport seaborn_not_here"}, 1),
        ({"year": "yearly = 600"}, 1),
        ({"year": "STUB"}, 1),
        ({"year": "yearly = 14400"}, 2),  # to show the failed public test
        ({"room": "RIGHT\nSTUB"}, 2),
        ({"setup": "import seaborn_not_here\nimport os; os.getlogin.x\ninput()\nRIGHT"}, 3),
    ],
)
def test_only_an_accident_pays_for_further_runs(rent, runs_made, edits, runs):
    assert sum(rent["ours"].grade(edits).scores.values()) == (10 if "year" in edits else 12)
    assert len(runs_made) == runs
