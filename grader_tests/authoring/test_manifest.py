"""What a master says of its questions reaches the zip, and zips of earlier formats still open."""

import json
from pathlib import Path

import pytest

from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.describe import draft_manifest
from autograder.authoring.build.package import pack
from autograder.common.errors import InputError
from autograder.model import manifest
from masters import write_master

STORED = Path(__file__).parents[1] / "stored"
MASTER = """
#%% raw
# ASSIGNMENT CONFIG
files: [shapes.py]
#%% file shapes.py
def area(side):
    return side * side  # SOLUTION
#%% markdown
# A course
## 1. Trier (2 points)  # @fr
## 1. Sorting (2 points)  # @en
#%% question smallest 2 forbid: [sorted, while]
# Le plus petit.  # @fr
# The least.  # @en
least = min([3, 1, 2])  # SOLUTION
#%% test
least
#> 1
#%% raw
# BEGIN QUESTION
name: why
manual: true
points: 3
rubric:
  - {points: 3, comment: {fr: Juste, en: Right}}
  - {points: -0.5, comment: O(n)}
#%% markdown
**Question 2.** Why?
#%% raw
# END QUESTION
"""


def described(folder, text=MASTER):
    master, compiled = checked_and_compiled(write_master(folder, text))
    return draft_manifest(master, compiled), compiled


def test_master_fills_the_manifest(tmp_path):
    draft, compiled = described(tmp_path)
    smallest, why = draft.questions
    assert smallest.title == {"fr": "1. Trier", "en": "1. Sorting"}
    assert why.title == {"fr": "Question 2", "en": "Question 2"}
    assert smallest.solution == ["# Le plus petit.\nleast = min([3, 1, 2])  # SOLUTION"]
    assert smallest.stub == ["# Le plus petit.\nleast = ...", "# The least.\nleast = ..."]
    assert smallest.forbid == ["sorted", "while"]
    assert why.rubric == [
        manifest.RubricEntry(3, {"fr": "Juste", "en": "Right"}),
        manifest.RubricEntry(-0.5, {"fr": "O(n)", "en": "O(n)"}),
    ]
    bundle, stub = pack(compiled.members, draft), b"def area(side):\n    ...\n"
    assert bundle.student_modules == ["shapes.py"]
    assert bundle.student_files["shapes.py"] == compiled.editions[0].handout_files["shapes.py"] == stub
    assert "files/shapes.py" not in compiled.members
    assert "shapes.py" in compiled.editions[0].handout.cells[-2].source


def test_notebooks_own_title_is_no_questions(tmp_path):
    text = "#%% markdown\n# Squares\n#%% question q1 1\nx = 1  # SOLUTION\n#%% test\nx"
    assert described(tmp_path, text)[0].questions[0].title == {}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points: -0.5", "points: 4", "from -3 to 3"),
        ("O(n)", "One, two", "quoting any comma"),
        ("fr: Juste", "de: Richtig", "one for each language"),
        ("side  # SOLUTION", "side  # solution", "shapes.py: Otter does not know `# solution` on line 2"),
    ],
)
def test_slip_in_a_rubric_or_a_module_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        described(tmp_path, MASTER.replace(old, new))


def test_stored_manifests_open_whole():
    for number in (1, 2):
        data = (STORED / f"manifest-{number}.json").read_bytes()
        stored = json.loads(data)
        stored.pop("grids", None)  # format 1's hint for a shortcut, on which no score depended
        assert_kept(stored, json.loads(manifest.serialise(manifest.parse(data))))


def assert_kept(stored, read):
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_kept(value, read[key])
    elif isinstance(stored, list):
        for value, other in zip(stored, read, strict=True):
            assert_kept(value, other)
    else:
        assert stored == read
