"""`autograder build`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli import values
from autograder.cli.terminal import say
from autograder.common.errors import InputError

SUMMARY = "compile master notebooks into handouts and proven autograder zips"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("masters", metavar="MASTER", nargs="*", type=Path, help="default: all of assignments/")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="default: student/NAME and dist/NAME")
    parser.add_argument(
        "--cell-timeout", metavar="S", type=values.seconds, help="for one cell of the solution (default: 120)"
    )


def run(arguments: Namespace) -> int:
    masters = arguments.masters or [p for p in sorted(Path("assignments").glob("*/*.ipynb")) if p.stem == p.parent.name]
    if not masters:
        raise InputError("no master in assignments/NAME/NAME.ipynb: name one, or start one with `autograder new NAME`")
    if len({master.stem for master in masters}) < len(masters):
        raise InputError("two masters have the same name, so their output would collide: build them one at a time")
    status = 0
    for master in masters:
        out = arguments.output and (arguments.output / master.stem if len(masters) > 1 else arguments.output)
        try:
            built = api.build(master, out, cell_timeout=arguments.cell_timeout, say=say)
        except InputError as error:  # one problem to a line, and the other masters still build
            for line in f"autograder: {error}".split("\n"):
                say(line, sys.stderr)
            status = 2
            continue
        say(f"Built {built.zip_path}")
        for line in (*(f"Handout: {handout}" for handout in built.handouts), *built.notes):
            say(f"  {line}")
    return status
