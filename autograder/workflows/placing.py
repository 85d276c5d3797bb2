"""Whose each grade is, on an LMS's class list. `export` and `push` share this."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from autograder.common.text import Say, listing
from autograder.gradebook import partners, policy_file
from autograder.gradebook.entries import is_absent
from autograder.gradebook.final import require_final
from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.store import Gradebook
from autograder.lms.people import Person, Roster
from autograder.views.overview import class_warnings
from autograder.views.publish import publish

_DRAFT = "a draft that was never submitted; to grade it all the same, pass --allow-drafts"


@dataclass(frozen=True)
class Allowed:
    """What may go to the LMS although it is not settled."""

    unmarked: bool = False
    missing_library: bool = False
    drafts: bool = False


@dataclass
class Placed:
    rows: dict[Person, Row] = field(default_factory=dict)
    left_alone: list[str] = field(default_factory=list)


def final_table(book: Gradebook, allowed: Allowed, say: Say) -> GradeTable:
    table = publish(book, say=say)
    require_final(table, allow_unmarked=allowed.unmarked, allow_missing_library=allowed.missing_library)
    table.require_points()
    return table


def place(folder: Path, table: GradeTable, roster: Roster, allowed: Allowed) -> Placed:
    """Those who have a grade to receive, in the roster's order."""
    matched, placed = match(folder, table, roster), Placed()
    placed.left_alone = matched.left_alone
    for person, row in matched.rows.items():
        is_draft = (person.draft or row.timing.draft) and row.entry.decided("draft") is None
        if not row.has_grade:
            placed.left_alone.append(f"No result: {person.label}: {row.status}")
        elif reason := person.locked or (_DRAFT if is_draft and not allowed.drafts else ""):
            placed.left_alone.append(f"Not changed: {person.label}: {reason}")
        else:
            placed.rows[person] = row
    return placed


def match(folder: Path, table: GradeTable, roster: Roster) -> Placed:
    matched, partners_of = Placed(), partners.read_partners(folder, table.entries)
    claims: dict[Person, list[Row]] = defaultdict(list)
    for row in table.rows:
        people, problems = roster.match(row.submission)
        with policy_file.blaming(folder / partners.FILE_NAME):
            declared = [roster.one(word) for word in partners_of.get(row.submission.id, [])]
        matched.left_alone += [] if declared and not row.submission.lms else problems
        for person in dict.fromkeys([*people, *declared]):
            claims[person].append(row)
    for person in roster.people:
        match [row for row in claims[person] if row.has_grade or not is_absent(row.submission)] or claims[person][:1]:
            case []:
                matched.left_alone.append(f"No submission matched: {person.label}")
            case [row]:
                matched.rows[person] = row
            case rows:
                files = listing([row.submission.file for row in rows])
                matched.left_alone.append(
                    f"Several submissions: {person.label} matches {files}; "
                    f"leave out all but one, with `autograder attempts {folder} FILE --use none`"
                )
    return matched


def grade_out_of(table: GradeTable, row: Row, maximum: float | None, *, takes_bonus: bool) -> float:
    grade = round(table.scaled(row, maximum) + 1e-9, 2)
    return grade if takes_bonus or not maximum else min(grade, maximum)


def warnings(table: GradeTable, placed: Placed, *, takes_bonus: bool) -> list[str]:
    above = [each.label for each, row in placed.rows.items() if not takes_bonus and (row.grade or 0) > table.out_of]
    ungrouped = [each.label for each in placed.rows if each.is_ungrouped]
    lists = {
        "The LMS takes no grade above its maximum, so the bonus is cut for": above,
        "The LMS makes one team of all who have no group, so check that these worked together:": (
            ungrouped if len(ungrouped) > 1 else []
        ),
    }
    return [*class_warnings(table), *(f"{text} {listing(names)}." for text, names in lists.items() if names)]
