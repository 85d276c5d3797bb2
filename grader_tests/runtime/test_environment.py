"""A missing library never becomes a class of zeros."""

import sys
import venv

import pytest

from autograder import api
from autograder.common.errors import InputError
from autograder.common.files import write_tree
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import choose_environment
from autograder.runtime.environment.requirements import read_needs
from autograder.views.overview import class_warnings
from support import run, zipped

TEST = "test = {'name': 'q', 'suites': [{'cases': [{'code': '>>> answer\\n42'}]}]}"
SCRIPT = b"import tiny_course_library\nanswer = tiny_course_library.ANSWER\n"


def zip_with(*dependencies):
    return zipped({"tests/q.py": TEST, "environment.yml": f"dependencies: {list(dependencies)}"})


def wheel(folder):
    info = "tiny_course_library-1.0.dist-info"
    files = {
        "tiny_course_library.py": "ANSWER = 42",
        f"{info}/METADATA": "Metadata-Version: 2.1\nName: tiny-course-library\nVersion: 1.0\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    write_tree(folder, {"tiny_course_library-1.0-py3-none-any.whl": zipped(files)})
    return folder


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("autograder.runtime.environment.choose._cache", lambda: tmp_path / "cache")


def test_requirements_are_read_as_pip_and_conda_write_them():
    pip = [
        "otter-grader[grading]==4.0.0",
        "pandas>=2  # why",
        "x; python_version < '3'",
        "git+https://example.org/a/course-tools.git@v1",
    ]
    needs = read_needs(
        Bundle(
            zip_with(
                "python=3.9",
                "nb_conda_kernels",
                "conda-forge::numpy=1.26",
                "scipy>=1.2,<2",
                "gdal",
                {"pip": pip},
            )
        ),
        {},
    )
    assert [f"{each.name}{each.specifier}" for each in needs.packages] == [
        "numpy==1.26.*",
        "scipy<2,>=1.2",
        "pandas>=2",
        "course-tools",
    ]
    assert needs.conda_only == ["gdal"]


def test_our_own_python_serves_when_it_can():
    bundle = Bundle(zip_with("python=3.7", {"pip": ["otter-grader==5.1.3", "Scikit_Learn>=1"]}))
    assert choose_environment(bundle, None, pytest.fail).python == sys.executable


def test_conda_only_and_missing_requirements_are_named():
    with pytest.raises(InputError, match=r"conda.*gdal.*--python"):
        choose_environment(Bundle(zip_with("gdal")), None, print)
    with pytest.raises(InputError, match="lacks what the zip requires: tiny-course-library"):
        choose_environment(Bundle(zip_with({"pip": ["tiny-course-library"]})), sys.executable, print)


def test_environment_is_built_once_from_the_zip_alone(tmp_path, own_cache):
    requirements = {"pip": [f"--find-links {wheel(tmp_path / 'wheels')}", "tiny-course-library==1.0"]}
    write_tree(
        tmp_path,
        {
            "a.zip": zip_with(requirements),
            "in/ada/hw.py": SCRIPT,
            "in/ada/requirements.txt": b"no-such-thing",
        },
    )
    said = []
    for out in ("a", "b"):
        assert api.grade(tmp_path / "a.zip", tmp_path / "in", tmp_path / out, say=said.append).table.rows[0].total == 1
    assert len(said) == 1
    assert "Installing" in said[0]
    assert "tiny-course-library==1.0" in said[0]


def test_given_python_needs_only_the_courses_libraries(tmp_path, own_cache):
    venv.create(tmp_path / "env", symlinks=True)
    write_tree(next((tmp_path / "env").glob("lib/*/site-packages")), {"tiny_course_library.py": b"ANSWER = 42"})
    write_tree(tmp_path, {"a.zip": zip_with(), "hw.py": SCRIPT})
    graded = api.grade(
        tmp_path / "a.zip", tmp_path / "hw.py", tmp_path / "out", python=str(tmp_path / "env/bin/python")
    )
    assert graded.table.rows[0].total == 1


def test_import_and_question_that_fail_for_everyone_are_pointed_out(tmp_path):
    write_tree(tmp_path, {"a.zip": zip_with(), **{f"in/{n}.py": SCRIPT + b"#" * n for n in range(3)}})
    first, second = class_warnings(api.grade(tmp_path / "a.zip", tmp_path / "in", tmp_path / "out").table)
    assert first.startswith("`import tiny_course_library` fails in 3 of 3")
    assert second.startswith("q scores 0 in 3 of 3")


def test_scores_lost_to_a_missing_library_are_not_exported(tmp_path):
    scripts = {f"in/s{n}.py": SCRIPT + b"#" * n for n in range(3)}
    scripts |= {"in/right.py": b"answer = 42\n" + SCRIPT, "in/typo.py": b"import nummpy"}
    write_tree(tmp_path, {"a.zip": zip_with(), "lms.csv": b"Username,Lab Points Grade\n#s0,\n#right,\n", **scripts})
    rows = api.grade(tmp_path / "a.zip", tmp_path / "in", tmp_path / "out").table.rows
    assert [row.status for row in rows] == ["Completed", *["Missing library: tiny_course_library"] * 3, "Completed"]
    export = ("export", "out", "--into", "lms.csv", "-o", "filled.csv")
    assert "3 submissions lost points and could not import tiny_course_library" in run(*export, cwd=tmp_path).stderr
    assert not (tmp_path / "filled.csv").exists()
    assert run(*export, "--allow-missing-library", cwd=tmp_path).returncode == 0
    assert (tmp_path / "filled.csv").read_text().endswith("#s0,0.00\n#right,1.00\n")
