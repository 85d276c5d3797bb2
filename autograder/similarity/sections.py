"""Cuts a piece of work into cells and modules, each with its question and whether the student wrote it."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from autograder.common.text import unicode_text
from autograder.model.manifest import Manifest
from autograder.model.result import Result
from autograder.model.work import Cell, Work
from autograder.otter import source
from autograder.otter.outline import Outline
from autograder.similarity.findings import Author

_MOST_CHARACTERS, _MOST_MODULES = 50_000, 50  # of one cell or module; the rest is not compared
_FEWEST_TO_TELL_THE_HANDOUT = 3


@dataclass
class Section:
    number: int  # of the cell, or 0 for a module
    module: str
    cell: Cell
    question: str = ""
    is_given: bool = False

    @property
    def is_code(self) -> bool:
        return self.cell.kind == "code"

    @property
    def text(self) -> str:
        return self.cell.source[:_MOST_CHARACTERS]


class Compared(NamedTuple):
    author: Author
    sections: list[Section]
    result: Result | None


def likely_handout(works: Iterable[Work]) -> set[int]:
    """A zip that stock Otter built has no handout in it. These are the cells that half the class has alike."""
    uses: Counter[int] = Counter()
    count = 0
    for work in works:
        count += 1
        uses.update({hash(cell.source.strip()) for cell in work.cells})
    return {cell for cell, n in uses.items() if 2 * n > count and n >= min(count, _FEWEST_TO_TELL_THE_HANDOUT)}


def sections(work: Work, manifest: Manifest | None, handout: Collection[int]) -> list[Section]:
    found = [Section(number, "", cell) for number, cell in enumerate(work.cells, 1)]
    if manifest and not work.is_script:
        _follow_outline(found, manifest, Outline(manifest, work.cells))
    else:
        _follow_checks(found, handout)
    modules = sorted(name for name in work.files if name.endswith(".py"))[:_MOST_MODULES]
    return found + [Section(0, name, Cell("code", unicode_text(work.files[name]))) for name in modules]


def solution_sections(manifest: Manifest) -> list[Section]:
    cells = [(question.name, Cell("code", text)) for question in manifest.questions for text in question.solution]
    for question in manifest.questions:
        if not question.solution:
            cells += [(question.name, Cell("markdown", text)) for text in question.model_answer.values()]
    return [Section(number, "", cell, name) for number, (name, cell) in enumerate(cells, 1)]


def _follow_outline(cells: list[Section], manifest: Manifest, outline: Outline) -> None:
    # Where the student deleted the handout's text, the spans overlap: the narrowest wins.
    for span, name in sorted(((outline.span(q), q.name) for q in manifest.questions), key=lambda each: -len(each[0])):
        for at in span:
            cells[at].question = name
    for at, section in enumerate(cells):
        section.is_given = outline.is_given(at)


def _follow_checks(cells: list[Section], handout: Collection[int]) -> None:
    question = ""
    for section in reversed(cells):
        question = next(iter(source.checked_questions(section.text)), question)
        is_prompt = not section.is_code and "<!-- BEGIN QUESTION" in section.text
        section.question, section.is_given = question, is_prompt or hash(section.cell.source.strip()) in handout
