"""Proves, for each question, that the solutions above it do not answer it. Only then are mistakes carried to it."""

from collections.abc import Callable
from dataclasses import replace

from autograder.grading.reading.draft import Draft, DraftCell, as_work, leave_out
from autograder.grading.reading.steps import steps
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.work import Cell, Work
from autograder.otter.outline import Outline

Scores = dict[str, float]


def prove(manifest: Manifest, solution: Work, handout: Work, grade: Callable[[Work], Scores]) -> None:
    """Fill in `feeds` and `blank_points`."""
    full, blank = grade(solution), grade(handout)
    earlier: list[QuestionEntry] = []
    for entry in manifest.questions:
        if entry.name not in full:
            continue
        if earlier and entry.solution:
            unanswered = _solved_up_to(manifest, entry, solution, handout)
            entry.blank_points = max(grade(unanswered)[entry.name], blank[entry.name])
            for each in earlier if entry.blank_points < full[entry.name] else ():
                each.feeds.append(entry.name)
        if entry.solution:
            entry.feeds = []
            earlier.append(entry)


def _solved_up_to(manifest: Manifest, entry: QuestionEntry, solution: Work, handout: Work) -> Work:
    """Without the question's placeholders either, since a student could delete them to keep an earlier value."""
    above = solution.cells[: Outline(manifest, solution.cells).span(entry).start]
    span = Outline(manifest, handout.cells).span(entry)
    own = as_work(_without_placeholders(handout.cells[span.start : span.stop]), handout)
    return replace(solution, cells=above + own.cells)


def _without_placeholders(cells: list[Cell]) -> Draft:
    draft = [DraftCell(cell) for cell in cells]
    return leave_out(draft, (step.span for step in steps(draft) if step.is_stub))
