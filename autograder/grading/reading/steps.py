"""A draft's top-level statements, in the order in which they run."""

import ast
import functools
import re
from dataclasses import dataclass

from autograder.grading.reading.draft import Draft, DraftCell, Span
from autograder.grading.reading.stubs import assigned, is_stub
from autograder.kit.cells import cached_by_source, parse
from autograder.kit.returns import is_print
from autograder.kit.statements import Statement, in_own_scope


class Code(Statement):
    """Shared by all the notebooks of a class that have the same cell."""

    @functools.cached_property
    def touches(self) -> set[str]:
        return self.binds.keys() | self.changes | self.globals

    @functools.cached_property
    def globals(self) -> set[str]:
        """The names that its functions bind through `global`."""
        return {name for node, _ in self.nodes if isinstance(node, ast.Global) for name in node.names}

    @functools.cached_property
    def reads_now(self) -> set[str]:
        """When it runs, as opposed to when its functions are called."""
        if not self.defines_code:
            return self.reads | (self.binds.keys() if isinstance(self.node, ast.AugAssign) else set())
        header = [*getattr(self.node, "decorator_list", ()), *getattr(self.node, "bases", ())]
        header += self.node.args.defaults if isinstance(self.node, ast.FunctionDef) else []
        return {node.id for part in header for node in ast.walk(part) if isinstance(node, ast.Name)}

    @functools.cached_property
    def assigns(self) -> set[str]:
        return assigned(self.node)

    @functools.cached_property
    def is_placeholder(self) -> bool:
        return is_stub(self.node)

    @functools.cached_property
    def _called_on(self) -> set[str]:
        calls = (node.value for node in in_own_scope([self.node]) if isinstance(node, ast.Expr))
        return {
            name.id
            for call in calls
            if isinstance(call, ast.Call) and not is_print(call)
            for name in ast.walk(call.func)
            if isinstance(name, ast.Name)
        }

    @property
    def is_block(self) -> bool:
        """Such as a loop, which may read a name that it has itself just bound."""
        return hasattr(self.node, "body") and not self.defines_code

    def may_alter(self, names: set[str]) -> bool:
        """Whether it calls one of these, or a method of one, and does not keep the result."""
        return not self._called_on.isdisjoint(names)

    def starts_afresh(self, name: str) -> bool:
        """Whether it gives the name a value that owes nothing to its last one."""
        return self.replaces(name) and name not in self.reads_now


@dataclass(frozen=True, eq=False)
class Step:
    at: int  # its position among the draft's steps
    code: Code
    cell: DraftCell
    span: Span
    is_stub: bool

    @property
    def text(self) -> str:
        return "\n".join(self.cell.lines[self.span.first - 1 : self.span.last])

    @property
    def is_own(self) -> bool:
        """Whether the student may have written it."""
        return not self.is_stub and not self.cell.is_given


def steps(draft: Draft, stubs: frozenset[str] = frozenset()) -> list[Step]:
    """`stubs` are the digests of the handout's placeholders, which can look like any code."""
    found: list[Step] = []
    for index, cell in enumerate(draft):
        codes = read_cell(cell.code)
        for at, code in enumerate(codes):
            node = code.node
            first = (getattr(node, "decorator_list", None) or [node])[0].lineno
            last = node.end_lineno or first
            shares_a_line = (at > 0 and codes[at - 1].node.end_lineno == first) or (
                at + 1 < len(codes) and codes[at + 1].node.lineno == last
            )
            span = span_of(node, index, cell) if shares_a_line else Span(index, first, last)
            found.append(
                Step(len(found), code, cell, span, code.is_placeholder or (bool(stubs) and code.digest in stubs))
            )
    return found


def span_of(node: ast.stmt | ast.expr, index: int, cell: DraftCell) -> Span:
    """A cell that is indented as a whole is parsed without its margin, and a line without its %time."""
    margin = next(len(line) - len(line.lstrip(" \t")) for line in cell.lines if line.strip())
    last = node.end_lineno or node.lineno
    start, end = (
        margin + column + len(timed[0] if (timed := re.search("%time +", cell.lines[line - 1])) else "")
        for line, column in ((node.lineno, node.col_offset), (last, node.end_col_offset or 0))
    )
    return Span(index, node.lineno, last, (start, end))


@cached_by_source
def read_cell(source: str) -> tuple[Code, ...]:
    return tuple(map(Code, parse(source)))
