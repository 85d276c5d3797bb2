"""Runs a notebook to its end, and has the tests that were asked for run at its checks.

Whatever has to be stopped (an endless loop, a crash, a limit) is handled in one way: its processes
are killed, and the notebook is replayed without that one statement or test case. Nothing half done
survives, so the score does not depend on when the kill came, and honest work pays nothing.

The judge sees each case once in a run. Otherwise a notebook could try answers and watch the test.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from autograder.common import bytecode
from autograder.grading.context import Context
from autograder.model.result import FAILED, CellError, Outcome, Output, Stop
from autograder.otter import testfiles
from autograder.runtime.supervisor.budget import Budget
from autograder.runtime.supervisor.execution import Execution, Place, Stopped
from autograder.runtime.supervisor.plan import Plan
from autograder.runtime.wire import messages

_MOST_REPLAYS = 100
_MOST_ERRORS = 100
_MOST_OUTPUT_CHARACTERS = 16 * 2**20

Cases = dict[str, list[int]]  # by test file
Outcomes = dict[str, dict[int, Outcome]]


@dataclass
class Run:
    """What a notebook did. Once a test has run, anything that the student's process says may quote it."""

    outcomes: Outcomes = field(default_factory=lambda: defaultdict(dict))  # at each question's last check
    at_the_end: Outcomes = field(default_factory=lambda: defaultdict(dict))
    stops: list[Stop] = field(default_factory=list)
    errors: list[CellError] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    checks: Counter[str] = field(default_factory=Counter)
    rebound: list[str] = field(default_factory=list)  # tests whose variables were assigned again after their check
    unsupported: dict[str, str] = field(default_factory=dict)  # by test: what we had refused the notebook by then
    errors_follow_a_test: bool = False
    passed_the_decoy: bool = False


@dataclass
class Tests:
    """Which cases a run meets. With none, the notebook merely runs."""

    judged: Cases = field(default_factory=dict)
    in_process: Cases = field(default_factory=dict)  # at every check, as under Otter
    public_sources: dict[str, str] = field(default_factory=dict)  # without hidden cases, in place of the zip's
    last_checks: Counter[str] | None = None  # how often each question is checked, from an earlier run
    until: frozenset[str] = frozenset()  # the run may end once these have had their last check
    has_stalled: bool = False  # an earlier run had to stop some of this code
    # Given the finished run: cases for whichever side has not seen them, in the notebook's final state.
    at_the_end: Callable[[Run], Cases] = lambda _: {}
    decoy: messages.RunCases | None = None  # it passes only if the test runner was tampered with


class Replay:
    def __init__(
        self, context: Context, plan: Plan, skipped: set[tuple[int, int]], tests: Tests, last_cell: int
    ) -> None:
        """Adds to `skipped` each statement that has to be stopped."""
        self._context, self._plan, self._skipped = context, plan, skipped
        self._tests, self._last_cell = tests, last_cell
        self._stopped_cases: dict[tuple[str, int, int], Outcome] = {}
        self._run = Run()
        self._judge_imported: set[str] = set()

    def to_the_end(self) -> Run:
        context, budget = self._context, Budget(self._context.limits)
        for _ in range(_MOST_REPLAYS):
            budget.start_again()
            per_statement = self._plan.is_script
            with Execution(context.worker, context.limits, budget, per_statement=per_statement) as self._execution:
                try:
                    self._play()
                    self._execution.require_free_disk()
                    self._note_usage(budget)
                    break
                except Stopped as stop:
                    can_go_on = self._set_aside(stop)
            if budget.is_spent or not can_go_on:
                break
        context.worker.preload_for_judges(self._judge_imported)
        return self._run

    def _play(self) -> None:
        execution, tests, plan = self._execution, self._tests, self._plan
        run = self._run = Run(outcomes=self._run.outcomes, stops=self._run.stops)
        self._case: tuple[str, int, int] | None = None
        self._has_tested = self._has_unsealed = False
        self._refused = ""
        checked_in: dict[str, int] = {}
        last_checks = Counter(tests.judged.keys()) if tests.last_checks is None else tests.last_checks
        execution.start_notebook(plan, self._skipped, self._last_cell)
        while not isinstance(report := execution.receive(execution.student), messages.End):
            if not isinstance(report, messages.Check):
                self._note(report)
                continue
            if (test := report.test) in self._context.questions:
                run.checks[test] += 1
                is_last = run.checks[test] == last_checks[test]
                if test in tests.in_process or (test in tests.judged and is_last):
                    # Checks repeated in one cell are on that cell's time, or a loop of them would never end.
                    cell = execution.place().cell
                    self._test(test, on_own_time=checked_in.get(test) != cell)
                    checked_in[test] = cell
                if tests.until and all(run.checks[each] == last_checks.get(each) for each in tests.until):
                    return
            execution.tell_student(messages.Resume())
        run.rebound = report.rebound
        # Otter takes the rest in the order of their file names.
        for test in sorted((tests.judged | tests.in_process).keys() - checked_in, key=lambda stem: f"{stem}.py"):
            self._test(test, on_own_time=True)
        self._test_at_the_end()

    def _test(self, test: str, *, on_own_time: bool) -> None:
        is_judged, outcomes = test in self._tests.judged, self._run.outcomes[test]
        check, cases = 0 if is_judged else self._run.checks[test], []
        for index in (self._tests.judged if is_judged else self._tests.in_process)[test]:
            if (test, check, index) in self._stopped_cases:
                outcomes[index] = self._stopped_cases[test, check, index]
            elif not (is_judged and index in outcomes):
                cases.append(index)
        self._execution.question = test if on_own_time else None
        arriving = self._outcomes(test, cases, is_judged=is_judged)
        for index in cases:
            self._case = (test, check, index) if on_own_time else None
            outcomes[index] = next(arriving)
        if is_judged and cases:
            self._execution.require_silence()
        self._case = self._execution.question = None
        if self._refused:
            self._run.unsupported[test] = self._refused

    def _test_at_the_end(self) -> None:
        """Every verdict of this run is final by now. If anything goes wrong here, these opinions are just missing."""
        execution = self._execution
        with contextlib.suppress(Stopped):
            if self._tests.decoy:
                execution.question = "the decoy"
                execution.tell_student(self._tests.decoy)
                report = execution.receive(execution.student)
                self._run.passed_the_decoy = isinstance(report, Outcome) and report.passed
            with execution.judge_reused():
                for test, cases in self._tests.at_the_end(self._run).items():
                    execution.question = f"{test}, at the end"
                    arriving = self._outcomes(test, cases, is_judged=test not in self._tests.judged)
                    self._run.at_the_end[test] = dict(zip(cases, arriving, strict=True))

    def _outcomes(self, test: str, cases: list[int], *, is_judged: bool) -> Iterator[Outcome]:
        execution, has_stalled = self._execution, self._tests.has_stalled or bool(self._run.stops)
        self._has_tested = True
        if is_judged:
            execution.tell_judge(messages.JudgeCases(test, cases, has_stalled))
            execution.tell_student(messages.AnswerJudge(test))
        else:
            seal = self._seal(has_stalled) if self._context.questions[test].sealed else None
            source = (self._tests.public_sources or self._context.bundle.tests)[test]
            compiled, is_judged_later = testfiles.compiled(source, test), self._context.bundle.manifest is None
            execution.tell_student(messages.RunCases(test, cases, source, seal, compiled, is_judged_later))
        for _ in cases:
            sender = execution.judge if is_judged else execution.student
            while isinstance(report := execution.receive(sender), messages.Unsupported):
                self._note(report)
            if not isinstance(report, Outcome):
                raise execution.died()
            if is_judged:
                self._judge_imported.update(report.imported)
            elif not self._tests.public_sources:
                report.hint = {}  # students read hints, and this process has seen the test
            yield report

    def _seal(self, has_stalled: bool) -> messages.Seal | None:
        bundle, manifest = self._context.bundle, self._context.bundle.manifest
        if manifest is None:
            return None
        files, compiled = {}, {}
        if not self._has_unsealed:
            available = bundle.student_files if self._tests.public_sources else bundle.files
            files = {name: available[name] for name in manifest.judge_only if name in available}
            compiled = {name: bytecode.compiled(data, name) for name, data in available.items() if name.endswith(".py")}
        self._has_unsealed = True
        return messages.Seal(manifest.imports, manifest.answers, files, compiled, has_stalled)

    def _note(self, report: messages.Report) -> None:
        run = self._run
        if isinstance(report, CellError):
            if len(run.errors) < _MOST_ERRORS and 0 < report.cell <= self._last_cell:
                report.line, report.statement = _line(report.line), _line(report.statement)
                report.kind, report.message = report.kind[:100], report.message[:1000]
                report.frames = [(name[:100], line[:1000]) for name, line in report.frames[-10:]]
                run.errors.append(report)
                run.errors_follow_a_test |= self._has_tested
        elif isinstance(report, Output):
            if len(report.data) < _MOST_OUTPUT_CHARACTERS - sum(len(each.data) + 10_000 for each in run.outputs):
                run.outputs.append(report)
        elif isinstance(report, messages.Unsupported):
            self._refused = self._refused or report.feature[:200]
        else:
            raise self._execution.stopped("crash")

    def _note_usage(self, budget: Budget) -> None:
        usage = self._context.usage
        usage.longest_step = max(usage.longest_step, budget.longest_step)
        usage.total_seconds = max(usage.total_seconds, budget.total)
        usage.peak_memory = max(usage.peak_memory, self._execution.watch.peak_memory)

    def _set_aside(self, stop: Stopped) -> bool:
        """Leave out of the next replay whatever was at fault. False if that has been tried already."""
        place, skipped = stop.place, self._skipped
        if self._case and not (stop.in_background and (place.cell, place.statement) not in skipped):
            test, _, index = self._case
            lost = Outcome(False, f"{FAILED}\nStopped: {stop.cause}", stopped=stop.cause)
            self._run.outcomes[test][index] = self._stopped_cases[self._case] = lost
            self._run.stops.append(Stop(stop.cause, question=self._context.questions[test].name))
            return True
        if not 0 < place.cell <= self._last_cell:
            place = Place()
        self._run.stops.append(Stop(stop.cause, place.cell, _line(place.line)))
        for skip in ((place.cell, place.statement), (place.cell, 0)):
            if skip not in skipped:
                skipped.add(skip)
                return True
        return False


def _line(claimed: int) -> int:
    return min(max(claimed, 0), 10**7)
