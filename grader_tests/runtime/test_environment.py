"""A missing library never becomes a class of zeros."""

import sys
import venv

import pytest

from autograder import api
from autograder.authoring.build.package import pack
from autograder.common.errors import InputError
from autograder.common.files import write_tree
from autograder.model.manifest import Manifest
from autograder.otter.archive import Bundle
from autograder.runtime.environment import install
from autograder.runtime.environment.additions import Additions
from autograder.runtime.environment.choose import choose_environment
from autograder.runtime.environment.requirements import read_needs
from autograder.views.overview import class_warnings
from support import members_of, run, zipped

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
    monkeypatch.setattr("autograder.runtime.environment.install.cache_folder", lambda: tmp_path / "cache")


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


def test_a_compiled_requirements_file_is_read():
    text = "--trusted-host example.org\nnumpy==1.26.0 \\\n    --hash=sha256:ab \\\n    --hash=sha256:cd\n    # via pandas\n"
    text += "-e git+https://example.org/a/b.git#egg=tools\npandas\xa0>= 2\n"
    needs = read_needs(Bundle(zipped({"tests\\q.py": TEST, "requirements.txt": text})), {})
    assert [f"{each.name}{each.specifier}" for each in needs.packages] == ["numpy==1.26.0", "tools", "pandas>=2"]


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
            "in/ada/hw.py": b"import matplotlib\n" + SCRIPT,  # which only the running Python has
            "in/ada/requirements.txt": b"no-such-thing",
        },
    )
    said = []
    for out in ("a", "b"):
        assert api.grade(tmp_path / "a.zip", tmp_path / "in", tmp_path / out, say=said.append).table.rows[0].total == 1
    assert len(said) == 2
    assert said[1] == "Installing tiny-course-library==1.0."


def test_older_zips_requirements_are_understood():
    lines = "sklearn\ndill\nnbformat\ndatascience\n_libgcc_mutex=0.1=main\npython=3.8.5=h7579374_1\nbokeh=2.0.2=pypi_0\nscipy=1.6"
    environment = "dependencies: [python=3.7, zlib=1.2.11=h7b6447c_3, {pip: ['-r file:requirements.txt']}]"
    bundle = Bundle(zipped({"tests/q.py": TEST, "requirements.txt": lines, "environment.yml": environment}))
    needs = read_needs(bundle, {})
    assert list(map(str, needs.packages)) == ["scikit-learn", "datascience", "bokeh==2.0.2.*", "scipy==1.6.*"]
    assert needs.conda_only == []
    said = []
    assert choose_environment(bundle, sys.executable, said.append).python == sys.executable
    assert "bokeh==2.0.2.*, scipy==1.6.*" in said[0]


def test_pin_that_cannot_be_had_is_given_up_aloud_unless_the_zip_was_tested_with_it(tmp_path, own_cache, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")
    data = zip_with({"pip": [f"--find-links {wheel(tmp_path / 'wheels')}", "tiny-course-library==0.1"]})
    for _ in ("installing", "from the cache"):
        said = []
        assert choose_environment(Bundle(data), None, said.append).versions["tiny-course-library"] == "1.0"
        assert said[-1].startswith("Other versions stand in for tiny-course-library==0.1")
    with pytest.raises(InputError, match=r"cannot be installed.*tiny-course-library==0\.1"):
        choose_environment(pack(members_of(data), Manifest("", [], [])), None, said.append)


@pytest.mark.parametrize("has_cpu_build", [True, False])
def test_torch_is_announced_and_its_cpu_build_preferred(monkeypatch, has_cpu_build):
    def resolve(lines, python, preferred, *options):
        if "cpu" in options and not has_cpu_build:
            raise InputError("Failed to fetch the index of torch")
        return ["torch==2.0+cpu"] if "cpu" in options else ["nvidia-cudnn==9", "torch==2.0"]

    events = []
    monkeypatch.setattr(install, "resolve", resolve)
    monkeypatch.setattr(install, "install", lambda *arguments: events.append(arguments))
    needs = read_needs(Bundle(zip_with({"pip": ["torch"]})), {})
    Additions(needs, "python", {}, events.append).install_into("layer", keep_pins=False)
    *said, installed = events
    assert "torch, which can take minutes" in said[0]
    assert any("6 GB" in line for line in said) != has_cpu_build
    assert ("cpu" in installed, installed[0][-1]) == (has_cpu_build, "torch==2.0" + "+cpu" * has_cpu_build)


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
    assert [line.split(",")[1] for line in (tmp_path / "filled.csv").read_text().splitlines()[1:]] == ["0.00", "1.00"]
