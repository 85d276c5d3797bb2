"""`autograder totals`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from autograder import api
from autograder.cli.terminal import say
from autograder.common.text import counted, listing

SUMMARY = "add up several assignments: a row per student, a column per assignment"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("outs", metavar="OUT", type=Path, nargs="+")
    add("-o", "--output", metavar="FILE", type=Path, required=True, help="a CSV file")
    add("--weights", metavar="W,W,...", type=_weights, help="one for each OUT, in order; default: all equal")
    add("--drop-lowest", metavar="N", type=int, nargs="?", const=1, default=0, help="leave out each student's N lowest")


def run(arguments: Namespace) -> int:
    totals = api.totals(
        arguments.outs, arguments.output, weights=arguments.weights, drop_lowest=arguments.drop_lowest, say=say
    )
    students, assignments = counted(len(totals.rows), "student"), counted(len(totals.assignments), "assignment")
    say(f"Wrote {students} and {assignments} to {arguments.output}.")
    if waiting := [row.student for row in totals.rows if row.percent is None]:
        say(f"No total yet, for the reason in the notes column ({len(waiting)}): {listing(waiting)}.")
    if lacking := [row.student for row in totals.rows if row.percent is not None and row.notes]:
        say(f"Missing or unreadable work counts as zero ({len(lacking)}): {listing(lacking)}.")
        say("Check their notes, and that each of them has only one row.")
    return 0


def _weights(text: str) -> list[float]:
    try:
        return [float(part.strip().removesuffix("%")) for part in text.split(",")]
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a list of numbers such as 1,1,2.5") from None
