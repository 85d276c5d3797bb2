"""Enters what intake found. Every attempt is kept, and one that was seen before is not counted twice."""

import functools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from autograder.gradebook.entries import in_order, is_absent, read_entries
from autograder.gradebook.identity import identify, join_pull_and_download, require_whole_submissions
from autograder.gradebook.store import Attempt, Gradebook
from autograder.lms.classlist import name_letters
from autograder.model.submission import Submission
from autograder.model.work import Work


@dataclass
class Registered:
    """Lists of files, for the summary."""

    replaced: list[str] = field(default_factory=list)  # a new attempt counts instead of an earlier one
    kept_from_before: list[str] = field(default_factory=list)  # in the gradebook, but not in this run's PATHs
    told_apart: list[str] = field(default_factory=list)  # named like another's file, and given a row of their own
    passed_over: list[tuple[str, str]] = field(default_factory=list)  # each with the reason


def register(
    book: Gradebook, found: Iterable[tuple[Submission, Work | None]], origins: set[str], assignment: str
) -> Registered:
    outcome, known = Registered(), book.arrivals()
    require_whole_submissions(known, origins)
    counted_before = {entry.submission.id: entry.attempt.number for entry in read_entries(book, "")}
    seen: dict[str, set[int]] = {}
    by_name = defaultdict(list)
    for arrivals in known.values():
        by_name[_name(arrivals[0].submission)].append(arrivals)
    for submission, work in found:
        digest, given_id = book.store_work(work) if work else "", submission.id
        same = functools.partial(_has_content, book, digest)
        if not submission.lms:
            identify(submission, work, known, origins, assignment, same)
        elif given_id not in known:
            join_pull_and_download(submission, by_name[_name(submission)], same)
        if submission.id not in known:
            outcome.told_apart += [submission.file] * (submission.id != given_id)
            by_name[_name(submission)].append(known.setdefault(submission.id, []))
        number = _enter(book, submission, digest, known[submission.id])
        seen.setdefault(submission.id, set()).add(number)
    for entry in read_entries(book, ""):
        identifier, counted = entry.submission.id, entry.attempt.number
        if entry.is_left_out:
            outcome.passed_over += [(entry.submission.file, "left out by staff")] * (identifier in seen)
        elif identifier not in seen:
            outcome.kept_from_before.append(entry.submission.file)
        else:
            outcome.replaced += [entry.submission.file] * (counted_before.get(identifier, counted) != counted)
            others = (each for each in entry.attempts if each.number in seen[identifier] - {counted})
            outcome.passed_over += [(each.submission.file, "another attempt counts") for each in others]
    return outcome


def _name(submission: Submission) -> tuple[str, str]:
    return submission.lms, name_letters(submission.who)


def _enter(book: Gradebook, submission: Submission, work: str, arrivals: list[Attempt]) -> int:
    """Return the attempt's number."""
    same = _same_attempt(book, submission, work, arrivals)
    number = same.number if same else len({each.number for each in arrivals}) + 1
    if same and not submission.submitted:  # a download that tells less than an earlier one
        earlier = same.submission
        told = ("submitted", "due", "extension", "address", "students", "draft")
        submission = replace(submission, **{name: getattr(earlier, name) for name in told if earlier.submitted})
    if not same or (same.submission, same.work) != (submission, work):
        arrivals.append(book.add_attempt(number, submission, work))
    return number


def _same_attempt(book: Gradebook, new: Submission, work: str, arrivals: list[Attempt]) -> Attempt | None:
    """Work that was handed in, changed and then handed in again as it first was is a new attempt."""
    if is_absent(new):
        return next((each for each in reversed(arrivals) if is_absent(each.submission)), None)
    attempts = in_order(arrivals)
    from_here = [each for each in arrivals if (each.submission.origin, each.submission.file) == (new.origin, new.file)]
    candidates = {each.number for each in (*from_here[-1:], *attempts[-1:])}
    for attempt in reversed(attempts):
        old = attempt.submission
        is_then = old.submitted == new.submitted if old.submitted and new.submitted else attempt.number in candidates
        if is_then and not is_absent(old) and _has_content(book, work, attempt):
            return attempt
    return None


def _has_content(book: Gradebook, work: str, attempt: Attempt) -> bool:
    return work == attempt.work or book.content(work) == book.content(attempt.work)
