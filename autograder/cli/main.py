"""Chooses the command, and turns an error into a message and an exit status."""

import argparse
import contextlib
import os
import sqlite3
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import autograder
from autograder.cli import attempts, audit, build, doctor, export, grade, mark, new, pull, push, review, similar, totals
from autograder.cli.terminal import say
from autograder.common.errors import GraderError, InputError, logging_failures

_COMMANDS = (new, build, audit, pull, grade, mark, review, attempts, similar, push, export, totals, doctor)
_RESUMABLE = (grade.run, pull.run, push.run)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if argv is None and sys.getfilesystemencoding() != "utf-8":  # students' file names would be unwritable
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-m", "autograder", *sys.argv[1:]])
    try:
        with _logging(arguments):
            return arguments.run(arguments)
    except InputError as error:
        return _fail(str(error), 2)
    except GraderError as error:
        return _fail(str(error), 1)
    except sqlite3.Error as error:
        return _fail(f"the gradebook cannot be used ({error}); what was saved stays saved", 1)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except KeyboardInterrupt:
        return _fail("interrupted" + "; run the same command to resume" * (arguments.run in _RESUMABLE), 130)


def _logging(arguments: argparse.Namespace) -> contextlib.AbstractContextManager[None]:
    """A command that has a gradebook leaves the traceback of a failure of ours beside it."""
    out = arguments.output_dir if arguments.run is grade.run else getattr(arguments, "out", None)
    if not isinstance(out, Path):
        return contextlib.nullcontext()
    return logging_failures(out, expected=(sqlite3.Error, OSError))


def _fail(message: str, status: int) -> int:
    say(f"autograder: {message}", file=sys.stderr)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="autograder", description="Build Otter assignments, and grade a class in seconds.")
    parser.add_argument("--version", action="version", version=autograder.__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        name = command.__name__.rpartition(".")[2]
        subparser = subparsers.add_parser(name, help=command.SUMMARY, description=command.SUMMARY)
        subparser.set_defaults(run=command.run)
        command.add_arguments(subparser)
    return parser
