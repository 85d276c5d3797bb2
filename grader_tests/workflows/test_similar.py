"""`similar`, from a model-written class to the table."""

import csv
import json

import nbformat
import pytest

from autograder import api
from autograder.cli.main import main
from autograder.common.errors import InputError
from autograder.common.files import read_tree, write_tree
from copies import master_text, planted_class
from masters import write_master
from support import run


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("similar")
    built = api.build(write_master(folder / "source", master_text()), folder / "built")
    notebooks, planted = planted_class(nbformat.read(built.handouts[0], 4), 40, 4, seed=1)

    def grade(name, positions, **files):
        write_tree(folder / name, {f"={at}.ipynb": json.dumps(notebooks[at]).encode() for at in positions} | files)
        api.grade(built.zip_path, folder / name, folder / f"{name}-out")
        return folder / f"{name}-out"

    return grade, planted


def rows(out):
    with (out / "staff" / "similar.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_planted_pairs_come_first_and_nothing_else_changes(course):
    grade, planted = course
    out = grade("all", range(40))
    before = read_tree(out)
    done = run("similar", out)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Compared 40 submissions: 3 pairs to look at" in done.stdout
    table = rows(out)
    assert list(table[0])[:3] == ["file_a", "file_b", "score"]
    names = {frozenset(f"'={at}.ipynb" for at in pair) for pair in planted}
    assert {frozenset((row["file_a"], row["file_b"])) for row in table[:4]} == names
    changed = {name for name, data in read_tree(out).items() if before.get(name) != data}
    assert changed == {"gradebook.sqlite", "staff/similar.csv", "staff/similar.json"}
    assert rows(grade("all", range(40))) == table


def test_copy_of_an_earlier_term_is_found_only_when_that_term_is_given(course):
    grade, planted = course
    earlier = [min(pair) for pair in planted]
    old, new = grade("old", earlier), grade("new", [at for at in range(40) if at not in earlier])
    assert "nothing stands out" in run("similar", new).stdout
    top = api.similar(new, earlier=[old]).pairs[0]
    source, copier = sorted(next(pair for pair, kind in planted.items() if kind == "whole"))
    assert (top.a.file, top.b.file, top.stands_out) == (f"={copier}.ipynb", f"{old}: ={source}.ipynb", True)
    with pytest.raises(InputError, match="is this class itself"):
        api.similar(new, earlier=[new])


def test_declared_partners_are_not_reported(course):
    grade, planted = course
    out = grade("partners", range(40))
    top = api.similar(out).pairs[0]
    (out / "partners.toml").write_text(f'"{top.b.file}" = ["{top.a.file}"]')
    pairs = [(pair.a, pair.b) for pair in api.similar(out).pairs]
    assert (top.a, top.b) not in pairs
    assert len(pairs) >= len(planted) - 1


def test_grade_tells_of_work_that_came_after_the_comparison(room, capsys):
    def summary():
        assert main(["grade", "-a", str(room.zip), str(room.folder / "in"), "-o", str(room.out)]) == 0
        return capsys.readouterr().out

    room.hand_in("in/ada.ipynb")
    assert "autograder similar" not in summary()
    api.similar(room.out)
    assert "autograder similar" not in summary()
    room.hand_in("in/bob.ipynb")
    assert "1 submission not yet compared with the others: autograder similar" in summary()
