"""Says what went wrong in a run of the solution: a problem if it could cost a right answer, or else a note."""

import os
import re
from collections.abc import Iterator

from autograder.authoring.build.markers import solution_lines
from autograder.authoring.build.master import Master, MasterCell
from autograder.kit.cells import parse
from autograder.kit.errors import missing_modules
from autograder.kit.statements import bindings
from autograder.model.assignment import Question
from autograder.model.result import CellError, Stop, Verdict
from autograder.model.status import STOP_LABELS

Verdicts = dict[str, list[Verdict]]

_ON_PURPOSE = "if that is on purpose, tag the cell `raises-exception`"
_MISSING_FILE = re.compile(r"FileNotFoundError|No such file|not found\.")
_FILE_NAMED = re.compile(r"No such file or directory: '(.*)'")
_REFUSED = re.compile(r"URLError|ConnectionError|gaierror|PermissionError|urlopen error|Operation not permitted")
_NUMPY_SPELLING = re.compile(r"Got:.*\bnp\.(?:True_|False_|float\d+\(|int\d+\(|str_\()")


def report_stop(master: Master, cell: MasterCell | None, stop: Stop) -> None:
    where = f"question {stop.question}" if stop.question else cell.label if cell else "a cell that Otter adds"
    master.problems.append(f"{where}: {STOP_LABELS[stop.cause]} in the solution: lighten it, or raise --cell-timeout")


def report_error(master: Master, cell: MasterCell | None, source: str, error: CellError) -> None:
    """Teaching notebooks raise on purpose. `source` is the cell as it ran, and the line is 0 if it is unknown."""
    what = f"{f'line {error.line}' if error.line else 'it'} raises {error.kind} ({last_line(error.message)})"
    remedy = _environment_remedy(f"{error.kind}: {error.message}")
    if (named := _FILE_NAMED.search(error.message)) and not os.path.exists(master.path.parent / named[1]):
        remedy = ""  # the instructor does not have it either
    is_tested = cell and cell.question and master.block(cell.question, "tests")
    is_tested_answer = is_tested and error.line - 1 in solution_lines(source.split("\n"))
    if cell is None:
        master.problems.append(f"a cell that Otter adds: {what}: check the assignment's settings")
    elif cell.has_tag("raises-exception"):
        return
    elif any(output.get("ename") == error.kind for output in cell.node.get("outputs", [])):
        master.note(cell, f"{what}, as in its saved output")
    elif is_tested_answer or (remedy and _defines_from(source, error.line)):
        master.refuse(cell, f"{what}: {remedy or 'correct it'}; {_ON_PURPOSE}")
    else:
        master.note(cell, f"{what}; {_ON_PURPOSE}")


def report_failures(master: Master, questions: list[Question], verdicts: Verdicts) -> None:
    has_broken_cell = bool(master.problems)
    for question in (question for question in questions if question.test):
        cells = cells_of_tests(master, question.test)
        if len(cells) != len(verdicts[question.test]):
            master.refuse(
                cells[0], f"Otter kept {len(question.cases)} of its {len(cells)} tests: rename their functions"
            )
            continue
        config = cells[0].question.config if cells[0].question else {}
        is_one_score = question.points and (master.is_converted or config.get("all_or_nothing"))
        reported = set()  # a test cell from nbgrader is several tests
        for cell, case, verdict in zip(cells, question.cases, verdicts[question.test], strict=True):
            if verdict.passed or cell.number in reported or (has_broken_cell and "NameError" in verdict.message):
                continue
            reported.add(cell.number)
            text = f"the solution fails this test ({last_line(verdict.message)}): {_test_remedy(verdict.message)}"
            (master.refuse if case.points or is_one_score else master.note)(cell, text)


def failed_cases(verdicts: Verdicts) -> Iterator[tuple[str, int]]:
    return ((test, at) for test, cases in verdicts.items() for at, case in enumerate(cases) if not case.passed)


def cells_of_tests(master: Master, test: str) -> list[MasterCell]:
    return master.block([question for question in master.questions if question.name == test][-1], "tests")


def last_line(message: str) -> str:
    if found := re.search(r"^(Expected.*?^Got.*?)(?=^Trying:|^\*{10}|\Z)", message, re.M | re.S):
        return " ".join(found[1].split())[:200]
    if found := re.search(r"^\s*(?:[\w.]+\.)?Mistake: *\n(.*?)(?=^Trying:|^\*{10}|\Z)", message, re.M | re.S):
        return " ".join(found[1].split())[:300]
    errors = re.findall(r"^\s*([\w.]*(?:Error|Exception|Mistake)\b.*)", message, re.M)
    last = errors[-1] if errors else (message.strip().splitlines() or [""])[-1]
    return re.sub(r"0x[0-9a-f]+|/\S*autograder-\S*/", "", last.strip())[:200]


def _environment_remedy(error: str) -> str:
    """For an error that the instructor's own Jupyter may well not give."""
    if modules := missing_modules(error):
        library = modules[0].partition(".")[0]
        return f"install `{library}` or list it under `requirements`, or under `files` if it is a file of yours"
    if _MISSING_FILE.search(error):
        return "grading has only the files that the master lists under `files`"
    if _REFUSED.search(error):
        return "grading has no network, and no files outside the notebook's folder: ship a copy under `files`"
    return ""


def _defines_from(source: str, line: int) -> bool:
    """Whether an answer could miss something that the cell did not get to define."""
    rest = (node for node in parse(source) if (node.end_lineno or 0) >= line)
    return bool(bindings(rest))


def _test_remedy(message: str) -> str:
    if "Expected nothing" in message:
        return "run the master and save it, since the saved output is what is expected"
    if "KeyError: 'image/" in message:
        return "Otter cannot draw a first figure inside a doctest, so put `%matplotlib inline` in the first code cell"
    if "NoSolution" in message:
        return "students have no solution to compare with, so hide this test"
    if _NUMPY_SPELLING.search(last_line(message)):
        return "NumPy 2 prints this otherwise, so Gradescope would fail it: wrap the value in bool(), int() or float()"
    return _environment_remedy(message) or "correct one or the other"
