"""Marks: their history, rubrics, and what makes one doubtful later."""

import sqlite3

import pytest

from autograder.common.errors import InputError
from autograder.gradebook import log, marks, rubric
from autograder.gradebook.final import require_final
from autograder.gradebook.grades import grade_table
from autograder.gradebook.store import Gradebook
from autograder.model.mark import Mark, RubricItem
from autograder.workflows import staff


@pytest.fixture
def book(room):
    room.hand_in("in/ada.ipynb", second=0)
    room.hand_in("in/bob.ipynb")
    room.grade()
    with Gradebook(room.out) as book:
        yield book


def test_two_markers_cannot_overwrite_each_other_and_a_retry_adds_nothing(book):
    table = grade_table(book)

    def enter(points, author, replaces):
        return marks.enter_mark(book, table, table.rows[0], "essay", Mark(points), author=author, replaces=replaces)

    first = enter(1, "Lee", 0)
    with pytest.raises(log.Conflict, match="Lee") as conflict:
        enter(2, "Sam", 0)
    assert conflict.value.current == first
    enter(2, "Sam", first.number)
    assert enter(1, "Lee", 0) == first
    history = [(each.author, each.value.points, each.value.maximum, each.replaces) for each in book.history(log.MARKS)]
    assert history == [("Lee", 1, 3, 0), ("Sam", 2, 3, first.number)]


@pytest.mark.parametrize("statement", ["DELETE FROM log", "UPDATE attempts SET work = ''", "DELETE FROM results"])
def test_the_gradebook_only_adds(book, statement):
    with pytest.raises(sqlite3.IntegrityError, match="only ever adds"):
        sqlite3.connect(book.folder / "gradebook.sqlite").execute(statement)


@pytest.mark.parametrize(
    ("question", "mark", "cause"),
    [
        ("essay", Mark(float("nan")), "0 to 3"),
        ("essay", Mark(adjustment=float("inf")), "from -3 to 3"),
        ("essay", Mark(items=["gone"]), "no such item"),
        ("second", Mark(1), "needs a reason"),
        ("nothing", Mark(1), "not a question"),
    ],
)
def test_a_faulty_mark_is_refused(book, question, mark, cause):
    table = grade_table(book)
    with pytest.raises(InputError, match=cause):
        marks.enter_mark(book, table, table.rows[0], question, mark, author="Lee")


def test_only_what_changed_is_worked_out_again(room, book):
    before = grade_table(book)
    book.add(log.Topic("someone else's", str), "text")
    assert grade_table(book, before) is before
    room.mark("bob.ipynb", "essay", 2)
    after = grade_table(book, before)
    assert after.rows[0] is before.rows[0]
    assert (before.rows[1].total, after.rows[1].total) == (7, 9)
    (room.out / "scoring.toml").write_text('drop = ["first"]')
    assert grade_table(book, after).rows[1].total == 8


@pytest.mark.parametrize(("sign", "before", "after"), [(1, [1.5, 1], [2.5, 2]), (-1, [2.5, 2], [1.5, 1])])
def test_changing_a_rubric_item_rescores_everyone(room, book, sign, before, after):
    rubric.save_item(book, "a", RubricItem("essay", sign, {"": "The law"}), author="Lee")
    room.mark("ada.ipynb", "essay", items=["a"], adjustment=0.5)
    room.mark("bob.ipynb", "essay", items=["a"])
    table = grade_table(book)
    assert [row.points["essay"] for row in table.rows] == before
    rubric.save_item(book, "a", RubricItem("essay", 2 * sign, {"": "The right law"}), author="Lee")
    assert [row.points["essay"] for row in grade_table(book, table).rows] == after
    room.publish()
    assert "The right law" in room.feedback("bob.ipynb")


def test_the_masters_rubric_survives_a_rebuild(room, book):
    items = [{"points": 2, "comment": {"en": "Law"}}, {"points": 1, "comment": {"en": "Example"}}]
    room.rebuild(rubric=items)
    law, example = room.grade().table.rules.rubrics["essay"].items
    room.mark("ada.ipynb", "essay", items=[law])
    rubric.save_item(book, example, RubricItem("essay", 0.5, {"en": "Example"}), author="Lee")
    room.mark("bob.ipynb", "essay", items=[example])
    room.rebuild(rubric=items[::-1])
    room.grade()
    assert room.cells("essay") == {"ada.ipynb": "2.0", "bob.ipynb": "0.5"}


def test_a_resubmission_flags_only_the_answers_that_changed(room, book):
    for file in ("ada.ipynb", "bob.ipynb"):
        room.mark(file, "essay", 2)
        room.mark(file, "third", 3, reason="Style")
    room.hand_in("in/ada.ipynb")
    room.hand_in("in/bob.ipynb", essay="Another answer.")
    ada, bob = room.grade().table.rows
    assert (ada.concerns, bob.questions_with("changed answer"), bob.points["essay"]) == ([], ["essay"], 2)
    room.import_sheet("file,essay comment\nbob.ipynb,A comment is not a new look at the points\n")
    assert room.concerns() == [("bob.ipynb", "changed answer")]
    room.mark("bob.ipynb", "essay", 2)
    assert room.concerns() == []


@pytest.mark.parametrize(("maximum", "action", "points"), [(12, "accept", 8), (12, "refuse", 2), (1.5, "accept", 1)])
def test_a_changed_maximum_waits_for_a_person(room, book, maximum, action, points):
    room.mark("ada.ipynb", "essay", 2)
    room.mark("bob.ipynb", "essay", 0)
    room.rebuild(essay=maximum)
    table = room.grade().table
    assert [row.status for row in table.rows] == ["Marked out of another maximum: essay", "Completed"]
    assert room.cells("notes")["ada.ipynb"] == "marked before the maximum changed: essay (was 2/3)"
    with pytest.raises(InputError, match=r"maximum changed .* 1 submission \(ada.ipynb\)"):
        require_final(table)
    staff.review(room.out, question="essay", action=action)
    require_final(room.table())
    assert room.row("ada.ipynb").points["essay"] == points


def test_an_override_is_flagged_when_the_tests_change_under_it(room, book):
    room.mark("ada.ipynb", "second", 1, reason="The test is too strict")
    room.rebuild(generous="second")
    assert room.grade().changes == []
    assert room.cells("second")["ada.ipynb"] == "1.0"
    assert "overridden before the tests changed: second (they now give 2)" in room.cells("notes")["ada.ipynb"]
    room.mark("ada.ipynb", "second")
    assert (room.cells("second")["ada.ipynb"], room.concerns()) == ("2.0", [])
