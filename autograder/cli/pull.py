"""`autograder pull`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli import token
from autograder.cli.terminal import say
from autograder.common.text import listing

SUMMARY = "bring an assignment's work, times and teams from Moodle or Canvas"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="the address of the assignment's page")
    parser.add_argument("-o", "--output", metavar="INBOX", type=Path, required=True, help="a PATH for `grade`")
    parser.epilog = f"The token comes from {api.TOKEN_VARIABLE}, or is asked for."


def run(arguments: Namespace) -> int:
    pulled = api.pull(arguments.url, arguments.output, token=token.ask)
    due = f"due {pulled.due.astimezone():%Y-%m-%d %H:%M %Z}" if pulled.due else "no due date"
    say(f"{pulled.title} ({due}): {len(pulled.handed_in)} handed in; {len(pulled.new)} new in {arguments.output}.")
    lists = {
        "With a due date of their own": pulled.extensions,
        "Drafts that were not submitted": pulled.drafts,
        "Handed in nothing": pulled.nothing,
        "Late, unless they have a date of their own that the filters of your grading table hide": pulled.hidden_dues,
    }
    for title, names in lists.items():
        if names:
            say(f"{title} ({len(names)}): {listing(names, 10)}.")
    for line in pulled.failed:
        say(f"Not fetched: {line}")
    return 1 if pulled.failed else 0
