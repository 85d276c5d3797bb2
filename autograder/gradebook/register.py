"""Enters what intake found. A row is replaced only by the same student's newer work, and never dropped."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.gradebook.store import Entry, Gradebook
from autograder.model.submission import Submission
from autograder.model.work import Work


@dataclass
class Registered:
    replaced: list[str] = field(default_factory=list)
    kept_from_before: list[str] = field(default_factory=list)
    passed_over: list[tuple[str, str]] = field(default_factory=list)


def register(book: Gradebook, found: Iterable[tuple[Submission, Work | None]], origins: set[str]) -> Registered:
    outcome = Registered()
    known = {entry.submission.id: entry for entry in book.entries()}
    before, seen = set(known), set()
    for submission, work in found:
        digest = book.store_work(work) if work else ""
        _tell_apart(submission, known, origins)
        seen.add(submission.id)
        if other := known.get(submission.id):
            if _is_older(submission, other.submission):
                outcome.passed_over.append((submission.file, "another attempt counts"))
                continue
            if other.work != digest:
                outcome.replaced.append(submission.file)
        if other is None or (other.submission, other.work) != (submission, digest):
            book.put_submission(submission, digest)
        known[submission.id] = Entry(submission, digest)
    arrived = {(e.submission.origin, e.work): e.submission for id, e in known.items() if id not in before and e.work}
    for old in (known[identifier] for identifier in sorted(before - seen)):
        renamed = arrived.pop((old.submission.origin, old.work), None)
        if renamed and not old.submission.lms:
            book.merge_renamed(old.submission.id, renamed.id)
        else:
            outcome.kept_from_before.append(old.submission.file)
    return outcome


def _tell_apart(new: Submission, known: dict[str, Entry], origins: set[str]) -> None:
    """Plain files do not say whose they are, so one name can be two people: put a folder in front of it.

    That is so when the name is in two PATHs of one run, or in two files that were given singly.
    """
    old = known[new.id].submission if new.id in known else new
    if new.lms or new.origin == old.origin:
        return
    is_other = old.origin in origins or (Path(old.origin).is_file() and Path(new.origin).is_file())
    origin = Path(new.origin)
    folders = (origin.parent if origin.is_file() else origin).parts
    for depth in range(1, len(folders) + 1):
        prefix = Path(*folders[-depth:]).as_posix()
        identifier = f"file:{prefix}/{new.id.removeprefix('file:')}"
        if known[identifier].submission.origin == new.origin if identifier in known else is_other:
            new.id, new.file = identifier, f"{prefix}/{new.file}"
            return


def _is_older(new: Submission, old: Submission) -> bool:
    return bool(new.submitted and old.submitted and new.submitted.timestamp() < old.submitted.timestamp())
