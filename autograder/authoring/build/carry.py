"""Proves, for each question, that the solutions above it do not answer it. Only then are mistakes carried to it."""

from collections.abc import Collection
from dataclasses import replace

from autograder.grading.reading.draft import Draft, DraftCell, as_work, leave_out
from autograder.grading.reading.steps import steps
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.work import Cell, Work
from autograder.otter.outline import Outline

Scores = dict[str, float]


def partly_solved(manifest: Manifest, solution: Work, handout: Work, tested: Collection[str]) -> dict[str, Work]:
    """For each question but the first, a notebook that solves all those above it and leaves it blank."""
    entries = [entry for entry in manifest.questions if entry.name in tested and entry.solution]
    return {entry.name: _solved_up_to(manifest, entry, solution, handout) for entry in entries[1:]}


def record(manifest: Manifest, full: Scores, blank: Scores, partly: Scores) -> None:
    """Fill in `feeds` and `blank_points`, given what each of the `partly_solved` earned on its own question."""
    entries = [entry for entry in manifest.questions if entry.name in full and entry.solution]
    for at, entry in enumerate(entries[1:], 1):
        entry.blank_points = max(partly[entry.name], blank[entry.name])
        for earlier in entries[:at] if entry.blank_points < full[entry.name] else ():
            earlier.feeds.append(entry.name)


def _solved_up_to(manifest: Manifest, entry: QuestionEntry, solution: Work, handout: Work) -> Work:
    """Without the question's placeholders either, since a student could delete them to keep an earlier value."""
    above = solution.cells[: Outline(manifest, solution.cells).span(entry).start]
    span = Outline(manifest, handout.cells).span(entry)
    own = as_work(_without_placeholders(handout.cells[span.start : span.stop]), handout)
    return replace(solution, cells=above + own.cells)


def _without_placeholders(cells: list[Cell]) -> Draft:
    draft = [DraftCell(cell) for cell in cells]
    return leave_out(draft, (step.span for step in steps(draft) if step.is_stub))
