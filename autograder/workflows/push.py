"""Sends grades and feedback pages to the LMS's site. It replaces no grade but one that it sent itself."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autograder.common.errors import InputError
from autograder.common.text import Say
from autograder.gradebook.grades import GradeTable
from autograder.gradebook.log import Topic
from autograder.gradebook.store import Gradebook
from autograder.lms.site import Account, Page, Site, same_grade
from autograder.lms.systems import roster_of
from autograder.views import feedback, words
from autograder.workflows import sending
from autograder.workflows.placing import Allowed, final_table, grade_out_of, place, warnings
from autograder.workflows.sending import Change, Pushed, Sent

SENT = Topic("sent to the LMS", Sent)  # keyed by account
_EVERYONE = "all"


@dataclass(frozen=True)
class Options:
    write: bool
    grades_only: bool
    overwrite: Sequence[str]  # whose grades to replace although someone changed them in the LMS
    allowed: Allowed


def push_grades(book: Gradebook, options: Options, token: Callable[[], str], say: Say) -> Pushed:
    table = final_table(book, options.allowed, say)
    with sending.site_of(book, table, token) as site:
        _require_fit(site, table, options)
        accounts = site.accounts()
        roster = roster_of(site, accounts)
        forced = set(roster.people) if _EVERYONE in options.overwrite else set(map(roster.one, options.overwrite))
        placed = place(book.folder, table, roster, options.allowed)
        outcome = Pushed(site.title, site.address, site.maximum, left_alone=placed.left_alone)
        outcome.warnings = warnings(table, placed, takes_bonus=site.takes_bonus)
        histories, behind = sending.histories(book, SENT), sending.with_newer_work(table, accounts)
        for account in accounts:
            if not (row := placed.rows.get(account)):
                continue
            history = [each.value for each in histories[account.lms_id]]
            there = _possibly_there([each for each in history if site.keeps_grade or each.attempt == account.attempt])
            change = Change(account, grade_out_of(table, row, site.maximum, takes_bonus=site.takes_bonus))
            if not options.grades_only:
                page = Page("feedback", feedback.page(book, table, row), words.say("feedback note", row.language))
                if any(each.page != sending.digest(page) for each in there) or not same_grade(
                    change.before, change.grade
                ):
                    change.page = page
            if account in behind:
                outcome.left_alone.append(f"Not changed: {account.label}: the LMS has newer work; pull and grade again")
            elif same_grade(change.before, change.grade) and not change.page:
                outcome.unchanged += 1
            elif obstacle := _obstacle(change, there, is_forced=account in forced):
                outcome.left_alone.append(obstacle)
            else:
                outcome.changes.append(change)
        _keep_teams_whole(accounts, outcome)
        if options.write:
            sending.send_all(book, site, SENT, outcome)
    return outcome


def _require_fit(site: Site, table: GradeTable, options: Options) -> None:
    if not site.maximum:
        raise InputError(f"{site.title} is not graded in points: give it a maximum in the LMS")
    if not options.grades_only:
        site.require_pages(before_grading=False)
    if any(row.penalty for row in table.rows) and site.deducts_for_lateness():
        raise InputError(
            "the LMS deducts for lateness too, so late work would lose points twice: "
            "switch its late policy off, or remove deadline.toml"
        )


def _possibly_there(history: list[Sent]) -> list[Sent]:
    """What we may have left in the LMS: the last thing that it took, or any later one whose outcome is unknown."""
    history = [Sent(None, "", 0, is_confirmed=True), *history]
    return history[max(at for at, each in enumerate(history) if each.is_confirmed) :]


def _obstacle(change: Change, there: list[Sent], *, is_forced: bool) -> str:
    account = change.account
    if not is_forced and not any(same_grade(account.grade, each) for each in (change.grade, *(s.grade for s in there))):
        found = "no grade" if account.grade is None else f"{account.grade:g}"
        return (
            f"Changed in the LMS: {account.label} has {found} there and {change.grade:g} here; "
            f"to replace it, pass --overwrite {account.lms_id}"
        )
    return f"Not changed: {account.label}: {account.frozen}" if account.frozen else ""


def _keep_teams_whole(accounts: list[Account], outcome: Pushed) -> None:
    """Where the LMS copies a grade to a whole team, it must be right for every member."""
    planned = {change.account: change.grade for change in outcome.changes}
    grades = defaultdict(set)
    for each in accounts:
        grades[each.graded_with].add(planned.get(each, each.grade))
    split = {each for each in planned if each.graded_with and len(grades[each.graded_with]) > 1}
    outcome.left_alone += [
        f"Not changed: {each.label}: it would replace a partner's grade" for each in planned if each in split
    ]
    outcome.changes = [change for change in outcome.changes if change.account not in split]
