"""`autograder push`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli import token
from autograder.cli.export import add_allowances, allowances, say_left_alone
from autograder.cli.terminal import say
from autograder.common.text import counted

SUMMARY = "show what would change in Moodle or Canvas; with --yes, send the grades and feedback"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("out", metavar="OUT", type=Path)
    add("--yes", action="store_true", help="write to the LMS")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--practice", action="store_true", help="post practice reports before the deadline, and no grade")
    kind.add_argument("--grades-only", action="store_true", help="send no feedback page")
    add(
        "--overwrite",
        metavar="WHO",
        action="append",
        default=[],
        help="replace the grade that someone gave this student in the LMS; `all` for everyone",
    )
    add_allowances(parser)
    parser.allow_abbrev = False  # so that only --yes in full writes
    parser.epilog = f"The token comes from {api.TOKEN_VARIABLE}, or is asked for."


def run(arguments: Namespace) -> int:
    pushed = api.push(
        arguments.out,
        yes=arguments.yes,
        practice=arguments.practice,
        grades_only=arguments.grades_only,
        overwrite=arguments.overwrite,
        token=token.ask,
        say=say,
        **allowances(arguments),
    )
    say(f"{pushed.title}{f', out of {pushed.maximum:g}' if pushed.maximum else ''} ({pushed.address})")
    for change in pushed.changes:
        before = "none" if change.before is None else f"{change.before:g}"
        parts = [] if change.grade in (None, change.before) else [f"{before} -> {change.grade:g}"]
        parts += [f"{change.page.kind} page"] if change.page else []
        say(f"  {change.who}: {', '.join(parts)}")
    say_left_alone(pushed.left_alone)
    for line in (*pushed.warnings, *(f"Not sent: {line}" for line in pushed.failed)):
        say(line)
    changed, rest = counted(len(pushed.changes), "student"), f"{pushed.unchanged} up to date"
    if not pushed.changes:
        say(f"Nothing {'was sent' if pushed.failed else 'to send'}; {rest}.")
    else:
        say(
            f"Sent to {changed}; {rest}."
            if arguments.yes
            else f"Nothing was written. Add --yes to send this to {changed}; {rest}."
        )
    return 1 if pushed.failed else 0
