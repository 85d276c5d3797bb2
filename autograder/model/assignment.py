"""An assignment's questions and their tests."""

from dataclasses import dataclass, field


@dataclass
class Case:
    hidden: bool
    points: float
    name: str = ""
    failure_message: str = ""
    code: str = ""  # of a public doctest; empty otherwise


@dataclass
class Question:
    name: str
    points: float
    test: str = ""  # the stem of its test file; empty for a manual question
    sealed: bool = False
    cases: list[Case] = field(default_factory=list)

    @property
    def manual(self) -> bool:
        return not self.test
