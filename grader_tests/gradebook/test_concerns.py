"""What needs a look, and the decisions that settle it."""

import pytest

from autograder.cli.main import main
from autograder.common.errors import InputError
from autograder.gradebook.final import require_final
from autograder.model.diagnosis import Diagnosis
from autograder.model.result import CellError, Hold, Result, Stop, Verdict
from autograder.model.second_chance import SecondChance
from autograder.views.attention import describe
from autograder.workflows import staff
from support import table as read_table

HELD = Result({"third": 0}, holds=[Hold("third", "judge limit", 4, "too large to copy")])
NO_SEABORN = {"missing_modules": ["seaborn"], "errors": [CellError(3, 1, "ModuleNotFoundError", "seaborn")]}


def test_a_hold_is_no_zero_anywhere(room):
    room.hand_in("in/ada.ipynb", HELD)
    table = room.grade().table
    row = read_table(room.out)["ada.ipynb"]
    assert (row["second"], row["third"], row["total_points_earned"], row["percent_correct"]) == ("2.0", "", "", "")
    assert row["grading_status"] == table.rows[0].status == "Held for review: third"
    assert "too large to copy" in (room.out / "report.html").read_text()
    page = room.feedback("ada.ipynb")
    assert "will read this answer and decide" in page
    assert not any(words in page for words in ("0 / 4", "too large", "judge", "failed"))
    assert not (room.out / "results/ada").exists()
    with pytest.raises(InputError, match=r"held for a person in 1 submission \(ada.ipynb\)"):
        require_final(table, allow_unmarked=True, allow_missing_library=True)
    assert room.import_sheet(room.copy_of_table()) == 0


@pytest.mark.parametrize(("cell", "total"), [("accept", 7), ("Refusé", 3), ("2", 5), ("0", 3)])
def test_a_sheet_settles_a_hold(room, cell, total):
    room.hand_in("in/ada.ipynb", HELD)
    room.grade()
    assert room.import_sheet(f"file,third\nada.ipynb,{cell}\n") == 1
    require_final(room.table(), allow_unmarked=True)
    assert [(row.total, row.status) for row in room.table().rows] == [(total, "Completed")]


def test_a_decision_can_be_undone_and_holds_for_one_attempt(room, capsys):
    room.hand_in("in/ada.ipynb", HELD)
    room.grade()
    assert main(["review", str(room.out)]) == 0
    assert "ada.ipynb [held, 4 at stake, export waits]" in capsys.readouterr().out
    for flag, total in (("--refuse", "3.0"), ("--reopen", ""), ("--accept", "7.0")):
        assert main(["review", str(room.out), "ada", flag]) == 0
        assert room.cells("total_points_earned") == {"ada.ipynb": total}
    room.hand_in("in/ada.ipynb", HELD, middle="changed = True")
    assert room.grade().table.rows[0].total is None


@pytest.mark.parametrize(("sheet", "total"), [("accept,", 7), ("refuse,", 3), ("4,I read it", 7)])
def test_a_contradicted_pass_keeps_otters_score_and_waits(room, sheet, total):
    room.rebuild(stock=True)
    for name, opinion in (("ada", "contradicts"), ("bob", "confirms")):
        room.hand_in(f"in/{name}.ipynb", Result(verdicts={"third": [Verdict(True, opinion=opinion)] * 2}))
    table = room.grade().table
    assert [(row.total, row.status) for row in table.rows] == [(7, "Passes in doubt: third"), (7, "Completed")]
    assert room.import_sheet(room.copy_of_table()) == 0
    with pytest.raises(InputError, match="in doubt in 1 submission"):
        require_final(room.table())
    room.import_sheet(f"file,third,reason\nada,{sheet}\n")
    require_final(room.table())
    assert room.row("ada.ipynb").total == total


def test_a_proposal_counts_only_once_accepted(room):
    proposal = SecondChance("near name", {"second": 2}, name="triple")
    room.hand_in(
        "in/ada.ipynb", Result(proposals=[proposal], second_chances=[SecondChance("path", {"third": 4})]), second=0
    )
    require_final(room.grade().table, allow_unmarked=True)
    assert room.cells("second") == {"ada.ipynb": "0.0"}
    assert [note.partition(":")[0] for note in room.cells("notes")["ada.ipynb"].split(" | ")] == [
        "second chance on third",
        "proposed repair on second",
    ]
    staff.review(room.out, kind="proposal", action="accept")
    assert (room.cells("second"), room.concerns()) == ({"ada.ipynb": "2.0"}, [])


def test_the_list_is_worst_first_and_leaves_out_what_is_harmless(room):
    library = {
        "second": Diagnosis("missing library", library="seaborn"),
        "third": Diagnosis("earlier question", question="second", library="seaborn"),
    }
    room.hand_in("in/blank.ipynb", first=0, second=0, third=0)
    room.hand_in("in/empty.ipynb", b"")
    room.hand_in("in/green.ipynb", saved=("second", "second results: All test cases passed!"), second=0, third=0)
    room.hand_in("in/held.ipynb", Result({"first": 0}, holds=[Hold("first", "disagreement", 1)]))
    room.hand_in("in/library.ipynb", Result(diagnoses=library, **NO_SEABORN), second=0, third=0)
    room.hand_in("in/public.ipynb", second=1)
    room.hand_in("in/slow.ipynb", Result(stops=[Stop("time", question="second")]), second=0)
    room.hand_in("in/harmless.ipynb", Result(stops=[Stop("time", 7, 1)], **NO_SEABORN))
    room.hand_in("in/red.ipynb", saved=("second", "❌ second"), second=0)
    found = room.grade().table.needing_a_look
    assert [(row.page, each.kind, each.stake) for row, each in found] == [
        ("held", "held", 1),
        ("empty", "no work", 10),
        ("blank", "zero", 7),
        ("library", "missing library", 6),
        ("green", "saved pass", 2),
        ("slow", "stopped", 2),
        ("public", "public only", 1),
    ]
    assert all(describe(each, row, "fr") != describe(each, row, "en") for row, each in found)
    room.mark("green.ipynb", "second", 2, reason="A deleted cell")
    staff.review(room.out, kind="zero", action="dismiss")
    assert {"green.ipynb", "blank.ipynb"}.isdisjoint(dict(room.concerns()))


def test_a_wrong_answer_is_not_blamed_on_an_unrelated_import(room):
    causes = {
        "ada": Diagnosis("wrong value"),
        "bob": Diagnosis("missing library", library="seaborn"),
        "cy": Diagnosis("unanswered"),
    }
    for name, cause in causes.items():
        room.hand_in(f"in/{name}.ipynb", Result(diagnoses={"second": cause}, **NO_SEABORN), second=0)
    table = room.grade().table
    assert [row.status for row in table.rows] == ["Completed", "Missing library: seaborn", "Completed"]
    with pytest.raises(InputError, match="1 submission lost points and could not import seaborn"):
        require_final(table, allow_unmarked=True)
