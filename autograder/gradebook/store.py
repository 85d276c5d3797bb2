"""The gradebook: one SQLite file that holds the work, the results and what people decided. It only ever adds."""

import contextlib
import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from autograder.common.errors import InputError
from autograder.gradebook import log, schema
from autograder.gradebook.answers import content_digest, saved_passes
from autograder.gradebook.log import Conflict, Record, Topic, Value
from autograder.model.assignment import Assignment
from autograder.model.result import Result
from autograder.model.submission import Submission
from autograder.model.work import Work

FILE_NAME = "gradebook.sqlite"
_encode, _decode = msgspec.json.encode, msgspec.json.decode


@dataclass(frozen=True)
class Attempt:
    number: int  # from 1, in the order in which they reached the gradebook
    submission: Submission
    work: str  # empty if there was nothing to grade
    received: datetime


class Revision(NamedTuple):
    """The last row of each table that bears on a grade. Since rows are only added, equal means unchanged."""

    attempts: int
    results: int
    log: int


class Gradebook:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        path = folder / FILE_NAME
        if not create and not path.is_file():
            raise InputError(f"no gradebook in {folder}: run `autograder grade` with `-o {folder}` first")
        self._database = sqlite3.connect(path, timeout=120, isolation_level=None)
        try:
            schema.bring_up_to_date(self._database, path)
        except BaseException:
            self._database.close()
            raise

    def __enter__(self) -> "Gradebook":
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    @contextlib.contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[None]:
        """All or nothing, on one state of the gradebook. Inside another transaction, it is part of that one."""
        if self._database.in_transaction:
            yield
            return
        self._database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        with self._database:
            yield

    def revision(self) -> Revision:
        return Revision(*(self._value(f"SELECT max(number) FROM {table}") or 0 for table in Revision._fields))

    # The log

    def add(
        self,
        topic: Topic[Value],
        value: Value,
        *,
        submission: str = "",
        key: str = "",
        author: str = "",
        replaces: int | None = None,
    ) -> Record[Value]:
        """Add a record, unless the latest says the same.

        `replaces` is the number of the record that the author last saw, or 0 for none. If another has come since,
        this raises Conflict. Repeating a call that succeeded returns its record, so it is safe to retry.
        """
        with self.transaction():
            query = "topic = ? AND submission = ? AND key = ? ORDER BY number DESC LIMIT 1"
            current = next(self._records(topic, query, submission, key), None)
            latest = current.number if current else 0
            if current and current.value == value:
                return current
            if replaces not in (None, latest):
                for record in self.history(topic, submission, key):
                    if (record.replaces, record.author, record.value) == (replaces, author, value):
                        return record
                raise Conflict(current)
            now = datetime.now(UTC)
            row = (topic.name, submission, key, _encode(value), author, now.isoformat(), latest)
            number = self._database.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
            return Record(number or 0, submission, key, value, author, now, latest)

    def get(self, topic: Topic[Value], submission: str = "", key: str = "") -> Value | None:
        query = "topic = ? AND submission = ? AND key = ? ORDER BY number DESC LIMIT 1"
        return next((record.value for record in self._records(topic, query, submission, key)), None)

    def latest(self, topic: Topic[Value], submission: str | None = None) -> list[Record[Value]]:
        """The record that counts under each key, of one submission or of all, in the order the keys first came."""
        where, parameters = _only(submission)
        query = f"SELECT max(number) last, min(number) first FROM log WHERE topic = ? {where} GROUP BY submission, key"
        return list(self._records(topic, "true ORDER BY first", *parameters, joined=f"({query}) ON number = last"))

    def history(
        self, topic: Topic[Value], submission: str | None = None, key: str | None = None
    ) -> list[Record[Value]]:
        """Oldest first. None stands for every submission, or every key."""
        where, parameters = _only(submission)
        records = self._records(topic, f"topic = ? {where} ORDER BY number", *parameters)
        return [record for record in records if key in (None, record.key)]

    def added_since(self, revision: Revision) -> list[tuple[str, str]]:
        """The topic's name and the submission of each newer record."""
        return self._database.execute("SELECT topic, submission FROM log WHERE number > ?", (revision.log,)).fetchall()

    def assignment(self) -> Assignment:
        if (assignment := self.get(log.ASSIGNMENT)) is None:
            raise InputError(f"nothing has been graded in {self.folder} yet: run `autograder grade`")
        return assignment

    # What was handed in

    def store_work(self, work: Work) -> str:
        files = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(work.files.items())}
        # A script can be imported by its name. A notebook's name changes nothing.
        digest = hashlib.sha256(_encode([work.cells, files, work.is_script and work.name])).hexdigest()
        with self.transaction():
            if not self.content(digest):
                for name, data in work.files.items():
                    self._store_file(files[name], data)
                record = _encode(replace(work, files={}))
                self._database.execute("INSERT INTO works VALUES (?, ?, ?)", (digest, record, _encode(files)))
                facts = (digest, content_digest(work, files), _encode(saved_passes(work)))
                self._database.execute("INSERT INTO contents VALUES (?, ?, ?)", facts)
        return digest

    def work(self, digest: str, *, with_files: bool = False) -> Work:
        work = _decode(self._value("SELECT record FROM works WHERE digest = ?", digest), type=Work)
        if with_files:
            work.files = {name: self.file(file) for name, file in self.files_of(digest).items()}
        return work

    def files_of(self, work: str) -> dict[str, str]:
        """The digest of each file that came with a work, by name."""
        return _decode(self._value("SELECT files FROM works WHERE digest = ?", work))

    def file(self, digest: str) -> bytes:
        row = self._value("SELECT rowid FROM files WHERE digest = ?", digest)
        with self._database.blobopen("files", "data", row, readonly=True) as blob:
            return blob.read()

    def saved_passes(self, work: str) -> list[str]:
        return _decode(self._value("SELECT saved_passes FROM contents WHERE work = ?", work))

    def content(self, work: str) -> str:
        """Equal for works in which the student wrote the same. Empty if there is no such work."""
        return self._value("SELECT content FROM contents WHERE work = ?", work) or ""

    def add_attempt(self, number: int, submission: Submission, work: str) -> Attempt:
        attempt = Attempt(number, submission, work, datetime.now(UTC))
        row = (submission.id, number, _encode(submission), work, attempt.received.isoformat())
        self._database.execute("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?)", row)
        return attempt

    def arrivals(self, submission: str | None = None) -> dict[str, list[Attempt]]:
        """For each submission, every form in which its attempts were seen, oldest first."""
        where, parameters = _only(submission)
        query = f"SELECT submission, attempt, record, work, received FROM attempts WHERE true {where} ORDER BY number"
        found = defaultdict(list)
        for identifier, number, record, work, received in self._database.execute(query, parameters):
            attempt = Attempt(number, _decode(record, type=Submission), work, datetime.fromisoformat(received))
            found[identifier].append(attempt)
        return dict(found)

    # Results

    def save_result(self, work: str, run: str, result: Result) -> None:
        # What only one page needs is kept apart, so that reading a whole class stays light.
        verdicts = {test: [replace(each, message="") for each in cases] for test, cases in result.verdicts.items()}
        light = replace(result, verdicts=verdicts, outputs=[], gradescope={}, traceback="")
        row = (work, run, bool(result.failure), _encode(light), _encode(result))
        self._database.execute("INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?)", row)

    def result(self, work: str, run: str) -> Result | None:
        """Without the tests' messages, the cells' outputs or Gradescope's file."""
        return self._result("record", work, run)

    def full_result(self, work: str, run: str) -> Result | None:
        return self._result("details", work, run)

    def ungraded(self, run: str) -> dict[str, str]:
        """The work of each attempt that has no result, or only a failure, with the name of a file that held it."""
        rows = self._database.execute(
            "SELECT work, record FROM attempts WHERE work != ''"
            " AND number IN (SELECT max(number) FROM attempts GROUP BY submission, attempt)"
            " AND work NOT IN (SELECT work FROM results WHERE run = ? AND NOT failed) ORDER BY submission",
            (run,),
        )
        return {work: _decode(record, type=Submission).file for work, record in rows}

    # The files that we wrote in OUT

    def published(self, name: str) -> list[tuple[str, str]]:
        """The digest of each version, and what it was made from."""
        return self._database.execute("SELECT digest, source FROM published WHERE name = ?", (name,)).fetchall()

    def published_names(self) -> set[str]:
        return {name for (name,) in self._database.execute("SELECT DISTINCT name FROM published")}

    def add_published(self, versions: Iterable[tuple[str, str, str]]) -> None:
        with self.transaction():
            self._database.executemany("INSERT OR IGNORE INTO published VALUES (?, ?, ?)", versions)

    def _store_file(self, digest: str, data: bytes) -> None:
        """Through a blob, since a parameter would be copied twice, and a file can be 500 MB."""
        added = self._database.execute("INSERT OR IGNORE INTO files VALUES (?, zeroblob(?))", (digest, len(data)))
        if added.rowcount and added.lastrowid:
            with self._database.blobopen("files", "data", added.lastrowid) as blob:
                blob.write(data)

    def _result(self, column: str, work: str, run: str) -> Result | None:
        query = f"SELECT {column} FROM results WHERE run = ? AND work = ? ORDER BY number DESC LIMIT 1"
        record = self._value(query, run, work)
        return record and _decode(record, type=Result)

    def _records(self, topic: Topic[Value], where: str, *parameters: str, joined: str = "") -> Iterator[Record[Value]]:
        tables = f"log JOIN {joined}" if joined else "log"
        query = f"SELECT number, submission, key, value, author, time, replaces FROM {tables} WHERE {where}"
        decode = msgspec.json.Decoder(topic.type).decode
        for number, submission, key, value, author, time, replaces in self._database.execute(
            query, (topic.name, *parameters)
        ).fetchall():
            yield Record(number, submission, key, decode(value), author, datetime.fromisoformat(time), replaces)

    def _value(self, query: str, *parameters: object) -> Any:
        row = self._database.execute(query, parameters).fetchone()
        return row[0] if row else None


def _only(submission: str | None) -> tuple[str, tuple[str, ...]]:
    return ("", ()) if submission is None else ("AND submission = ?", (submission,))
