"""scoring.toml, deadline.toml, and Otter's own settings for the final score."""

from datetime import UTC, datetime

import pytest

from autograder.common.errors import InputError
from autograder.gradebook import deadline, scoring
from autograder.gradebook.final import require_final
from autograder.model.result import Hold, Result
from autograder.model.submission import Submission
from autograder.workflows import staff
from support import table as read_table

DEADLINE = 'timezone = "America/Toronto"\ndue = 2026-10-05T23:59:00\npercent_per_day = 10\n'
BRIGHTSPACE = {
    "1-9 - Ada Exemple - Oct 5, 2026 1159 PM": 2,
    "2-9 - broy01 Bob Roy - Oct 6, 2026 1201 AM": 0,
    "3-9 - Sam Li - Oct 9, 2026 803 PM": 2,
}


@pytest.fixture
def graded(room):
    for folder, second in BRIGHTSPACE.items():
        room.hand_in(f"in/{folder}/hw.ipynb", second=second)
    return room.grade().table


@pytest.mark.parametrize(
    ("text", "maximum", "totals", "words"),
    [
        ('drop = ["second", "essay"]', 5, [5, 0], "was dropped"),
        ('Full_Marks = "Second "', 10, [7, 0], "Everyone gets full marks"),
        ('bonus = ["third"]', 6, [5, 0], "a bonus question"),
        ("", 10, [5, 0], "Not marked yet"),
    ],
)
def test_scoring_applies_with_no_rebuild(room, text, maximum, totals, words):
    room.hand_in("in/ada.ipynb", second=0)
    room.hand_in("in/empty.ipynb", b"")
    room.grade()
    table = room.set_rules("scoring.toml", text)
    assert [float(row["total_points_earned"]) for row in read_table(room.out).values()] == [maximum, *totals]
    assert table.scaled(table.rows[0], 100) == pytest.approx(100 * totals[0] / maximum)
    assert words in room.feedback("ada.ipynb")
    assert [row.has_grade for row in table.rows] == [True, False]


def test_dropping_a_question_settles_its_hold(room):
    room.hand_in("in/ada.ipynb", Result(holds=[Hold("third", "judge limit", 4)]), third=0)
    table = room.grade().table
    (room.out / "scoring.toml").write_text("# Agreed on Monday\n")
    scoring.set_rule(room.out, table.assignment, "third", "full_marks")
    scoring.set_rule(room.out, table.assignment, "third", "drop")
    assert [(row.total, row.status) for row in room.table().rows] == [(3, "Completed")]
    assert "# Agreed on Monday" in (room.out / "scoring.toml").read_text()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("scoring.toml", 'drop = ["q3"]', "'q3' is not a question: choose among first, second"),
        ("scoring.toml", 'dorp = ["first"]', "unknown field `dorp`"),
        ("scoring.toml", "drop = [first]", "line 1.* straight quotes"),
        ("scoring.toml", 'drop = ["first"]\nbonus = ["first"]', "first is under both drop and bonus"),
        ("deadline.toml", DEADLINE.replace("timezone", "zone"), "unknown field `zone`"),
        ("deadline.toml", DEADLINE.replace("timezone", "#"), "due has no time zone"),
        ("deadline.toml", DEADLINE.replace("Toronto", "Toronta"), "not a time zone"),
        ("deadline.toml", DEADLINE.replace("T23:59:00", ""), "date and a time"),
        ("deadline.toml", DEADLINE.replace("due", "#"), "add the due date"),
        ("deadline.toml", DEADLINE.replace("= 10", "= 110"), "<= 100"),
    ],
)
def test_a_faulty_file_names_its_cause(room, graded, name, text, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        room.set_rules(name, text)


@pytest.mark.parametrize(
    ("config", "grades"),
    [
        ({"points_possible": 50}, [35, 25, 15]),
        ({"score_threshold": 0.7}, [10, 0, 6]),
        ({"score_threshold": 0.6, "points_possible": 2}, [2, 0, 1.2]),
    ],
)
def test_otters_scale_and_threshold_reach_the_lms_and_the_student(room, graded, config, grades):
    room.rebuild(config=config)
    room.grade()
    table = room.set_rules("deadline.toml", DEADLINE + '[extensions]\n"2" = 2026-10-07T00:00:00')
    assert [table.scaled(row, None) for row in table.rows] == grades
    assert [row.total for row in table.rows] == [7, 5, 3]
    assert f"<strong>{grades[2]} / {grades[0] if 'score_threshold' in config else 50}<" in room.feedback(
        table.rows[2].submission.file
    )


def test_an_assignment_worth_nothing_gives_no_grade(room, graded):
    table = room.set_rules("scoring.toml", 'bonus = ["first", "second", "third", "essay"]')
    with pytest.raises(InputError, match="worth 0 points"):
        table.scaled(table.rows[0], 20)


@pytest.mark.parametrize(
    ("more", "penalties"),
    [
        ("", [0, 1, 4]),
        ("grace_minutes = 5\nmax_percent = 25", [0, 0, 2.5]),
        ('[extensions]\n"LI, Sam" = 2026-10-10T00:03:00Z', [0, 1, 0]),
        ('[submitted]\n"1" = "25 oct. 2026 10 h 00"', [7, 1, 4]),
    ],
)
def test_late_penalty(room, graded, more, penalties):
    table = room.set_rules("deadline.toml", DEADLINE + more)
    assert list(map(float, room.cells("late_penalty").values())) == penalties
    assert table.rows[2].total == 7 - penalties[2]


def test_the_page_shows_the_dates_behind_a_penalty_until_an_extension_lifts_it(room, graded):
    late = room.set_rules("deadline.toml", DEADLINE).rows[2].submission
    assert "Handed in on 2026-10-09 20:03 EDT; due on 2026-10-05 23:59 EDT." in room.feedback(late.file)
    for until, total in ((datetime(2026, 10, 10), 7), (None, 3)):
        deadline.grant_extension(room.out, late, until)
        assert room.publish().rows[2].total == total
        assert ("Late penalty" in room.feedback(late.file)) == (until is None)


def test_giving_the_deadline_again_keeps_a_granted_extension(room, graded):
    (given := room.folder / "rules.toml").write_text(DEADLINE + '[extensions]\n"Ada Exemple" = 2026-10-06T10:00:00')
    late = room.grade(deadline=given).table.rows[2].submission
    deadline.grant_extension(room.out, late, datetime(2026, 10, 9))
    given.write_text(given.read_text().replace("= 10", "= 20"))
    assert [row.penalty for row in room.grade(deadline=given).table.rows] == [0, 2, 2]


def test_each_student_has_the_due_date_that_the_lms_gave(tmp_path):
    (tmp_path / "deadline.toml").write_text("percent_per_day = 10")
    due, later = datetime(2026, 10, 5, tzinfo=UTC), datetime(2026, 10, 7, tzinfo=UTC)
    people = [
        Submission(str(at), "", submitted=later, due=due, extension=each) for at, each in enumerate((None, later))
    ]
    rules = deadline.Deadline(tmp_path / "deadline.toml", people, tmp_path)
    assert [rules.timing(each).share for each in people] == [0.2, 0]


def test_the_manuals_worksheet_path_works_on_a_first_run(room):
    room.hand_in("in/Ada Exemple_4711_assignsubmission_file/hw.ipynb")
    (room.folder / "worksheet.csv").write_text(
        "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
        'Participant 4711,Ada Exemple,,20,"Wednesday, 7 October 2026, 12:30 AM",-\n'
    )
    (room.folder / "rules.toml").write_text(DEADLINE + 'moodle_worksheet = "../worksheet.csv"')
    assert room.grade(deadline=room.folder / "rules.toml").table.rows[0].penalty == 2


def test_moodles_worksheet_gives_extensions_and_drafts(room):
    for name in ("Ada Exemple_1", "Bob Roy_2"):
        room.hand_in(f"in/{name}_assignsubmission_file/hw.ipynb")
    room.grade()
    (room.out / "sheet.csv").write_text(
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
        'Participant 1,Ada Exemple,"Submitted for grading - Extension granted until: Friday, 9 October 2026, 11:59 PM",,20,"Wednesday, 7 October 2026, 12:30 AM",-\n'
        'Participant 2,Bob Roy,Draft (not submitted),,20,"Monday, 5 October 2026, 10:30 AM",-\n'
    )
    table = room.set_rules("deadline.toml", DEADLINE + 'moodle_worksheet = "sheet.csv"')
    assert [(row.penalty, [each.kind for each in row.concerns]) for row in table.rows] == [(0, []), (0, ["draft"])]
    assert list(room.cells("notes").values()) == ["", "a draft, never submitted"]


def test_work_flagged_late_with_no_time_waits(room):
    room.hand_in("in/exempleada_3141_90001_hw.ipynb")
    room.hand_in("in/roybob_LATE_3142_90002_hw.ipynb")
    require_final(room.grade().table, allow_unmarked=True)
    with pytest.raises(InputError, match=r"late, but not when, in 1 submission \(roybob"):
        require_final(room.set_rules("deadline.toml", DEADLINE), allow_unmarked=True)
    staff.review(room.out, "3142", action="dismiss")
    require_final(room.table(), allow_unmarked=True)


def team_worksheet(room, submitted):
    (room.folder / "sheet.csv").write_text(
        "Identifier,Full name,Email address,Group,Grade,Last modified (submission),Last modified (grade)\n"
        f'Participant 1,Ada Exemple,ada@example.edu,Team A,,"{submitted}",-\n'
        f'Participant 2,Bob Roy,bob@example.edu,Team A,,"{submitted}",-\n'
    )
    return DEADLINE + 'moodle_worksheet = "../sheet.csv"\n'


@pytest.mark.parametrize("who", ["Bob Roy", "bob@example.edu", "Team A"])
def test_an_extension_names_someone_whom_only_the_worksheet_knows(room, who):
    room.hand_in("in/Team A_52_assignsubmission_file/hw.ipynb")
    room.grade()
    rules = team_worksheet(room, "Wednesday, 7 October 2026, 12:30 AM")
    table = room.set_rules("deadline.toml", f'{rules}[extensions]\n"{who}" = 2026-10-09T23:59:00')
    assert (table.rows[0].penalty, table.deadline.unmatched) == (0, [])


def test_an_earlier_attempt_keeps_the_time_that_the_worksheet_gave_it(room):
    room.hand_in("in/Team A_52_assignsubmission_file/hw.ipynb")
    (room.folder / "rules.toml").write_text(team_worksheet(room, "Monday, 5 October 2026, 10:30 AM"))
    room.grade(deadline=room.folder / "rules.toml")
    (room.folder / "in/Team A_52_assignsubmission_file/hw.ipynb").write_text("")
    team_worksheet(room, "Friday, 9 October 2026, 10:30 AM")
    [row] = room.grade().table.rows
    assert (row.entry.attempt.number, row.timing.submitted.day, row.penalty) == (1, 5, 0)


def test_a_setting_added_below_the_extensions_is_named(room):
    room.hand_in("in/ada.ipynb")
    room.grade()
    with pytest.raises(InputError, match=r"move the line with `grace_minutes` above \[extensions\]"):
        room.set_rules("deadline.toml", "percent_per_day = 10\n[extensions]\ngrace_minutes = 15")
