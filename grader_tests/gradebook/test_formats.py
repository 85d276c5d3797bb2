"""Gradebooks of every format open whole. Each file in stored/ was written by its own release, and is never made again."""

import contextlib
import json
import sqlite3
import stat

import pytest

from autograder.common.errors import InputError
from autograder.gradebook import log, schema
from autograder.gradebook.store import Gradebook
from autograder.model import manifest
from classroom import Killed, typed
from support import ROOT, code_cell

STORED = ROOT / "grader_tests" / "stored"
OLD_TABLE = (STORED / "gradebook-1-class.csv").read_text()


def restore(name, out):
    out.mkdir()
    with contextlib.closing(sqlite3.connect(out / "gradebook.sqlite")) as database:
        database.executescript((STORED / name).read_text())


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def test_format_1_gives_the_same_table_and_keeps_its_history_and_a_backup(room):
    restore("gradebook-1-class.sql", room.out)
    (room.out / "gradebook.sqlite").chmod(0o600)
    before = dump(room.out / "gradebook.sqlite")
    room.publish()
    assert room.copy_of_table() == OLD_TABLE
    backup = room.out / schema.BACKUP_NAME
    assert (dump(backup), stat.S_IMODE(backup.stat().st_mode)) == (before, 0o600)
    with Gradebook(room.out) as book:
        first, second = book.history(log.MARKS, "file:ada.ipynb")
        assert book.work(room.row("bob/hw.ipynb").entry.work, with_files=True).files == {"helper.py": b"x = 1"}
    assert (first.value.comment, second.value.comment, second.replaces) == ("First try", "Bien vu", first.number)
    assert "Bien vu" in room.feedback("ada.ipynb")


def test_a_kill_during_the_migration_leaves_format_1(room, monkeypatch):
    def die(*_):
        raise Killed

    restore("gradebook-1.sql", room.out)
    before = dump(room.out / "gradebook.sqlite")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(schema, "_migrate_marks", die)
        room.table()
    assert dump(room.out / "gradebook.sqlite") == before
    assert [(row.submission.who, row.total) for row in room.table().rows] == [("Ada Exemple", 8.5)]


def test_the_same_file_after_the_migration_is_not_new_work(room):
    restore("gradebook-1-class.sql", room.out)
    before = room.row("ada.ipynb").entry.work
    with Gradebook(room.out) as book:
        cells = book.work(before).cells
    saved = {"outputs": [{"output_type": "stream", "text": "Format 1 kept no output."}]}
    cells = [code_cell(cell.source) | saved | {"cell_type": cell.kind, "id": cell.id} for cell in cells]
    room.hand_in("in/ada.ipynb", json.dumps({"cells": cells}).encode())
    graded = room.grade()
    ada = room.row("ada.ipynb")
    assert ada.entry.work != before
    assert (len(ada.entry.attempts), ada.concerns, ada.total, graded.intake.replaced) == (1, [], 9.5, [])


def test_marks_typed_into_a_table_of_format_1_are_entered(room):
    restore("gradebook-1-class.sql", room.out)
    (room.out / "final_grades.csv").write_text(typed(OLD_TABLE, "roydan_3141_90001_hw.ipynb", "essay", 2))
    assert [row.total for row in room.publish().rows] == [9.5, 7, 0, 9]
    room.mark("ada.ipynb", "essay", 3)
    assert room.import_sheet(OLD_TABLE) == 0


def test_format_2_opens_with_its_choices_rubric_and_decisions(room):
    restore("gradebook-2.sql", room.out)
    ada, bob, cy = room.publish().rows
    assert (ada.points, len(ada.entry.attempts)) == ({"first": 1, "second": 2, "third": 4, "essay": 2.5}, 2)
    assert (bob.points, bob.status) == ({"first": 0, "second": 2, "third": 4, "essay": 1}, "Completed")
    assert cy.status == "Unreadable: cy.ipynb is empty"
    assert all(words in room.feedback("ada.ipynb") for words in ("Names the law", "Bien vu", "Tidy work"))
    room.mark("bob.ipynb", "essay", 3)
    assert room.import_sheet("file,essay,third,first\nbob,1,accept,refuse\n") == 0


def test_a_manifest_of_format_1_opens():
    questions = manifest.parse((STORED / "manifest-1.json").read_bytes()).questions
    assert [entry.sealed for entry in questions] == [True, True, True, False]


@pytest.mark.parametrize(
    ("statement", "cause"), [("PRAGMA user_version = 99", "format 99"), ("CREATE TABLE t (a)", "another program's")]
)
def test_another_database_is_refused_untouched(tmp_path, statement, cause):
    with contextlib.closing(sqlite3.connect(tmp_path / "gradebook.sqlite")) as database:
        database.execute(statement)
    before = (tmp_path / "gradebook.sqlite").read_bytes()
    with pytest.raises(InputError, match=cause):
        Gradebook(tmp_path)
    assert (tmp_path / "gradebook.sqlite").read_bytes() == before
