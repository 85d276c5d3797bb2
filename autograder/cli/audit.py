"""`autograder audit`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli import values
from autograder.cli.terminal import say
from autograder.common.text import counted

SUMMARY = "grade right, wrong and mutated answers, and list what was unfair"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("master", metavar="MASTER", type=Path)
    parser.add_argument("-j", "--jobs", metavar="N", type=values.count, help="default: one per core")


def run(arguments: Namespace) -> int:
    outcome = api.audit(arguments.master, jobs=arguments.jobs, say=say)
    counts = outcome.counts
    say(
        f"Graded a blank, {counts['right']} right and {counts['wrong']} wrong answers, and "
        f"{counted(counts['mutant'] + counts['equivalent'], 'mutant')} ({counts['equivalent']} declared equivalent)."
    )
    for line in (*outcome.findings, *(f"Note: {note}" for note in outcome.notes)):
        say(line)
    say(
        counted(len(outcome.findings), "finding") + "."
        if outcome.findings
        else "No finding: the tests were fair to them all."
    )
    return int(bool(outcome.findings))
