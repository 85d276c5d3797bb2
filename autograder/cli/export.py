"""`autograder export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli.terminal import say
from autograder.common.text import counted

SUMMARY = "fill a Moodle, Brightspace or Canvas grade file, and pack the feedback"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument("--into", metavar="LMS_GRADE_FILE", type=Path, required=True)
    parser.add_argument("-o", "--output", metavar="FILLED_FILE", type=Path, required=True)
    parser.add_argument("--column", metavar="NAME", help="the grade item, if the file has several")
    parser.add_argument("--allow-unmarked", action="store_true", help="count unmarked questions as zero")
    parser.add_argument(
        "--allow-missing-library", action="store_true", help="accept scores despite an import that half the class lacks"
    )


def run(arguments: Namespace) -> int:
    outcome = api.export(
        arguments.out,
        arguments.into,
        arguments.output,
        column=arguments.column,
        allow_unmarked=arguments.allow_unmarked,
        allow_missing_library=arguments.allow_missing_library,
    )
    say(f"Filled {counted(outcome.filled, 'grade')} into {arguments.output}, for {outcome.lms.title()}.")
    say(
        f"Feedback to upload: {outcome.feedback}"
        if outcome.feedback
        else f"Feedback to return by hand: {arguments.out / 'feedback'}"
    )
    if outcome.left_alone:
        say("Left as they were:")
    for line in (*(f"  {line}" for line in outcome.left_alone), *outcome.warnings):
        say(line)
    return 0
