"""What went wrong in the cells that the student has run, which is often the real cause of a failed check."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from . import words
from .context import handout, notebook
from .handout import Question
from .mistake import Mistake, from_error
from .returns import lacks_a_return, printing_lines
from .statements import CHANGING_METHODS, Statement, statements


@dataclass
class _Run:
    source: str
    error: BaseException | None = None

    @cached_property
    def statements(self) -> list[Statement]:
        return statements([self.source])

    def defines(self, name: str) -> bool:
        """Or changes. A cell with a syntax error can only be searched as text."""
        if self.statements:
            return any(statement.affects(name) for statement in self.statements)
        definition = rf"(?:def|class)\s+{name}\b"
        assignment = rf"(?:\w+\s*,\s*)*{name}\s*(?:[,.\[][^=(\n]*)?[-+*/]?=(?!=)"
        change = rf"{name}\.(?:{CHANGING_METHODS.pattern})\("
        return bool(re.search(rf"(?m)^[ \t]*(?:{definition}|{assignment}|{change})", self.source))

    def syntax_error(self) -> BaseException:
        """IPython says only "incomplete input" where Python names the bracket that was left open."""
        assert self.error
        try:
            ast.parse(self.source if "incomplete input" in str(self.error) else "")
        except SyntaxError as error:
            return error
        return self.error

    def stopped_before(self, name: str) -> bool:
        """Whether its error kept the name from getting its last value."""
        if self.error is None or self.error.__traceback__ is None or not self.statements:
            return self.error is not None
        step: Any = self.error.__traceback__
        while step.tb_next and step.tb_frame.f_globals.get("__name__") != "__main__":
            step = step.tb_next
        ends = (each.node.end_lineno or 0 for each in self.statements if each.affects(name))
        return max(ends) >= step.tb_lineno


_runs: list[_Run] = []


def follow(shell: Any) -> None:
    """From the cell that is running now."""
    if _start not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _start)
        shell.events.register("post_run_cell", _end)
        _runs.append(_Run(shell.history_manager.input_hist_raw[-1]))


def _start(info: Any) -> None:
    _runs.append(_Run(info.raw_cell or ""))


def _end(result: Any) -> None:
    if result:
        _runs[-1].error = result.error_before_exec or result.error_in_exec


def count() -> int:
    return len(_runs)


def defined_since(start: int, name: str) -> bool:
    return any(run.defines(name) for run in _runs[start:])


def failed_definition(name: str, question: Question) -> Mistake | None:
    """Why a name lacks the value that its latest cell meant to give it: the first error in the chain."""
    found, seen = None, set()
    while name and name not in seen:
        seen.add(name)
        run = next((run for run in reversed(_runs) if run.defines(name)), None)
        if run is None and name in handout().provided_names[: question.provided_before] and name not in notebook():
            return Mistake("earlier cell", words.CELL_NOT_RUN.fill(name=name), {})
        if run is None or run.error is None or not run.stopped_before(name):
            break
        if isinstance(run.error, SyntaxError):
            return from_error(run.syntax_error(), {}, cause="syntax error", problem=words.SYNTAX_ERROR.fill(name=name))
        found = from_error(run.error, {}, cause="earlier cell", problem=words.CELL_FAILED.fill(name=name))
        name = unknown_name(run.error)
    return found


def is_left_blank(name: str) -> bool:
    """Whether the handout's `...` still stands for a value, for a method's body or for the last cell's only code."""
    runs = [run for run in _runs if run.statements and ".check" not in run.source]
    if runs and not callable(notebook().get(name)) and all(_is_dots(each.node) for each in runs[-1].statements):
        return True
    latest = next((run for run in reversed(_runs) if run.defines(name)), _Run(""))
    for node in (statement.node for statement in latest.statements if statement.affects(name)):
        methods = (each for each in getattr(node, "body", ()) if isinstance(each, ast.FunctionDef))
        bodies = [method.body[bool(ast.get_docstring(method)) :] for method in methods]
        if _is_dots(node) or any(len(body) == 1 and _is_dots(body[0]) for body in bodies):
            return True
    return False


def _is_dots(node: ast.stmt) -> bool:
    return getattr(getattr(node, "value", None), "value", None) is ...


def unknown_name(error: BaseException | None) -> str:
    return (error.name or "") if type(error) is NameError else ""


def names_used_by(names: list[str]) -> set[str]:
    """Everything that the latest definitions of these names read, directly or not."""
    latest = {name: statement for run in _runs for statement in run.statements for name in statement.binds}
    used: set[str] = set()
    pending = list(names)
    while pending:
        if statement := latest.get(pending.pop()):
            pending += statement.reads - used
            used |= statement.reads
    return used


def missing_return(name: str) -> Mistake | None:
    """For a function that must return a value, and has no way to."""
    nodes = (each.node for run in reversed(_runs) for each in reversed(run.statements) if name in each.binds)
    function = next(nodes, None)
    if function is None or not lacks_a_return(function):
        return None
    if printing_lines(function):
        return Mistake("prints", words.PRINTS.fill(name=name), {})
    return Mistake("no return", words.NO_RETURN.fill(name=name), {})
