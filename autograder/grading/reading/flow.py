"""Which statements give each question's test its values."""

import bisect
import functools
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from autograder.grading.reading.draft import Draft
from autograder.grading.reading.steps import Step, steps
from autograder.grading.reading.tests import Target
from autograder.kit.statements import ALWAYS_THERE
from autograder.model.result import CellError
from autograder.otter.source import checked_questions

_ALWAYS_THERE = ALWAYS_THERE | {"sys"}  # which Otter imports before the first cell
_MOST_VISITS = 200_000  # of steps, in one trace


@dataclass
class Trace:
    """All that a test depends on."""

    steps: set[Step] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    missing: dict[str, int] = field(default_factory=dict)  # names with no real value, and the first step to need each


class Flow:
    """Questions go by their test files. A position is a number of steps from the top."""

    def __init__(self, draft: Draft, targets: Mapping[str, Target]) -> None:
        self.draft, self.targets = draft, targets
        self.steps = steps(draft, frozenset().union(*(target.stubs for target in targets.values())))
        self._cells = [step.span.cell for step in self.steps]
        self._touching: dict[str, list[Step]] = defaultdict(list)
        for step in self.steps:
            for name in step.code.touches:
                self._touching[name].append(step)
        asked = [(self.start_of(at + 1), test) for at, each in enumerate(draft) for test in each.cell.checks]
        written = [(step.at, test) for step in self.steps for test in checked_questions(step.text)]
        self.check_steps = {at for at, _ in written}
        self._last_checks = {test: at for at, test in sorted(asked + written) if test in targets}
        self._ends = {test: self._answered_at(test) for test in targets}
        self.order = sorted(targets, key=self._ends.__getitem__)
        self.trace = functools.cache(self._trace)
        self.region = functools.cache(self._region)
        self.answers = functools.cache(self._answers)
        self.owner = functools.cache(self._owner)
        self.reaching = functools.cache(self._reaching)

    def start_of(self, cell: int) -> int:
        return bisect.bisect_left(self._cells, cell)

    def rest_of_cell(self, step: Step) -> list[Step]:
        return self.steps[step.at + 1 : self.start_of(step.span.cell + 1)]

    def steps_at(self, cell: int, line: int) -> list[Step]:
        in_cell = self.steps[self.start_of(cell) : self.start_of(cell + 1)]
        return [step for step in in_cell if step.span.first <= line <= step.span.last]

    def failing_step(self, error: CellError) -> Step | None:
        """Of several on one line, the likeliest to have raised this."""

        def likelihood(step: Step) -> tuple[bool, bool, bool]:
            is_named = any(f"'{name}'" in error.message for name in step.code.reads | step.code.binds.keys())
            is_import_error = error.kind in ("ImportError", "ModuleNotFoundError")
            return step.code.is_import == is_import_error, is_named, bool(step.code.reads_now)

        return max(self.steps_at(error.cell - 1, error.statement or error.line), key=likelihood, default=None)

    def place(self, position: int) -> tuple[int, int]:
        """The cell and line above which code would run just before this position, and before a check made there."""
        until = self._cells[position] if position < len(self.steps) else len(self.draft)
        for at in range(self._cells[position - 1] if position else 0, until):
            if self.draft[at].cell.checks:
                return at, len(self.draft[at].lines) + 1
        return until, self.steps[position].span.first if position < len(self.steps) else 1

    def check(self, test: str) -> int:
        return self._last_checks.get(test, len(self.steps))

    def checked_next(self, step: Step) -> str | None:
        """The question whose check comes straight after this step's cell: the usual place of its answer."""
        end = self.start_of(step.span.cell + 1)
        return next((test for test in self.order if step.at < self._last_checks.get(test, -1) <= end), None)

    def has_text_between(self, above: Step, below: Step) -> bool:
        return any(each.cell.kind == "markdown" for each in self.draft[above.span.cell : below.span.cell])

    def touching(self, name: str) -> list[Step]:
        return self._touching.get(name, [])

    def is_written(self, name: str) -> bool:
        """Whether anything but a stub binds it, anywhere."""
        return any(name in step.code.binds and not step.is_stub for step in self.touching(name))

    def sources(self, name: str, position: int) -> Iterator[Step]:
        """The steps that make the name's value at this position, the last one first."""
        touching = self.touching(name)
        for at in range(bisect.bisect_left(touching, position, key=lambda step: step.at) - 1, -1, -1):
            yield touching[at]
            if touching[at].code.replaces(name):
                return

    def behind(self, step: Step) -> Trace:
        """All that this step depends on."""
        return self._trace_from(Target(frozenset(step.code.reads_now)), step.at)

    def _owner(self, step: Step) -> str | None:
        """The question that this step helps to answer."""
        if step.cell.is_given and not step.is_stub:
            return None
        named = [test for test in self.order if not self.answers(test).isdisjoint(step.code.touches)]
        around = [test for test in self.order if step.at in self.region(test) and test in self._last_checks]
        # A table that is loaded above a question is not its answer, although the answer changes it.
        below = [test for test in named if step.at >= self.region(test).start or step.code.defines_code]
        elsewhere = below if step.code.defines_code else []  # two functions can share a cell
        return next(iter([test for test in named if test in around] or elsewhere or around or below), None)

    def is_attempted(self, test: str) -> bool:
        """Whether the student's own code, in the question's place or under its names, reaches its test."""
        return any(step.is_own and not step.code.is_import and self.owner(step) == test for step in self.reaching(test))

    def _reaching(self, test: str) -> set[Step]:
        """The trace's steps, and the calls that may alter its objects unseen, as in `stack.push(1)`."""
        trace = self.trace(test)
        objects = {name for step in trace.steps if not step.code.is_import for name in step.code.binds}
        calls = (step for step in self.steps[: self.check(test)] if step.code.may_alter(objects))
        return trace.steps.union(calls)

    def upstream(self, test: str, among: Collection[str]) -> list[str]:
        """Those of these questions on whose answers this one rests, in order."""
        trace, replaced = self.trace(test), self.targets[test].replaced
        owners = {self.owner(step) for step in self.reaching(test) if replaced.isdisjoint(step.code.binds)}
        earlier = self.order[: self.order.index(test)]
        owners.update(each for each in earlier if self.draws_on(trace, each, replaced))
        found = [each for each in self.order if each in among and each in owners and each != test]
        # Of two that rest on each other, the earlier is the root.
        return [each for each in found if each in earlier or test not in map(self.owner, self.reaching(each))]

    def draws_on(self, trace: Trace, test: str, except_for: frozenset[str] = frozenset()) -> bool:
        """Whether the trace uses a value as this question left it, even if the question's own code is not there."""
        above = {name for step in trace.steps if step.at < self.check(test) for name in step.code.touches}
        return bool((self.answers(test) - except_for) & trace.names & (above | trace.missing.keys()))

    def has_rival(self, step: Step, before: int) -> bool:
        """Whether this step would replace another real answer, which stands above the given position."""
        test = self.owner(step)
        return test is not None and any(
            other.at < before
            and other.at in self.region(test)
            and other.is_own
            and other.code.replaces(name)
            and other.code.digest != step.code.digest
            for name in self.answers(test)
            if step.code.starts_afresh(name)
            for other in self.touching(name)
        )

    def _trace(self, test: str) -> Trace:
        return self._trace_from(self.targets[test], self.check(test))

    def _trace_from(self, target: Target, start: int) -> Trace:
        trace, seen = Trace(), {(name, start) for name in target.reads}
        pending, visits = sorted(seen), 0
        while pending and visits < _MOST_VISITS:
            name, position = pending.pop()
            sources = list(self.sources(name, position))
            visits += len(sources) + 1
            trace.names.add(name)
            trace.steps.update(sources)
            is_builtin = name in _ALWAYS_THERE and name not in (target.answers or ())
            reader = self.steps[position : position + 1] if position != start else []
            makers = [step for step in sources if name in step.code.binds or name in step.code.globals]
            makers += [step for step in reader if step.code.is_block and name in step.code.binds]
            if not is_builtin and all(step.is_stub for step in makers):
                trace.missing[name] = min(position, trace.missing.get(name, position))
            for step in sources:
                wanted = {(each, step.at) for each in step.code.reads_now if each != name or step is sources[-1]}
                if step.code.defines_code and name not in target.replaced:
                    wanted |= {(each, position) for each in step.code.reads}
                pending += wanted - seen
                seen |= wanted
        return trace

    def _answered_at(self, test: str) -> int:
        """Its check or, for a question that has none, just after the last step to touch a name that it needs."""
        target = self.targets[test]
        touches = [step.at + 1 for name in target.answers or target.reads for step in self.touching(name)[-1:]]
        return self._last_checks.get(test, max(touches, default=len(self.steps)))

    def _region(self, test: str) -> range:
        """The question's own steps: from its place in the handout, or else from its prompt, to its check."""
        end = self._ends[test]
        # Where a question without a check ends is a guess, which must not cut into one that has a check.
        others = self._last_checks if test in self._last_checks else self._ends
        start = max((at for at in others.values() if at < end), default=0)
        placed = next((at for at, cell in enumerate(self.draft) if cell.question == test), None)
        if placed is None:
            cell = self.place(end)[0]
            kinds = [each.cell.kind for each in self.draft[:cell]] + ["code"] * (self.start_of(cell) < end)
            if test not in self._last_checks and end:
                kinds = kinds[: self._cells[end - 1] + 1]
            answer = max((at for at, kind in enumerate(kinds) if kind == "code"), default=0)
            placed = max((at for at in range(answer) if kinds[at] == "markdown"), default=0)
        return range(max(start, self.start_of(placed)), end)

    def _answers(self, test: str) -> frozenset[str]:
        """The names that the question asks for. For a stock zip: those in its place, or that it needs first."""
        target, region = self.targets[test], self.region(test)
        if target.answers is not None:
            return target.answers
        earlier = {name for each in self.order[: self.order.index(test)] for name in self.targets[each].reads}

        def is_asked_for(name: str) -> bool:
            touching = self.touching(name)
            if any(step.code.is_import for step in touching[:1]):
                return False
            if any(step.at in region for step in touching):
                return test in self._last_checks or name not in earlier
            is_provided = any(step.at < region.start for step in touching) or (name in _ALWAYS_THERE and not touching)
            return not is_provided and name not in earlier

        return frozenset(filter(is_asked_for, target.reads))
