"""A failed check: its cause, the facts that show it, and a hint."""

import linecache
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from . import words
from .context import FOLDER, handout, language
from .errors import explain
from .show import shorten
from .words import Hint, Text, joined, say

Cause = Literal[
    "unanswered",
    "undefined",
    "near name",
    "syntax error",
    "no return",
    "prints",
    "raised",
    "stopped",
    "earlier cell",
    "earlier question",
    "forbidden",
    "wrong shape",
    "wrong order",
    "wrong value",
]
Facts = Mapping[Hint, Text]


class Mistake(AssertionError):
    """`problem`, `hint` and `advice` are fixed texts, which reach the feedback page even from a hidden test.

    `hint` names a mistake that the result has been seen to match. `advice` claims nothing, and is shown as such.
    `facts` may hold the test's values, so only a public check shows them.
    """

    def __init__(
        self,
        cause: Cause,
        problem: Hint,
        facts: Facts,
        *,
        hint: Text = "",
        advice: Text = "",
        error: BaseException | None = None,
    ) -> None:
        self.cause, self.problem, self.error = cause, problem, error
        help_line = {words.HINT: hint} if hint else {words.ADVICE: advice}
        self.facts = {label: text for label, text in {**facts, **help_line}.items() if text}
        fixed = joined(hint) if hint else joined(problem, words.ADVICE, advice) if advice else joined(problem)
        self.hints_by_language = fixed._asdict()
        spoken = language()
        # What a feedback page shows of a public test.
        self.called = say(facts.get(words.CALLED) or facts.get(words.CHECKED, ""), spoken)
        self.expected = say(facts.get(words.EXPECTED, ""), spoken)
        got = (say(facts.get(label, ""), spoken) for label in (words.GOT, words.FIRST_DIFFERENCE))
        self.got = " · ".join(filter(None, got))
        # Otter puts the message into a web page as it is.
        super().__init__("\n".join(["", say(problem, spoken), *self.lines(spoken)]).replace("<", "‹"))

    def lines(self, spoken: str) -> list[str]:
        return [f"{say(label, spoken)} {say(text, spoken)}" for label, text in self.facts.items()]


def from_error(
    error: BaseException,
    facts: Facts,
    *,
    cause: Cause = "raised",
    problem: Hint = words.RAISES,
    hint: Text = "",
    advice: Text = "",
) -> Mistake:
    kind, text = type(error).__name__, error.msg if isinstance(error, SyntaxError) else str(error)
    line = (error.text or "").strip() if isinstance(error, SyntaxError) else own_line(error)
    first_line = next(iter(text.strip().splitlines()), "")
    shown = {words.YOUR_LINE: shorten(line), words.ERROR: shorten(f"{kind}: {first_line}".removesuffix(": "))}
    return Mistake(
        cause, joined(problem, explain(kind, text)), shown | dict(facts), hint=hint, advice=advice, error=error
    )


def own_line(error: BaseException) -> str:
    """The last line of the student's own that the error went through. The judge has none: it sees no frames."""
    found = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        code, module = frame.f_code, frame.f_globals.get("__name__")
        is_cell = module == "__main__" and not code.co_filename.startswith("<doctest")
        is_module = Path(code.co_filename).parent == FOLDER and module not in handout().provided_modules
        if (is_cell or is_module) and code.co_name not in handout().provided_names:
            found = linecache.getline(code.co_filename, number).strip() or found
    return found
