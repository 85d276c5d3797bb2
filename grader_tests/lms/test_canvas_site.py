"""`pull` and `push` against a stand-in for Canvas."""

import copy
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from autograder import api
from autograder.cli.main import main
from autograder.common.errors import GraderError, InputError
from autograder.common.files import read_tree
from autograder.intake.discover import Intake
from autograder.otter.archive import Bundle
from canvas_stand_in import TOKEN, Canvas
from support import table

ON_TIME, LATE, LATER = "2026-10-06T03:59:30Z", "2026-10-06T15:00:00Z", "2026-10-07T15:00:00Z"
WRONG = "def triple(x): return 0"
GRADES = {1: 35, 2: 20, 3: 35, 4: 35, 5: 35, 6: None, 7: None}


@pytest.fixture(scope="module")
def class_graded(small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("canvas")
    with Canvas().running() as canvas:
        canvas.assignment["group_category_id"] = 3
        for user, name, group in ((1, "Ada", None), (2, "Bob", None), (4, "Di", 40), (5, "Ed", 40), (6, "Flo", None)):
            canvas.enrol(user, name, group)
        canvas.enrol(3, "Cy", cached_due_date=LATER)
        canvas.enrol(7, "Gus", excused=True)
        right = {"lab.ipynb": small.notebook()}
        for user, when in ((1, ON_TIME), (3, LATE), (4, ON_TIME), (7, ON_TIME)):
            canvas.hand_in(user, when, right)
        canvas.hand_in(1, LATE, {"report.pdf": b"%PDF"})
        canvas.hand_in(2, LATE, {"../../lab.ipynb": small.notebook(triple=WRONG)})
        pulled = api.pull(canvas.url, folder / "inbox", token=TOKEN)
        (folder / "deadline.toml").write_text("percent_per_day = 10")
        api.grade(small.zip, folder / "inbox", folder / "out", deadline=folder / "deadline.toml")
        yield canvas, folder, pulled, copy.deepcopy((canvas.assignment, canvas.submissions))


@pytest.fixture
def canvas(class_graded, tmp_path, monkeypatch):
    canvas, folder, _, state = class_graded
    canvas.assignment, canvas.submissions = copy.deepcopy(state)
    canvas.requests, canvas.late_policy, canvas.pauses = [], None, []
    canvas.faults.clear()
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(api.TOKEN_VARIABLE, TOKEN)
    monkeypatch.setattr("autograder.lms.client.sleep", canvas.pauses.append)
    return canvas


@pytest.fixture
def in_turn(monkeypatch):
    """For a fault that must meet a given request."""
    monkeypatch.setattr("autograder.lms.parallel.AT_ONCE", 1)


def push(**options):
    return api.push("out", **{"yes": True, "allow_unmarked": True, **options})


def test_pull_brings_times_extensions_teams_and_who_handed_in_nothing(class_graded):
    _, folder, pulled, _ = class_graded
    assert (pulled.extensions, pulled.nothing, pulled.failed) == (["Cy"], ["Flo"], [])
    rows = {row["student"]: (row["late_penalty"], row["grading_status"]) for row in table(folder / "out").values()}
    assert [rows[name][0] for name in ("Ada", "Bob", "Cy", "Di, Ed")] == ["0.0", "1.0", "0.0", "0.0"]
    assert rows["Flo"][1] == "No submission"
    assert [path.relative_to(folder).as_posix() for path in folder.rglob("Bob*/**/*.ipynb")] == [
        "inbox/Bob_2_v1/_/_/lab.ipynb"
    ]


def test_second_pull_fetches_only_what_is_new(canvas, small, tmp_path):
    before = read_tree(tmp_path / "inbox")
    assert api.pull(canvas.url, "inbox").new == []
    assert read_tree(tmp_path / "inbox") == before
    canvas.hand_in(6, LATER, {"lab.ipynb": small.notebook()})
    assert api.pull(f"{canvas.root}/courses/12/gradebook/speed_grader?assignment_id=345", "inbox").new == ["Flo"]
    assert sum("/files/" in path for _, path in canvas.requests) == 1


def test_lateness_that_a_teacher_waived_is_an_extension(canvas):
    canvas.submissions[2]["late"] = False
    assert api.pull(canvas.url, "inbox").extensions == ["Bob", "Cy"]


def test_push_writes_only_with_yes_and_only_once(canvas, capsys):
    assert main(["push", "out", "--allow-unmarked"]) == 0
    assert "Bob (2): none -> 20, feedback page" in capsys.readouterr().out
    assert canvas.writes == []
    assert main(["push", "out", "--allow-unmarked", "--yes"]) == 0
    assert canvas.scores() == GRADES
    assert [len(canvas.pages(user)) for user in GRADES] == [1, 1, 1, 1, 1, 0, 0]
    assert "Bob" in canvas.pages(2)[0]
    assert "Di, Ed" in canvas.pages(5)[0]
    canvas.requests.clear()
    again = push()
    assert (again.changes, again.unchanged, canvas.writes) == ([], 5, [])


def test_push_waits_for_what_export_waits_for(canvas):
    with pytest.raises(InputError, match="essay is unmarked"):
        push(allow_unmarked=False)
    assert canvas.requests == []


def test_push_resumes_after_a_lost_reply_without_a_second_comment(canvas, in_turn):
    canvas.lose_reply = True
    with pytest.raises(GraderError, match="run the same command"):
        push()
    assert len(canvas.pages(1)) == 1
    push()
    assert canvas.scores() == GRADES
    assert [len(canvas.pages(user)) for user in (1, 2)] == [1, 1]


def test_regrade_keeps_grades_that_someone_changed_in_canvas(canvas, tmp_path):
    push()
    for user, score in ((2, 22), (3, None), (5, 30)):
        canvas.submissions[user]["score"] = score
    (tmp_path / "out/scoring.toml").write_text('drop = ["essay"]')
    left_alone = push().left_alone
    assert canvas.scores() == GRADES | {1: 50, 2: 22, 3: None, 5: 30}
    assert "Changed in the LMS: Bob (2) has 22 there and 30.71 here; to replace it, pass --overwrite 2" in left_alone
    assert "Not changed: Di (4): it would replace a partner's grade" in left_alone
    assert [len(canvas.pages(user)) for user in (1, 2)] == [2, 1]
    push(overwrite=["bob", "5"])
    assert canvas.scores() == GRADES | {1: 50, 2: 30.71, 3: None, 4: 50, 5: 50}


def test_grade_given_before_or_during_a_push_is_kept(canvas, in_turn, monkeypatch):
    canvas.submissions[2]["score"] = 1
    grade_or_comment = canvas._team
    monkeypatch.setattr(
        canvas, "_team", lambda user: (canvas.submissions[3].update(score=2), grade_or_comment(user))[1]
    )
    assert push().failed == ["Cy (3): the grade changed in Canvas a moment ago"]
    assert canvas.scores() == GRADES | {2: 1, 3: 2}


def test_work_handed_in_since_the_pull_gets_no_stale_grade(canvas):
    canvas.hand_in(4, LATER, {"lab.ipynb": b"{}"})
    assert "Not changed: Ed (5): the LMS has newer work; pull and grade again" in push().left_alone
    assert canvas.scores() == GRADES | {4: None, 5: None}


def test_lateness_costs_once(canvas, tmp_path):
    canvas.late_policy = {"late_submission_deduction_enabled": True}
    canvas.submissions[2]["points_deducted"] = 5
    with pytest.raises(InputError, match="lose points twice"):
        push()
    assert canvas.writes == []
    (tmp_path / "out/deadline.toml").unlink()
    push()
    assert (canvas.scores(), push().changes) == (GRADES, [])


def test_rate_limits_and_outages_are_waited_out(canvas, in_turn):
    canvas.faults["GET"] = [("403 Forbidden (Rate Limit Exceeded)", 403), ("", 429, {"Retry-After": "7"}), ("", 503)]
    canvas.faults["PUT"] = [("", 429)]
    push()
    assert (canvas.scores(), canvas.pauses) == (GRADES, [1, 7, 4, 1])
    canvas.faults["GET"] = [("", 429)] * 20
    with pytest.raises(GraderError, match="too busy"):
        push()


@pytest.mark.parametrize("status", [200, 403])
def test_one_refusal_does_not_stop_the_class(canvas, in_turn, status):
    canvas.faults["PUT"] = [({"errors": [{"message": "grading period is closed"}]}, status)]
    [failure] = push().failed
    assert failure.startswith("Ada (1): Canvas says: grading period is closed")
    assert canvas.scores() == GRADES | {1: None}


def test_file_that_comes_cut_short_is_fetched_again_next_time(canvas, small, tmp_path):
    canvas.hand_in(6, LATER, {"lab.ipynb": small.notebook()})
    canvas.faults["GET"] = [*[None] * 5, ("<html>Sign in</html>", 200)]
    assert main(["pull", canvas.url, "-o", "inbox"]) == 1
    assert not list(tmp_path.glob("inbox/Flo*"))
    assert api.pull(canvas.url, "inbox").new == ["Flo"]
    found = [each for each, work in Intake(Bundle.open(small.zip)).read(tmp_path / "inbox") if each.who == "Flo"]
    assert [each.file for each in found] == ["Flo_6_v1/lab.ipynb"]


def test_token_goes_to_canvas_alone_and_is_never_kept_or_shown(canvas, tmp_path):
    canvas.faults["PUT"] = [({"errors": [{"message": f"no use for {TOKEN}"}]}, 400)]
    assert "no use for [token]" in push().failed[0]
    assert {request.split()[0].endswith("/") for request in canvas.store_requests} == {True, False}
    assert TOKEN not in str([canvas.store_requests, canvas.requests, read_tree(tmp_path)])


def test_expired_token_and_wrong_folders_are_named(canvas, tmp_path):
    with pytest.raises(InputError, match="token, or it has expired"):
        push(token="old")
    with pytest.raises(InputError, match="already holds other things"):
        api.pull(canvas.url, "out")
    with pytest.raises(InputError, match=r"status 404.*check the address"):
        api.pull(f"{canvas.root}/courses/12/assignments/346", "new")
    assert not (tmp_path / "new").exists()
    index = tmp_path / "inbox/pulled.json"
    index.write_text(index.read_text().replace("/345", "/344"))
    with pytest.raises(InputError, match=r"holds the work of .*344"):
        api.pull(canvas.url, "inbox")


def test_file_sent_by_email_is_pushed_and_one_dropped_into_the_inbox_is_listed(canvas, small, tmp_path):
    for name in ("inbox/Zed.ipynb", "Flo.ipynb"):
        (tmp_path / name).write_bytes(small.notebook())
    graded = api.grade(small.zip, ["inbox", "Flo.ipynb"], "out")
    assert [name for name, why in graded.intake.passed_over if "not from `pull`" in why] == ["Zed.ipynb"]
    push()
    assert canvas.scores() == GRADES | {6: 35}


def test_index_among_a_students_files_is_not_believed(canvas, small, tmp_path):
    shutil.copytree(tmp_path / "inbox", tmp_path / "class/eve")
    assert [each.address for each, _ in Intake(Bundle.open(small.zip)).read(tmp_path / "class")] == [""]


def test_practice_report_shows_nothing_of_hidden_tests_and_is_rationed(small, tmp_path, monkeypatch):
    def job(**options):
        api.pull(canvas.url, tmp_path / "inbox", token=TOKEN)
        api.grade(small.zip, tmp_path / "inbox", out, as_otter=True)
        return api.push(out, practice=True, yes=True, token=TOKEN, **options)

    out = tmp_path / "practice"
    with Canvas().running() as canvas:
        canvas.assignment["due_at"] = (datetime.now(UTC) + timedelta(days=1)).isoformat()
        answers = {1: {}, 2: {"triple": "def triple(x): return 6"}, 3: {"triple": WRONG, "end": "1/0"}, 4: {}}
        answers[5] = {"triple": "seen = []\ndef triple(x): seen.append(x); return 3 * x", "end": "assert 0, seen"}
        for user, how in answers.items():
            canvas.enrol(user, "Ada")
            canvas.hand_in(user, ON_TIME, {"lab.ipynb": small.notebook(**how)})
        canvas.submissions[4]["cached_due_date"] = "2020-01-01T00:00:00Z"
        assert job().left_alone == ["No report: Ada (4): the deadline has passed"]
        assert table(out)["Ada_2_v1/lab.ipynb"]["second"] != table(out)["Ada_1_v1/lab.ipynb"]["second"]
        assert canvas.pages(1) == canvas.pages(2)
        assert "ran without an error" in canvas.pages(1)[0]
        assert all(text in canvas.pages(3)[0] for text in ("ZeroDivisionError", "0 / 1", "triple(2)"))
        assert "AssertionError" in canvas.pages(5)[0]
        assert "86419729" not in canvas.pages(5)[0]  # a hidden test's input
        canvas.hand_in(3, LATE, {"report.pdf": b"%PDF"})
        assert "hours_between" in job().left_alone[0]
        (out / "practice.toml").write_text('hours_between = 0\nmost_reports = 2\nshow = ["hidden tests"]')
        api.push(out, practice=True, yes=True, token=TOKEN)
        assert "holds no notebook" in canvas.pages(3)[1]
        assert canvas.pages(1)[1] != canvas.pages(2)[1]
        (out / "practice.toml").write_text("hours_between = 0\nmost_reports = 2")
        assert "most_reports" in api.push(out, practice=True, yes=True, token=TOKEN).left_alone[0]
        assert set(canvas.scores().values()) == {None}


def test_practice_needs_grades_without_second_chances(canvas):
    with pytest.raises(InputError, match="grade with --as-otter"):
        push(practice=True)
