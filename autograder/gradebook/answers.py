"""Tells whether two hand-ins say the same thing, as a whole or in answer to one question."""

import hashlib
import re
from collections.abc import Mapping

import msgspec

from autograder.model.assignment import Assignment, Question
from autograder.model.work import Work
from autograder.otter import source
from autograder.otter.outline import Outline

_OTTER_PASSED = re.compile(r"^(\S+) results: All test cases passed!", re.M)


def content_digest(work: Work, files: Mapping[str, str]) -> str:
    """Of what the student wrote, without ids, saved output or times. `files` gives each file's digest.

    It is stored, so it must not change when a cell gains a field.
    """
    cells = [(cell.kind == "code", cell.source, cell.images) for cell in work.cells]
    return hashlib.sha256(msgspec.json.encode([cells, sorted(files.items())])).hexdigest()


def saved_passes(work: Work) -> list[str]:
    """The tests that the notebook's saved output shows as passed, at their last check."""
    passed: dict[str, bool] = {}
    for cell in (cell for cell in work.cells if cell.saved_output):
        is_green = "✅" in cell.saved_output and "❌" not in cell.saved_output
        passed |= dict.fromkeys(source.checked_questions(cell.source), is_green)
        passed |= dict.fromkeys(_OTTER_PASSED.findall(cell.saved_output), True)
    return [test for test in passed if passed[test]]


def changed_answers(assignment: Assignment, before: Work, after: Work) -> set[str]:
    """The questions that the two works answer differently. Both must come with their files."""
    one, other = _answers(assignment, before), _answers(assignment, after)
    return {name for name in one if one[name] != other[name]}


def _answers(assignment: Assignment, work: Work) -> dict[str, list[object]]:
    outline = Outline(assignment.manifest, work.cells) if assignment.manifest and not work.is_script else None
    written = [at for at, cell in enumerate(work.cells) if cell.images or not (outline and outline.is_given(at))]
    spans = {}
    for question in assignment.questions:
        entry = assignment.described(question.name)
        spans[question.name] = outline.span(entry) if outline and entry else up_to_check(work, question)
    elsewhere = [work.cells[at] for at in written if not any(at in span for span in spans.values())]
    answers: dict[str, list[object]] = {}
    for question in assignment.questions:
        cells = [work.cells[at] for at in written if at in spans[question.name]]
        cells = cells or [cell for cell in elsewhere if (cell.kind == "code") != question.manual]
        text = "\n".join(cell.source.strip() for cell in cells if cell.source.strip())
        files = {
            name: data
            for name, data in work.files.items()
            if name.rpartition("/")[2] in text.replace("%20", " ") or (name.endswith(".py") and not question.manual)
        }
        answers[question.name] = [text, [image for cell in cells for image in cell.images], files]
    return answers


def up_to_check(work: Work, question: Question) -> range:
    """With no outline, an answer is what lies between the previous question's check and its own."""
    start, span = 0, range(len(work.cells))
    for at, cell in enumerate(work.cells):
        checked = {*cell.checks, *(source.checked_questions(cell.source) if cell.kind == "code" else ())}
        if question.test in checked:
            span = range(start, at + 1)
        elif checked:
            start = at + 1
    return span
