"""Reads a notebook or a script into cells. Only the start of saved output is kept, and the format is not policed."""

import contextlib
import importlib.util
import json
import re
from typing import Any

from autograder.common.errors import InputError
from autograder.common.text import storable, unicode_text
from autograder.model.work import IMAGE_TYPES, Cell, Work

_MOST_CELLS = 5000
_MOST_SOURCE_CHARACTERS = 20 * 2**20
_MOST_SAVED_OUTPUTS, _MOST_SAVED_CHARACTERS = 20, 2000
_SKIPPING_TAGS = ("otter_ignore", "skip-execution")
# JupyterLab, the classic notebook and Colab.
_START_TIMES = {"execution": "iopub.execute_input", "ExecuteTime": "start_time", "executionInfo": "timestamp"}
_WHAT_IT_IS = (
    (rb"%PDF", "a PDF"),
    (rb"PK\x03\x04", "a zip archive or an office document"),
    (rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|meta|\?xml|!--)", "a web page"),
    (rb"\x89PNG|\xff\xd8\xff", "an image"),
    (rb"[^\0]*\0\0\0\0", "a binary file"),
)
_CHOSEN_LANGUAGE = re.compile(r"""^LANGUAGE *= *["'](fr|en)["']""", re.M)
_COMMON_WORDS = {
    "fr": re.compile(r"\b(?:le|la|les|des|une|est|et|pour|vous|dans)\b"),
    "en": re.compile(r"\b(?:the|and|of|to|is|you|your|for|with|that)\b"),
}


def read_script(name: str, data: bytes) -> Work:
    with contextlib.suppress(SyntaxError, UnicodeError, LookupError):
        data = importlib.util.decode_source(data).encode()  # by its `coding:` line, as Python would
    text = _text(name, data)
    if text.lstrip().startswith("{") and '"cell_type"' in text:
        return read_notebook(name, data)
    return _within_limits(Work(name, [Cell("code", _source(text))], is_script=True))


def read_notebook(name: str, data: bytes) -> Work:
    text = _text(name, data)
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a notebook") from None
    except ValueError:
        raise InputError(f"{name} {_why_not_json(text)}") from None
    document = _mapping(document)
    raw_cells = document.get("cells")
    if not isinstance(raw_cells, list):  # format 3 and earlier
        if "worksheets" not in document:
            raise InputError(f"{name} is JSON but not a notebook")
        raw_cells = [
            cell for sheet in _sequence(document["worksheets"]) for cell in _sequence(_mapping(sheet).get("cells"))
        ]
    assignment = _mapping(_mapping(document.get("metadata")).get("otter")).get("assignment_name")
    cells = [_cell(_mapping(cell)) for cell in raw_cells[: _MOST_CELLS + 1]]
    return _within_limits(Work(name, cells, assignment=_source(assignment)[:200]))


def language_of(work: Work) -> str:
    """The language that the handout set, or else that of its prose. Empty if there is no telling."""
    for cell in work.cells:
        if cell.kind == "code" and (chosen := _CHOSEN_LANGUAGE.search(cell.source)):
            return chosen[1]
    prose = " ".join(cell.source for cell in work.cells if cell.kind == "markdown")[:5000].lower()
    french, english = (len(words.findall(prose)) for words in _COMMON_WORDS.values())
    return "" if french == english else "fr" if french > english else "en"


def _text(name: str, data: bytes) -> str:
    if not data.strip():
        raise InputError(f"{name} is empty")
    for signature, kind in _WHAT_IT_IS:
        if re.match(signature, data[:1000]):
            raise InputError(f"{name} is {kind}, not a notebook")
    return unicode_text(data)


def _why_not_json(text: str) -> str:
    if re.search(r"^<<<<<<< ", text, re.M):
        return "holds an unresolved merge conflict"
    if not text.lstrip().startswith("{"):
        return "is plain text, not a notebook"
    return "is cut short or damaged; the upload may have been interrupted"


def _cell(raw: dict[str, Any]) -> Cell:
    metadata = _mapping(raw.get("metadata"))
    images = [
        (storable(name), f"data:{kind};base64,{''.join(_source(data).split())}")
        for name, attachment in _mapping(raw.get("attachments")).items()
        for kind, data in _mapping(attachment).items()
        if kind in IMAGE_TYPES.values()
    ]
    outputs = _sequence(raw.get("outputs"))
    cell = Cell(
        kind="code" if raw.get("cell_type") == "code" else "markdown",
        source=_source(raw.get("source", raw.get("input"))),
        id=_source(_mapping(metadata.get("nbgrader")).get("grade_id") or raw.get("id") or metadata.get("id"))[:100],
        images=[url for _, url in images],
        image_names=[name for name, _ in images],
        saved_output=_saved_output(outputs) if outputs else "",
    )
    if metadata:  # most cells have none
        otter, tags = _mapping(metadata.get("otter")), _sequence(metadata.get("tags"))
        cell.ignored = any(tag in _SKIPPING_TAGS for tag in tags) or bool(otter.get("ignore"))
        cell.checks = [_source(name) for name in _sequence(otter.get("tests"))[:100]]
        cell.ran_at = _start_time(metadata)
    return cell


def _saved_output(outputs: list[Any]) -> str:
    kept = map(_mapping, outputs[:_MOST_SAVED_OUTPUTS])
    texts = (each.get("text") or _mapping(each.get("data")).get("text/plain") for each in kept)
    return "\n".join(_source(text) for text in texts if text)[:_MOST_SAVED_CHARACTERS]


def _start_time(metadata: dict[str, Any]) -> str:
    times = (_mapping(metadata.get(key)).get(field) for key, field in _START_TIMES.items())
    return storable(str(next(filter(None, times), "")))[:40]


def _within_limits(work: Work) -> Work:
    if len(work.cells) > _MOST_CELLS:
        raise InputError(f"{work.name} has more than {_MOST_CELLS} cells")
    if sum(len(cell.source) for cell in work.cells if cell.kind == "code") > _MOST_SOURCE_CHARACTERS:
        raise InputError(f"{work.name} has more than 20 MB of code")
    return work


def _source(value: Any) -> str:
    text = value if isinstance(value, str) else "".join([line for line in _sequence(value) if isinstance(line, str)])
    return storable(text).replace("\r\n", "\n")


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
