"""Marks from a spreadsheet, which may be older than the gradebook."""

import openpyxl
import pytest

from autograder import api
from autograder.common.errors import InputError
from classroom import typed


@pytest.fixture(autouse=True)
def graded(room):
    room.hand_in("in/Ada Exemple.ipynb")
    room.hand_in("in/bob.ipynb", second=0)
    room.grade()


def essays(room):
    return list(room.cells("essay").values())


def test_a_sheet_as_people_type_it(room):
    text = "Notes du TP\n\nNOM;Essay ;Essay commentaire;second;raison;x\nexemple, ada;2,5;Très bien;;\n;;;;\nBOB;1/3;;1;Presque\n"
    (room.folder / "marks.csv").write_bytes(text.encode("cp1252"))
    assert api.import_marks(room.out, room.folder / "marks.csv") == (3, ["x"])
    assert list(room.cells("total_points_earned").values()) == ["9.5", "7.0"]
    assert api.import_marks(room.out, room.out / "final_grades.csv") == (0, [])
    workbook = openpyxl.Workbook()
    for row in (["file", "essay"], ["bob.ipynb", 0.5]):
        workbook.active.append(row)
    workbook.save(room.folder / "marks.xlsx")
    assert api.import_marks(room.out, room.folder / "marks.xlsx") == (1, [])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("bob,4,", "0 to 3"),
        ("bob,abs,", "not a mark"),
        ("bob,1/2,", "not a mark out of 3"),
        ("bob,1,5,x", "more cells"),
        ("Nobody,1,", "no submission"),
        ("bob,,1", "needs a reason"),
        ("bob,,accept", "nothing to accept"),
        ("Ada Exemple,2,", "earlier row"),
    ],
)
def test_a_faulty_sheet_enters_nothing(room, row, cause):
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        room.import_sheet(f"student,essay,second\nAda Exemple,1,\n{row}\n")
    assert [row.unmarked for row in room.table().rows] == [["essay"], ["essay"]]


def test_an_older_copy_of_the_table_undoes_nothing(room):
    room.mark("bob.ipynb", "essay", 1)
    old = room.copy_of_table()
    room.mark("bob.ipynb", "essay", 3)
    room.rebuild(generous="second")
    room.grade()
    assert room.import_sheet(typed(old, "Ada Exemple.ipynb", "essay", 2)) == 1
    assert (essays(room), room.cells("second")["bob.ipynb"]) == (["2.0", "3.0"], "2.0")
    assert "bob.ipynb second, bob.ipynb essay" in room.said[-1]


def test_a_fresh_copy_can_go_back_to_an_earlier_mark(room):
    for points in (1, 3, 1):
        assert room.import_sheet(typed(room.copy_of_table(), "bob.ipynb", "essay", points)) == 1
    assert essays(room) == ["", "1.0"]


def test_a_copy_can_be_corrected_and_entered_again(room):
    copy = room.copy_of_table()
    for points in (1, 2):
        assert room.import_sheet(typed(copy, "bob.ipynb", "essay", points)) == 1
    assert essays(room) == ["", "2.0"]


def test_a_cell_that_two_people_changed_is_not_guessed(room):
    copy = room.copy_of_table()
    room.mark("bob.ipynb", "essay", 3)
    with pytest.raises(InputError, match=r"row 4: essay was marked 3 \(Lee\) after this copy"):
        room.import_sheet(typed(copy, "bob.ipynb", "essay", 1))
    assert room.import_sheet(typed(copy, "bob.ipynb", "essay", "1!")) == 1
    room.mark("bob.ipynb", "essay", 2)
    assert room.import_sheet(typed(copy, "bob.ipynb", "essay", "1!")) == 0


def test_the_same_sheet_again_undoes_nothing(room):
    room.import_sheet("file,essay,essay comment\nbob,1,Thin\n")
    room.mark("bob.ipynb", "essay", 3, comment="Fine after all")
    assert room.import_sheet("file,essay,essay comment\nbob,1,Thin\nAda Exemple,2,\n") == 1
    assert essays(room) == ["2.0", "3.0"]
    assert "Fine after all" in room.feedback("bob.ipynb")
    assert room.import_sheet("file,essay\nbob,1!\n") == 1


def test_a_mark_in_a_copy_is_for_the_answer_of_that_time(room):
    copy = room.copy_of_table()
    room.hand_in("in/bob.ipynb", essay="Another answer.")
    room.grade()
    room.import_sheet(typed(copy, "bob.ipynb", "essay", 1))
    assert room.concerns() == [("bob.ipynb", "changed answer")]


def test_marks_typed_into_the_table_are_entered_by_the_next_command(room):
    text = typed(typed(room.copy_of_table(), "bob.ipynb", "essay", "2,5"), "bob.ipynb", "second", 1)
    (room.out / "final_grades.csv").write_text(text)
    room.grade()
    assert room.cells("total_points_earned")["bob.ipynb"] == "8.5"
    assert room.said[0] == "Entered 2 marks typed into final_grades.csv."
    assert (room.out / "kept/final_grades.csv").read_bytes() == text.encode()


def test_a_slip_typed_into_the_table_stops_the_command_and_is_not_erased(room):
    text = typed(room.copy_of_table(), "bob.ipynb", "essay", "two")
    (room.out / "final_grades.csv").write_text(text)
    with pytest.raises(InputError, match=r"was edited.*row 4: 'two' is not a mark"):
        room.grade()
    assert "two" in room.copy_of_table()


def test_the_same_sheet_under_another_name_undoes_nothing(room):
    for name in ("marks.csv", "marks (1).csv"):
        (room.folder / name).write_text("student,essay\nbob,1\n")
    api.import_marks(room.out, room.folder / "marks.csv")
    room.mark("bob.ipynb", "essay", 3)
    said = []
    assert api.import_marks(room.out, room.folder / "marks (1).csv", say=said.append) == (0, [])
    assert essays(room) == ["", "3.0"] and "bob.ipynb essay" in said[-1]


def test_a_typed_mark_that_is_passed_over_is_named(room):
    room.mark("bob.ipynb", "essay", 1)
    api.review(room.out)
    old = (room.out / "final_grades.csv").read_bytes()
    room.mark("bob.ipynb", "essay", 3)
    api.review(room.out)
    (room.out / "final_grades.csv").write_bytes(old + b"\n")
    said = []
    api.review(room.out, say=said.append)
    assert essays(room) == ["", "3.0"] and "Not entered" in said[0] and "bob.ipynb essay" in said[0]


def test_a_class_list_with_marks_added(room):
    for number in (1, 2):
        room.hand_in(f"moodle/Sam Li_{number}_assignsubmission_file/hw.ipynb", middle=f"{number}")
    room.grade("moodle")
    lines = ["Exemple,Ada,2,ada@example.org,1", "Li,Sam,Participant 2,,2", "Absent,Nil,3,,"]
    assert room.import_sheet("\n".join(["Nom,Prénom,Identifiant,Courriel,essay", *lines])) == 2
    assert essays(room) == ["1.0", "", "2.0", ""]


def test_a_number_beside_an_unknown_name_marks_nobody_else(room):
    room.hand_in("moodle/Sam Li_1_assignsubmission_file/hw.ipynb")
    room.grade("moodle")
    with pytest.raises(InputError, match="no submission is 'Nil Absent'"):
        room.import_sheet("id,name,essay\n1,Nil Absent,3\n")


def test_marks_are_found_on_any_one_sheet_of_a_workbook(room):
    workbook, path = openpyxl.Workbook(), room.folder / "marks.xlsx"
    for points in (1, 2):
        tab = workbook.create_sheet()
        tab.append(["file", "essay"])
        tab.append(["bob.ipynb", points])
        workbook.save(path)
        if points == 1:
            api.import_marks(room.out, path)
    with pytest.raises(InputError, match="has 2 sheets"):
        api.import_marks(room.out, path)
    assert essays(room) == ["", "1.0"]
