"""A submission's time: per cell, per question and in all, across its replays."""

from collections import Counter, defaultdict

from autograder.model.limits import Limits
from autograder.model.result import Cause

Step = tuple[int, int] | str  # a cell (and, in a script, a statement), or a question's test
_LEAST_SECONDS = 0.3


class Budget:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._total = 0.0
        self._spent: dict[Step, float] = defaultdict(float)
        self._known_to_take: dict[Step, float] = defaultdict(float)
        self._time_outs: Counter[Step] = Counter()
        self._overtime_from: float | None = None

    @property
    def is_spent(self) -> bool:
        return self._total >= 2 * self._limits.total_seconds

    @property
    def total(self) -> float:
        return self._total

    @property
    def longest_step(self) -> float:
        return max(self._spent.values(), default=0)

    def charge(self, step: Step, seconds: float) -> Cause | None:
        self._total += seconds
        self._spent[step] += seconds
        if self._overtime_from is None and self._total >= self._limits.total_seconds:
            # One endless cell may have taken it all. As much again, in short rations, saves the other answers.
            self._overtime_from = self._total
            cause: Cause = "total time"
        elif self.is_spent or self._spent[step] >= self._allowance(step):
            cause = "time" if self._overtime_from is None else "total time"
        else:
            return None
        self._time_outs[step] += 1
        del self._spent[step]
        return cause

    def start_again(self) -> None:
        for step, seconds in self._spent.items():
            self._known_to_take[step] = max(self._known_to_take[step], seconds)
        self._spent.clear()
        if self._overtime_from is not None:
            self._overtime_from = self._total

    def _allowance(self, step: Step) -> float:
        seconds = self._limits.cell_seconds
        if self._overtime_from is not None:
            seconds = min(seconds, (2 * self._limits.total_seconds - self._overtime_from) / 6)
        if isinstance(step, str):  # a function that hung on one case will most likely hang on the next
            seconds /= 2 ** min(self._time_outs[step], 3)
        proven = min(2 * self._known_to_take[step], self._limits.cell_seconds)
        return max(seconds, proven, min(_LEAST_SECONDS, self._limits.cell_seconds))
