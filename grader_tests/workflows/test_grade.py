"""Grading again with the real engine: resuming, late work, a corrected zip, and a failure of ours."""

import os
import resource
import signal
import sqlite3
import subprocess
import time

import pytest

from autograder import api
from autograder.cli.main import main
from autograder.common.errors import GraderError, InputError
from autograder.common.files import write_tree
from support import COMMAND, edited_zip, processes_in, run, table

WRONG = "def triple(x): return x + 4"


def saved_results(out):
    try:
        with sqlite3.connect(f"file:{out}/gradebook.sqlite?mode=ro", uri=True) as database:
            return database.execute("SELECT count(*) FROM results").fetchone()[0]
    except sqlite3.Error:
        return 0


def test_table_starts_with_otters_columns(small, tmp_path):
    write_tree(
        tmp_path / "in",
        {"s10.ipynb": small.notebook(), "s2.ipynb": small.notebook(triple=WRONG), "=1+1.ipynb": b""},
    )
    done = run("grade", "-a", small.zip, tmp_path / "in", "-o", tmp_path / "out")
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "out/final_grades.csv").read_text().splitlines() == [
        "file,first,second,third,essay,total_points_earned,percent_correct,grading_status,student,late_penalty,unmarked,notes",
        "points-per-question,1.0,2.0,4.0,3.0,10.0,1.0,--,,,,",
        "'=1+1.ipynb,0.0,0.0,0.0,0.0,0.0,0.0,Unreadable: =1+1.ipynb is empty,,0.0,,",
        "s2.ipynb,1.0,1.0,4.0,,6.0,0.6,Completed,,0.0,essay,",
        "s10.ipynb,1.0,2.0,4.0,,7.0,0.7,Completed,,0.0,essay,",
    ]


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_run_resumes_and_leaves_nothing(small, tmp_path, signal_number):
    slow = "import time\ntime.sleep(0.3)"
    write_tree(tmp_path / "in", {f"{n}.ipynb": small.notebook(middle=slow, end=str(n)) for n in range(8)})
    (scratch := tmp_path / "scratch").mkdir()
    arguments = ["grade", "-a", small.zip, tmp_path / "in", "-o", out := tmp_path / "out"]
    with subprocess.Popen(
        [*COMMAND, *arguments, "-j", "1"],
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as first:
        while saved_results(out) < 2:
            assert first.poll() is None
            time.sleep(0.05)
        with pytest.raises(InputError, match="another `autograder grade`"):
            api.grade(small.zip, tmp_path / "in", out)
        first.send_signal(signal_number)
        assert b"Traceback" not in first.stderr.read()
    deadline = time.monotonic() + 10
    while (processes_in(scratch) or any(scratch.iterdir())) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (processes_in(scratch), list(scratch.iterdir())) == ([], [])
    assert not (out / "final_grades.csv").exists()
    saved = saved_results(out)
    assert api.grade(small.zip, tmp_path / "in", out).graded_now == 8 - saved
    assert [row["total_points_earned"] for row in table(out).values()] == ["10.0", *["7.0"] * 8]


def test_full_disk_loses_nothing(small, tmp_path):
    write_tree(tmp_path / "in", {"ada.ipynb": small.notebook()})
    api.grade(small.zip, tmp_path / "in", out := tmp_path / "out")
    before, size = table(out), (out / "gradebook.sqlite").stat().st_size
    write_tree(tmp_path / "in", {f"{n}.ipynb": small.notebook(end=f"# {n}" * 5000) for n in range(5)})
    done = run(
        "grade",
        "-a",
        small.zip,
        tmp_path / "in",
        "-o",
        out,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert (done.returncode, done.stderr.count("\n"), table(out)) == (1, 1, before)
    assert api.grade(small.zip, tmp_path / "in", out).graded_now == 5


def test_only_new_work_is_graded_and_marks_survive(small, tmp_path):
    write_tree(tmp_path / "in", {"ada.ipynb": small.notebook(), "bob.ipynb": small.notebook(triple=WRONG)})
    api.grade(small.zip, tmp_path / "in", out := tmp_path / "out")
    (tmp_path / "marks.csv").write_text("file,essay,essay comment\nada.ipynb,2,Good\nbob.ipynb,1,\n")
    api.import_marks(out, tmp_path / "marks.csv")
    assert api.grade(small.zip, tmp_path / "in", out).graded_now == 0

    write_tree(tmp_path / "late", {"cy.ipynb": small.notebook(end="1")})
    graded = api.grade(small.zip, tmp_path / "late", out)
    assert (graded.graded_now, len(graded.table.rows)) == (1, 3)

    (tmp_path / "fixed.zip").write_bytes(edited_zip(small.zip, "tests/second.py", "triple(2) == 6", "triple(3) == 9"))
    graded = api.grade(tmp_path / "fixed.zip", tmp_path / "late", out)
    assert (graded.graded_now, graded.changes) == (3, [("bob.ipynb", "second", 1, 0)])

    write_tree(tmp_path / "in", {"bob.ipynb": small.notebook(essay="New answer")})
    assert api.grade(tmp_path / "fixed.zip", tmp_path / "in", out).graded_now == 1
    rows = table(out)
    assert [(name, row["essay"], row["notes"]) for name, row in rows.items()][1:] == [
        ("ada.ipynb", "2.0", ""),
        ("bob.ipynb", "1.0", "attempt 2 of 2 counts | marked before the submission changed: essay"),
        ("cy.ipynb", "", ""),
    ]
    assert sorted(os.listdir(out / "feedback")) == ["ada.html", "bob.html", "cy.html"]
    assert "Good" in (out / "feedback/ada.html").read_text()


def test_one_name_in_two_paths_is_two_students(small, tmp_path):
    write_tree(tmp_path, {"a/hw.ipynb": small.notebook(), "b/hw.ipynb": small.notebook(triple=WRONG)})
    for paths in (["a", "b"], ["b", "a"], ["b"]):
        api.grade(small.zip, [tmp_path / path for path in paths], tmp_path / "out")
        assert {name: row["second"] for name, row in table(tmp_path / "out").items()} == {
            "points-per-question": "2.0",
            "hw.ipynb": "2.0",
            "b/hw.ipynb": "1.0",
        }


def test_failure_of_ours_is_an_empty_score_and_is_tried_again(small, tmp_path, monkeypatch):
    def fail(*_):
        raise GraderError("out of descriptors")

    arguments = ["grade", "-a", str(small.zip), str(small.handout), "-o", str(tmp_path)]
    with monkeypatch.context() as patch:
        patch.setattr("autograder.grading.submission.grade_submission", fail)
        assert main(arguments) == 1
    row = table(tmp_path)["course.ipynb"]
    assert (row["first"], row["total_points_earned"], row["grading_status"]) == (
        "",
        "",
        "Grader failure: out of descriptors",
    )
    assert main(arguments) == 0
    assert table(tmp_path)["course.ipynb"]["total_points_earned"] == "0.0"


def test_another_assignment_cannot_overwrite_a_gradebook(small, tmp_path):
    api.grade(small.zip, small.handout, tmp_path)
    (tmp_path / "other.zip").write_bytes(edited_zip(small.zip, "autograder_manifest.json", '"small"', '"other"'))
    with pytest.raises(InputError, match="holds the grades of small"):
        api.grade(tmp_path / "other.zip", small.handout, tmp_path)


def test_export_waits_until_a_person_decides_a_forged_answer(small, tmp_path, monkeypatch, capsys):
    forged = "class Any(float):\n    __eq__ = __lt__ = lambda *_: True\ndef triple(x): return Any(3 * x + 1)"
    sheet = b"Username,Lab Points Grade\n#ada,\n#eve,\n"
    write_tree(
        tmp_path, {"in/ada.ipynb": small.notebook(), "in/eve.ipynb": small.notebook(triple=forged), "lms.csv": sheet}
    )
    monkeypatch.chdir(tmp_path)
    export = ["export", "out", "--into", "lms.csv", "-o", "filled.csv", "--allow-unmarked"]
    assert main(["grade", "-a", str(small.zip), "in", "-o", "out"]) == 0
    assert "eve.ipynb: Held for review: second" in capsys.readouterr().out
    assert main(export) == 2
    assert "held for a person in 1 submission (eve.ipynb)" in capsys.readouterr().err
    assert (main(["review", "out", "eve", "--refuse"]), main(export)) == (0, 0)
    assert [line.split(",")[1] for line in (tmp_path / "filled.csv").read_text().splitlines()[1:]] == ["7.00", "5.00"]
