from pathlib import Path

import pytest
import yaml

from homework import FULL

CASES = yaml.safe_load((Path(__file__).parents[1] / "cases" / "accidents.yaml").read_text())


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("zip_kind", ["ours", "stock"])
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
