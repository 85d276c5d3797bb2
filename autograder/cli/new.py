"""`autograder new`."""

from argparse import ArgumentParser, Namespace

from autograder import api
from autograder.cli.terminal import say

SUMMARY = "start a small working assignment in assignments/NAME"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")


def run(arguments: Namespace) -> int:
    master = api.new(arguments.name)
    say(f"Created {master}. Edit it in Jupyter, then run: autograder build {master}")
    return 0
