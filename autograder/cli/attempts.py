"""`autograder attempts`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli.terminal import say

SUMMARY = "list a student's attempts, and choose the one that counts"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument("who", metavar="WHO", nargs="?", default="", help="a name, number or file")
    parser.add_argument(
        "--use", metavar="N", default="", help="an attempt's number, `latest`, or `none` to leave the row out"
    )


def run(arguments: Namespace) -> int:
    from autograder.views.pages import moment, points

    found = api.attempts(arguments.out, arguments.who, arguments.use, say=say)
    for each in found:
        entry = each.entry
        say(f"{entry.submission.who or entry.submission.file}{' (left out of the table)' * entry.is_left_out}")
        for place, (attempt, result) in enumerate(each.results, 1):
            submission = attempt.submission
            time = (
                moment(submission.submitted)
                if submission.submitted
                else f"received {moment(attempt.received.astimezone())}"
            )
            scored = (
                f"{points(sum(result.scores.values()))} from the tests"
                if result and not result.failure
                else "not graded"
            )
            counts = "  <- counts" * (attempt is entry.attempt and not entry.is_left_out)
            say(f"  {place}. {submission.file}, {time}: {submission.problem or scored}{counts}")
    if not found:
        say("Nobody has more than one attempt.")
    return 0
