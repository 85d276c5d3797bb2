"""What the marking page is shown, and what it may enter."""

import hashlib
import re
from typing import Any

import msgspec

from autograder.common.errors import InputError
from autograder.gradebook.marks import check_mark
from autograder.gradebook.standings import COMPLETED, standings
from autograder.gradebook.store import Assignment, Entry, Gradebook
from autograder.model.assignment import Question
from autograder.model.mark import Mark
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.otter.outline import Outline

_MOST_CHARACTERS = 100_000
_PASTED = re.compile(r"data:image/(?:png|jpeg);base64,[\w+/=]+")


class _Entered(msgspec.Struct):
    key: str
    question: str
    work: str
    points: float | None
    comment: str = ""
    reason: str = ""


def question_view(book: Gradebook, name: str, *, anonymous: bool) -> dict[str, Any]:
    table = standings(book)
    question = _question(table.assignment, name)
    # Alphabetical order would give names away.
    ordered = sorted(table.rows, key=lambda row: _key(row.submission.id)) if anonymous else table.rows
    rows = []
    for number, row in enumerate(ordered, 1):
        mark, result = row.entry.marks.get(name, Mark(None)), row.entry.result
        status = row.status.partition(":")[0] if anonymous else row.status
        rows.append(
            {
                "key": _key(row.submission.id),
                "work": row.entry.work,
                "who": f"Submission {number}" if anonymous else row.submission.who or row.submission.file,
                "status": "" if status == COMPLETED else status,
                "language": row.submission.language,
                "automatic": result.scores.get(name) if result else None if row.entry.work else 0,
                "stale": name in row.stale,
                **{"points": mark.points, "comment": mark.comment, "reason": mark.reason},
            }
        )
    manifest = table.assignment.manifest
    entry = next((each for each in manifest.questions if each.name == name), None) if manifest else None
    guide = {"prompt": entry.prompt if entry else {}, "model": entry.model_answer if entry else {}}
    return {
        "question": {"name": name, "points": question.points, "manual": question.manual, **guide},
        "rows": rows,
    }


def answer_view(book: Gradebook, key: str, name: str) -> list[dict[str, str]]:
    assignment = book.assignment()
    question, entry = _question(assignment, name), _entry(book, key)
    if not entry.work:
        return []
    work, result = book.work(entry.work), book.full_result(entry.work, assignment.run) or Result()
    if not assignment.manifest or work.is_script:
        blocks = [
            block for at, cell in enumerate(work.cells) if cell.kind == "code" for block in _blocks(work, at, result)
        ]
    else:
        outline = Outline(assignment.manifest, work.cells)
        span = outline.span(next(each for each in assignment.manifest.questions if each.name == name))
        blocks = [block for at in span for block in _blocks(work, at, result, is_given=outline.is_given(at))]
        if question.manual and all(map(outline.is_given, span)):
            written = [at for at, cell in enumerate(work.cells) if cell.kind != "code" and not outline.is_given(at)]
            elsewhere = " The student's text from elsewhere follows." if written else ""
            blocks.append(("notice", f"No answer was found at this place in the notebook.{elsewhere}"))
            blocks += [block for at in written for block in _blocks(work, at, result)]
    blocks += [("output", verdict.message) for verdict in result.verdicts.get(question.test, []) if not verdict.passed]
    return [{"kind": kind, "content": content} for kind, content in blocks]


def _blocks(work: Work, at: int, result: Result, *, is_given: bool = False) -> list[tuple[str, str]]:
    """Of a cell that is as the handout had it, only what it produced."""
    cell, blocks = work.cells[at], []
    if not is_given:
        blocks.append(("code" if cell.kind == "code" else "text", _PASTED.sub("…", cell.source)[:_MOST_CHARACTERS]))
        blocks += [("image", url) for url in (*cell.images, *_PASTED.findall(cell.source))]
    for output in (each for each in result.outputs if each.cell == at + 1):
        blocks.append(
            ("image", f"data:image/png;base64,{output.data}") if output.kind == "png" else ("output", output.data)
        )
    return blocks + [("output", f"{error.kind}: {error.message}") for error in result.errors if error.cell == at + 1]


def enter_mark(book: Gradebook, body: bytes) -> None:
    try:
        entered = msgspec.json.decode(body, type=_Entered)
    except (msgspec.DecodeError, ValueError) as error:
        raise InputError(f"the entry is not understood ({error})") from None
    mark = Mark(entered.points, entered.comment.strip(), entered.reason.strip(), entered.work)
    check_mark(_question(book.assignment(), entered.question), mark)
    book.add_mark(_entry(book, entered.key).submission.id, entered.question, mark)


def _key(identifier: str) -> str:
    return hashlib.sha256(identifier.encode()).hexdigest()[:20]


def _entry(book: Gradebook, key: str) -> Entry:
    identifier = next((each for each in book.identifiers() if _key(each) == key), None)
    if identifier is None:
        raise InputError("this submission is no longer in the gradebook; reload the page")
    return book.entries(only=identifier)[0]


def _question(assignment: Assignment, name: str) -> Question:
    for question in assignment.questions:
        if question.name == name:
            return question
    raise InputError("this question is not in the assignment; reload the page")
