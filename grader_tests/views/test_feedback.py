"""What a student's page says."""

import json

from autograder.model.diagnosis import Diagnosis
from autograder.model.result import CellError, Result
from autograder.model.work import Cell, Work
from autograder.views.troubles import without_our_paths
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
        "2. Three times · OSError",
        "<pre>def triple(x):</pre>",
        "<pre>return 3 * x</pre>",
    ):
        assert words in page
    assert not any(words in page for words in ("/tmp", "<b>", "Trois"))


def test_only_the_machines_paths_are_cut():
    work = Work("", [Cell("code", "open('/Users/me/rent.csv')")])
    text = "'/Users/me/rent.csv', a/b/c, http://x.org/a/b, 1/2/3 (/usr/lib/python3/numpy/__init__.py)"
    assert without_our_paths(text, work) == text.replace("/usr/lib/python3/numpy/", "")


def test_a_cut_list_says_so(room):
    room.hand_in("in/ada.ipynb", Result(errors=[CellError(7, line, "NameError", "x") for line in range(1, 19)]))
    room.grade()
    assert "More errors, not shown: 3." in room.feedback("ada.ipynb")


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
