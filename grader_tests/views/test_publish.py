"""The files in OUT: current after every command, and never at the cost of someone else's."""

import json
import stat

import pytest

from autograder.cli.main import main
from autograder.common.errors import InputError
from autograder.model.result import Result
from autograder.views import report


@pytest.fixture(autouse=True)
def handed_in(room):
    room.hand_in("in/ada.ipynb")
    room.hand_in("in/bob.ipynb", second=0)


def test_files_that_we_did_not_write_are_kept(room):
    theirs = {"report.html": b"My report", "final_grades.csv": b"file,q1\nx,1\n", "feedback/ada.html": b"Mine"}
    theirs |= {"changes.csv": b"Mine too", "results/notes.txt": b"And this"}
    for name, data in theirs.items():
        room.hand_in(f"out/{name}", data)
    for _ in range(2):
        assert room.grade().report == room.out / "autograder-report.html"
    moved = ("final_grades.csv", "feedback/ada.html")
    assert {name: (room.out / ("kept" * (name in moved)) / name).read_bytes() for name in theirs} == theirs
    assert room.cells("second") == {"ada.ipynb": "2.0", "bob.ipynb": "0.0"}
    assert len(room.said) == 2


def test_permissions_stay(room):
    room.grade()
    paths = [room.out / name for name in ("final_grades.csv", "report.html", "feedback/ada.html")]
    before = [path.read_bytes() for path in paths]
    for path in paths:
        path.chmod(0o600)
    room.mark("ada.ipynb", "essay", 1)
    assert all(path.read_bytes() != old for path, old in zip(paths, before, strict=True))
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o600] * 3


def test_the_report_and_results_count_marks_and_overrides(room):
    room.grade()
    room.mark("ada.ipynb", "essay", 3)
    room.mark("bob.ipynb", "second", 1, reason="Nearly")
    page = (room.out / "report.html").read_text()
    assert ("(mean 8)" in page, "1.5 / 2" in page) == (True, True)
    ada, bob = (json.loads((room.out / f"results/{name}/results.json").read_text()) for name in ("ada", "bob"))
    assert (ada["score"], bob["tests"][1]) == (10, {"name": "second", "score": 1})


def test_changes_last_as_long_as_their_run(room):
    room.grade()
    room.rebuild(generous="second")
    assert room.grade().changes == [("bob.ipynb", "second", 0, 2)]
    assert (room.out / "changes.csv").read_text() == "file,question,before,after\nbob.ipynb,second,0.0,2.0\n"
    room.grade()
    assert not (room.out / "changes.csv").exists()


def test_limits_are_remembered(room):
    room.grade(timeout=50, memory=2**29)
    room.hand_in("late/cy.ipynb", first=0)
    assert (room.grade("late").graded_now, room.limits.total_seconds, room.limits.memory) == (1, 50, 2**29)
    assert room.said[0].startswith("Using --timeout 50 --memory 512M from an earlier run")
    assert (room.grade("late", timeout=60).graded_now, room.limits.memory) == (3, 2**29)
    assert room.grade("late", forget_options=True).graded_now == 3
    assert room.grade("late", as_otter=True).graded_now == 3


def test_another_name_keeps_a_second_homework_out(room):
    room.rebuild(stock=True)
    room.grade(name="hw1")
    room.grade()
    room.rebuild(stock=True, generous="second")
    with pytest.raises(InputError, match="holds the grades of hw1"):
        room.grade(name="hw2")
    with pytest.raises(InputError, match="pass `-n hw1` if it corrects that assignment"):
        room.grade()
    assert room.grade(name="HW1").graded_now == 2


def test_failures_of_ours_leave_their_traceback(room, monkeypatch, capsys):
    room.hand_in("in/cy.ipynb", Result(failure="no judge", traceback="Traceback: deep inside"))
    assert room.grade().failures == ["cy.ipynb"]
    monkeypatch.setattr(report, "page", lambda *_: 1 / 0)
    assert main(["review", str(room.out)]) == 1
    assert "ZeroDivisionError" in (message := capsys.readouterr().err)
    assert message.count("\n") == 1
    log = (room.out / "autograder-errors.log").read_text()
    assert ("grading cy.ipynb\nTraceback: deep inside" in log, "1 / 0" in log) == (True, True)
