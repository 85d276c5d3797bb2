"""`autograder similar`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from autograder import api
from autograder.cli.terminal import say
from autograder.common.text import counted

SUMMARY = "list the submissions that are more alike than chance explains, in OUT/staff/similar.csv"
_MOST_SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("out", metavar="OUT", type=Path)
    add("--earlier", metavar="OUT", type=Path, action="append", default=[], help="an earlier term's; may be repeated")
    add("--solution", metavar="NOTEBOOK", type=Path, help="default: the solution in a zip that `build` made")


def run(arguments: Namespace) -> int:
    findings = api.similar(arguments.out, earlier=arguments.earlier, solution=arguments.solution, say=say)
    strong = [pair for pair in findings.pairs if pair.stands_out]
    verdict = f"{counted(len(strong), 'pair')} to look at:" if strong else "nothing stands out."
    say(f"Compared {counted(findings.compared, 'submission')}: {verdict}")
    for pair in strong[:_MOST_SHOWN]:
        say(f"  {pair.a.file} and {pair.b.file} (score {pair.score:.0f})")
    if len(strong) > _MOST_SHOWN:
        say(f"  and {len(strong) - _MOST_SHOWN} more")
    if weak := len(findings.pairs) - len(strong):
        say(f"Also listed: {counted(weak, 'weaker pair')}, which may well be chance.")
    if findings.pairs:
        say(f"This is evidence, not proof. Read them side by side with: autograder mark {arguments.out}")
    say(f"Table: {arguments.out / 'staff' / 'similar.csv'}")
    return 0
