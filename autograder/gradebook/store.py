"""The gradebook: one SQLite file that holds the work, the results and what people decided."""

import contextlib
import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from autograder.common.errors import InputError
from autograder.model.assignment import Question
from autograder.model.manifest import Manifest
from autograder.model.mark import Mark
from autograder.model.result import Result
from autograder.model.submission import Submission
from autograder.model.work import Work

FILE_NAME = "gradebook.sqlite"
FORMAT = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE files (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE works (digest TEXT PRIMARY KEY, record BLOB NOT NULL, files BLOB NOT NULL);
CREATE TABLE submissions (id TEXT PRIMARY KEY, record BLOB NOT NULL, work TEXT NOT NULL, reported BLOB);
CREATE TABLE results (work TEXT, run TEXT, failed INTEGER NOT NULL, record BLOB NOT NULL, details BLOB NOT NULL,
                      PRIMARY KEY (work, run));
CREATE TABLE marks (entry INTEGER PRIMARY KEY, submission TEXT NOT NULL, question TEXT NOT NULL,
                    record BLOB NOT NULL, entered TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_encode = msgspec.json.encode


@dataclass
class Assignment:
    name: str
    run: str  # results count only if they were made with this zip, these limits and this environment
    questions: list[Question]
    manifest: Manifest | None = None
    confined: bool = True

    @property
    def maximum(self) -> float:
        return round(sum(question.points for question in self.questions), 10)


@dataclass
class Entry:
    submission: Submission
    work: str  # empty if there was nothing to grade
    result: Result | None = None
    reported: dict[str, float] | None = None  # its scores when a run last finished
    marks: dict[str, Mark] = field(default_factory=dict)


class Gradebook:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        path = folder / FILE_NAME
        if not create and not path.is_file():
            raise InputError(f"no gradebook in {folder}: run `autograder grade` with `-o {folder}` first")
        self._database = sqlite3.connect(path, timeout=120, isolation_level=None)
        try:
            version = self._value("PRAGMA user_version")
            if version == 0 and not self._value("SELECT count(*) FROM sqlite_master"):
                self._database.executescript(_SCHEMA)
            elif version != FORMAT:
                raise InputError(f"{path} has format {version}, not {FORMAT}: upgrade notebook-autograder to open it")
        except BaseException:
            self._database.close()
            raise

    def __enter__(self) -> "Gradebook":
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            yield

    def setting(self, name: str, kind: Any) -> Any:
        value = self._value("SELECT value FROM settings WHERE name = ?", name)
        return None if value is None else msgspec.json.decode(value, type=kind)

    def set_setting(self, name: str, value: object) -> None:
        if self._value("SELECT value FROM settings WHERE name = ?", name) != _encode(value):
            self._database.execute("REPLACE INTO settings VALUES (?, ?)", (name, _encode(value)))

    def assignment(self) -> Assignment:
        if (assignment := self.setting("assignment", Assignment)) is None:
            raise InputError(f"nothing has been graded in {self.folder} yet: run `autograder grade`")
        return assignment

    def store_work(self, work: Work) -> str:
        files = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(work.files.items())}
        # A script can be imported by its name. A notebook's name changes nothing.
        digest = hashlib.sha256(_encode([work.cells, files, work.is_script and work.name])).hexdigest()
        if not self._value("SELECT 1 FROM works WHERE digest = ?", digest):
            rows = ((files[name], data) for name, data in work.files.items())
            self._database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", rows)
            self._database.execute(
                "INSERT INTO works VALUES (?, ?, ?)",
                (digest, _encode(replace(work, files={})), _encode(files)),
            )
        return digest

    def work(self, digest: str, *, with_files: bool = False) -> Work:
        record, files = self._database.execute("SELECT record, files FROM works WHERE digest = ?", (digest,)).fetchone()
        work = msgspec.json.decode(record, type=Work)
        for name, file in msgspec.json.decode(files).items() if with_files else ():
            work.files[name] = self._value("SELECT data FROM files WHERE digest = ?", file)
        return work

    def put_submission(self, submission: Submission, work: str) -> None:
        self._database.execute(
            "INSERT INTO submissions VALUES (?1, ?2, ?3, NULL) ON CONFLICT (id) DO UPDATE SET record = ?2, work = ?3",
            (submission.id, _encode(submission), work),
        )

    def merge_renamed(self, old: str, new: str) -> None:
        self._database.execute("UPDATE marks SET submission = ? WHERE submission = ?", (new, old))
        self._database.execute("DELETE FROM submissions WHERE id = ?", (old,))

    def pending(self, run: str) -> list[str]:
        rows = self._database.execute(
            "SELECT DISTINCT work FROM submissions WHERE work != '' AND NOT EXISTS"
            " (SELECT 1 FROM results WHERE results.work = submissions.work AND run = ? AND NOT failed) ORDER BY id",
            (run,),
        )
        return [work for (work,) in rows]

    def save_result(self, work: str, run: str, result: Result) -> None:
        # What only one page needs is kept apart, so that reading a whole class stays light.
        verdicts = {test: [replace(each, message="") for each in cases] for test, cases in result.verdicts.items()}
        light = replace(result, verdicts=verdicts, outputs=[], gradescope={})
        self._database.execute(
            "REPLACE INTO results VALUES (?, ?, ?, ?, ?)",
            (work, run, bool(result.failure), _encode(light), _encode(result)),
        )

    def full_result(self, work: str, run: str) -> Result | None:
        details = self._value("SELECT details FROM results WHERE work = ? AND run = ?", work, run)
        return details and msgspec.json.decode(details, type=Result)

    def finish_run(self, run: str, entries: list[Entry]) -> None:
        scores = [
            (_encode(e.result.scores), e.submission.id)
            for e in entries
            if e.result and not e.result.failure and e.result.scores != e.reported
        ]
        with self.transaction():
            self._database.executemany("UPDATE submissions SET reported = ? WHERE id = ?", scores)
            self._database.execute("DELETE FROM results WHERE run != ?", (run,))

    def add_mark(self, submission: str, question: str, mark: Mark) -> None:
        """Marks are only ever added: the latest counts, and the others are its history."""
        self._database.execute(
            "INSERT INTO marks (submission, question, record) VALUES (?, ?, ?)",
            (submission, question, _encode(mark)),
        )

    def identifiers(self) -> list[str]:
        return [identifier for (identifier,) in self._database.execute("SELECT id FROM submissions")]

    def entries(self, run: str = "", only: str | None = None) -> list[Entry]:
        marks: dict[str, dict[str, Mark]] = defaultdict(dict)
        query = "SELECT submission, question, record FROM marks WHERE ?1 IS NULL OR submission = ?1 ORDER BY entry"
        for submission, question, record in self._database.execute(query, (only,)):
            marks[submission][question] = msgspec.json.decode(record, type=Mark)
        rows = self._database.execute(
            "SELECT id, s.record, s.work, r.record, reported FROM submissions s"
            " LEFT JOIN results r ON r.work = s.work AND run = ?1 WHERE ?2 IS NULL OR id = ?2",
            (run, only),
        )
        return [
            Entry(
                msgspec.json.decode(record, type=Submission),
                work,
                result and msgspec.json.decode(result, type=Result),
                reported and msgspec.json.decode(reported),
                marks[identifier],
            )
            for identifier, record, work, result, reported in rows
        ]

    def _value(self, query: str, *parameters: object) -> Any:
        row = self._database.execute(query, parameters).fetchone()
        return row[0] if row else None
