"""The errors in a notebook, as its author is told of them: each found by its question and its cell's first line."""

import re
from dataclasses import dataclass

from autograder.kit.errors import explain
from autograder.model.assignment import Assignment
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.otter.outline import Outline
from autograder.views.words import say, titles

_MOST_CHARACTERS = 300  # of a line of code
_ABSOLUTE_PATH = re.compile(r"(?<![\w/.:)\]])/(?:[\w.+@~-]+/)+([\w.+@~-]*)")


@dataclass
class Trouble:
    title: str
    first_line: str  # of its cell, unless that is the line at fault
    line: int
    code: str
    message: str
    advice: str


def without_our_paths(text: str, work: Work) -> str:
    """A path that the student did not write is the grading machine's: only its last part is left."""

    def shorten(path: re.Match[str]) -> str:
        return path[0] if any(path[0] in cell.source for cell in work.cells) else path[1] or "…"

    return _ABSOLUTE_PATH.sub(shorten, text)


def troubles(
    assignment: Assignment, work: Work, result: Result, language: str, told: set[tuple[int, int]]
) -> list[Trouble]:
    """In the notebook's order, leaving out the cells and lines that the page has `told` of already."""
    outline = Outline(assignment.manifest, work.cells) if assignment.manifest and not work.is_script else None
    named = titles(assignment, language)
    entries = assignment.manifest.questions if assignment.manifest else []
    places = {at + 1: named.get(each.name, each.name) for each in entries if outline for at in outline.span(each)}
    faults = [(stop.cell, stop.line, say(stop.cause, language), "", say("stopped", language)) for stop in result.stops]
    for error in result.errors:
        # The handout's own cell for Colab fails everywhere else.
        is_colab = outline and outline.is_given(error.cell - 1) and "google.colab" in work.cells[error.cell - 1].source
        if not is_colab:
            advice = explain(error.kind, error.message).in_language(language)
            faults.append((error.cell, error.line, error.kind, without_our_paths(error.message, work), advice))
    found = []
    for cell, line, kind, message, advice in sorted(faults):
        if cell and (cell, line) not in told:
            lines = [text.strip()[:_MOST_CHARACTERS] for text in work.cells[cell - 1].source.split("\n")]
            code, first = lines[line - 1] if 0 < line <= len(lines) else "", next(filter(None, lines), "")
            title = f"{places[cell]} · {kind}" if cell in places else kind
            found.append(Trouble(title, "" if first == code else first, line, code, message, advice))
    return found
