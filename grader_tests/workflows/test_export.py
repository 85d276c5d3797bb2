"""Grade files and feedback zips, for each LMS."""

import csv
import io
import json
import shutil
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from autograder import api
from autograder.common import sheets
from autograder.common.errors import InputError
from autograder.common.files import write_tree
from autograder.common.text import decode
from support import members_of, table, zipped

WRONG = "def triple(x): return 0"
MOODLE = {
    "Ada Exemple_4711_assignsubmission_file/hw.ipynb": {},
    "Zoé DArc_4712_assignsubmission_file/hw.ipynb": {"triple": WRONG},
    "Équipe A_52_assignsubmission_file/hw.ipynb": {},
    "Someone Else_4799_assignsubmission_file/hw.ipynb": {},
    "Vide Nul_4713_assignsubmission_file/hw.ipynb": None,
}
WORKSHEET = """Identifiant,"Nom complet",Statut,Note,"Note maximale","Dernière modification (travail remis)","Dernière modification (note)","Feedback par commentaires"
Participant4711,"Ada Exemple",,,"20,00","lundi 5 octobre 2026, 23:59","mardi 6 octobre 2026, 09:05","Déjà là"
Participant4712,"Zoé D'Arc",,,"20,00","mercredi 7 octobre 2026, 00:30",-,
Participant4713,"Vide Nul",,"3,00","20,00",-,-,
Participant52,"Pas Membre",,"9,50","20,00",-,-,
Participant4799,"Autre Personne",,,"20,00",-,-,
"""
TEAMS = """Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade)
Participant 52,Pas Membre,Équipe B,,20.00,-
Participant 60,Membre Un,Équipe A,,20.00,-
Participant 61,Membre Deux,Équipe A,,20.00,-
Participant 4711,Ada Exemple,Default group,,20.00,-
"""
CANVAS = {"exempleada_3141_9001_hw.ipynb": {}, "roybob_LATE_3142_9002_hw.ipynb": {}}
GRADEBOOK = """Student;ID;SIS Login ID;Section;Quiz (1);Lab 1 (2718);Current Score
;;;;;Manual Posting;
    Points Possible;;;;5,00;50,00;(read only)
Exemple, Ada;3141;ada;A;4,5;;90
Roy, Bob;3142;bob;A;;EX;
Li, Sam;3143;sam;A;3;12;60
"""
BRIGHTSPACE = {
    "1-9 - Ada Exemple - Oct 5, 2026 1159 PM/hw.ipynb": {},
    "2-9 - broy01 Bob Roy - Oct 6, 2026 1201 AM/hw.ipynb": {"triple": WRONG},
    "3-9 - Sam Li - Oct 9, 2026 803 PM/hw.ipynb": {},
}
DEADLINE = 'timezone = "America/Toronto"\ndue = 2026-10-05T23:59:00\npercent_per_day = 10\n'


@pytest.fixture(scope="module")
def graded_once(small, tmp_path_factory):
    return {}


@pytest.fixture
def graded(small, graded_once, tmp_path_factory, tmp_path):
    def grade(files):
        if tuple(files) not in graded_once:
            folder = graded_once[tuple(files)] = tmp_path_factory.mktemp("graded")
            data = {
                name: b"" if how is None else how if isinstance(how, bytes) else small.notebook(**how)
                for name, how in files.items()
            }
            write_tree(folder / "in", data)
            api.grade(small.zip, folder / "in", folder / "out")
        return shutil.copytree(graded_once[tuple(files)] / "out", tmp_path / "out")

    return grade


def export(out, data, **options):
    (out / "lms.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    outcome = api.export(out, out / "lms.csv", out / "filled.csv", **{"allow_unmarked": True, **options})
    return outcome, (out / "filled.csv").read_bytes()


def column(text, name, **dialect):
    return [row[name] for row in csv.DictReader(io.StringIO(text), **dialect)]


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_moodle_gets_only_the_cells_that_it_needs_in_the_format_of_its_file(graded, separator, encoding):
    def saved(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        return text.getvalue().encode(encoding)

    outcome, filled = export(graded(MOODLE), saved(csv.reader(io.StringIO(WORKSHEET))))
    assert filled == saved(
        [
            ["Identifiant", "Nom complet", "Note", "Dernière modification (note)"],
            ["Participant4711", "Ada Exemple", "14.00", "2026-10-06 09:05"],
            ["Participant4712", "Zoé D'Arc", "10.00", "-"],
        ]
    )
    assert sorted(line.partition(":")[0] for line in outcome.left_alone) == [
        "No result",
        *["No submission matched"] * 2,
        *["Unmatched submission"] * 2,
    ]
    assert [name.split("_")[1] for name in zipfile.ZipFile(outcome.feedback).namelist()] == ["4711", "4712"]
    assert ["filled.csv" in outcome.steps[0], "filled-feedback.zip" in outcome.steps[1]] == [True, True]
    assert ("separator" in outcome.steps[0]) == (separator != ",")


def test_moodle_team_gets_its_feedback_under_the_number_of_its_group(graded):
    out = graded({"Équipe A_52_assignsubmission_file/hw.ipynb": {}, "Ada Exemple.ipynb": {}})
    outcome, filled = export(out, TEAMS)
    assert column(filled.decode(), "Identifier") == ["Participant 60", "Participant 61", "Participant 4711"]
    assert zipfile.ZipFile(outcome.feedback).namelist() == ["Équipe A_52_assignsubmission_file/feedback.html"]
    assert outcome.by_hand == ["Ada Exemple (row 5)"]


def test_draft_is_left_alone_until_allowed(graded):
    out, text = graded(MOODLE), WORKSHEET.replace('Arc",', 'Arc",Brouillon (non remis)')
    outcome, filled = export(out, text)
    assert column(filled.decode(), "Note") == ["14.00"]
    assert any(line.startswith("Not changed: Zoé D'Arc (row 3): a draft") for line in outcome.left_alone)
    assert column(export(out, text, allow_drafts=True)[1].decode(), "Note") == ["14.00", "10.00"]


def test_bonus_is_cut_at_the_maximum_only_where_the_lms_would_skip_the_grade(graded):
    out = graded(MOODLE)
    (out / "scoring.toml").write_text('drop = ["essay"]\nbonus = ["second"]')
    outcome, filled = export(out, WORKSHEET)
    assert column(filled.decode(), "Note") == ["20.00", "20.00"]
    assert any("bonus is cut for Ada Exemple (row 2)." in line for line in outcome.warnings)
    filled = export(out, "Username,First Name,Last Name,Lab Points Grade <Numeric MaxPoints:5>\n#a,Ada,Exemple,\n")[1]
    assert filled.decode().splitlines()[1] == "#a,7.00,#"


def test_otters_score_settings_reach_the_file_and_a_zip_worth_nothing_is_refused(small, tmp_path):
    members = members_of(small.zip.read_bytes())
    config = json.loads(members["otter_config.json"]) | {"points_possible": 4, "score_threshold": 0.6}
    (tmp_path / "a.zip").write_bytes(zipped(members | {"otter_config.json": json.dumps(config)}))
    write_tree(tmp_path / "in", {"ada.ipynb": small.notebook(), "bob.ipynb": small.notebook(triple=WRONG)})
    api.grade(tmp_path / "a.zip", tmp_path / "in", out := tmp_path / "out")
    text = "Username,Lab Points Grade\n#ada,\n#bob,\n"
    assert column(export(out, text)[1].decode(), "Lab Points Grade") == ["4.00", "0.00"]
    (out / "scoring.toml").write_text('drop = ["first", "second", "third", "essay"]')
    with pytest.raises(InputError, match="worth 0"):
        export(out, text)


def test_export_waits_for_manual_marks(graded):
    out = graded(MOODLE)
    with pytest.raises(InputError, match="essay is unmarked in 4 submissions"):
        export(out, WORKSHEET, allow_unmarked=False)
    assert not (out / "filled.csv").exists()
    with pytest.raises(InputError, match="must name a new file"):
        api.export(out, out / "lms.csv", out / "lms.csv", allow_unmarked=True)


def test_brightspace_never_guesses_between_namesakes(graded):
    header = "OrgDefinedId,Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:5 Weight:10>,End-of-Line Indicator\r\n"
    rows = "#001,#aex,EXEMPLE,Ada,,#\r\n#002,#broy01,Roy,Bob,,#\r\n#003,#broy02,Roy,Bob,1,#\r\n#004,#sli1,Li,Sam,,#\r\n#005,#sli2,Li,Sam,,#\r\n"
    outcome, filled = export(graded(BRIGHTSPACE), header + rows)
    assert filled.decode().splitlines() == [
        "OrgDefinedId,Username,Lab Points Grade <Numeric MaxPoints:5 Weight:10>,End-of-Line Indicator",
        "#001,#aex,3.50,#",
        "#002,#broy01,2.50,#",
    ]
    assert any(line.startswith("Namesakes: 3-9 - Sam Li") for line in outcome.left_alone)
    assert zipfile.ZipFile(outcome.feedback).namelist()[0] == "1-9 - Ada Exemple - Oct 5, 2026 1159 PM/feedback.html"


def test_two_students_cannot_share_one_row(graded):
    out = graded({**BRIGHTSPACE, "4-9 - Sam Li - Oct 9, 2026 803 PM/hw.ipynb": {"triple": WRONG}})
    outcome, filled = export(out, "Username,First Name,Last Name,Lab Points Grade\n#aex,Ada,Exemple,\n#sli,Sam,Li,\n")
    assert column(filled.decode(), "Lab Points Grade") == ["7.00"]
    assert any(line.startswith("Several submissions: Sam Li") for line in outcome.left_alone)


def test_canvas_gets_no_other_assignment_and_no_other_student(graded):
    out = graded(CANVAS)
    with pytest.raises(InputError, match=r"--column .*Quiz.*Lab 1"):
        export(out, GRADEBOOK)
    assert export(out, GRADEBOOK, column="lab 1")[1].decode().splitlines() == [
        "Student;ID;SIS Login ID;Section;Lab 1 (2718)",
        "Exemple, Ada;3141;ada;A;35.00",
    ]


def test_canvas_work_flagged_late_waits_for_its_time(graded):
    out, text = graded(CANVAS), GRADEBOOK.replace("EX", "")
    (out / "deadline.toml").write_text(DEADLINE)
    with pytest.raises(InputError, match=r"late, but not when.*roybob"):
        export(out, text, column="Lab 1")
    (out / "deadline.toml").write_text(DEADLINE + '[submitted]\n"3142" = 2026-10-06T09:00:00')
    outcome, filled = export(out, text, column="Lab 1")
    assert column(filled.decode(), "Lab 1 (2718)", delimiter=";") == ["35.00", "30.00"]
    assert "Roy, Bob" in outcome.steps[0]
    assert "Canvas deducts again" in outcome.steps[0]
    [page] = (out / "feedback").glob("roybob*")
    assert "6 / 10" in page.read_text()
    assert table(out)["roybob_LATE_3142_9002_hw.ipynb"]["total_points_earned"] == "6.0"


@pytest.mark.parametrize("partners", ['"3141" = ["Sam Li"]', "exempleada = 3143", '"exempleada" = "SAM"'])
def test_declared_partner_shares_the_grade(graded, partners):
    out = graded(CANVAS)
    (out / "partners.toml").write_text(partners)
    assert column(export(out, GRADEBOOK, column="Lab 1")[1].decode(), "ID", delimiter=";") == ["3141", "3143"]


@pytest.mark.parametrize(
    ("partners", "cause"),
    [('"3141" = ["Sam"  "Li"]', "line 1"), ('"3141" = ["Cy"]', "nobody .* is 'Cy'"), ("cy = []", "no submission is")],
)
def test_faulty_partners_name_their_cause(graded, partners, cause):
    out = graded(CANVAS)
    (out / "partners.toml").write_text(partners)
    with pytest.raises(InputError, match=f"partners.toml: .*{cause}"):
        export(out, GRADEBOOK, column="Lab 1")


def test_gradescope_team_and_plain_files_are_matched_by_identifier(graded):
    metadata = b"s_1:\n  :submitters:\n  - {':name': A, ':sid': '001'}\n  - {':name': B, ':email': B@example.org}\n"
    out = graded({"gs/submission_metadata.yml": metadata, "gs/s_1/hw.ipynb": {}, "cy3.ipynb": {"triple": WRONG}})
    text = "OrgDefinedId,Username,Email,Lab Points Grade\n#001,#a,,\n#002,#b,b@example.org,\n#003,#cy3,,\n#1,#d,,\n"
    assert column(export(out, text)[1].decode(), "Lab Points Grade") == ["7.00", "7.00", "5.00"]


@given(st.text('=+-@;,"\t\r\n a1'))
def test_text_never_becomes_a_formula(text):
    line = sheets.to_csv([[sheets.as_text(text), "x"]]).decode()
    for separator in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(line, newline=""), delimiter=separator) for cell in row]
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)


@given(st.text("aZ ;,éèÉç’«œДимаễ李", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_sheet_text_is_read_and_written_back_as_it_was(text, encoding):
    data = f"name\n{text} x\n".encode(encoding, "replace")
    read, found = decode(data, "sheet")
    assume(encoding != "cp1252" or data.decode("utf-8", "ignore").isascii())  # else it is valid UTF-8 too
    assert (read, read.encode(found)) == (data.decode(encoding), data)


@pytest.mark.parametrize(
    ("files", "sheet", "old", "new", "grade"),
    [
        (CANVAS, GRADEBOOK, "Points Possible", "Points possibles", "3141;ada;A;35.00"),
        (CANVAS, GRADEBOOK, "3141", "3141.0", "3141;ada;A;35.00"),
        (MOODLE, WORKSHEET, 'Exemple",,,"20,00"', 'Exemple",,,', "Ada Exemple,14.00"),
    ],
)
def test_a_retouched_grade_file_gives_the_same_grade(graded, tmp_path, files, sheet, old, new, grade):
    assert old in sheet
    (tmp_path / "into.csv").write_text(sheet.replace(old, new))
    api.export(graded(files), tmp_path / "into.csv", tmp_path / "filled.csv", column="Lab 1", allow_unmarked=True)
    assert grade in (tmp_path / "filled.csv").read_text()
