"""Puts a question's solution in place of the student's answer, so that later questions start from the right values."""

import ast
import functools
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.grading.reading.draft import Draft, insert, leave_out, new_cell
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Code, Step, read_cell
from autograder.grading.reading.tests import targets
from autograder.model.manifest import QuestionEntry
from autograder.otter.archive import Bundle

_ASSIGNMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign)
_SET_ASIDE = "_set_aside = {{name: globals()[name] for name in {names!r} if name in globals()}}"
_PUT_BACK = "[globals().pop(name, None) for name in {names!r}]\nglobals().update(globals().pop('_set_aside'))"


@dataclass(frozen=True)
class Solution:
    cells: list[str]
    digests: frozenset[str]
    needs: frozenset[str]  # from the cells above it
    results: frozenset[str]  # the names that it is meant to leave behind
    working: frozenset[str]  # its other variables


@functools.lru_cache(maxsize=2)
def solutions(bundle: Bundle) -> dict[str, Solution]:
    return {entry.name: _solution(bundle, entry) for entry in bundle.entries if entry.solution}


def with_solution(flow: Flow, test: str, solution: Solution) -> Draft:
    """The student's helpers and imports stay."""
    region = flow.region(test)
    provided_reads = {name for step in flow.steps if step.cell.is_given for name in step.code.reads}
    results = set(solution.results | (solution.working & provided_reads))
    own = [step for step in flow.steps[: region.stop] if flow.owner(step) == test]
    aliases = _aliases(own, results)

    def is_replaced(step: Step) -> bool:
        if step.at in flow.check_steps or step.code.is_import:
            return False
        makes_it = step.code.touches & results or step.code.changes & aliases.keys() or step.code.may_alter(results)
        return bool((makes_it or step.is_stub) and flow.owner(step) == test) or (
            step.at in region and step.code.digest in solution.digests
        )

    replaced = list(filter(is_replaced, flow.steps[: region.stop]))
    copied = {step.code.digest for step in replaced if step.code.defines_code}
    copies = [step for step in flow.steps[region.stop :] if step.code.digest in copied]  # pasted again further down
    cells = [*_tidily(solution, provided_reads), *(f"{alias} = {name}" for alias, name in aliases.items())]
    last_cell = [step for step in replaced if step.span.cell == replaced[-1].span.cell]
    # The student's other name for the answer must be bound before the solution takes it over.
    first = last_cell[-1 if aliases else 0].span if last_cell else None
    place = (first.cell, first.first) if first else flow.place(region.stop)
    return insert(leave_out(flow.draft, (step.span for step in replaced + copies)), *place, map(new_cell, cells))


def _tidily(solution: Solution, still_needed: set[str]) -> list[str]:
    """Its cells, and then the removal of its working variables, which may hold a later answer."""
    working = sorted(solution.working - still_needed)
    return (
        [_SET_ASIDE.format(names=working), *solution.cells, _PUT_BACK.format(names=working)]
        if working
        else solution.cells
    )


def _aliases(own: list[Step], results: set[str]) -> dict[str, str]:
    """The student's own names for the answer, from `answer = name` or `name = answer`, with which they may go on."""
    bound = {name for step in own for name in step.code.binds} - results
    pairs = [(name, value.id) for step in own for name, value in step.code.binds.items() if isinstance(value, ast.Name)]
    return {alias: name for pair in pairs for alias, name in (pair, pair[::-1]) if alias in bound and name in results}


def _solution(bundle: Bundle, entry: QuestionEntry) -> Solution:
    codes = _codes(entry.solution)
    touched = {name for code in codes for name in code.touches}
    kept = {name for code in _codes(entry.stub) for name in code.touches} | _needs(codes)
    kept.update(name for code in codes if code.is_import for name in code.binds)
    kept.update(name for code in codes if code.defines_code for name in code.reads)
    for other in bundle.entries:
        kept |= _needs(_codes(other.solution))
        if target := targets(bundle).get(other.name):
            kept |= target.reads if other is entry else target.reads - (target.answers or frozenset())
    digests = frozenset(code.digest for code in codes)
    return Solution(
        entry.solution, digests, frozenset(_needs(codes)), frozenset(touched & kept), frozenset(touched - kept)
    )


def _codes(cells: Iterable[str]) -> list[Code]:
    return [code for source in cells for code in read_cell(source)]


def _needs(codes: list[Code]) -> set[str]:
    needs: set[str] = set()
    bound: set[str] = set()
    for code in codes:
        # A loop reads its own variable, but `total = total + 1` reads an earlier one.
        own = {name for name in code.binds if code.defines_code or not isinstance(code.node, _ASSIGNMENTS)}
        needs |= (code.reads | code.reads_now) - bound - own
        bound |= code.binds.keys()
    return needs
