"""Why a question lost points."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    "unanswered",
    "text cell",  # the answer is in a cell that does not run
    "misplaced",  # the answer is there, but its check does not see it
    "undefined",
    "near name",
    "syntax error",
    "no return",
    "prints",  # instead of returning
    "raised",
    "missing library",
    "stopped",  # by a limit, or by a crash
    "earlier cell",
    "earlier question",
    "wrong shape",
    "wrong order",
    "wrong value",
    "forbidden",  # by the question's `forbid:`
    "unknown",  # tests failed, and we cannot tell why
]
Frame = tuple[str, str]  # of a traceback: a function's name, and the text of its line


@dataclass
class Failure:
    """How a test case failed, in the words of the process that ran it. It may quote hidden tests."""

    cause: str = ""  # as the kit names it
    call: str = ""
    expected: str = ""
    got: str = ""
    error: str = ""  # the class of an exception
    message: str = ""
    frames: list[Frame] = field(default_factory=list)


@dataclass
class FailedExample:
    """A public test that failed, in a run that met no hidden test."""

    call: str
    expected: str = ""
    got: str = ""


@dataclass
class Diagnosis:
    """Every text here may be shown to the student."""

    kind: Kind
    name: str = ""  # the function, variable or rule concerned
    near_name: str = ""  # what the student called it
    cell: int = 0  # where the fault is, in the notebook as it was handed in; cells and lines count from 1
    line: int = 0
    code: str = ""  # that line
    error: str = ""  # the exception's class, or the limit that was met
    message: str = ""  # the exception's text
    # The earlier question that holds the root cause or, with any other kind, whose right answer did not help.
    question: str = ""
    library: str = ""  # the missing module at the root of the loss, even through an earlier cell or question
    example: FailedExample | None = None
    hint: dict[str, str] = field(default_factory=dict)  # the author's, by language, where it fits this cause
    advice: str = ""  # the `failure_message` of a public test
    hidden_only: bool = False  # every public test passed
