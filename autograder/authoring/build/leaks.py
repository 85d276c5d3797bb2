"""Searches what students will be given for solutions, hidden tests and saved output."""

import json
import re
from collections.abc import Iterator

from autograder.authoring.build.compile import Edition
from autograder.authoring.build.markers import solution_lines
from autograder.authoring.build.master import Master, MasterCell, in_language
from autograder.authoring.build.questions import is_hidden, test_code
from autograder.authoring.build.shipping.files import is_kit
from autograder.common.errors import InputError
from autograder.otter import assign

_MEANT_TAG = "shows-solution"
_SHORTEST_TELLING_LINE = 15
_COMMONPLACE = re.compile(r"\s*(import |from \S+ import |def |class |plt\.|print\(|#)")
_MOST_SEARCHED_BYTES = 8 * 2**20


def check_for_leaks(master: Master, edition: Edition) -> None:
    if any(cell.get("outputs") for cell in edition.handout.cells):
        raise InputError("saved output reached the handout: clear the master's outputs")
    texts = {
        name: data.decode(errors="ignore")
        for name, data in edition.handout_files.items()
        if len(data) <= _MOST_SEARCHED_BYTES and not is_kit(name)
    }
    for name, text in texts.items():
        if re.search(r"# (BEGIN )?SOLUTION\b", text):
            master.problems.append(
                f"{name} has solution markers, but Otter hands it out whole: move it to `autograder_files`"
            )
    texts["the notebook's tests"] = json.dumps(edition.handout.metadata.get("otter", {}), ensure_ascii=False)
    numbers = {cell.node["id"]: cell.number for cell in master.cells}
    for cell in edition.handout.cells:
        # An answer cell holds what the instructor chose to leave in it.
        if {assign.ANSWER_TAG, _MEANT_TAG}.isdisjoint(cell.metadata.get("tags", [])):
            place = f"cell {numbers[cell['id']]}" if cell["id"] in numbers else "the text that Otter adds"
            texts[place] = f"{texts.get(place, '')}\n{cell.source}"
    places = {name: _squeezed(text.replace("\\n", "\n")) for name, text in texts.items()}
    public = _squeezed(
        "\n".join(test_code(cell) for cell in master.cells if cell.block == "tests" and not is_hidden(cell))
    )
    prose = {f"cell {cell.number}": cell for cell in master.cells if cell.node.cell_type == "markdown"}
    for question in master.questions:
        cells = [cell for cell in master.block(question, "solution") if cell.is_in(edition.language)]
        lines = [line for cell in cells for line in _solution_text(cell, edition.language)]
        for place, count in _repeats(lines, places):
            # A question's own text may dictate its answer, and any text may recall a line.
            is_prompt = place in prose and prose[place].question is question and prose[place].number < cells[-1].number
            if all(cell.is_code for cell in cells) and (is_prompt or (place in prose and count == 1)):
                master.note(cells[0], f"{place} quotes {'a line of ' * (count == 1)}its solution")
            else:
                remedy = "remove it from there" + f", or tag that cell `{_MEANT_TAG}`" * place.startswith("cell ")
                master.refuse(cells[0], f"its solution also stands in {place}, which students get: {remedy}")
        for cell in filter(is_hidden, master.block(question, "tests")):
            code = _squeezed(test_code(cell))
            place = next((name for name, text in places.items() if code in text), "")
            if place and len(code) > 2 * _SHORTEST_TELLING_LINE and code not in public:
                master.refuse(
                    cell, f"this hidden test also stands in {place}, which students get: remove it from there"
                )


def _solution_text(cell: MasterCell, language: str) -> list[str]:
    lines = in_language(cell.node.source, language).split("\n")
    if not cell.is_code:
        return [] if cell.has_tag("otter_include") else [" ".join(lines)] * (len(cell.node.source) > 40)
    return [lines[at] for at in sorted(solution_lines(lines)) if not _COMMONPLACE.match(lines[at])]


def _repeats(lines: list[str], places: dict[str, str]) -> Iterator[tuple[str, int]]:
    """Where most of a solution stands, and how many lines that is. A line or two of a long one may well recur."""
    telling = [text for line in lines if len(text := _squeezed(line)) >= _SHORTEST_TELLING_LINE]
    for name, text in places.items():
        found = [line for line in telling if line in text]
        if 2 * sum(map(len, found)) > sum(map(len, telling)):
            yield name, len(found)


def _squeezed(text: str) -> str:
    """Without comments, spaces or the choice of quotes, all of which Otter rewrites in tests."""
    return re.sub(r"(?<=\s)#.*|^#.*|\s", "", text).replace('"', "'")
