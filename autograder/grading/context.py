"""What every run of a submission needs."""

import functools
from dataclasses import dataclass, field

import msgspec

from autograder.grading.verdicts import Passes, standard
from autograder.model.assignment import Question
from autograder.model.limits import Limits
from autograder.model.result import Result, Verdict
from autograder.otter.archive import Bundle
from autograder.runtime.supervisor.workers import Worker


@dataclass
class Usage:
    """The most that any one run took, from which `build` sets the limits."""

    longest_step: float = 0
    total_seconds: float = 0
    peak_memory: int = 0


@dataclass
class Context:
    worker: Worker
    bundle: Bundle
    questions: dict[str, Question]  # those with tests, by test file
    limits: Limits
    as_otter: bool
    diagnoses: bool
    harmless: set[bytes]  # shared by the class: digests of the evidence that is known to quote no hidden test
    usage: Usage = field(default_factory=Usage)

    @functools.cached_property
    def _silent_cases(self) -> dict[str, list[int]]:
        return {entry.name: entry.silent_cases for entry in self.bundle.entries}

    def passes(self, test: str, case: int) -> Passes:
        return standard(as_otter=self.as_otter, solution_is_silent=case in self._silent_cases.get(test, ()))

    def add_up(self, verdicts: dict[str, list[Verdict]]) -> Result:
        """These verdicts, by test file, with the scores that Otter's classes give them."""
        cases = {test: [(each.passed, each.message) for each in listed] for test, listed in verdicts.items()}
        points = msgspec.convert(self.worker.add_up(cases), Result)
        return Result(points.scores, verdicts, gradescope=points.gradescope)
