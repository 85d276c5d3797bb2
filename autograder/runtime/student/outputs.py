"""What a cell leaves on the screen, for the person who marks it."""

import base64
import json
from typing import Any

from autograder.model.result import Output
from autograder.runtime.student.streams import Sink

# Of the forms that a display offers, JupyterLab shows the first of these.
_KINDS: dict[str, Any] = {
    "text/html": "html",
    "text/markdown": "markdown",
    "text/latex": "latex",
    "image/svg+xml": "svg",
    "image/png": "png",
    "image/jpeg": "jpeg",
    "text/plain": "text",
}
_MOST_TEXT_CHARACTERS = 20_000
_MOST_BYTES, _MOST_BYTES_IN_CELL, _MOST_OUTPUTS = 4 * 2**20, 16 * 2**20, 200


class CellOutputs:
    def __init__(self, cell: int, printed: Sink) -> None:
        self._cell, self._printed = cell, printed
        self._outputs: list[tuple[object, Output]] = []  # each with the name by which it can be updated
        self._clears_on_next = False
        printed.reset(_MOST_TEXT_CHARACTERS)

    def display(self, forms: dict[str, Any], name: object = None, *, update: bool = False) -> None:
        self._collect_printed()
        output = self._choose(forms)
        if output and update:
            self._outputs = [(each, output if each == name else old) for each, old in self._outputs]
        elif output:
            self._add(name, output)

    def clear(self, *, wait: bool) -> None:
        self._collect_printed()
        self._clears_on_next = wait
        self._printed.keep_again()
        if not wait:
            self._outputs.clear()

    def finish(self) -> list[Output]:
        self._collect_printed()
        return [output for _, output in self._outputs]

    def _collect_printed(self) -> None:
        if text := self._printed.take():
            self._add(None, Output(self._cell, "text", text))

    def _add(self, name: object, output: Output) -> None:
        if self._clears_on_next:
            self._outputs, self._clears_on_next = [], False
        size = len(output.data) + sum(len(each.data) for _, each in self._outputs)
        if len(self._outputs) < _MOST_OUTPUTS and size <= _MOST_BYTES_IN_CELL:
            self._outputs.append((name, output))

    def _choose(self, forms: dict[str, Any]) -> Output | None:
        """A form that is too large gives way to the next, since half an image is no use."""
        for mime_type, kind in _KINDS.items():
            data = forms.get(mime_type)
            if isinstance(data, bytes):
                data = (base64.b64encode(data) if kind in ("png", "jpeg") else data).decode(errors="replace")
            if isinstance(data, str) and kind == "text":
                return Output(self._cell, kind, f"{data[:_MOST_TEXT_CHARACTERS]}\n")
            if isinstance(data, str) and len(data) <= _MOST_BYTES and len(json.dumps(data)) <= _MOST_BYTES:
                return Output(self._cell, kind, data)
        return None
