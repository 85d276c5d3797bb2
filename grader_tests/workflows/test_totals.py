"""Several assignments in one sheet."""

import csv
import shutil

import pytest

from autograder import api
from autograder.cli.main import main
from autograder.common.errors import InputError
from autograder.common.files import write_tree
from autograder.lms import classlist
from autograder.model.submission import Student, Submission

WRONG = "def triple(x): return 0"


@pytest.fixture(scope="module")
def graded(small, tmp_path_factory):
    folder, right, wrong = tmp_path_factory.mktemp("course"), small.notebook(), small.notebook(triple=WRONG)
    first = {"Ada DExemple_1": right, "Bob Roy_2": wrong, "=Cy Li_3": right}
    write_tree(folder / "in1", {f"{name}_assignsubmission_file/hw.ipynb": data for name, data in first.items()})
    write_tree(folder / "in2", {"lab2_d'exemple_ada.ipynb": wrong, "Lab2 - Bob Roy.ipynb": right})
    for number in (1, 2):
        api.grade(small.zip, folder / f"in{number}", folder / f"lab{number}")
        (folder / f"lab{number}/scoring.toml").write_text(
            'drop = ["essay"]' if number == 1 else 'full_marks = ["essay"]'
        )
    return folder


@pytest.fixture(autouse=True)
def course(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded, tmp_path, dirs_exist_ok=True))


def sheet(*options):
    assert main(["totals", "lab1", "lab2", "-o", "totals.csv", *options]) == 0
    with open("totals.csv", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def test_row_per_student_and_column_per_assignment():
    assert [(name, row["lab1"], row["lab2"], row["total_percent"], row["notes"]) for name, row in sheet().items()] == [
        ("maximum", "7.0", "10.0", "100.0", ""),
        ("Ada DExemple", "7.0", "8.0", "90.0", ""),
        ("Bob Roy", "5.0", "10.0", "85.71", ""),
        ("'=Cy Li", "7.0", "", "50.0", "lab2: nothing handed in"),
    ]


def test_weights_and_dropping_the_lowest():
    assert [row["total_percent"] for row in sheet("--weights", "1,3").values()] == ["100.0", "85.0", "92.86", "25.0"]
    rows = list(sheet("--drop-lowest", "1").values())[1:]
    assert [(row["total_percent"], row["dropped"]) for row in rows] == [
        ("100.0", name) for name in ("lab2", "lab1", "lab2")
    ]


def test_unmarked_work_gives_no_total(tmp_path):
    (tmp_path / "lab2/scoring.toml").unlink()
    row = sheet("--drop-lowest", "1")["Ada DExemple"]
    assert (row["lab1"], row["lab2"], row["total_percent"], row["notes"]) == ("7.0", "", "", "lab2: not marked yet")


def test_partner_gets_the_grade(tmp_path):
    (tmp_path / "lab2/partners.toml").write_text('"Lab2 - Bob Roy" = ["Roy, Bob", "Cy Li"]')
    assert [row["lab2"] for row in sheet().values()] == ["10.0", "8.0", "10.0", "10.0"]


@pytest.mark.parametrize(
    ("outs", "file", "options", "cause"),
    [
        (["lab1", "lab2"], "t.csv", {"weights": [1]}, "give 2 weights"),
        (["lab1", "lab2"], "t.csv", {"weights": [1, float("nan")]}, "above zero"),
        (["lab1", "lab2"], "t.csv", {"drop_lowest": 2}, "at most 1"),
        (["lab1", "./lab1"], "t.csv", {}, "once"),
        (["lab1", "in1"], "t.csv", {}, "no gradebook in in1"),
        (["lab1"], "in2/Lab2 - Bob Roy.ipynb", {}, "would be lost"),
        (["lab1"], "t.xlsx", {}, "pass -o t.csv"),
        (["lab1"], "lab1/final_grades.csv", {}, "belongs to the gradebook"),
    ],
)
def test_slip_is_named(outs, file, options, cause):
    with pytest.raises(InputError, match=cause):
        api.totals(outs, file, **options)


@pytest.mark.parametrize(("lms", "address", "rows"), [("canvas", "", 2), ("moodle", "pulled", 2), ("moodle", "", 4)])
def test_namesakes_are_put_together_only_by_a_number_that_lasts(lms, address, rows):
    def assignment(*numbers):
        submissions = [Submission(n, n, lms=lms, address=address, students=[Student("Sam Li", n)]) for n in numbers]
        return [student for students in classlist.students_of(submissions) for student in students]

    first, second = assignment("1", "2"), assignment("2", "1")
    merged = classlist.merge([first, second])
    assert len(set(merged.values())) == rows
    assert (merged[first[0]] is merged[second[1]]) == (rows == 2)
    assert {each.has_namesake for each in merged.values()} == {rows == 4}


def test_partner_who_also_handed_in_keeps_one_row(tmp_path):
    (tmp_path / "lab2/partners.toml").write_text('"Lab2 - Bob Roy" = ["d\'exemple ada"]')
    rows = sheet()
    assert (len(rows), rows["Ada DExemple"]["notes"]) == (4, "lab2: several submissions")


def test_partner_named_by_their_number_in_the_lms_keeps_one_row():
    [[own]] = classlist.students_of([Submission("canvas:3144", "f", lms="canvas", students=[Student("wudi", "3144")])])
    declared = classlist.from_word("3144")
    merged = classlist.merge([[declared], [own]])
    assert merged[declared] is merged[own] and merged[own].name == "wudi"


@pytest.mark.parametrize(("typed", "is_same"), [("Di Wu", True), ("WU, Di", True), ("Du Wi", False)])
def test_partner_is_found_under_the_name_that_a_canvas_download_gives(typed, is_same):
    [[own]] = classlist.students_of([Submission("canvas:3144", "f", lms="canvas", students=[Student("wudi", "3144")])])
    declared = classlist.from_word(typed)
    merged = classlist.merge([[declared], [own]])
    assert (merged[declared] is merged[own]) == is_same


def test_one_out_need_not_be_in_a_list():
    assert api.totals("lab1", "totals.csv").assignments == ["lab1"]
