"""Bad input gets one line, and help is quick."""

import subprocess
import sys

import pytest

from autograder.common.files import write_tree
from support import run, zipped


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("grade -a gone.zip in -o out", "no autograder zip at gone.zip"),
        ("grade -a text.zip in -o out", "not a readable zip"),
        ("grade -a other.zip in -o out", "not an Otter autograder zip"),
        ("grade -a broken.zip in -o scratch", "tests/q.py cannot be read: SyntaxError"),
        ("grade -a good.zip gone -o out", "no such file or folder: gone"),
        ("grade -a good.zip in empty -o out", "no submissions in empty"),
        ("grade -a good.zip -o out", "at least one PATH"),
        ("grade -a good.zip in -o text.zip", "text.zip"),
        ("grade -a good.zip in -o out --memory 2", "such as 512M or 2G"),
        ("grade -a good.zip in -o out -j 0", "whole number"),
        ("grade -a good.zip in -o out --ext Rmd", "only Python"),
        ("grade -a good.zip in -o out --image course/image", "--python"),
        ("grade -a good.zip in -o out --python nothing", "not a working Python"),
        ("grade -a good.zip in -o out --deadline gone.toml", "gone.toml"),
        ("build", "no master"),
        ("build text.zip", "not a valid notebook"),
        ("export out --into a.csv -o b.csv", "no gradebook in out"),
        ("mark out", "no gradebook in out"),
        ("new 1!", "cannot name"),
    ],
)
def test_bad_input_gets_one_line(small, tmp_path, arguments, words):
    zips = {
        "good.zip": small.zip.read_bytes(),
        "text.zip": b"text",
        "other.zip": zipped({"a": ""}),
        "broken.zip": zipped({"tests/q.py": "("}),
    }
    write_tree(tmp_path, {**zips, "in/hw.py": b"x = 1", "empty/notes.txt": b"x"})
    done = run(*arguments.split(), cwd=tmp_path)
    assert done.returncode in (1, 2)
    assert done.stderr.count("\n") == 1, done.stderr
    assert words in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("arguments", [["--help"], ["grade", "--help"], ["grade", "-j", "x"], "grade"])
def test_trusted_process_never_imports_the_scientific_stack(small, tmp_path, arguments):
    arguments = ["grade", "-a", small.zip, small.handout, "-o", tmp_path] if arguments == "grade" else arguments
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "autograder", *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "autograder.cli" in imported
    assert imported.isdisjoint({"numpy", "pandas", "otter", "IPython", "sklearn", "matplotlib"})
