"""What the repairs have in common. Each takes a draft, and returns another with a record of what it changed."""

from collections.abc import Iterable
from dataclasses import dataclass

from autograder.grading.reading.draft import Draft, DraftCell
from autograder.model.result import CellError
from autograder.model.second_chance import Kind, SecondChance


@dataclass(frozen=True)
class Repair:
    kind: Kind
    cell: DraftCell
    line: int
    restores: frozenset[str]  # the names that may now have their right values
    name: str = ""
    error: CellError | None = None  # of a statement that was left out
    drops: frozenset[str] = frozenset()  # the names that this statement would have bound

    @classmethod
    def of(cls, kind: Kind, cell: DraftCell, line: int, restores: Iterable[str], name: str = "") -> "Repair":
        return cls(kind, cell, line, frozenset(restores), name)

    def record(self, scores: dict[str, float]) -> SecondChance:
        return SecondChance(self.kind, scores, self.cell.number, self.line, self.cell.line(self.line), self.name)


Repaired = tuple[Draft, list[Repair]]
