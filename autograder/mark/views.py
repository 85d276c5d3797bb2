"""What the marking page is shown, and what it may enter."""

import hashlib
import re
from typing import Any

import msgspec

from autograder.bundle.outline import Outline
from autograder.errors import InputError
from autograder.gradebook.marks import check_mark
from autograder.gradebook.standings import COMPLETED, standings
from autograder.gradebook.store import Assignment, Entry, Gradebook
from autograder.records import Mark, Question, Result

_MOST_CHARACTERS = 100_000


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
    shown = [at for at, cell in enumerate(work.cells) if cell.kind == "code"]
    if assignment.manifest and not work.is_script:
        place = next(each for each in assignment.manifest.questions if each.name == name)
        shown = Outline(assignment.manifest, work.cells).answer_cells(place, work.cells)
    blocks = []
    for at in shown:
        cell = work.cells[at]
        blocks.append(("code" if cell.kind == "code" else "text", cell.source[:_MOST_CHARACTERS]))
        blocks += [("image", url) for url in cell.images]
        blocks += [
            ("image", url) for url in re.findall(r"data:image/(?:png|jpeg);base64,[\w+/=]+", cell.source)
        ]
        for output in (each for each in result.outputs if each.cell == at + 1):
            blocks.append(
                ("image", f"data:image/png;base64,{output.data}")
                if output.kind == "png"
                else ("output", output.data)
            )
        blocks += [
            ("output", f"{error.kind}: {error.message}") for error in result.errors if error.cell == at + 1
        ]
    if question.manual and not any(kind == "text" for kind, _ in blocks):
        blocks.append(("notice", "No written answer was found at this place in the notebook."))
    blocks += [
        ("output", verdict.message)
        for verdict in result.verdicts.get(question.test, [])
        if not verdict.passed
    ]
    return [
        {"kind": kind, "content": re.sub(r"(?<=base64,)[\w+/=]+", "…", text) if kind == "text" else text}
        for kind, text in blocks
    ]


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
