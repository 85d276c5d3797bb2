"""Files as students hand them in, and as the LMSs pack them."""

import contextlib
import io
import json
import os
import re
import stat
import time
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.common.dates import parse_moment
from autograder.common.errors import InputError
from autograder.common.files import read_tree, write_tree
from autograder.intake.discover import Intake
from autograder.intake.items import Item
from autograder.intake.notebook import read_notebook
from autograder.lms import nbgrader
from autograder.lms.systems import read_download
from autograder.model.limits import Limits
from autograder.otter.archive import Bundle
from support import FULL, code_cell, zipped


@pytest.fixture
def take_in(small, tmp_path):
    def read(files, *, as_zip=False):
        path = tmp_path / ("download.zip" if as_zip else "download")
        path.write_bytes(zipped(files)) if as_zip else write_tree(path, files)
        before, intake = read_tree(tmp_path), Intake(Bundle.open(small.zip))
        found = list(intake.read(path))
        assert read_tree(tmp_path) == before
        read.passed_over = dict(intake.passed_over)
        return found

    return read


def changed(document, change):
    change(document)
    return json.dumps(document).encode()


def strip_metadata(document):
    document["metadata"] = {"kernelspec": {"name": "conda-env-x"}}
    for cell in document["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)


def delete_checks(document):
    document["cells"] = [cell for cell in document["cells"] if "grader.check" not in cell["source"]]


def format_three(document):
    cells = [
        {**cell, "input": cell.pop("source")} if cell["cell_type"] == "code" else cell for cell in document.pop("cells")
    ]
    document.update(nbformat=3, worksheets=[{"cells": cells}])


def linked(target):
    buffer, link = io.BytesIO(), zipfile.ZipInfo("hw.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(link, target)
    return buffer.getvalue()


SPOILT = {"end": "double = triple = total = None"}
SAME_SCORE = {
    "Élève Un (1).IPYNB": lambda s: s.notebook(**SPOILT),
    "hw.ipynb.txt": lambda s: s.notebook(),
    "hw.json": lambda s: s.notebook(),
    "no extension": lambda s: s.notebook(),
    "bom.ipynb": lambda s: (
        b"\xef\xbb\xbf" + json.dumps(s.document(), indent=1).replace("\n", "\r\n").replace("\\n", "\\r\\n").encode()
    ),
    "utf16.ipynb": lambda s: s.notebook().decode().encode("utf-16"),
    "stripped.ipynb": lambda s: changed(s.document(), strip_metadata),
    "same ids.ipynb": lambda s: changed(s.document(), lambda d: [cell.update(id="x") for cell in d["cells"]]),
    "format 3.ipynb": lambda s: changed(s.document(), format_three),
    "no checks.ipynb": lambda s: changed(s.document(**SPOILT), delete_checks),
    "no checks or ids.ipynb": lambda s: changed(s.document(**SPOILT), lambda d: (delete_checks(d), strip_metadata(d))),
    "answer moved, no checks.ipynb": lambda s: changed(
        s.document(triple="", end="def triple(x): return 3 * x"), delete_checks
    ),
    "no first cell.ipynb": lambda s: changed(s.document(**SPOILT), lambda d: d["cells"].pop(0)),
    "output.ipynb": lambda s: changed(
        s.document(), lambda d: d["cells"][0].update(outputs=[{"text": "x" * 30_000_000}])
    ),
    "script.py": lambda s: "\n".join(c.source for c in s.work().cells if c.kind == "code").encode(),
    "nested.zip": lambda s: zipped({"a/in.zip": zipped({"b/hw.ipynb": s.notebook(), "b/.OTTER_LOG": b"pickle"})}),
    "messy.zip": lambda s: zipped(
        {
            "hw/hw.ipynb": s.notebook(triple="from helper import triple"),
            "hw/helper.py": "triple = lambda x: 3 * x",
            "hw/data/numbers.csv": "a,b\n100,100\n",
            "hw/tests/first.py": "broken",
            "hw/handout.ipynb": s.handout.read_bytes(),
            "hw/scratch.ipynb": json.dumps({"cells": [code_cell("1 + 1")]}),
            "hw/.ipynb_checkpoints/hw-checkpoint.ipynb": s.notebook(triple=""),
            "__MACOSX/hw/._hw.ipynb": "junk",
            "hw/env/pyvenv.cfg": "",
            "hw/env/share/example.ipynb": s.notebook(triple=""),
        }
    ),
    "own data.zip": lambda s: zipped({"hw.ipynb": s.notebook(middle="open('data/mine.txt')"), "data/mine.txt": ""}),
}
STATUSES = {
    "empty.ipynb": (lambda s: b"", "Unreadable: .*empty"),
    "cut.ipynb": (lambda s: s.notebook()[:500], "Unreadable: .*cut short"),
    "page.ipynb": (lambda s: b"<!DOCTYPE html><html>", "Unreadable: .*web page"),
    "print.ipynb": (lambda s: b"%PDF-1.7\n\xff\xfe", "Unreadable: .*PDF"),
    "deep.ipynb": (lambda s: b"[" * 10**6, "Unreadable: .*nested"),
    "settings.ipynb": (lambda s: b"{}", "Unreadable: .*not a notebook"),
    "report.pdf": (lambda s: b"%PDF", "No notebook: found report.pdf"),
    "cut.zip": (lambda s: zipped({"hw.ipynb": s.notebook()})[:300], "Unreadable: .*zip"),
    "two.zip": (
        lambda s: zipped({"a.ipynb": s.notebook(), "b.ipynb": s.notebook(end="1")}),
        "Several notebooks: a.ipynb, b.ipynb",
    ),
    "cut beside handout.zip": (
        lambda s: zipped({"a.ipynb": s.handout.read_bytes(), "b.ipynb": b"{"}),
        "Unreadable: b.ipynb",
    ),
    "named.ipynb": (lambda s: s.notebook().replace(b'"small"', b'"lab 2"'), "Another assignment: .*lab 2"),
    "other.ipynb": (
        lambda s: json.dumps({"cells": [code_cell('grader.check("q9")')]}).encode(),
        "Another assignment",
    ),
    "up.zip": (lambda s: zipped({"../hw.ipynb": s.notebook()}), "Refused: .*outside"),
    "absolute.zip": (lambda s: zipped({"hw.ipynb": s.notebook(), "/outside": ""}), "Refused: .*outside"),
    "link.zip": (lambda s: linked("../master.ipynb"), "Refused: .*link"),
    "bomb.zip": (
        lambda s: zipped({"hw.ipynb": s.notebook(), "zeros": bytes(520 * 2**20)}),
        "Refused: .*512 MB",
    ),
    "many.zip": (lambda s: zipped(dict.fromkeys(map(str, range(20_001)), "")), "Refused: .*20000 files"),
    "deep.zip": (
        lambda s: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"hw.ipynb": s.notebook()})})})}),
        "Refused: .*nested",
    ),
}


@pytest.mark.parametrize("name", SAME_SCORE)
def test_file_gets_the_same_score(small, graders, take_in, name):
    [(submission, work)] = take_in({name: SAME_SCORE[name](small)})
    assert (submission.file, submission.problem) == (name, None)
    result = graders["sealed"].grade(work, Limits())
    assert (result.scores, result.errors) == (FULL, [])


@pytest.mark.parametrize("name", STATUSES)
def test_file_gets_a_status_and_the_batch_goes_on(small, take_in, name):
    make, status = STATUSES[name]
    files = {name: make(small), "zz.ipynb": small.notebook()}
    started = time.thread_time()
    (submission, work), (_, classmate) = take_in(files)
    assert time.thread_time() - started < 3
    assert (submission.file, work, classmate is not None) == (name, None, True)
    assert re.match(status, str(submission.problem)), submission.problem


def test_graded_cell_turned_into_text_loses_only_its_question(small, graders):
    work = small.work()
    work.cells[7].kind = "markdown"
    assert graders["sealed"].grade(work, Limits()).scores == {**FULL, "second": 0}


def test_every_file_is_a_row_or_is_listed(small, take_in):
    found = take_in(
        {
            "ada/deep/hw.ipynb": small.notebook(),
            "bob/.DS_Store": b"",
            "notes.txt": b"x",
            "data/numbers.csv": b"",
        }
    )
    assert [(each.file, each.problem and str(each.problem)) for each, _ in found] == [
        ("ada/deep/hw.ipynb", None),
        ("bob", "No notebook: found nothing"),
    ]
    assert take_in.passed_over.keys() == {"notes.txt", "data"}


def test_link_to_a_classmate_is_refused(small, tmp_path):
    write_tree(tmp_path, {"ada/hw.ipynb": small.notebook(), "bob/notes": b""})
    os.symlink("../ada/hw.ipynb", tmp_path / "bob/hw.ipynb")
    assert [each.problem and each.problem.kind for each, _ in Intake(Bundle.open(small.zip)).read(tmp_path)] == [
        None,
        "refused",
    ]


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("name", "identifier", "who"),
    [
        ("Ada Exemple_4711_assignsubmission_file/hw.ipynb", "moodle:4711", "Ada Exemple"),
        ("Zoé D'Arc_4711_assignsubmission_file_/sub/hw.ipynb", "moodle:4711", "Zoé D'Arc"),
        ("Ada Exemple_4711_assignsubmission_file_hw_1.ipynb", "moodle:4711", "Ada Exemple"),
        ("Default team_assignsubmission_file/hw.ipynb", "moodle:Default team", "Default team"),
        ("wrapper/Participant_4711_assignsubmission_file/hw.ipynb", "moodle:4711", "Participant"),
        ("81234-5678 - Ada - Exemple - Oct 5, 2026 803 PM/hw.ipynb", "brightspace:81234", "Ada - Exemple"),
        ("81234-5678 - Ada Exemple - 5 oct. 2026 20 h 03 - tp - 1.ipynb", "brightspace:81234", "Ada Exemple"),
        ("exempleada_3141_987654_hw.ipynb", "canvas:3141", "exempleada"),
        ("exempleada_LATE_3141_987654_01_hw-2.ipynb", "canvas:3141", "exempleada"),
        ("exempleada_3141_98765_300123450_lab.ipynb", "canvas:3141", "exempleada"),
        ("team_2_3141_987654_hw.ipynb", "canvas:3141", "team_2"),
        ("team_2_LATE_3141_987654_hw.ipynb", "canvas:3141", "team_2"),
        ("LATE_anon_aB3xZ_987654_hw.ipynb", "canvas:aB3xZ", "anon aB3xZ"),
    ],
)
def test_download_tells_whose_it_is(small, take_in, name, identifier, who, as_zip):
    [(submission, work)] = take_in({name: small.notebook()}, as_zip=as_zip)
    assert (submission.id, submission.who, submission.file, work is not None) == (identifier, who, name, True)
    assert submission.flagged_late == ("LATE" in name if identifier.startswith("canvas") else None)


def test_flat_files_of_one_student_go_together(small, take_in):
    [(_, work)] = take_in({"ada_31_9001_hw-1.ipynb": small.notebook(), "ada_31_9002_helper-1.py": b"x = 1"})
    assert work.files["helper.py"] == b"x = 1"


@pytest.mark.parametrize(
    "names",
    [
        ["lab_2026_1005_ada.ipynb", "lab_2026_1005_bob.ipynb"],
        ["cy/tp_1_101_final.ipynb", "di/tp_1_101_final.ipynb"],
        ["cy/model_2101_300123450_v2.ipynb", "di/model_2101_300123451_v2.ipynb"],
        ["lab_3_300123450_ada.ipynb", "lab_3_300123451_bob.ipynb"],
        ["lab_3_300123450_ada.py", "lab_3_300123451_bob.py"],
        ["csi_4106_300123450_ada.ipynb", "csi_4106_300123451_bob.ipynb"],
        ["lab_3_300123450_ada.ipynb", "tp_3_300123451_bob.ipynb", "devoir_1_300123452_cy.ipynb"],
        ["regression_3_300123450_ada.zip", "regression_3_300123451_bob.zip", "lab_4_300123452_cy.zip"],
    ],
)
def test_ordinary_names_are_not_taken_for_canvas(small, take_in, tmp_path, names):
    found = take_in(dict.fromkeys(names, small.notebook()))
    assert sorted(each.id for each, _ in found) == sorted(f"file:{name.partition('/')[0]}" for name in names)
    singly = [Intake(Bundle.open(small.zip)).read(tmp_path / "download" / name) for name in names if "/" not in name]
    assert all(each.lms == "" for path in singly for each, _ in path)


def test_a_file_named_with_numbers_is_read_like_the_rest_of_its_canvas_class(small, take_in):
    names = {
        "exempleada_3141_98765_300123450_lab.ipynb": "3141",
        "roybob_3142_98766_lab.ipynb": "3142",
        "lisam_3143_98767_300123450_2026_lab.ipynb": "3143",
        "team_101_3144_98768_lab.ipynb": "3144",
        "arczoé_LATE_3145_98769_300123450_lab.ipynb": "3145",
    }
    found = take_in(dict.fromkeys(names, small.notebook()))
    assert {each.file: each.students[0].lms_id for each, _ in found} == names


def test_every_attempt_is_yielded_oldest_first(small, take_in):
    dates = ("Sep 30, 2026 900 AM", "Oct 9, 2026 1103 PM", "Oct 10, 2026 1215 AM", "Oct 11, 2026 100 PM")
    first, second, third, fourth = (f"1-2 - Ada E - {date}" for date in dates)
    files = {f"{first}/hw.ipynb": small.notebook(), f"{second}/hw.ipynb": small.notebook(end="2")}
    found = take_in({**files, f"{third}/report.pdf": b"%PDF", f"{fourth}/helper.py": b"x = 1", "index.html": b""})
    assert [(each.id, each.submitted.day, str(each.problem), bool(work)) for each, work in found] == [
        ("brightspace:1", 30, "None", True),
        ("brightspace:1", 9, "None", True),
        ("brightspace:1", 10, "No notebook: found report.pdf", False),
        ("brightspace:1", 11, "No notebook: found helper.py", False),
    ]
    assert not take_in.passed_over


def test_attempts_whose_order_is_unknown_are_not_graded(small, take_in):
    [(submission, work)] = take_in({f"1-2 - Ada E - {day} okt 2026/hw.ipynb": small.notebook() for day in (9, 10)})
    assert (submission.problem.kind, work) == ("several attempts", None)


@pytest.mark.parametrize("root", ["", "submitted/"])
def test_nbgrader_tree_gives_this_assignment_and_its_times(small, take_in, root):
    files = {
        "ada/small/course.ipynb": small.notebook(),
        "ada/small/timestamp.txt": b"2026-10-05 20:03:11.948203 UTC\n",
        "ada/ps0/course.ipynb": small.notebook(end="'earlier'"),
        "ada/ps0/timestamp.txt": b"2026-09-01 10:00:00.000000 UTC",
        "bob/small/course.ipynb": small.notebook(),
        "bob/small/timestamp.txt": b"2026-10-05 20:03:11.000000 America/Toronto",
        "cy/ps0/timestamp.txt": b"2026-09-01 10:00:00.000000 UTC",
    }
    ada, bob, cy = (each for each, _ in take_in({root + name: data for name, data in files.items()}))
    assert (ada.who, ada.file, ada.problem) == ("ada", f"{root}ada/small/course.ipynb", None)
    assert [each.submitted.astimezone(UTC).hour for each in (ada, bob)] == [20, 0]
    assert (cy.id, cy.problem.kind) == ("nbgrader:cy", "no submission")


def test_nbgrader_assignment_of_several_notebooks_is_told_by_folder_and_notebook():
    files = [Item(("ada", folder, name)) for folder in ("ps1", "ps2") for name in ("timestamp.txt", "problem1.ipynb")]
    assert nbgrader._folder(files, files[::2], "ps2 problem1") == "ps2"


def test_nbgrader_tree_that_does_not_name_the_assignment_is_refused(small, take_in):
    with pytest.raises(InputError, match=r"several assignments \(ps1, ps2\)"):
        take_in({f"ada/{name}/timestamp.txt": b"" for name in ("ps1", "ps2")})


@pytest.mark.parametrize("name", ["pkg/shapes.py", "shapes.py", "shapes (1).py"])
def test_module_to_complete_is_kept_and_another_edited_one_is_reported(small, tmp_path, name):
    bundle = Bundle.open(small.zip)
    bundle.files |= {"pkg/shapes.py": b"...", "util.py": b"x = 1\n", "plots.py": b"y = 1\n"}
    bundle.manifest.student_modules = ["pkg/shapes.py"]
    files = {name: b"done", "util.py": b"x = 2\n", "plots.py": b"y = 1\r\n", "gradekit/words.py": b""}
    write_tree(tmp_path / "ada", {"hw.ipynb": small.notebook(), **files})
    [(submission, work)] = Intake(bundle).read(tmp_path)
    assert work.files == {"pkg/shapes.py": b"done", name: b"done"}
    assert submission.replaced_modules == ["util.py"]


def test_gradescope_team_has_all_its_members(small, take_in):
    metadata = """---
submission_1:
  :submitters:
  - {":name": Ada, ":sid": 0012, ":email": ada@example.org}
...
  - {":name": Bob, ":sid": 0013, ":email": bob@example.org}
  :created_at: 2026-10-05 20:03:11.123456000 Z
"""
    files = {"export/submission_metadata.yml": metadata, "export/submission_1/hw.ipynb": small.notebook()}
    [(submission, _)] = take_in(files, as_zip=True)
    assert [each.sid for each in submission.students] == ["0012", "0013"]
    assert submission.submitted.replace(microsecond=0) == datetime(2026, 10, 5, 20, 3, 11, tzinfo=UTC)


FRENCH = "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.".split()  # noqa: SIM905


@given(st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)))
def test_every_spelling_of_a_date_is_read(moment):
    d = moment.replace(second=0, microsecond=0)
    month, hour = FRENCH[d.month - 1], int(f"{d:%I}")
    for text in (
        f"{d:%b} {d.day}, {d.year} {hour}{d:%M %p}",
        f"{d:%b %d, %Y %I:%M %p}",
        f"{d:%A}, {d.day} {d:%B %Y}, {hour}:{d:%M %p}",
        f"{d.day} {month} {d.year} {d.hour} h {d:%M}",
        f"{month} {d.day} {d.year} {d.hour} h {d:%M}",
        f"mardi {d.day} {month} {d.year}, {d:%H:%M}",
        f"{d:%Y-%m-%d %H:%M}",
    ):
        assert parse_moment(text) == d, text
    assert parse_moment(f"{d:%d/%m/%Y %H:%M}") is None


KEYS = st.sampled_from(
    ["cells", "worksheets", "cell_type", "source", "metadata", "otter", "tags", "tests", "attachments", "id"]
)


@given(
    st.binary()
    | st.recursive(
        st.none() | st.integers() | st.just("code"),
        lambda x: st.lists(x) | st.dictionaries(KEYS, x),
        max_leaves=20,
    ).map(lambda v: json.dumps({"cells": v}).encode())
)
def test_any_file_is_read_or_refused(data):
    with contextlib.suppress(InputError):
        assert all(isinstance(cell.source, str) for cell in read_notebook("x.ipynb", data).cells)


@given(
    st.lists(
        st.sampled_from(
            [
                "a",
                "_",
                "LATE_",
                "1",
                "234",
                "-",
                " - ",
                "assignsubmission_file",
                "Oct 5, 2026 803 PM",
                "text.html",
                "anon_",
            ]
        )
    ).map("".join)
)
def test_any_name_is_claimed_or_left(name):
    assert all(claim.submission.students for claim in read_download({name: [Item((name,))]}, "")[0])


@given(
    st.lists(st.integers(1000, 999_999), min_size=2, max_size=5, unique=True),
    st.integers(3 * 10**7, 10**9),
    st.lists(st.sampled_from(["", "300123450_", "3_", "2026_1005_", "01_300123450_"]), min_size=5, max_size=5),
    st.booleans(),
)
def test_canvas_class_is_read_whatever_students_call_their_files(users, attachment, starts, is_late):
    names = [
        f"student{'abcde'[at]}_{'LATE_' * (is_late and at > 0)}{user}_{attachment + at}_{start}lab.ipynb"
        for at, (user, start) in enumerate(zip(users, starts, strict=False))
    ]
    claims, _ = read_download({name: [Item((name,))] for name in names}, "")
    assert [(int(claim.submission.students[0].lms_id), claim.own_name) for claim in claims] == [
        (user, f"{start}lab.ipynb") for user, start in zip(users, starts, strict=False)
    ]


@pytest.mark.parametrize(("megabytes", "problem"), [(0.7, None), (1.1, "refused")])
def test_a_zip_does_not_count_twice_towards_the_limit(small, take_in, monkeypatch, megabytes, problem):
    monkeypatch.setattr("autograder.intake.choose.MOST_BYTES", 2**20)
    monkeypatch.setattr("autograder.intake.items._LARGEST_ZIP_IN_MEMORY", 1000)
    data = os.urandom(int(megabytes * 2**20))
    own = zipped({"hw.ipynb": small.notebook(), "model.bin": data})
    [(submission, work)] = take_in({"Ada_1_assignsubmission_file/hw.zip": own}, as_zip=True)
    assert (submission.problem and submission.problem.kind) == problem
    assert problem or work.files == {"model.bin": data}
