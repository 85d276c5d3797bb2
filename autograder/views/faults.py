"""Faults in a notebook, as its author is told of them. Editors show no cell numbers, so each is found by its
question and by the first line of its cell."""

import re
from dataclasses import dataclass

from autograder.kit.errors import explain
from autograder.model.assignment import Assignment
from autograder.model.result import CellError, Result
from autograder.model.work import Work
from autograder.otter.outline import Outline
from autograder.otter.source import checked_questions
from autograder.views.reasons import Reason
from autograder.views.words import say, titles

MOST_ERRORS = 15  # on one page
_MOST_CHARACTERS = 300  # of a line of code
_ABSOLUTE_PATH = re.compile(r"(?<![\w/.:)\]])/(?:[\w.+@~-]+/)+([\w.+@~-]*)")
_COLAB_SET_UP = re.compile(r"google\.colab|drive\.mount|[%!]pip |%cd ")


@dataclass
class Fault:
    reason: Reason
    where: str = ""  # ends by introducing the first line
    first_line: str = ""


class Faults:
    def __init__(self, assignment: Assignment, work: Work, language: str) -> None:
        self._work, self._language, self._titles = work, language, titles(assignment, language)
        manifest = None if work.is_script else assignment.manifest
        self._outline = outline = manifest and Outline(manifest, work.cells)
        self._spans = {each.name: outline.span(each) for each in manifest.questions} if manifest and outline else {}
        self._told: set[tuple[int, int]] = set()

    def placed(self, reason: Reason, cell: int, line: int) -> Fault:
        """Say where a reason applies. An error at that line is then left out of `errors`."""
        self._told.add((cell, line))
        if not 0 < cell <= len(self._work.cells):
            return Fault(reason)
        first = next(filter(None, self._lines(cell)), "")
        is_shown = self._work.is_script or not line or (line == 1 and first == reason.code.strip())
        place = say("line" if is_shown else "line of cell", self._language, line=line) if line else ""
        return Fault(reason, " · ".join(filter(None, (self._question(cell), place))), "" if is_shown else first)

    def errors(self, result: Result) -> list[Fault]:
        """Those that have not been told yet, in the notebook's order, and each once."""
        language = self._language
        found = [(stop.cell, stop.line, say(stop.cause, language), say("stopped", language)) for stop in result.stops]
        for error in filter(self._is_the_students, result.errors):
            cause = ": ".join(filter(None, (error.kind, without_our_paths(error.message, self._work))))
            found.append((error.cell, error.line, cause, explain(error.kind, error.message).in_language(language)))
        faults: dict[tuple[str, str], Fault] = {}
        advised = {""}
        for cell, line, cause, advice in sorted(found):
            if cell and (cell, line) not in self._told:
                reason = Reason(cause, self._line(cell, line), advice=[] if advice in advised else [advice])
                faults.setdefault((cause, reason.code), self.placed(reason, cell, line))
                advised.add(advice)
        return list(faults.values())

    def _is_the_students(self, error: CellError) -> bool:
        """Not Colab's set-up, which fails everywhere else, nor a provided cell that misses an earlier result."""
        if "google.colab" in self._work.cells[error.cell - 1].source:
            return not _COLAB_SET_UP.search(self._line(error.cell, error.line))
        return not (self._outline and self._outline.is_given(error.cell - 1) and error.kind == "NameError")

    def _question(self, cell: int) -> str:
        place = say("before the questions", self._language) if self._spans else ""
        # Spans overlap where a question has no text of its own, and then the checks above tell them apart.
        around = [name for name, span in self._spans.items() if cell - 1 in span]
        checked = {name for above in self._work.cells[: cell - 1] for name in checked_questions(above.source)}
        if around:
            name = next((each for each in around if each not in checked), around[-1])
            return self._titles.get(name, name)
        for name, span in self._spans.items():
            if cell > span.stop:
                place = say("after", self._language, title=self._titles.get(name, name))
        return place

    def _lines(self, cell: int) -> list[str]:
        return [text.strip()[:_MOST_CHARACTERS] for text in self._work.cells[cell - 1].source.split("\n")]

    def _line(self, cell: int, line: int) -> str:
        lines = self._lines(cell)
        return lines[line - 1] if 0 < line <= len(lines) else ""


def without_our_paths(text: str, work: Work) -> str:
    """A path that the student did not write is the grading machine's: only its last part is left."""

    def shorten(path: re.Match[str]) -> str:
        return path[0] if any(path[0] in cell.source for cell in work.cells) else path[1] or "…"

    return _ABSOLUTE_PATH.sub(shorten, text)
