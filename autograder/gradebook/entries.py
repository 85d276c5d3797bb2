"""All that the gradebook holds on each submission, and which of its attempts counts."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from autograder.gradebook import log
from autograder.gradebook.log import Record, Topic, Value
from autograder.gradebook.store import Attempt, Gradebook
from autograder.lms.people import Directory
from autograder.model.mark import Choice, Decision, Mark
from autograder.model.result import Result
from autograder.model.submission import Submission


@dataclass
class Entry:
    attempts: list[Attempt]  # the earliest hand-in first
    attempt: Attempt  # the one that counts
    choice: Choice | None = None  # if a person chose it
    result: Result | None = None
    marks: dict[str, Record[Mark]] = field(default_factory=dict)  # by question
    decisions: dict[str, Record[Decision]] = field(default_factory=dict)  # by concern
    remark: Record[str] | None = None

    @property
    def submission(self) -> Submission:
        return self.attempt.submission

    @property
    def work(self) -> str:
        return self.attempt.work

    @property
    def newest(self) -> int:
        return max(attempt.number for attempt in self.attempts)

    @property
    def is_left_out(self) -> bool:
        """A person took the row out of the table, and nothing has been handed in since."""
        return self.choice == Choice(0, self.newest)

    def mark(self, question: str) -> Mark:
        return self.marks[question].value if question in self.marks else Mark()

    def decided(self, concern: str) -> bool | None:
        """Whether a person accepted or refused, for the attempt that counts."""
        record = self.decisions.get(concern)
        return record.value.accepted if record and record.value.attempt == self.attempt.number else None


def read_entries(book: Gradebook, run: str, only: str | None = None) -> list[Entry]:
    def by_submission(topic: Topic[Value]) -> dict[str, dict[str, Record[Value]]]:
        records: dict[str, dict[str, Record[Value]]] = defaultdict(dict)
        for record in book.latest(topic, only):
            records[record.submission][record.key] = record
        return records

    marks, decisions = by_submission(log.MARKS), by_submission(log.DECISIONS)
    choices, remarks = by_submission(log.CHOICES), by_submission(log.REMARKS)
    entries = []
    for identifier, arrivals in book.arrivals(only).items():
        attempts = in_order(arrivals)
        choice = next((each.value for each in choices[identifier].values() if each.value.attempt is not None), None)
        chosen = next((each for each in attempts if choice and each.number == choice.attempt), None)
        attempt = chosen or latest_with_work(attempts)
        result = book.result(attempt.work, run)
        remark = remarks[identifier].get("")
        entries.append(Entry(attempts, attempt, choice, result, marks[identifier], decisions[identifier], remark))
    return entries


def directory_of(entries: list[Entry]) -> Directory:
    """It finds a student by any file that they handed in, and not only by the one that counts."""
    return Directory([attempt.submission for entry in entries for attempt in entry.attempts])


def in_order(arrivals: list[Attempt]) -> list[Attempt]:
    """Each attempt as it was last seen, in the order of their times where both are known, or else of their arrival."""
    latest: dict[int, Attempt] = {}
    for each in arrivals:
        latest[each.number] = replace(each, received=latest[each.number].received) if each.number in latest else each
    ordered: list[Attempt] = []
    for attempt in latest.values():
        later = (at for at, other in enumerate(ordered) if _is_before(attempt.submission, other.submission))
        ordered.insert(next(later, len(ordered)), attempt)
    return [attempt for attempt in ordered if not is_absent(attempt.submission)] or ordered[-1:]


def is_absent(submission: Submission) -> bool:
    """The LMS listed the student as having handed in nothing."""
    return submission.problem is not None and submission.problem.kind == "no submission"


def latest_with_work(attempts: list[Attempt]) -> Attempt:
    return next((attempt for attempt in reversed(attempts) if attempt.work), attempts[-1])


def _is_before(one: Submission, other: Submission) -> bool:
    return bool(one.submitted and other.submitted and one.submitted.timestamp() < other.submitted.timestamp())
