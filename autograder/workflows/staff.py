"""What staff enter from the command line: a sheet of marks, a decision, or the choice of an attempt."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from autograder.common.errors import InputError
from autograder.common.text import Say, fold
from autograder.gradebook import columns, mark_sheet, marks
from autograder.gradebook.concerns import Concern, Kind
from autograder.gradebook.entries import Entry, directory_of
from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.scoring import question_named
from autograder.gradebook.store import Attempt, Gradebook
from autograder.model.result import Result
from autograder.views.publish import has_edited_table, publish

_ACTIONS = {"accept": True, "refuse": False, "dismiss": True, "reopen": None}


@dataclass
class Attempts:
    entry: Entry
    results: list[tuple[Attempt, Result | None]]  # the earliest first


def import_sheet(out: Path, sheet: Path, say: Say = print) -> tuple[int, list[str]]:
    """Return how many marks changed, and the sheet's columns that were not used."""
    with Gradebook(out) as book:
        if has_edited_table(book) and sheet.resolve() != (out / columns.FILE_NAME).resolve():
            publish(book, table_only=True, say=say)
        imported = mark_sheet.import_marks(book, sheet)
        publish(book, say=say)
    if imported.outdated:
        say(imported.why_outdated(sheet.name))
    return imported.entered, imported.unused


def review(
    out: Path, who: str = "", question: str = "", kind: str = "", action: str = "", say: Say = print
) -> list[tuple[Row, Concern]]:
    """What needs a look, worst first. An `action` is taken on all of it: accept, refuse, dismiss, or reopen."""
    if action and action not in _ACTIONS:
        raise InputError(f"{action!r} is not an action: choose among {', '.join(_ACTIONS)}")
    with Gradebook(out) as book:
        table = publish(book, say=say)
        chosen = _selected(table, who, question, kind, handled=action == "reopen")
        if not action:
            return chosen
        if action in ("accept", "refuse") and chosen and not any(each.is_choice for _, each in chosen):
            raise InputError(f"there is nothing to {action} there, since no score depends on it: use --dismiss")
        if action == "dismiss" and chosen and all(each.is_choice for _, each in chosen):
            raise InputError("a score depends on that, so it cannot be dismissed: use --accept or --refuse")
        if action != "reopen":
            chosen = [
                (row, each) for row, each in chosen if each.can_be_decided and each.is_choice == (action != "dismiss")
            ]
        if not chosen:
            raise InputError(f"there is nothing to {action} there: `autograder review {out}` lists what is open")
        with book.transaction():
            for row, concern in chosen:
                marks.decide(book, row, concern, _ACTIONS[action], author=marks.login())
        publish(book, earlier=table, say=say)
    return chosen


def attempts(out: Path, who: str = "", use: str = "", say: Say = print) -> list[Attempts]:
    """One student's attempts, or those of all who have several or were left out.

    `use` chooses the one that counts: its place from 1, "latest", or "none" to leave the submission out.
    """
    with Gradebook(out) as book:
        table = publish(book, say=say)
        if use:
            if not who:
                raise InputError("say whose attempt to use: give a name, a number or a file")
            entry = _find(table, who)
            numbers = {str(place): attempt.number for place, attempt in enumerate(entry.attempts, 1)}
            choices: dict[str, int | None] = {**numbers, "latest": None, "none": 0}
            if use.lower() not in choices:
                raise InputError(f"{use!r} is not one of these attempts: choose among {', '.join(choices)}")
            marks.choose_attempt(book, entry, choices[use.lower()], author=marks.login())
            table = publish(book, say=say)
        several = [row.entry for row in table.rows if len(row.entry.attempts) > 1]
        return [
            Attempts(entry, [(each, book.result(each.work, table.assignment.run)) for each in entry.attempts])
            for entry in ([_find(table, who)] if who else [*several, *table.left_out])
        ]


def _selected(table: GradeTable, who: str, question: str, kind: str, *, handled: bool) -> list[tuple[Row, Concern]]:
    question, kind = question and question_named(question, table.assignment), fold(kind)
    if kind and kind not in get_args(Kind):
        kinds = ", ".join(each.replace(" ", "-") for each in get_args(Kind))
        raise InputError(f"{kind!r} is not a kind: choose among {kinds}")
    entry = _find(table, who) if who else None
    concerns = [(row, each) for row in table.rows for each in row.handled] if handled else table.needing_a_look
    return [
        (row, concern)
        for row, concern in concerns
        if (entry is None or entry is row.entry) and kind in ("", concern.kind) and question in ("", *concern.questions)
    ]


def _find(table: GradeTable, who: str) -> Entry:
    identifier = directory_of(table.entries).one(who).id
    return next(entry for entry in table.entries if entry.submission.id == identifier)
