"""`autograder doctor`."""

from argparse import ArgumentParser, Namespace

from autograder import api
from autograder.cli.terminal import say

SUMMARY = "say which protections this machine gives"


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(arguments: Namespace) -> int:
    checkup = api.doctor()
    for line in checkup.lines:
        say(line)
    return int(not checkup.can_confine)
