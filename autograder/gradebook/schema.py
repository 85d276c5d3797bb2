"""The gradebook's tables, and the migration from each earlier format."""

import contextlib
import hashlib
import sqlite3
from pathlib import Path

import msgspec

from autograder.common.errors import InputError
from autograder.common.files import replacing, unused_name
from autograder.gradebook import columns
from autograder.gradebook.answers import content_digest
from autograder.model.work import Work

FORMAT = 2
BACKUP_NAME = "gradebook-format-1.sqlite"
_TABLES = {
    "files": "digest TEXT PRIMARY KEY, data BLOB NOT NULL",
    "works": "digest TEXT PRIMARY KEY, record BLOB NOT NULL, files BLOB NOT NULL",
    # Works with one content differ only in what a student's editor saved beside the answers.
    "contents": "work TEXT PRIMARY KEY, content TEXT NOT NULL, saved_passes BLOB NOT NULL",
    # A later row for the same attempt is that attempt seen again, with another name, place or due date.
    "attempts": "number INTEGER PRIMARY KEY, submission TEXT NOT NULL, attempt INTEGER NOT NULL,"
    " record BLOB NOT NULL, work TEXT NOT NULL, received TEXT NOT NULL",
    "results": "number INTEGER PRIMARY KEY, work TEXT NOT NULL, run TEXT NOT NULL, failed INTEGER NOT NULL,"
    " record BLOB NOT NULL, details BLOB NOT NULL",
    "log": "number INTEGER PRIMARY KEY, topic TEXT NOT NULL, submission TEXT NOT NULL, key TEXT NOT NULL,"
    " value BLOB NOT NULL, author TEXT NOT NULL, time TEXT NOT NULL, replaces INTEGER NOT NULL",
    # Every version of a file that we wrote in OUT, and what it was made from.
    "published": "name TEXT, digest TEXT, source TEXT, PRIMARY KEY (name, digest, source)",
}
_INDEXES = {"attempts": "submission", "results": "run, work", "log": "topic, submission, key"}


def bring_up_to_date(database: sqlite3.Connection, path: Path) -> None:
    if _format(database, path) == FORMAT:
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        version = _format(database, path)  # another process may have been first
        if version == 0:
            _create(database)
        elif version == 1:
            _back_up(path)
            _migrate_format_1(database, path.parent)


def _format(database: sqlite3.Connection, path: Path) -> int:
    version, tables = database.execute(
        "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
    ).fetchone()
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, not {FORMAT}: upgrade notebook-autograder to open it")
    if version < 1 and tables:
        raise InputError(f"{path} is another program's database: move it, or choose another folder")
    return version


def _create(database: sqlite3.Connection) -> None:
    for table, definition in _TABLES.items():
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({definition})")
        for change in ("UPDATE", "DELETE"):
            database.execute(
                f"CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table}"
                " BEGIN SELECT RAISE(ABORT, 'the gradebook only ever adds'); END"
            )
    for table, indexed in _INDEXES.items():
        database.execute(f"CREATE INDEX {table}_index ON {table} ({indexed})")
    database.execute(f"PRAGMA user_version = {FORMAT}")


def _back_up(path: Path) -> None:
    with (
        replacing(unused_name(path.with_name(BACKUP_NAME)), like=path) as draft,
        contextlib.closing(sqlite3.connect(path)) as source,
        contextlib.closing(sqlite3.connect(draft)) as copy,
    ):
        source.backup(copy)


def _migrate_format_1(database: sqlite3.Connection, folder: Path) -> None:
    """Works keep their digests, since marks and results refer to them."""
    database.execute("ALTER TABLE results RENAME TO old_results")
    _create(database)
    database.execute("INSERT INTO results SELECT NULL, work, run, failed, record, details FROM old_results")
    for digest, record, files in database.execute("SELECT digest, record, files FROM works"):
        content = content_digest(msgspec.json.decode(record, type=Work), msgspec.json.decode(files))
        database.execute("INSERT INTO contents VALUES (?, ?, '[]')", (digest, content))
    now = "strftime('%Y-%m-%dT%H:%M:%SZ')"
    for identifier, record, work in database.execute("SELECT id, record, work FROM submissions ORDER BY rowid"):
        submission = msgspec.json.decode(record)
        label, _, detail = submission["problem"].partition(": ")
        submission["problem"] = {"kind": label.lower(), "detail": detail} if label else None
        if not submission["flagged_late"] and submission["lms"] != "canvas":  # only Canvas said "on time"
            submission["flagged_late"] = None
        database.execute(
            f"INSERT INTO attempts VALUES (NULL, ?, 1, ?, ?, {now})",
            (identifier, msgspec.json.encode(submission), work),
        )
    settings = {name: msgspec.json.decode(value) for name, value in database.execute("SELECT * FROM settings")}
    assignment = settings.get("assignment", {"run": "", "questions": []})
    _migrate_marks(database, assignment["run"], {each["name"]: each["points"] for each in assignment["questions"]})
    database.execute(
        f"INSERT INTO log SELECT NULL, name, '', '', value, '', {now}, 0 FROM settings WHERE name != 'published'"
        f" UNION ALL SELECT NULL, 'reported', id, '', reported, '', {now}, 0 FROM submissions WHERE reported NOTNULL"
    )
    for name in (*settings.get("published", ()), "changes.csv"):
        if (folder / name).is_file():
            digest = hashlib.sha256((folder / name).read_bytes()).hexdigest()
            database.execute("INSERT INTO published VALUES (?, ?, '')", (name, digest))
    if "published" in settings:  # with no digest, the table is taken as edited, so that marks typed into it are found
        database.execute("INSERT INTO published VALUES (?, '', '')", (columns.FILE_NAME,))
    for table in ("settings", "submissions", "marks", "old_results"):
        database.execute(f"DROP TABLE {table}")


def _migrate_marks(database: sqlite3.Connection, run: str, maxima: dict[str, float]) -> None:
    """Format 1 kept neither the maximum nor the score that a mark replaced, so today's stand in."""
    results = database.execute("SELECT work, record FROM results WHERE run = ?", (run,))
    scores = {work: msgspec.json.decode(record)["scores"] for work, record in results}
    latest: dict[tuple[str, str], int] = {}
    for number, submission, question, record, entered in database.execute("SELECT * FROM marks ORDER BY entry"):
        mark = msgspec.json.decode(record)
        maximum = max(maxima[question], mark["points"] or 0) if question in maxima else None
        mark |= {"maximum": maximum, "automatic": scores.get(mark["work"], {}).get(question)}
        time, replaces = f"{entered.replace(' ', 'T')}Z", latest.get((submission, question), 0)
        database.execute(
            "INSERT INTO log VALUES (?, 'mark', ?, ?, ?, '', ?, ?)",
            (number, submission, question, msgspec.json.encode(mark), time, replaces),
        )
        latest[submission, question] = number
