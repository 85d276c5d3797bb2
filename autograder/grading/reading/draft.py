"""A notebook under repair. Lines are emptied, never removed, so each keeps the number that the student sees."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from autograder.kit.cells import split_lines
from autograder.model.work import Cell, Work


@dataclass(frozen=True)
class DraftCell:
    cell: Cell
    number: int = 0  # of the cell that it comes from, in the notebook as handed in; 0 if it is not the student's
    is_given: bool = False  # as the handout had it
    question: str = ""  # the test file of the question in whose place it stands, where the zip tells

    @property
    def code(self) -> str:
        return self.cell.source if self.cell.kind == "code" and not self.cell.ignored else ""

    @functools.cached_property
    def lines(self) -> list[str]:
        return split_lines(self.cell.source)

    def line(self, number: int) -> str:
        return self.lines[number - 1].strip()[:300] if 0 < number <= len(self.lines) else ""

    def with_lines(self, lines: Iterable[str]) -> "DraftCell":
        return replace(self, cell=replace(self.cell, source="\n".join(lines)))

    def only(self, first: int, last: int) -> "DraftCell":
        """A new cell with these lines alone."""
        return replace(self, cell=Cell("code", "\n" * (first - 1) + "\n".join(self.lines[first - 1 : last])))


@dataclass(frozen=True)
class Span:
    """Lines of a draft's cell, from 1. With columns, in bytes, it is one statement among several on a line."""

    cell: int  # an index into the draft
    first: int
    last: int
    columns: tuple[int, int] | None = None


Draft = Sequence[DraftCell]


def new_cell(source: str) -> DraftCell:
    return DraftCell(Cell("code", source))


def as_work(draft: Draft, handed_in: Work) -> Work:
    return replace(handed_in, cells=[each.cell for each in draft])


def rewrite(draft: Draft, edits: Iterable[tuple[Span, str]]) -> Draft:
    """Put each text in place of its span. The spans must not overlap."""
    by_cell: dict[int, list[tuple[Span, str]]] = defaultdict(list)
    for span, text in edits:
        by_cell[span.cell].append((span, text))
    cells = list(draft)
    for at, found in by_cell.items():
        lines = list(cells[at].lines)
        for span, text in sorted(found, key=lambda edit: (edit[0].first, edit[0].columns or (0, 0)), reverse=True):
            if span.columns:
                before = lines[span.first - 1].encode()[: span.columns[0]].decode()
                text = before + text + lines[span.last - 1].encode()[span.columns[1] :].decode()
            lines[span.first - 1 : span.last] = [text, *[""] * (span.last - span.first)]
        cells[at] = cells[at].with_lines(lines)
    return cells


def leave_out(draft: Draft, spans: Iterable[Span]) -> Draft:
    return rewrite(draft, ((span, "pass" if span.columns else "") for span in set(spans)))


def insert(draft: Draft, cell: int, line: int, new: Iterable[DraftCell]) -> Draft:
    """Put cells above this line of this cell, which is cut in two if there is code on both sides."""
    above = draft[cell].lines[: line - 1] if cell < len(draft) and draft[cell].code else []
    if all(re.match(r"\s*(?:#|%%|$)", each) for each in above):
        return [*draft[:cell], *new, *draft[cell:]]
    whole = draft[cell]
    below = whole.with_lines([""] * (line - 1) + whole.lines[line - 1 :])
    return [*draft[:cell], whole.only(1, line - 1), *new, below, *draft[cell + 1 :]]
