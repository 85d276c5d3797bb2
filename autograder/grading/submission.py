"""Grades one submission.

Whatever has to be stopped (an endless loop, a crash, a limit) is handled in one way: its processes
are killed, and the notebook is replayed without that one statement or test case. Nothing half done
survives, so the score does not depend on when the kill came, and honest work pays nothing.

A sealed case is judged once, ever. Otherwise a notebook could try answers and watch the test.
"""

import re
from collections import Counter
from typing import Any, TypeVar

import msgspec

from autograder.model.assignment import Question
from autograder.model.limits import Limits
from autograder.model.result import CellError, Output, Result, Stop, Verdict
from autograder.model.work import Work
from autograder.otter.archive import Bundle
from autograder.runtime.supervisor.budget import Budget
from autograder.runtime.supervisor.execution import Attempt, Place, Stopped
from autograder.runtime.supervisor.plan import make_plan
from autograder.runtime.supervisor.workers import Worker

_MOST_REPLAYS = 100
_MOST_ERRORS = 100
_MOST_OUTPUT_CHARACTERS = 16 * 2**20
_MISSING_MODULE = re.compile(r"No module named '([\w.]{1,100})'")
Record = TypeVar("Record")


class Grading:
    def __init__(self, worker: Worker, bundle: Bundle, questions: list[Question], limits: Limits, work: Work) -> None:
        self._worker, self._bundle, self._limits = worker, bundle, limits
        self._questions = {question.test: question for question in questions if question.test}
        self._plan = make_plan(bundle, work)
        self._cell_count = len(work.cells)
        self._skipped: set[tuple[int, int]] = set()
        self._stopped_cases: dict[tuple[str, int, int], Verdict] = {}
        self._verdicts: dict[str, dict[int, Verdict]] = {test: {} for test in self._questions}
        self._deciding_check: Counter[str] = Counter(self._questions.keys())
        self._stops: list[Stop] = []
        self.budget = Budget(limits)
        self.peak_memory = 0
        self._judge_met_pandas = False

    def result(self) -> Result:
        untested_errors = None
        if not self._plan.checks_are_predictable and any(q.sealed for q in self._questions.values()):
            # A run without tests shows which check of each question is its last.
            self._run_to_the_end(Budget(self._limits), testing=False)
            self._deciding_check, untested_errors = self._checks, self._errors
        self._run_to_the_end(self.budget, testing=True)
        result = Result(stops=list(dict.fromkeys(self._stops)), errors=self._errors, outputs=self._outputs)
        result.verdicts = {
            test: [self._verdicts[test].get(index, _lost("Not reached")) for index in range(len(question.cases))]
            for test, question in self._questions.items()
        }
        if self._errors_may_leak:
            # Students see these, so they come from a process that never met a test.
            result.errors = self._errors_without_tests() if untested_errors is None else untested_errors
        texts = [error.message for error in result.errors]
        texts += [verdict.message for verdicts in result.verdicts.values() for verdict in verdicts]
        result.missing_modules = sorted(set(_MISSING_MODULE.findall(" ".join(texts))))[:20]
        if self._judge_met_pandas:
            self._worker.examiner.ask("import pandas")
        points = self._worker.examiner.ask("score", verdicts=msgspec.to_builtins(result.verdicts))
        result.scores, result.gradescope = points["scores"], points["gradescope"]
        return result

    def _errors_without_tests(self) -> list[CellError]:
        last = max(error.cell for error in self._errors)
        self._plan.settings["cells"] = [cell for cell in self._plan.settings["cells"] if cell["number"] <= last]
        self._run_to_the_end(Budget(self._limits), testing=False)
        return self._errors

    def _run_to_the_end(self, budget: Budget, *, testing: bool) -> None:
        for _ in range(_MOST_REPLAYS):
            budget.start_again()
            with Attempt(self._worker, self._limits, budget, per_statement=self._plan.is_script) as attempt:
                try:
                    self._run_once(attempt, testing=testing)
                    attempt.require_free_disk()
                    self.peak_memory = attempt.watch.peak_memory
                    return
                except Stopped as stop:
                    can_go_on = self._set_aside(stop)
            if budget.is_spent or not can_go_on:
                return

    def _run_once(self, attempt: Attempt, *, testing: bool) -> None:
        self._errors: list[CellError] = []
        self._outputs: list[Output] = []
        self._checks: Counter[str] = Counter()
        self._case: tuple[str, int, int] | None = None
        self._has_tested = self._errors_may_leak = False
        last_checked_in: dict[str, int] = {}
        nursery = self._worker.nursery(self._plan.opening, self._limits)
        cells = self._plan.settings["cells"][nursery.cells_done :]
        attempt.start(
            nursery, self._plan.files, {**self._plan.settings, "cells": cells, "skipped": sorted(self._skipped)}
        )
        while (message := attempt.receive(attempt.student)).get("event") != "end":
            if message.get("event") != "check":
                self._note(attempt, message)
                continue
            if (test := str(message.get("test"))) in self._questions:
                self._checks[test] += 1
                question, cell = self._questions[test], attempt.place().cell
                if testing and (not question.sealed or self._checks[test] == self._deciding_check[test]):
                    self._test(attempt, question, on_own_time=last_checked_in.get(test) != cell)
                    last_checked_in[test] = cell
            attempt.tell_student({"do": "resume"})
        # Otter takes the rest in the order of their file names.
        for test in sorted(self._questions.keys() - last_checked_in.keys(), key=lambda stem: f"{stem}.py"):
            if testing:
                self._test(attempt, self._questions[test], on_own_time=True)

    def _test(self, attempt: Attempt, question: Question, *, on_own_time: bool) -> None:
        test, verdicts = question.test, self._verdicts[question.test]
        check = 0 if question.sealed else self._checks[test]
        cases = []
        for index in range(len(question.cases)):
            if (test, check, index) in self._stopped_cases:
                verdicts[index] = self._stopped_cases[test, check, index]
            elif not (question.sealed and index in verdicts):
                cases.append(index)
        if not cases:
            return
        # Checks repeated in one cell are on that cell's time, or a loop of them would never end.
        attempt.question = test if on_own_time else None
        self._has_tested = True
        if question.sealed:
            attempt.tell_judge({"test": test, "cases": cases, "has_stalled": bool(self._stops)})
            attempt.tell_student({"do": "answer"})
        else:
            attempt.tell_student({"do": "test", "test": test, "cases": cases, "source": self._bundle.tests[test]})
        for index in cases:
            self._case = (test, check, index) if on_own_time else None
            message = attempt.receive(attempt.judge if question.sealed else attempt.student)
            if message.get("event") != "verdict":
                raise attempt.died()
            verdicts[index] = _checked(attempt, message, Verdict)
            self._judge_met_pandas |= question.sealed and bool(message.get("met_pandas"))
            if not question.sealed:  # it comes from a process that has seen the hidden tests
                verdicts[index].hint = {}
        if question.sealed:
            attempt.require_silence()
        self._case = attempt.question = None

    def _note(self, attempt: Attempt, message: dict[str, Any]) -> None:
        if message.get("event") == "error":
            error = _checked(attempt, message, CellError)
            if len(self._errors) < _MOST_ERRORS and 0 < error.cell <= self._cell_count:
                self._errors.append(CellError(error.cell, _line(error.line), error.kind[:100], error.message[:1000]))
                self._errors_may_leak |= self._has_tested
        else:
            output = _checked(attempt, message, Output)
            room = _MOST_OUTPUT_CHARACTERS - sum(len(each.data) + 10_000 for each in self._outputs)
            if len(output.data) < room:
                self._outputs.append(output)

    def _set_aside(self, stop: Stopped) -> bool:
        """Leave out of the next replay whatever was at fault. False if that has been tried already."""
        place = stop.place
        if self._case and not (stop.in_background and (place.cell, place.statement) not in self._skipped):
            test, _, index = self._case
            self._verdicts[test][index] = self._stopped_cases[self._case] = _lost(f"Stopped: {stop.cause}")
            self._stops.append(Stop(stop.cause, question=self._questions[test].name))
            return True
        if not 0 < place.cell <= self._cell_count:
            place = Place()
        self._stops.append(Stop(stop.cause, place.cell, _line(place.line)))
        for skip in ((place.cell, place.statement), (place.cell, 0)):
            if skip not in self._skipped:
                self._skipped.add(skip)
                return True
        return False


def _lost(reason: str) -> Verdict:
    return Verdict(False, f"❌ Test case failed\n{reason}")


def _line(claimed: int) -> int:
    return min(max(claimed, 0), 10**7)


def _checked(attempt: Attempt, message: dict[str, Any], kind: type[Record]) -> Record:
    try:
        return msgspec.convert(message, kind)
    except msgspec.ValidationError:
        raise attempt.stopped("crash") from None
