"""What a student's page says."""

import json

from autograder.model.assignment import Assignment
from autograder.model.diagnosis import Diagnosis
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.result import CellError, Result
from autograder.model.work import Cell, Work
from autograder.views.faults import Faults, without_our_paths
from autograder.views.reasons import Reason
from support import members_of, zipped

HINTED = Result(diagnoses={"second": Diagnosis("wrong value", "triple", hint={"en": "Try a negative number."})})


def test_an_error_is_found_by_its_question_and_first_line(room):
    members = members_of(room.zip.read_bytes())
    manifest = json.loads(members["autograder_manifest.json"])
    manifest["questions"][1]["title"] = {"en": "2. Three times", "fr": "2. Trois fois"}
    room.zip.write_bytes(zipped(members | {"autograder_manifest.json": json.dumps(manifest)}))
    cell = next(at for at, each in enumerate(room.small.work().cells, 1) if "def triple" in each.source)
    room.hand_in("in/ada.ipynb", Result(errors=[CellError(cell, 2, "OSError", "'/tmp/run-x1/work/a.csv' <b>")]))
    room.grade()
    page = room.feedback("ada.ipynb")
    for words in (
        "2. Three times</td>",
        "2. Three times · line 2 of the cell that begins <code>def triple(x):</code>",
        "OSError: &#39;a.csv&#39; &lt;b&gt;",
        "<pre>return 3 * x</pre>",
    ):
        assert words in page
    assert not any(words in page for words in ("/tmp", "<b>", "Trois"))


def test_only_the_machines_paths_are_cut():
    work = Work("", [Cell("code", "open('/Users/me/rent.csv')")])
    text = "'/Users/me/rent.csv', a/b/c, http://x.org/a/b, 1/2/3 (/usr/lib/python3/numpy/__init__.py)"
    assert without_our_paths(text, work) == text.replace("/usr/lib/python3/numpy/", "")


def test_a_cut_list_says_so(room):
    errors = [CellError(7, line, "NameError", f"x{line}") for line in range(1, 19)]
    room.hand_in("in/ada.ipynb", Result(errors=errors), middle="mine = 1")
    room.grade()
    assert "More errors, not shown: 3." in room.feedback("ada.ipynb")


def test_an_error_is_told_once_and_a_provided_cell_is_not_blamed(room):
    errors = [CellError(3, 1, "NameError", "provided"), *[CellError(7, 1, "NameError", "repeated")] * 2]
    room.hand_in("in/ada.ipynb", Result(errors=errors), middle="mine = 1")
    room.grade()
    page = room.feedback("ada.ipynb")
    assert (page.count("repeated"), "provided" in page, "second · line 1<" in page) == (1, False, True)


def test_colabs_set_up_is_no_error(room):
    cell = "from google.colab import drive\n%cd /content/drive\nmine / 0"
    errors = [CellError(7, line, "OSError", f"number {line}") for line in (1, 2, 3)]
    room.hand_in("in/ada.ipynb", Result(errors=errors), middle=cell)
    room.grade()
    assert [f"number {line}" in room.feedback("ada.ipynb") for line in (1, 2, 3)] == [False, False, True]


def test_the_hint_stays_after_a_partial_override(room):
    room.hand_in("in/ada.ipynb", HINTED, second=0)
    room.grade()
    for points, has_hint in ((1, True), (2, False)):
        room.mark("ada.ipynb", "second", points, reason="For staff only")
        page = room.feedback("ada.ipynb")
        assert ("Try a negative number." in page, "adjusted" in page, "For staff" in page) == (has_hint, True, False)


def test_a_file_with_no_language_gets_that_of_the_class(room):
    room.hand_in("in/ada.ipynb")
    room.hand_in("in/empty.ipynb", b"")
    room.grade()
    page = room.feedback("empty.ipynb")
    assert ("Your file is empty" in page, "Votre" in page) == (True, False)


def test_a_question_with_no_text_of_its_own_is_told_by_the_checks_above():
    manifest = Manifest("hw", [QuestionEntry("q1", 0, 0), QuestionEntry("q2", 0, 0)], [])
    work = Work("hw.ipynb", [Cell("code", text) for text in ("a = 1", 'grader.check("q1")', "b = 1 / 0")])
    faults = Faults(Assignment("hw", "", [], manifest), work, "en")
    assert [faults.placed(Reason(""), cell, 0).where for cell in (1, 3)] == ["q1", "q2"]
