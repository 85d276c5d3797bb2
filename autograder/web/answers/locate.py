"""Finds a question's answer in a piece of work, and says when two answers are the same."""

import hashlib
import posixpath
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from autograder.gradebook.answers import up_to_check
from autograder.model.assignment import Assignment
from autograder.model.result import Result
from autograder.model.work import IMAGE_TYPES, Cell, Work
from autograder.otter.outline import Outline

PASTED = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".heic")
BLANK = ""


@dataclass
class Place:
    """Cells by their index in the work."""

    written: list[int]  # by the student, under the question
    given: list[int]  # the handout's cells there, of which only the output is the student's
    elsewhere: list[int]  # if nothing is written there: the student's text that belongs to no written question
    is_expected: bool = True  # otherwise the question marks what the handout's cells show


def places(assignment: Assignment, work: Work) -> dict[str, Place]:
    """By question. Only our own zips tell the handout's cells from the student's."""
    if (manifest := assignment.manifest) is None or work.is_script:
        return {each.name: Place(list(up_to_check(work, each)), [], []) for each in assignment.questions}
    outline = Outline(manifest, work.cells)
    spans = {entry.name: outline.span(entry) for entry in manifest.questions}
    manual = {entry.name for entry in manifest.questions if entry.manual_points is not None}
    own = {at for at, cell in enumerate(work.cells) if cell.images or not outline.is_given(at)}
    loose = sorted(at for at in own.difference(*(spans[name] for name in manual)) if work.cells[at].kind != "code")
    # For a test file that the master did not describe.
    found = {each.name: Place(sorted(own), [], []) for each in assignment.questions if each.name not in spans}
    for entry in manifest.questions:
        span = spans[entry.name]
        written, given = [at for at in span if at in own], [at for at in span if at not in own]
        elsewhere = loose if entry.name in manual and not written else []
        found[entry.name] = Place(written, given, elsewhere, any(entry.model_answer.values()) or bool(entry.solution))
    return found


def file_for(address: str, files: Mapping[str, str]) -> str | None:
    """The handed-in image that a text means, even if it gives the path on the student's own computer."""
    path = posixpath.normpath(unquote(address).replace("\\", "/")).casefold()
    images = [name for name in files if image_type(name)]
    exact = [name for name in images if name.casefold() == path]
    named = [name for name in images if posixpath.basename(name).casefold() == posixpath.basename(path)]
    return next(iter(exact or named), None)


def image_type(name: str) -> str | None:
    return IMAGE_TYPES.get(posixpath.splitext(name)[1].lower())


def readable_files(files: Mapping[str, str]) -> list[str]:
    """The handed-in files that could hold an answer, such as a photograph of a page."""
    return [name for name in files if image_type(name) or name.lower().endswith(_DOCUMENTS)]


def fingerprint(place: Place, work: Work, result: Result, files: Mapping[str, str]) -> str:
    """Equal for answers that differ only in spacing, and `BLANK` if there is nothing at all to read."""
    # Beside a text, what the handout's cells show is only background, and varies with the student's earlier code.
    is_text = place.is_expected and all(work.cells[at].kind != "code" for at in place.written)
    shown = set() if is_text else {at + 1 for at in (*place.written, *place.given)}
    parts = [
        *(part for at in (*place.written, *place.elsewhere) for part in _content(work.cells[at])),
        *(output.data for output in result.outputs if output.cell in shown),
        *sorted(files[name] for name in readable_files(files)),
    ]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:24] if parts else BLANK


def text_of(place: Place, work: Work) -> str:
    return "\n".join(PASTED.sub("", work.cells[at].source) for at in (*place.written, *place.elsewhere))


def _content(cell: Cell) -> list[str]:
    source = unicodedata.normalize("NFC", cell.source)
    if cell.kind == "code" or "```" in source:  # indentation matters
        return ["\n".join(line.rstrip() for line in source.split("\n") if line.strip()), *cell.images]
    return [" ".join(source.split()), *cell.images]
