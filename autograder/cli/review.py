"""`autograder review`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli.terminal import say
from autograder.common.errors import InputError
from autograder.common.text import counted

SUMMARY = "list what needs a look, and accept, refuse or dismiss it"
_ACTIONS = {
    "accept": ("Accepted", "give a held question its points, or take a proposed repair"),
    "refuse": ("Refused", "withhold them"),
    "dismiss": ("Dismissed", "take off the list what needs no decision"),
    "reopen": ("Reopened", "undo earlier decisions"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument("who", metavar="WHO", nargs="?", default="", help="only this name, number or file")
    parser.add_argument("--question", metavar="NAME", default="", help="only this question")
    parser.add_argument("--kind", metavar="KIND", default="", help="only this kind, as the list shows it in brackets")
    actions = parser.add_mutually_exclusive_group()
    for action, (_, text) in _ACTIONS.items():
        actions.add_argument(f"--{action}", dest="action", action="store_const", const=action, default="", help=text)


def run(arguments: Namespace) -> int:
    from autograder.views.attention import describe

    action, kind = arguments.action, arguments.kind
    if action and not (arguments.who or arguments.question or kind):
        raise InputError(f"say what to {action}: give WHO, --question or --kind")
    found = api.review(arguments.out, arguments.who, arguments.question, kind, action, say=say)
    for row, concern in found:
        cause, advice = describe(concern, row)
        stake = f"{round(concern.stake, 2):g} at stake{', export waits' * (concern.waits and not action)}"
        say(f"{row.submission.file} [{concern.kind.replace(' ', '-')}, {stake}] {cause}")
        if not action:
            say(f"    {advice}")
    if action:
        say(f"{_ACTIONS[action][0]} {counted(len(found), 'item')}.")
    elif found:
        say(f"To decide: autograder review {arguments.out} WHO --accept, --refuse or --dismiss")
    else:
        say("Nothing needs a look.")
    return 0
