"""`autograder new`."""

from argparse import ArgumentParser, Namespace

from autograder import api
from autograder.cli.terminal import say

SUMMARY = "start a small working assignment in assignments/NAME"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "--example",
        metavar="KIND",
        default="functions",
        help="functions (the default), or data: tables, a class, a model, a plot and multiple choice",
    )


def run(arguments: Namespace) -> int:
    master = api.new(arguments.name, example=arguments.example)
    say(f"Created {master}. Edit it in Jupyter, then run: autograder build {master}")
    return 0
