"""A build refuses each of Otter's silent faults, or repairs it."""

import json
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from autograder import api
from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.package import pinned_environment
from autograder.common.errors import InputError
from autograder.common.files import read_tree, write_tree
from autograder.otter.archive import Bundle
from autograder.otter.assign import stock_results
from autograder.otter.outline import digest
from autograder.runtime.environment.choose import current_environment
from masters import COURSES, write_master
from support import run

BASE = """
#%% raw
# ASSIGNMENT CONFIG
tests: {files: true, ok_format: false}
autograder_files: [private.py]
#%% file private.py
NINE = 9
#%% code
side = 3
#%% question area 2
def square(length):
    return length * length + 0 * side  # SOLUTION
#%% test
def test_two(square):
    assert square(2) == 4
#%% test
# HIDDEN
def test_three(square):
    import private
    assert square(3) == private.NINE
"""
SOLUTION = "    return length * length + 0 * side  # SOLUTION"


def configured(*lines):
    return "\n".join(['""" # BEGIN TEST CONFIG', *lines, '""" # END TEST CONFIG'])


# What to replace in BASE, with what, and what the refusal must say.
FAULTS = {
    "marker outside a block": ("side = 3", "side = 3  # SOLUTION", r"cell 2: .*outside a solution block"),
    "lower-case marker": ("# SOLUTION", "# solution", r"cell 5 .*write `# SOLUTION`"),
    "misspelt marker": ("# SOLUTION", "# SOLUTON", r"cell 5 .*write `# SOLUTION`"),
    "lower-case block": (
        SOLUTION,
        "    # begin solution\n    return length**2\n    # end solution",
        r"cell 5 .*line 2",
    ),
    "unpaired block": (SOLUTION, "    # BEGIN SOLUTION\n    return length**2", r"cell 5 .*partner"),
    "no marker": ("  # SOLUTION", "", r"cell 5 .*nothing in the solution block is marked"),
    "last line only": (
        SOLUTION,
        "    return (length *\n        length)  # SOLUTION",
        r"cell 5 .*lines 2 to 3",
    ),
    "first line only": (
        SOLUTION,
        "    return (length *  # SOLUTION\n        length)",
        r"cell 5 .*lines 2 to 3",
    ),
    "solution copied": (
        "side = 3",
        "side = 3\ndef draft(length):\n    return length*length + 0*side",
        r"cell 5 .*also stands in cell 2",
    ),
    "solution in a public test": (
        "    assert square(2)",
        "    def right(length):\n        return length * length + 0 * side\n    assert square(2)",
        "tests/area.py",
    ),
    "hiden": ("# HIDDEN", configured("hiden: true"), r"cell 9 .*did you mean `hidden`"),
    "hidden: oui": ("# HIDDEN", configured("hidden: oui"), r"cell 9 .*neither true nor false"),
    "CACHÉ": ("# HIDDEN", "# CACHÉ", r"cell 9 .*does not hide"),
    "HIDEN TEST": ("# HIDDEN", "## HIDEN TEST ##", r"cell 9 .*does not hide"),
    "HIDDEN on line 2": ("# HIDDEN", "# Three.\n# HIDDEN", r"cell 9 .*does not hide"),
    "settings on line 2": (
        "# HIDDEN",
        "# Three.\n" + configured("hidden: true"),
        r"cell 9 .*would ignore these settings",
    ),
    "test outside its block": (
        "#%% test\n# HIDDEN",
        "#%% code\n# HIDDEN",
        r"cell 11: .*outside a tests block",
    ),
    "marker in a text cell": (
        "#%% code\nside",
        "#%% markdown\n# BEGIN SOLUTION\n#%% code\nside",
        r"cell 2: .*raw cell",
    ),
    "ignorer": ("side = 3", "# ignorer les avertissements\nside = 3", r"cell 2: Otter would delete it"),
    "two tests of one name": ("test_three", "test_two", r"cell 9 .*cell 8 also defines test_two"),
    "two questions of one name": (
        "#%% code\nside = 3",
        "#%% question area 1\nside = 3  # SOLUTION\n#%% test\ndef test(side): pass",
        "same question name",
    ),
    "misspelt question key": ("area 2", "area 2 manuel: true", r"cell 3: .*did you mean `manual`"),
    "misspelt assignment key": ("ok_format", "okformat", r"cell 1: .*did you mean `ok_format`"),
    "escaped message": (
        "# HIDDEN",
        configured("hidden: true", r'failure_message: "\frac"'),
        r"cell 9 .*single quotes",
    ),
    "private file handed out": (
        "autograder_files",
        "files: [private.py]\nautograder_files",
        "would hand it out",
    ),
    "master handed out": ("autograder_files: [private.py]", "files: [.]", "includes the master"),
    "missing file": ("[private.py]", "[private.py, gone.csv]", "gone.csv.*does not exist"),
    "a number for a list": ("[private.py]", "3", r"cell 1: `autograder_files` cannot be `3`"),
    "a flag for a list": ("tests: {", "requirements: true\ntests: {", r"cell 1: `requirements` cannot be `True`"),
    "a percentage": ("tests: {", "generate: {score_threshold: 50}\ntests: {", r"`score_threshold: 0.5`"),
    "no such date": ("tests: {", "name: 2024-13-45\ntests: {", r"cell 1: it is not valid YAML"),
    "points twice": ("area 2", "area 2 points: 5", r"cell 3: `points` is given a second time on line 4"),
    "negative points in a list": ("area 2", "area [3,-1]", r"cell 3 .*`points: -1` is not"),
    "question hidden": ("area 2", "area 2 hidden: true", r"cell 3: .*does not know the key `hidden`"),
    "private: true": ("# HIDDEN", configured("private: true"), r"cell 9 .*does not know the key `private`"),
}
# Those that only a run of the solution can show.
RUN_FAULTS = {
    "raising solution": (
        "0 * side",
        "0 * side  # SOLUTION\nthird = 1 / 0",
        r"cell 5 .*line 3 raises ZeroDivisionError",
    ),
    "missing library": ("side = 3", "side = 3\nimport nummpy", r"cell 2: line 2 .*install `nummpy`"),
    "unlisted file": (
        "side = 3",
        "side = 3\nrows = open('a.csv')\n#%% file a.csv\n1",
        r"cell 2: line 2 .*lists under `files`",
    ),
    "public test needs a private file": ("# HIDDEN\n", "", r"cell 9 .*handout's files alone.*private"),
    "endless solution": ("side = 3", "side = 3\nwhile True: pass", "cell 2: Time limit"),
}


def refusal(folder, old, new, step):
    assert old in BASE
    with pytest.raises(InputError) as raised:
        step(write_master(folder, BASE.replace(old, new)))
    return str(raised.value)


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_refused_before_anything_runs(tmp_path, name):
    old, new, message = FAULTS[name]
    assert re.search(message, refusal(tmp_path, old, new, checked_and_compiled))


@pytest.mark.parametrize("name", RUN_FAULTS)
def test_fault_in_the_run_is_the_only_problem_named(tmp_path, name):
    old, new, message = RUN_FAULTS[name]
    seconds = 2 if name == "endless solution" else None
    said = refusal(tmp_path, old, new, lambda path: api.build(path, tmp_path / "out", cell_timeout=seconds))
    assert re.search(message, said)
    assert "problems" not in said


@pytest.mark.parametrize(
    ("plain", "typed"), [("# ", "#\xa0"), ("points: ", "points\xa0:\xa0"), ("@fr", "@FR"), ("[private", "[.\\private")]
)
def test_a_master_as_another_keyboard_types_it_gives_the_same_zip(tmp_path, plain, typed):
    text = BASE.replace("side = 3", "side = 3  # @fr\nside = 4  # @en")
    path = write_master(tmp_path, text)
    _, expected = checked_and_compiled(path)
    path.write_text(path.read_text().replace(plain, json.dumps(typed)[1:-1]))
    _, compiled = checked_and_compiled(path)
    assert [each.handout.cells for each in compiled.editions] == [each.handout.cells for each in expected.editions]
    assert compiled.members == expected.members


def test_a_refused_setting_does_not_crash_the_steps_after_it(tmp_path):
    text = BASE + "#%% raw\n# BEGIN QUESTION\nname: why\nmanual: true\npoints: 1,5\n#%% raw\n# END QUESTION\n"
    with pytest.raises(InputError, match="`points: 1,5` is not a number"):
        api.build(write_master(tmp_path, text), tmp_path / "out")


def test_all_problems_come_in_one_run_and_earlier_output_stays(tmp_path):
    text = BASE.replace("side = 3", "side = 3  # SOLUTION").replace("== 4", "== 5").replace("area 2", "area 2 pts: 3")
    text = text.replace("# HIDDEN", configured("hidden: true", "point: 1"))
    write_tree(tmp_path / "out", {"student/course.ipynb": b"earlier"})
    done = run("build", write_master(tmp_path / "source", text), "-o", tmp_path / "out")
    first, *problems = done.stderr.splitlines()
    assert (done.returncode, first.endswith("4 problems, so nothing was written:")) == (2, True)
    expected = ["cell 2: .*outside a solution", "cell 3: .*`pts`", "cell 8 .*solution fails", "cell 9 .*`points`"]
    assert all(re.search(pattern, line) for pattern, line in zip(expected, problems, strict=True)), problems
    assert read_tree(tmp_path / "out") == {"student/course.ipynb": b"earlier"}


def test_what_cannot_leak_or_change_a_score_is_a_note(tmp_path):
    text = BASE.replace(
        "tests: {", "author: Al\nauthor: Ada\ngenerate: {assignment_name: hw, course_id: 1, assignment_id: 2}\ntests: {"
    )
    text = text.replace("area 2", "area 2 topic: squares").replace(
        "#%% question", "#%% raw\n#%% code\nint('x')\n#%% question"
    )
    text += "#%% markdown\nYou may have written `return length * length + 0 * side`.\n"
    built = api.build(write_master(tmp_path / "source", text), tmp_path)
    assert built.notes == [
        "1 of 1 automatic questions are sealed.",
        "The zip uploads no PDF to Gradescope: for that, add `token` under `generate`.",
        "Cell 1: the key `author` is unknown, and has no effect.",
        "Cell 5: the key `topic` is unknown, and has no effect.",
        "Cell 7 (question area): cell 14 quotes a line of its solution.",
        "Cell 4: line 1 raises ValueError (invalid literal for int() with base 10: 'x'); "
        "if that is on purpose, tag the cell `raises-exception`.",
    ]
    assert Bundle.open(built.zip_path).manifest.raising_cells == [digest("int('x')")]


def test_lecture_with_nothing_to_grade_still_gives_its_handout(tmp_path):
    text = "#%% raw\n# ASSIGNMENT CONFIG\nstrip_solutions_from_all_cells: true\n#%% code\nx = 1  # SOLUTION"
    built = api.build(write_master(tmp_path / "source", text), tmp_path)
    assert '"x = ..."' in built.handouts[0].read_text()
    with pytest.raises(InputError, match="has nothing to grade"):
        Bundle.open(built.zip_path)


def test_master_in_the_older_format_is_told_so(tmp_path):
    text = "#%% markdown\nAdd.\n```\nBEGIN QUESTION\nname: q1\n```\n#%% code\nx = 1  # SOLUTION\n#%% code\n# TEST\nx"
    with pytest.raises(InputError, match=r"format of Otter 3 and earlier \(v0\).*cell 1.*v0\.convert"):
        checked_and_compiled(write_master(tmp_path, text))


def test_first_figure_in_a_doctest_is_caught_as_on_gradescope(tmp_path):
    text = """
    #%% code
    import matplotlib.pyplot as plt
    #%% question lines 1
    def draw():
        return len(plt.plot([1, 2]))  # SOLUTION
    #%% test
    draw()
    #> 1
    """
    with pytest.raises(InputError, match=r"cell 7 .*%matplotlib inline"):
        api.build(write_master(tmp_path / "source", text), tmp_path)


def test_solution_that_passes_only_by_our_kindness_is_caught_under_stock_otter(tmp_path):
    text = "#%% question total 1\nsum = 3  # SOLUTION\n#%% test\nsum([1, 2])\n#> 3"
    with pytest.raises(InputError, match=r"cell 6 .*fails it under stock Otter.*'int' object is not callable"):
        api.build(write_master(tmp_path / "source", text), tmp_path)


def test_neither_we_nor_what_the_zip_ships_is_pinned():
    members = {"environment.yml": b"dependencies: [{pip: [sklearn]}]", "files/yaml/__init__.py": b""}
    pinned = pinned_environment(members, {"gradekit", "autograder.kit", "yaml", "pytest"}, current_environment())
    assert re.findall(r"([\w-]+)==", pinned.decode()) == ["scikit-learn", "numpy", "pandas", "pytest", "scipy"]


def test_repairs_hold_under_stock_otter(tmp_path):
    message = r'Say "no" to \frac{a}{b}'
    text = BASE.replace("def test_two", configured(f"failure_message: '{message}'") + "\ndef test_two")
    text = text.replace(SOLUTION, '    d = {"a": length}\n    d["b"] = d["a"] == length  # SOLUTION\n' + SOLUTION)
    text = text.replace("side = 3", "side = 3  # resolution").replace("== 4", "== 4  # prime")
    built = api.build(write_master(tmp_path / "source", text), tmp_path)
    handout = json.loads(built.handouts[0].read_text())
    assert '    d["b"] = ...\n'.replace('"', "'") in [line for cell in handout["cells"] for line in cell["source"]]
    assert "pdf=False" in built.handouts[0].read_text()
    results = stock_results(built.solution.rename(tmp_path / "renamed.ipynb"), built.zip_path)
    assert (results.total, results.possible) == (2, 2)
    assert results.results["area"].test_cases[0].failure_message == message
    assert not [
        output for cell in results.notebook.cells for output in cell.get("outputs", []) if output.output_type == "error"
    ]


def test_building_twice_gives_the_same_bytes_and_pins_versions(tmp_path):
    master = write_master(tmp_path / "source", (COURSES / "data_science.txt").read_text())
    for name in ("a", "b"):
        assert run("build", master, "-o", tmp_path / name).returncode == 0
    assert read_tree(tmp_path / "a") == read_tree(tmp_path / "b")
    environment = Bundle.open(tmp_path / "a/autograder/autograder.zip").environment["environment.yml"]
    assert f"python={platform.python_version().rpartition('.')[0]}\n" in environment
    assert f"pandas=={version('pandas')}\n" in environment
    assert "32.75" not in (tmp_path / "a/student/course.ipynb").read_text()


def test_rebuild_removes_only_its_own_stale_files(tmp_path):
    api.build(write_master(tmp_path / "source", BASE), tmp_path)
    (tmp_path / "student/syllabus.txt").write_text("mine")
    api.build(write_master(tmp_path / "source", BASE.replace("area", "surface")), tmp_path)
    assert [name for name in read_tree(tmp_path / "student") if "gradekit" not in name] == [
        "course.ipynb",
        "syllabus.txt",
        "tests/surface.py",
    ]


def test_build_says_what_it_cannot_seal(built):
    bundle = Bundle.open(built("objects") / "autograder/autograder.zip")
    reasons = {entry.name: entry.why_unsealed for entry in bundle.entries if not entry.sealed}
    assert reasons.keys() == {"plot", "first_entry"}
    assert "plt" in reasons["plot"]
    assert bundle.manifest.judge_only == ["expected/__init__.py"]


def test_new_assignment_builds_and_passes_its_audit(tmp_path):
    for arguments in (["new", "week1"], ["build"], ["audit", "week1"]):
        done = run(*arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    assert {"fr/week1.ipynb", "en/tests/mean.py"} <= read_tree(tmp_path / "student/week1").keys()
    assert "already exists" in run("new", "week1", cwd=tmp_path).stderr


def test_audit_lists_each_kind_of_unfairness(tmp_path):
    text = (
        BASE
        + "#%% question twice 1\nboth = 2 * square(side)  # SOLUTION\n#%% test\ndef test_it(both):\n    assert both in (..., 18)\n"
    )
    master = write_master(tmp_path, text)
    master.with_name("answers.yaml").write_text(
        "area:\n  right: {text: {code: 'square = lambda n: str(n * n)'}}\n"
        "  wrong:\n    table: {code: 'square = {2: 4, 3: 9}.get'}\n    doubled: {code: 'square = lambda n: 2 * n', says: twice}\n"
    )
    assert [finding.partition(":")[0] for finding in api.audit(master).findings] == [
        "A blank earns 1 on twice",
        "A right answer lost points on area, twice",
        "A wrong answer got full marks",
        "A wrong answer also lost points on twice",
        'A wrong answer was told "", without "twice"',
        *["A mutant survived with full marks"] * 2,
        "A mistake in area also costs points on twice (3 mutants)",
    ]


@pytest.mark.parametrize(
    ("disguise", "sealed"),
    [
        ("sys.platform = 'darwin'", "1 of 1"),
        ("del os.fork; sys.modules.update(fcntl=None, resource=None, pyseccomp=None)", "0 of 1"),
    ],
    ids=["without a sandbox", "without fork"],
)
def test_build_does_not_need_linux(tmp_path, disguise, sealed):
    code = f"import os, sys, otter.assign, psutil, platformdirs, filelock, nbclient\n{disguise}\nfrom autograder.cli.main import main\nsys.exit(main())"
    command = [sys.executable, "-c", code, "build", write_master(tmp_path, BASE), "-o", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"HOME": str(tmp_path)})
    assert f"{sealed} automatic questions are sealed" in done.stdout, done.stderr
