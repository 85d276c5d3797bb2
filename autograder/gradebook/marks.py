"""What people enter: marks, remarks, decisions and the choice of an attempt.

`replaces` is the number of the record that the author last saw: see `Gradebook.add`.
"""

import getpass
import math
from dataclasses import replace

from autograder.common.errors import InputError
from autograder.gradebook import log
from autograder.gradebook.arithmetic import automatic_score
from autograder.gradebook.concerns import Concern
from autograder.gradebook.entries import Entry
from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.log import Record
from autograder.gradebook.store import Gradebook
from autograder.model.mark import Choice, Decision, Mark

_MOST_CHARACTERS = 20_000


def login() -> str:
    """The author of what is entered by someone who gave no name."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # in a container, a user may have no name
        return "staff"


def enter_mark(
    book: Gradebook, table: GradeTable, row: Row, name: str, mark: Mark, *, author: str, replaces: int | None = None
) -> Record[Mark]:
    """Check a mark, and store it with the maximum and the score that it was given against.

    Unless it names the work that the person saw, it is taken to be for the attempt that counts.
    """
    question = table.assignment.question(name)
    if question is None:
        raise InputError(f"{name} is not a question of this assignment")
    if mark.points is not None and not 0 <= mark.points <= question.points:
        raise InputError(f"{name} takes 0 to {question.points:g} points, not {mark.points:g}")
    if mark.points is not None and (mark.items or mark.adjustment is not None):
        raise InputError(f"give {name} either its points or rubric items, not both")
    if mark.adjustment is not None and not (math.isfinite(mark.adjustment) and abs(mark.adjustment) <= question.points):
        raise InputError(f"an adjustment of {name} is from -{question.points:g} to {question.points:g} points")
    if not table.rules.rubrics[name].items.keys() >= set(mark.items):
        raise InputError(f"the rubric of {name} has no such item")
    automatic = automatic_score(row.entry, name)
    is_held = row.entry.result is not None and name in row.entry.result.scores and automatic is None
    if mark.gives_points and not question.manual and not is_held and not mark.reason.strip():
        raise InputError(f"overriding the automatic score of {name} needs a reason")
    _check_length(mark.comment + mark.reason, f"the comment on {name}")
    mark = replace(mark, work=mark.work or row.entry.work, maximum=question.points, automatic=automatic)
    return book.add(log.MARKS, mark, submission=row.submission.id, key=name, author=author, replaces=replaces)


def enter_comment(book: Gradebook, row: Row, name: str, text: str, *, author: str) -> Record[Mark]:
    """Change only the comment, so that points given for another answer or maximum stay flagged."""
    _check_length(text, f"the comment on {name}")
    old = row.entry.mark(name)
    mark = replace(old if old.gives_points else Mark(work=row.entry.work), comment=text, action="")
    return book.add(log.MARKS, mark, submission=row.submission.id, key=name, author=author)


def enter_remark(book: Gradebook, row: Row, text: str, *, author: str, replaces: int | None = None) -> Record[str]:
    _check_length(text, "the remark")
    return book.add(log.REMARKS, text, submission=row.submission.id, author=author, replaces=replaces)


def decide(
    book: Gradebook, row: Row, concern: Concern, accepted: bool | None, *, author: str, replaces: int | None = None
) -> Record[Decision]:
    """Accept or refuse; either dismisses a concern that is not a choice. None opens it again."""
    if not concern.can_be_decided:
        raise InputError(f"{row.submission.file} has not been graded: run `autograder grade` again")
    decision = Decision(accepted, row.entry.attempt.number)
    return book.add(
        log.DECISIONS, decision, submission=row.submission.id, key=concern.key, author=author, replaces=replaces
    )


def choose_attempt(book: Gradebook, entry: Entry, number: int | None, *, author: str) -> Record[Choice]:
    """By `Attempt.number`. None goes back to the latest with a notebook, and 0 leaves the submission out."""
    if number and all(attempt.number != number for attempt in entry.attempts):
        raise InputError(f"{entry.submission.file} has no such attempt")
    return book.add(log.CHOICES, Choice(number, entry.newest), submission=entry.submission.id, author=author)


def _check_length(text: str, label: str) -> None:
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"{label} is longer than {_MOST_CHARACTERS} characters")
