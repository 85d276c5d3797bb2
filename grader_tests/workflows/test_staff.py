"""A TA's slips, which must change nothing."""

import pytest

from autograder import api
from autograder.common.errors import InputError
from autograder.model.result import Hold, Result
from support import members_of, zipped


@pytest.fixture(autouse=True)
def held(room):
    room.hand_in("in/ada.ipynb", Result(holds=[Hold("second", "disagreement", 2)]), second=0)
    room.grade()


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ({"action": "reject"}, "not an action"),
        ({"action": "dismiss"}, "use --accept or --refuse"),
        ({"kind": "helds", "action": "accept"}, "not a kind: .* new-maximum"),
        ({"question": "2nd", "action": "accept"}, "not a question"),
    ],
)
def test_a_slip_decides_nothing(room, slip, cause):
    with pytest.raises(InputError, match=cause):
        api.review(room.out, "ada", **slip)
    assert room.concerns() == [("ada.ipynb", "held")]


def test_a_question_and_a_kind_are_taken_in_any_case(room):
    api.review(room.out, question="Second", kind="Held", action="refuse")
    assert room.cells("second") == {"ada.ipynb": "0.0"}


def test_part_of_a_name_brings_a_suggestion(room):
    with pytest.raises(InputError, match=r"no submission is 'Ada Roy' \(perhaps ada.ipynb\)"):
        api.review(room.out, "Ada Roy")


def test_the_autograder_zip_is_nobodys_work(room):
    graded = room.grade("autograder.zip", "in")
    assert (len(graded.table.rows), graded.intake.passed_over) == (1, [("autograder.zip", "the grader's own file")])


def test_an_unnamed_zip_with_no_test_in_common_is_another_assignments(room):
    room.out = room.folder / "unnamed"
    for corrected in ("", "second"):
        room.rebuild(stock=True, generous=corrected)
        room.grade()
    members = members_of(room.zip.read_bytes())
    room.zip.write_bytes(
        zipped({name: data + b"\n# lab 2" * name.startswith("tests/") for name, data in members.items()})
    )
    with pytest.raises(InputError, match="no test in common"):
        room.grade()
    assert room.grade(name="lab1").graded_now == 1
