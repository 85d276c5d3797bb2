"""Times, extensions and drafts, from worksheets that a real Moodle 5.0.2 gave."""

from datetime import datetime
from pathlib import Path

import pytest

from autograder.common.errors import InputError
from autograder.lms.hand_ins import read_hand_ins
from autograder.lms.interface import HandIn
from autograder.lms.moodle.files import Moodle
from autograder.lms.systems import read_grade_file

RECORDED = Path(__file__).parent / "recorded"
NAMES = ("Ada Exemple", "Zoé DArc", "Bob Roy", "Sam Li", "Dia Brouillon")


def hand_ins(path, folders):
    claims = Moodle().claims(dict.fromkeys(f"{folder}_assignsubmission_file" for folder in folders), "")
    return list(read_hand_ins(read_grade_file(path, None, ""), [claim.submission for claim in claims]).values())


def october(day, hour=23, minute=59):
    return datetime(2026, 10, day, hour, minute)


@pytest.mark.parametrize(("language", "numbers"), [("en", (2, 6, 7, 3, 1)), ("fr", (13, 8, 10, 14, 11))])
def test_extension_override_and_draft_are_read(language, numbers):
    folders = [f"{name}_{number}" for name, number in zip(NAMES, numbers, strict=True)]
    assert hand_ins(RECORDED / f"worksheet-{language}.csv", folders) == [
        HandIn(october(5, 23, 58)),
        HandIn(october(7, 0, 0)),
        HandIn(october(6), extension=october(7)),
        HandIn(october(6), extension=october(8)),
        HandIn(october(4), draft=True),
    ]


def test_team_gets_the_extension_of_a_member():
    assert hand_ins(RECORDED / "worksheet-teams-fr.csv", ["Léquipe A_1", "Team B_2"]) == [
        HandIn(october(5, 23, 58)),
        HandIn(october(6, 0, 0), extension=october(6)),
    ]


def test_date_that_a_spreadsheet_rewrote_is_not_guessed(tmp_path):
    text = (RECORDED / "worksheet-en.csv").read_text().replace("Monday, 5 October 2026, 11:58 PM", "5/10/2026 23:58")
    (tmp_path / "w.csv").write_text(text)
    with pytest.raises(InputError, match="'5/10/2026 23:58' of Ada Exemple"):
        hand_ins(tmp_path / "w.csv", [])
