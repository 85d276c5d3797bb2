"""Marks in from a sheet, late penalties, and grades out to each LMS."""

import csv
import io
import shutil
import zipfile

import openpyxl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from autograder import api
from autograder.common import sheets
from autograder.common.errors import InputError
from autograder.common.files import write_tree
from autograder.common.text import decode
from support import table

WRONG = "def triple(x): return 0"
MOODLE = {
    "Ada Exemple_4711_assignsubmission_file/hw.ipynb": {},
    "Zoé DArc_4712_assignsubmission_file/hw.ipynb": {"triple": WRONG},
    "Équipe A_52_assignsubmission_file/hw.ipynb": {},
    "Someone Else_4799_assignsubmission_file/hw.ipynb": {},
    "Vide Nul_4713_assignsubmission_file/hw.ipynb": None,
}
WORKSHEET = """Identifiant,"Nom complet",Groupe,Note,"Note maximale","Dernière modification (travail remis)","Feedback par commentaires"
Participant4711,"Ada Exemple",,,"20,00","lundi 5 octobre 2026, 23:59","Déjà là"
Participant4712,"Zoé D'Arc",,,"20,00","mercredi 7 octobre 2026, 00:30",
Participant4713,"Vide Nul",,"3,00","20,00",-,
Participant52,"Pas Membre",,"9,50","20,00",-,
Participant60,"Membre Un","Équipe A",,"20,00",-,
Participant61,"Membre Deux","Équipe A",,"20,00",-,
Participant4799,"Autre Personne",,,"20,00",-,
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
def test_moodle_worksheet_is_filled_in_its_own_format(graded, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(csv.reader(io.StringIO(WORKSHEET)))
    outcome, filled = export(graded(MOODLE), text.getvalue().encode(encoding))
    expected = list(csv.reader(io.StringIO(WORKSHEET)))
    for row, grade in ((1, "14.00"), (2, "10.00"), (5, "14.00"), (6, "14.00")):
        expected[row][3] = grade
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(expected)
    assert filled == text.getvalue().encode(encoding)
    assert sorted(line.partition(":")[0] for line in outcome.left_alone) == [
        "No result",
        *["No submission matched"] * 2,
        "Unmatched submission",
    ]
    assert [name.split("_")[1] for name in zipfile.ZipFile(outcome.feedback).namelist()] == [
        "4711",
        "4712",
        "60",
        "61",
    ]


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
    assert filled.decode() == header + rows.replace("Ada,", "Ada,3.50").replace("Bob,,", "Bob,2.50,")
    assert any(line.startswith("Namesakes: 3-9 - Sam Li") for line in outcome.left_alone)
    assert zipfile.ZipFile(outcome.feedback).namelist()[0] == "1-9 - Ada Exemple - Oct 5, 2026 1159 PM/feedback.html"


def test_two_students_cannot_share_one_row(graded):
    out = graded({**BRIGHTSPACE, "4-9 - Sam Li - Oct 9, 2026 803 PM/hw.ipynb": {"triple": WRONG}})
    outcome, filled = export(out, "Username,First Name,Last Name,Lab Points Grade\n#aex,Ada,Exemple,\n#sli,Sam,Li,\n")
    assert column(filled.decode(), "Lab Points Grade") == ["7.00", ""]
    assert any(line.startswith("Several submissions: Sam Li") for line in outcome.left_alone)


def test_canvas_gradebook_keeps_its_other_columns_and_excuses(graded):
    out = graded({"exempleada_3141_9001_hw.ipynb": {}, "roybob_LATE_3142_9002_hw.ipynb": {}})
    text = "Student;ID;SIS Login ID;Section;Quiz (1);Lab 1 (2718)\n;;;;;Manual Posting\n    Points Possible;;;;5,00;50,00\n"
    text += "Exemple, Ada;3141;ada;A;4,5;\nRoy, Bob;3142;bob;A;;EX\n"
    with pytest.raises(InputError, match=r"--column .*Quiz.*Lab 1"):
        export(out, text)
    assert export(out, text, column="lab 1")[1].decode() == text.replace("4,5;", "4,5;35.00")


def test_gradescope_team_and_plain_files_are_matched_by_identifier(graded):
    metadata = b"s_1:\n  :submitters:\n  - {':name': A, ':sid': '001'}\n  - {':name': B, ':email': B@example.org}\n"
    out = graded({"gs/submission_metadata.yml": metadata, "gs/s_1/hw.ipynb": {}, "cy3.ipynb": {"triple": WRONG}})
    text = "OrgDefinedId,Username,Email,Lab Points Grade\n#001,#a,,\n#002,#b,b@example.org,\n#003,#cy3,,\n#1,#d,,\n"
    assert column(export(out, text)[1].decode(), "Lab Points Grade") == ["7.00", "7.00", "5.00", ""]


@pytest.mark.parametrize(
    ("more", "penalties"),
    [
        ("", [0, 1, 4]),
        ("grace_minutes = 5\nmax_percent = 25", [0, 0, 2.5]),
        ('[extensions]\n"LI, Sam" = 2026-10-10T00:03:00Z', [0, 1, 0]),
        ('[submitted]\n"1" = "25 oct. 2026 10 h 00"', [7, 1, 4]),
    ],
)
def test_late_penalty(graded, more, penalties):
    out = graded(BRIGHTSPACE)
    (out / "deadline.toml").write_text(DEADLINE + more)
    export(out, "Username,Lab Points Grade\n#broy01,\n")
    rows = list(table(out).values())[1:]
    assert [float(row["late_penalty"]) for row in rows] == penalties
    assert float(rows[2]["total_points_earned"]) == 7 - penalties[2]


def test_moodle_times_come_from_its_worksheet(graded):
    out = graded(MOODLE)
    (out / "deadline.toml").write_text(DEADLINE + 'moodle_worksheet = "lms.csv"')
    outcome, filled = export(out, WORKSHEET)
    assert column(filled.decode(), "Note")[:2] == ["14.00", "6.00"]
    assert "No submission time" in outcome.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("timezone", "zone", "zone"),
        ("Toronto", "Toronta", "not a time zone"),
        ("T23:59:00", "", "date and a time"),
        ("= 10", "= 110", "100"),
    ],
)
def test_faulty_deadline_names_its_cause(graded, old, new, cause):
    out = graded(BRIGHTSPACE)
    (out / "deadline.toml").write_text(DEADLINE.replace(old, new))
    with pytest.raises(InputError, match=cause):
        export(out, "Username,Lab Points Grade\n#broy01,\n")


def test_marks_from_a_sheet_as_people_type_it(graded):
    out = graded(BRIGHTSPACE)
    text = "Notes du TP\n\nNOM;Essay ;Essay commentaire;second;raison\nexemple, ada;2,5;Très bien;;\n;;;;\nSam Li;1/3;;0;Copié\n"
    (out / "marks.csv").write_bytes(text.encode("cp1252"))
    assert api.import_marks(out, out / "marks.csv") == (3, [])
    assert [row["total_points_earned"] for row in table(out).values()] == ["10.0", "9.5", "5.0", "6.0"]
    assert api.import_marks(out, out / "final_grades.csv") == (0, [])
    workbook = openpyxl.Workbook()
    for row in (["id", "essay"], [2, 0.5]):
        workbook.active.append(row)
    workbook.save(out / "marks.xlsx")
    assert api.import_marks(out, out / "marks.xlsx") == (1, [])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Sam Li,4,", "0 to 3"),
        ("Sam Li,abs,", "not a mark"),
        ("Nobody,1,", "no submission"),
        ("Sam Li,,1", "needs a reason"),
        ("Ada Exemple,2,", "earlier row"),
    ],
)
def test_faulty_sheet_enters_nothing(graded, row, cause):
    out = graded(BRIGHTSPACE)
    (out / "marks.csv").write_text(f"student,essay,second\nAda Exemple,1,\n{row}\n")
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        api.import_marks(out, out / "marks.csv")
    with pytest.raises(InputError, match="unmarked in 3"):
        export(out, "Username,Lab Points Grade\n#broy01,\n", allow_unmarked=False)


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
