"""What became of a submission, as data, and its English text in the table."""

from dataclasses import dataclass
from typing import Literal

from autograder.model.result import Cause, Stop

Problem = Literal[
    "no submission",
    "unreadable",
    "no notebook",
    "several notebooks",
    "several attempts",
    "another assignment",
    "refused",
]
Doubt = Literal["not graded", "failure", "held", "contradicted", "missing library", "new maximum"]

COMPLETED = "Completed"  # the text of a row that has no status
STOP_LABELS: dict[str, str] = {
    "time": "Time limit",
    "total time": "Total time limit",
    "memory": "Memory limit",
    "disk": "Disk limit",
    "output": "Output limit",
    "processes": "Process limit",
    "crash": "Python crashed",
    "exit": "Python exited",
}
_LABELS = STOP_LABELS | {
    "not graded": "Not graded yet",
    "failure": "Grader failure",
    "held": "Held for review",
    "contradicted": "Passes in doubt",
    "new maximum": "Marked out of another maximum",
}


@dataclass(frozen=True)
class Status:
    kind: Literal[Problem, Doubt, Cause]
    detail: str = ""

    @classmethod
    def of_stop(cls, stop: Stop) -> "Status":
        if stop.question:
            return cls(stop.cause, f"in question {stop.question}")
        return cls(stop.cause, f"in cell {stop.cell}, line {stop.line}" if stop.cell else "")

    @property
    def label(self) -> str:
        return _LABELS.get(self.kind, self.kind.capitalize())

    def __str__(self) -> str:
        separator = " " if self.kind in STOP_LABELS else ": "
        return f"{self.label}{separator}{self.detail}" if self.detail else self.label
