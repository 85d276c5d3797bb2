"""`autograder doctor`."""

from argparse import ArgumentParser, Namespace

from autograder import api
from autograder.cli.terminal import say

SUMMARY = "say which protections this machine gives"


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(arguments: Namespace) -> int:
    diagnosis = api.doctor()
    for line in diagnosis.lines:
        say(line)
    return int(not diagnosis.can_confine)
