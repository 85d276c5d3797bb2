"""The command line: its arguments, and how errors end. `commands` does the rest."""

import argparse
import os
import re
import sqlite3
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

import autograder
from autograder import commands
from autograder.errors import GraderError, InputError

_UNITS = {"k": 2**10, "m": 2**20, "g": 2**30, "t": 2**40}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if argv is None and sys.getfilesystemencoding() != "utf-8":  # students' file names would be unwritable
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-m", "autograder", *sys.argv[1:]])
    try:
        return arguments.run(arguments)
    except InputError as error:
        return _fail(str(error), 2)
    except GraderError as error:
        return _fail(str(error), 1)
    except sqlite3.Error as error:
        return _fail(f"the gradebook cannot be used ({error}); what was saved stays saved", 1)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except KeyboardInterrupt:
        return _fail("interrupted" + "; run the same command to resume" * (arguments.run is commands.grade), 130)


def _fail(message: str, status: int) -> int:
    commands.say(f"autograder: {message}", file=sys.stderr)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="autograder", description="Build Otter assignments, and grade a class in seconds.")
    parser.add_argument("--version", action="version", version=autograder.__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], int], summary: str) -> argparse.ArgumentParser:
        subparser = subparsers.add_parser(run.__name__, help=summary, description=summary)
        subparser.set_defaults(run=run)
        return subparser

    command(commands.new, "start a small working assignment in assignments/NAME").add_argument("name", metavar="NAME")

    build = command(commands.build, "compile master notebooks into handouts and proven autograder zips")
    build.add_argument("masters", metavar="MASTER", nargs="*", type=Path, help="default: all of assignments/")
    build.add_argument("-o", "--output", metavar="DIR", type=Path, help="default: student/NAME and dist/NAME")
    build.add_argument("--cell-timeout", metavar="S", type=_seconds, help="for one cell of the solution (default: 120)")

    audit = command(commands.audit, "grade right, wrong and mutated answers, and list what was unfair")
    audit.add_argument("master", metavar="MASTER", type=Path)
    audit.add_argument("-j", "--jobs", metavar="N", type=_count, help="default: one per core")

    _add_grade_arguments(command(commands.grade, "grade submissions in isolation, into OUT/final_grades.csv"))

    mark = command(commands.mark, "mark written answers and override scores, in a local page or from a sheet")
    mark.add_argument("out", metavar="OUT", type=Path)
    mark.add_argument("--from", dest="sheet", metavar="SHEET", type=Path, help="enter the marks of a CSV or .xlsx file")
    mark.add_argument("--anonymous", action="store_true", help="start with names hidden")
    mark.add_argument("--port", type=int, default=0, help="default: any free port")
    mark.add_argument("--no-browser", action="store_true", help="only print the page's address")

    export = command(commands.export, "fill a Moodle, Brightspace or Canvas grade file, and pack the feedback")
    export.add_argument("out", metavar="OUT", type=Path)
    export.add_argument("--into", metavar="LMS_GRADE_FILE", type=Path, required=True)
    export.add_argument("-o", "--output", metavar="FILLED_FILE", type=Path, required=True)
    export.add_argument("--column", metavar="NAME", help="the grade item, if the file has several")
    export.add_argument("--allow-unmarked", action="store_true", help="count unmarked questions as zero")
    export.add_argument(
        "--allow-missing-library", action="store_true", help="accept scores despite an import that half the class lacks"
    )

    command(commands.doctor, "say which protections this machine gives")
    return parser


def _add_grade_arguments(grade: argparse.ArgumentParser) -> None:
    add = grade.add_argument
    add(
        "paths",
        metavar="PATH",
        nargs="*",
        type=Path,
        help="a notebook, script or zip, a folder of them, or an LMS download",
    )
    add(
        "-a",
        "--autograder",
        metavar="ZIP",
        type=Path,
        default=Path("autograder.zip"),
        help="default: autograder.zip",
    )
    add("-o", "--output-dir", metavar="OUT", type=Path, default=Path(), help="default: this folder")
    add(
        "-j",
        "--jobs",
        "--containers",
        metavar="N",
        type=_count,
        help="submissions at a time (default: one per core)",
    )
    add("--timeout", metavar="S", type=_seconds, help="seconds per submission (default: from the zip)")
    add(
        "--cell-timeout",
        metavar="S",
        type=_seconds,
        help="seconds per cell and per question (default: from the zip)",
    )
    add("--memory", metavar="SIZE", type=_size, help="per submission, such as 2G (default: from the zip)")
    add(
        "--deadline",
        metavar="FILE",
        type=Path,
        help="the due date, late penalty and extensions; kept as OUT/deadline.toml",
    )
    add("--python", metavar="PYTHON", help="an interpreter that has the course's libraries")
    add("--scheduler", metavar="ADDRESS", help="grade on a Dask cluster")
    add("--no-sandbox", action="store_true", help="run submissions unconfined, with all your rights")
    otter = grade.add_argument_group("from `otter grade`").add_argument
    otter(
        "--ext",
        choices=["ipynb", "py", "zip", "qmd", "Rmd", "R", "r"],
        default="",
        help="of a folder's loose files, grade only these",
    )
    otter("--summaries", action="store_true", help="also write each student's feedback as text")
    otter("--prune", action="store_true", help="delete the cached course environments, and stop")
    for names in (("-n", "--name"), ("--image",)):
        otter(*names, help="accepted; see docs/from-otter.md")
    for names in (("--pdfs",), ("--no-network",), ("--no-kill",), ("--debug",), ("-f", "--force")):
        otter(*names, action="store_true", help="accepted; see docs/from-otter.md")
    otter("-v", "--verbose", action="count", help="accepted; see docs/from-otter.md")


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,3}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 9999")
    return int(text)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d{1,9}(\.\d+)?s?", text) or not float(text.rstrip("s")):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return float(text.rstrip("s"))


def _size(text: str) -> int:
    found = re.fullmatch(r"(\d{1,9}(?:[.,]\d+)?) ?([kmgt])(?:i?[bo])?", text.lower())
    size = int(float(found[1].replace(",", ".")) * _UNITS[found[2]]) if found else 0
    if not 64 * 2**20 <= size <= 2**50:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size of 64M or more, such as 512M or 2G")
    return size
