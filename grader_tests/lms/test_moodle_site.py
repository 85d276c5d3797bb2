"""`pull` and `push` against what a real Moodle 5.0.2 answered to a non-editing teacher. Its people are invented.

Each line of a recording is a request, without its token, and the reply; or else what someone did in Moodle meanwhile.
The course's other assignments were cut from the replies that list them.
"""

import json
import re
from pathlib import Path
from urllib.parse import parse_qsl

import httpx
import pytest

from autograder import api
from autograder.common.errors import InputError
from support import table

RECORDED = Path(__file__).parent / "recorded"
PAGE = "http://127.0.0.1:8765/mod/assign/view.php?id="


def described(request):
    """Of an upload, the names of its files. The content of ours changes with their template."""
    body = request.read().decode()
    if request.url.path.endswith("upload.php"):
        fields = dict(re.findall(r'; name="(\w+)"\r\n\r\n(.*?)\r\n', body))
        fields["file"] = re.search(r'filename="(.*?)"', body)[1]
    else:
        fields = dict(parse_qsl(body, keep_blank_values=True))
    assert fields.pop("wstoken" if "wsfunction" in fields else "token")
    return {"path": request.url.path, **fields}


class Replay:
    def __init__(self, name):
        self.left = [json.loads(line) for line in (RECORDED / f"{name}.jsonl").read_text().splitlines()]
        self.requests = []

    def answer(self, request):
        step = self.left.pop(0)
        self.requests.append(described(request))
        assert self.requests[-1] == step["request"]
        return httpx.Response(step["status"], text=step["reply"])

    def meanwhile(self, event):
        assert self.left.pop(0) == {"meanwhile": event}


@pytest.fixture
def moodle(request, monkeypatch, tmp_path):
    replay = Replay(request.node.name.removeprefix("test_"))
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lambda _, sent: replay.answer(sent))
    monkeypatch.setenv(api.TOKEN_VARIABLE, "replayed")
    monkeypatch.setattr("autograder.lms.parallel.AT_ONCE", 1)  # as it was recorded
    monkeypatch.chdir(tmp_path)
    yield replay
    assert replay.left == []


def pull_and_grade(small, module):
    pulled = api.pull(f"{PAGE}{module}&action=grading", "inbox")
    Path("deadline.toml").write_text("percent_per_day = 10")
    api.grade(small.zip, "inbox", "out", deadline="deadline.toml")
    return pulled


def push(moodle, **options):
    """The outcome, and each grade that Moodle was asked to save, by user."""
    moodle.requests.clear()
    pushed = api.push("out", **{"yes": True, "allow_unmarked": True, **options})
    saves = [each for each in moodle.requests if each.get("wsfunction") == "mod_assign_save_grade"]
    return pushed, {each["userid"]: float(each["grade"]) for each in saves}


def test_individuals(moodle, small):
    pulled = pull_and_grade(small, 15)
    assert (pulled.drafts, pulled.nothing) == (["Dia Brouillon"], ["Nil Absent"])
    assert sorted(pulled.extensions) == ["Bob Roy", "Sam Li"]  # an extension, and an override
    assert {row["student"] for row in table(Path("out")).values() if row["late_penalty"] == "2.0"} == {"Zoé D'Arc"}
    assert push(moodle, yes=False)[1] == {}
    assert push(moodle)[1] == {"5": 14, "6": 6, "7": 14, "8": 14, "9": 10}
    comments = [each.get("plugindata[assignfeedbackcomments_editor][text]") for each in moodle.requests]
    assert list(filter(None, comments)) == ['<p>Déjà <b>là</b> &amp; "gardé"</p>']
    assert [each["file"] for each in moodle.requests if "file" in each].count("notes.txt") == 1
    again, saved = push(moodle)
    assert (again.unchanged, saved) == (5, {})

    moodle.meanwhile("a teacher gives Bob 19 and overrides one Sam in the gradebook, and Zoé hands in again")
    Path("out/scoring.toml").write_text('drop = ["essay"]')
    regrade, saved = push(moodle)
    assert saved == {"5": 20, "9": 14.29}
    assert regrade.failed == ["Sam Li (8): the grade is locked or overridden in Moodle's gradebook"]
    assert "Not changed: Zoé D'Arc (6): the LMS has newer work; pull and grade again" in regrade.left_alone
    assert any(line.startswith("Changed in the LMS: Bob Roy (7) has 19 there") for line in regrade.left_alone)
    assert pull_and_grade(small, 15).new == ["Zoé D'Arc"]
    assert push(moodle, overwrite="bob@example.org")[1] == {"6": 14, "7": 20}


def test_teams_in_french(moodle, small):
    assert pull_and_grade(small, 16).extensions == ["Team B"]
    pushed, saved = push(moodle)
    assert saved == {"5": 14, "6": 14, "7": 10, "8": 10, "9": 14, "10": 14, "11": 14}
    assert any("all who have no group" in line and "Nil Absent" in line for line in pushed.warnings)
    assert push(moodle)[1] == {}
    into = RECORDED / "worksheet-teams-fr.csv"
    assert api.export("out", into, "filled.csv", allow_unmarked=True).filled == 7


def test_practice(moodle, small):
    api.pull(f"{PAGE}17", "inbox")
    api.grade(small.zip, "inbox", "out", as_otter=True)
    assert push(moodle, practice=True)[1] == {"5": -1, "6": -1}
    assert [each["file"] for each in moodle.requests if "file" in each] == ["practice.html"] * 2
    assert push(moodle, practice=True)[1] == {}


def test_refusals(moodle, tmp_path):
    with pytest.raises(InputError, match=r"Moodle says: .*check the address"):
        api.pull(f"{PAGE}9999", "inbox")
    moodle.meanwhile("the token is a student's")
    with pytest.raises(InputError, match="may not grade this assignment"):
        api.pull(f"{PAGE}15", "inbox")
    moodle.meanwhile("the token is no longer valid")
    with pytest.raises(InputError, match="does not know this token, or it has expired"):
        api.pull(f"{PAGE}15", "inbox")
    assert list(tmp_path.iterdir()) == []
