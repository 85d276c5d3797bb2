"""`autograder export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli.terminal import say
from autograder.common.text import counted, listing

SUMMARY = "fill a Moodle, Brightspace or Canvas grade file, and pack the feedback"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument("--into", metavar="LMS_GRADE_FILE", type=Path, required=True)
    parser.add_argument("-o", "--output", metavar="FILLED_FILE", type=Path, required=True)
    parser.add_argument("--column", metavar="NAME", help="the grade item, if the file has several")
    add_allowances(parser)


def add_allowances(parser: ArgumentParser) -> None:
    parser.add_argument("--allow-unmarked", action="store_true", help="count unmarked questions as zero")
    parser.add_argument(
        "--allow-missing-library", action="store_true", help="accept scores despite an import that half the class lacks"
    )
    parser.add_argument("--allow-drafts", action="store_true", help="also grade work that was saved but not submitted")


def allowances(arguments: Namespace) -> dict[str, bool]:
    return {name: value for name, value in vars(arguments).items() if name.startswith("allow_")}


def say_left_alone(lines: list[str]) -> None:
    if lines:
        say("Left as they were:")
    for line in lines:
        say(f"  {line}")


def run(arguments: Namespace) -> int:
    outcome = api.export(
        arguments.out, arguments.into, arguments.output, column=arguments.column, say=say, **allowances(arguments)
    )
    say(f"Filled {counted(outcome.filled, 'grade')} into {arguments.output}.")
    say_left_alone(outcome.left_alone)
    for line in outcome.warnings:
        say(line)
    say(f"In {outcome.lms.title()}, in this order:")
    for number, step in enumerate(outcome.steps, 1):
        say(f"  {number}. {step}")
    if outcome.by_hand:
        say(f"Feedback to return by hand, from {arguments.out / 'feedback'}: {listing(outcome.by_hand)}.")
    return 0
