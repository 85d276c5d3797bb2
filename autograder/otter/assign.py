"""Otter's compiler, its reading of a master's markers, and its own grading for comparison."""

import contextlib
import io
import re
from pathlib import Path
from typing import Any

import fica
from nbformat import NotebookNode
from otter import api, assign
from otter.assign import blocks, solutions, tests_manager, utils
from otter.assign.question_config import QuestionConfig

from autograder.common.errors import InputError

ANSWER_TAG = solutions.ANSWER_CELL_TAG
TEST_KEYS = ("hidden", "points", "success_message", "failure_message")


def _keys(config: type) -> list[str]:
    return [name for name, value in vars(config).items() if isinstance(value, fica.Key)]


ASSIGNMENT_KEYS, QUESTION_KEYS = _keys(assign.Assignment), _keys(QuestionConfig)
NESTED_KEYS = {
    name: _keys(key.subkey_container)
    for name, key in vars(assign.Assignment).items()
    if isinstance(key, fica.Key) and key.subkey_container
}


def unfence(cell: NotebookNode) -> list[NotebookNode]:
    """Split a text cell at its ```otter blocks, which stand for raw cells."""
    try:
        return blocks.extract_all_fenced_otter_cells([cell])
    except utils.AssignNotebookFormatException:
        raise InputError("an ```otter block is not closed: end it with ```") from None


def boundary(cell: NotebookNode) -> tuple[str, str] | None:
    """("begin" or "end", the block's kind), or ("config", "") for the assignment's settings."""
    if blocks.is_assignment_config_cell(cell):
        return "config", ""
    for kind in blocks.BlockType:
        for edge in ("begin", "end"):
            if blocks.is_block_boundary_cell(cell, kind, end=edge == "end"):
                return edge, kind.value
    return None


def is_dropped(cell: NotebookNode) -> bool:
    return utils.is_ignore_cell(cell)


def without_solutions(lines: list[str]) -> list[str]:
    try:
        return solutions.replace_solutions(solutions.remove_ignored_lines(lines), "python")
    except AssertionError as error:
        raise InputError(f"{str(error).partition(' in [')[0]}: give each marker its partner") from None


def test_config_end(lines: list[str]) -> int | None:
    """The last line of a test cell's settings, if it starts with some."""
    if not re.match(tests_manager.BEGIN_TEST_CONFIG_REGEX, lines[0], re.I):
        return None
    for at, line in enumerate(lines):
        if re.match(tests_manager.END_TEST_CONFIG_REGEX, line, re.I):
            return at
    raise InputError('the test\'s settings are not closed: end them with """ # END TEST CONFIG')


def compile_master(master: Path, result: Path) -> None:
    try:
        assign.main(str(master), str(result), no_pdfs=True, no_run_tests=True)
    except Exception as error:  # Otter reports a faulty master with every kind of exception
        raise InputError(f"Otter cannot compile it: {' '.join(str(error).split()) or type(error).__name__}") from None


def stock_results(submission: Path, zip_path: Path) -> Any:
    """What `otter run` gives. It changes the working directory while it runs, and confines nothing."""
    with contextlib.redirect_stdout(io.StringIO()):
        return api.grade_submission(str(submission), str(zip_path))


def stock_scores(submission: Path, zip_path: Path) -> dict[str, float]:
    return {name: round(float(test.score), 10) for name, test in stock_results(submission, zip_path).results.items()}
