"""A notebook's cells with what they showed when we ran them, ready for a template."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from markupsafe import Markup

from autograder.model.result import CellError, Output, Result
from autograder.model.status import Status
from autograder.model.work import Cell, Work
from autograder.web.answers import markup
from autograder.web.answers.locate import PASTED, file_for
from autograder.web.answers.names import Mask

MOST_CHARACTERS = 100_000  # of one cell or file
_MAY_HIDE_TEXT = re.compile(r"<(?!img |!-- (?:BEGIN|END) )[A-Za-z!?]")
_ATTACHED = "attachment:"


@dataclass
class ShownCell:
    number: int  # from 1
    is_code: bool
    body: Markup
    is_cut: bool = False
    typed: str = ""  # a text with HTML in it, some of which may not show
    outputs: list[Markup] = field(default_factory=list)
    saved_output: str = ""  # the student's own, where our run kept none
    errors: list[CellError] = field(default_factory=list)
    stops: list[Status] = field(default_factory=list)


@dataclass
class Renderer:
    work: Work
    result: Result
    files: Mapping[str, str]  # the digest of each handed-in file, by name
    address_of: Callable[[str], str]  # where the page can load a handed-in file, from its digest
    mask: Mask
    placed: set[str] = field(default_factory=set)  # the files that a text has shown so far

    def cells(self, indexes: Iterable[int], *, outputs_only: Iterable[int] = ()) -> list[ShownCell]:
        bare = set(outputs_only)
        shown = {at + 1: self._cell(at, has_body=at not in bare) for at in sorted({*indexes, *bare})}
        for output in (each for each in self.result.outputs if each.cell in shown):
            shown[output.cell].outputs.append(self._output(output))
            shown[output.cell].saved_output = ""
        for error in (each for each in self.result.errors if each.cell in shown):
            shown[error.cell].errors.append(
                CellError(error.cell, error.line, error.kind, self.mask.text(error.message))
            )
        for stop in (each for each in self.result.stops if each.cell in shown):
            shown[stop.cell].stops.append(Status.of_stop(stop))
        return [each for each in shown.values() if each.body or each.typed or each.outputs or each.errors or each.stops]

    def code(self, source: str) -> Markup:
        return markup.python(self.mask.text(source[:MOST_CHARACTERS]))

    def _cell(self, at: int, *, has_body: bool) -> ShownCell:
        cell = self.work.cells[at]
        if not has_body:
            return ShownCell(at + 1, cell.kind == "code", Markup())
        if cell.kind == "code":
            is_cut = len(cell.source) > MOST_CHARACTERS
            return ShownCell(
                at + 1, True, self.code(cell.source), is_cut, saved_output=self.mask.text(cell.saved_output)
            )
        return self._text(at + 1, cell)

    def _text(self, number: int, cell: Cell) -> ShownCell:
        images = list(cell.images)
        numbers = {name: at for at, name in enumerate(cell.image_names)}
        used: set[int] = set()

        def lift(url: str) -> str:
            """Colab pastes an image into the text itself, which would be slow to parse and soon too long."""
            images.append(url)
            numbers[name := f"pasted-{len(images)}"] = len(images) - 1
            return _ATTACHED + name

        def resolve(address: str) -> str | None:
            if not address.startswith(_ATTACHED):
                return self._file(address)
            name = unquote(address.removeprefix(_ATTACHED))
            # Format 1 kept no names, only the order.
            if not cell.image_names and name not in numbers:
                numbers[name] = next((at for at in range(len(cell.images)) if at not in used), -1)
            used.add(at := numbers.get(name, -1))
            return images[at] if at >= 0 else None

        source = PASTED.sub(lambda found: lift(found[0]), cell.source)
        body = self.mask.html(markup.markdown(self.mask.signatures(source[:MOST_CHARACTERS]), resolve))
        body += Markup().join(_image(url) for at, url in enumerate(images) if at not in used)
        typed = self.mask.text(source[:MOST_CHARACTERS]) if _MAY_HIDE_TEXT.search(source) else ""
        return ShownCell(number, False, body, len(source) > MOST_CHARACTERS, typed)

    def _file(self, address: str) -> str | None:
        if (name := file_for(address, self.files)) is None:
            return None
        self.placed.add(name)
        return self.address_of(self.files[name])

    def _output(self, output: Output) -> Markup:
        match output.kind:
            case "png" | "jpeg":
                return _image(f"data:image/{output.kind};base64,{output.data}")
            case "svg":
                return _image(markup.svg_url(self.mask.drawing(output.data)))
            case "html":
                return self.mask.html(markup.sanitise(output.data, self._file))
            case "markdown" | "latex":
                return self.mask.html(markup.markdown(output.data[:MOST_CHARACTERS], self._file))
            case "text":
                return Markup("<pre>{}</pre>").format(self.mask.text(markup.without_colours(output.data)))


def _image(url: str) -> Markup:
    return Markup('<img src="{}" alt="Figure">').format(url)  # the same word in French
