"""Whose a file is, and which attempt counts."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from autograder.common.errors import InputError
from autograder.gradebook.identity import names_a_person
from autograder.lms.inbox import Attempt, Index
from autograder.model.submission import Student, Submission
from autograder.workflows import staff

TOTAL = "total_points_earned"
EARLY, LATE = "1-2 - Ada Exemple - Oct 5, 2026 803 PM", "1-2 - Ada Exemple - Oct 6, 2026 803 PM"


def test_equal_content_is_not_identity(room):
    room.hand_in("in/alice.ipynb")
    room.grade()
    room.mark("alice.ipynb", "essay", 2, comment="For Alice")
    (room.folder / "in/alice.ipynb").rename(room.folder / "in/bob.ipynb")
    room.grade()
    assert room.cells("essay") == {"alice.ipynb": "2.0", "bob.ipynb": ""}
    assert "For Alice" in room.feedback("alice.ipynb")
    assert "For Alice" not in room.feedback("bob.ipynb")


@pytest.mark.parametrize("second", [2, 0])
def test_a_name_that_is_nobodys_gives_two_rows(room, second):
    room.hand_in("monday/lab.ipynb", second=2)
    room.hand_in("tuesday/lab.ipynb", second=second)
    room.grade("monday")
    room.mark("lab.ipynb", "essay", 2)
    assert room.grade("tuesday").intake.told_apart == ["tuesday/lab.ipynb"]
    for folder in ("monday", "tuesday"):
        assert room.grade(folder).intake.told_apart == []
        assert room.cells(TOTAL) == {"lab.ipynb": "9.0", "tuesday/lab.ipynb": f"{5.0 + second}"}


def test_a_file_given_alone_in_its_folder_or_in_a_moved_folder_is_one_student(room):
    room.hand_in("in/lab.ipynb")
    room.grade("in/lab.ipynb")
    room.grade()
    (room.folder / "in").rename(room.folder / "moved")
    assert room.grade("moved").graded_now == 0
    assert room.cells("notes") == {"lab.ipynb": ""}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *(
            (name, False)
            for name in ("lab.ipynb", "Lab 3 (1).ipynb", "TP2-final.zip", "Untitled7.ipynb", "hw_20261005.py")
        ),
        *((name, False) for name in ("course.ipynb", "Copie de small_v2.ipynb", "submission")),
        *(
            (name, True)
            for name in ("ada.ipynb", "lab3_Zoé.ipynb", "hw_300123450.ipynb", "17.ipynb", "student4", "李.py")
        ),
    ],
)
def test_names_that_say_whose_the_work_is(small, name, expected):
    assert names_a_person(name, small.work(), "small") == expected


def test_a_word_of_any_heading_names_nobody(small):
    assert not names_a_person("regression.ipynb", small.work(essay="Text.\n## 2. Régression"), "small")


def test_grading_the_first_folder_again_does_not_undo_a_late_file(room):
    room.hand_in("in/ada.ipynb", second=0)
    room.hand_in("late/ada.ipynb")
    room.grade()
    assert room.grade("late").intake.replaced == ["ada.ipynb"]
    room.grade()
    assert (room.cells(TOTAL), room.cells("notes")) == ({"ada.ipynb": "7.0"}, {"ada.ipynb": "attempt 2 of 2 counts"})


def test_a_file_put_back_as_it_was_counts(room):
    for second in (0, 2, 0):
        room.hand_in("in/ada.ipynb", second=second)
        assert room.grade().table.rows[0].total == 5 + second


@pytest.mark.parametrize(("name", "data"), [("hw.ipynb", b""), ("report.pdf", b"%PDF")])
def test_a_later_hand_in_with_no_notebook_takes_nothing_away(room, name, data):
    room.hand_in(f"first/{EARLY}/hw.ipynb")
    room.hand_in(f"second/{LATE}/{name}", data)
    room.grade("first")
    [row] = room.grade("second").table.rows
    assert (row.total, row.status, [each.kind for each in row.concerns]) == (7, "Completed", ["later attempt"])
    assert room.cells("notes")[row.submission.file].startswith(
        "attempt 1 of 2 counts, since the latest cannot be graded"
    )


def test_an_older_download_is_kept_but_does_not_count(room):
    room.hand_in(f"new/{LATE}/hw.ipynb")
    room.hand_in(f"old/{EARLY}/hw.ipynb", third=0)
    for folder in ("new", "old", "new", "old"):
        [row] = room.grade(folder).table.rows
        assert row.total == 7
    assert len(row.entry.attempts) == 2


def test_staff_choose_an_attempt_or_leave_a_row_out(room):
    for third in (4, 2):
        room.hand_in("in/ada.ipynb", third=third)
        room.grade()
    staff.attempts(room.out, "ada", "1")
    assert (room.cells(TOTAL), room.concerns()) == ({"ada.ipynb": "7.0"}, [])
    room.hand_in("in/ada.ipynb", third=0)
    room.grade()
    assert (room.cells(TOTAL), room.concerns()) == ({"ada.ipynb": "7.0"}, [("ada.ipynb", "later attempt")])
    staff.attempts(room.out, "ada", "none")
    assert room.grade().intake.passed_over == [("ada.ipynb", "left out by staff")]
    assert (room.cells(TOTAL), list(room.out.glob("feedback/*"))) == ({}, [])
    staff.attempts(room.out, "ada", "latest")
    assert room.cells(TOTAL) == {"ada.ipynb": "3.0"}
    with pytest.raises(InputError, match="choose among 1, 2, 3, latest, none"):
        staff.attempts(room.out, "ada", "4")


def test_other_saved_output_is_not_another_attempt(room):
    room.hand_in("in/ada.ipynb")
    room.grade()
    room.mark("ada.ipynb", "essay", 2)
    room.hand_in("in/ada.ipynb", saved=("first", "✅ first"))
    assert room.grade().intake.replaced == []
    assert room.cells("notes") == {"ada.ipynb": ""}


@pytest.mark.parametrize(
    ("name", "rows"),
    [("csi4106_lab1.ipynb", 2), ("Lab 1 - MATH 101.ipynb", 2), ("csi4106_ada.ipynb", 1), ("aex123.ipynb", 1)],
)
def test_a_course_code_names_nobody(room, name, rows):
    room.hand_in(f"monday/{name}")
    room.grade("monday")
    room.hand_in(f"tuesday/{name}", second=0)
    assert len(room.grade("tuesday").table.rows) == rows


@pytest.mark.parametrize("part", ["in/ada", "in/ada/hw.ipynb"])
def test_part_of_a_students_folder_does_not_become_another_student(room, part):
    room.hand_in("in/ada/hw.ipynb")
    room.grade()
    with pytest.raises(InputError, match="belongs to the submission ada"):
        room.grade(part)


def pull(room, *students):
    """An inbox, from each student's number on the site, name and notebook."""
    index = Index("https://moodle.example/mod/assign/view.php?id=1")
    for number, name, how in students:
        room.hand_in(f"inbox/{number}/hw.ipynb", **how)
        submission = Submission(f"moodle:user {number}", number, lms="moodle", students=[Student(name, number)])
        index.attempts.append(Attempt(replace(submission, address=index.address, submitted=datetime.now(UTC))))
    room.hand_in("inbox/pulled.json", index.to_bytes())


@pytest.mark.parametrize("order", [("in", "inbox"), ("inbox", "in")])
def test_a_download_and_a_pull_of_one_class_share_their_rows(room, order):
    room.hand_in("in/Zoé DArc_4711_assignsubmission_file/hw.ipynb")
    pull(room, ("5", "Zoé D'Arc", {}))
    room.mark(room.grade(order[0]).table.rows[0].submission.file, "essay", 2)
    for path in (*order[::-1], *order):
        [row] = room.grade(path).table.rows
        assert (row.total, len(row.entry.attempts), row.submission.students[0].lms_id) == (9, 1, "5")
    pull(room, ("5", "Zoé D'Arc", {"third": 0}))
    assert [row.total for row in room.grade("inbox").table.rows] == [5]


def test_a_namesake_on_the_site_does_not_take_a_downloaded_row(room):
    room.hand_in("in/Sam Li_4711_assignsubmission_file/hw.ipynb")
    room.mark(room.grade().table.rows[0].submission.file, "essay", 2)
    pull(room, ("5", "Sam Li", {"third": 0}), ("6", "Sam Li", {}), ("7", "Sam Li", {}))
    assert {row.submission.students[0].lms_id: row.total for row in room.grade("inbox").table.rows} == {
        "5": 3,
        "6": 9,
        "7": 7,
    }
