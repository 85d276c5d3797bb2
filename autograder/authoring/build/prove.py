"""Runs the solution to prove a zip, and to find out which questions and files can be kept from students."""

from dataclasses import replace

from autograder.authoring.build import carry
from autograder.authoring.build.compile import Compiled, notebook_bytes
from autograder.authoring.build.describe import opening_cells
from autograder.authoring.build.figure_cells import figure_cells
from autograder.authoring.build.master import Master
from autograder.authoring.build.package import pack
from autograder.authoring.build.questions import is_hidden
from autograder.authoring.build.solution import (
    cells_of_tests,
    failed_cases,
    last_line,
    report_error,
    report_failures,
    report_stop,
)
from autograder.common.errors import GraderError
from autograder.grading.grader import Grader
from autograder.intake.notebook import read_notebook
from autograder.model.limits import MEGABYTE, Limits
from autograder.model.manifest import Manifest
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.otter.archive import Bundle
from autograder.otter.outline import digest
from autograder.otter.source import about_the_process


def as_work(master: Master, compiled: Compiled, notebook: object) -> Work:
    work = read_notebook(master.path.name, notebook_bytes(notebook))
    work.files = compiled.support["student_files"]
    return work


class Proof:
    def __init__(self, master: Master, compiled: Compiled, draft: Manifest, grader: Grader, limits: Limits) -> None:
        self._master, self._compiled, self._draft, self._grader, self._limits = (
            master,
            compiled,
            draft,
            grader,
            limits,
        )
        self._solutions = [as_work(master, compiled, edition.solution) for edition in compiled.editions]
        self._blank = replace(as_work(master, compiled, compiled.editions[0].handout), files={})
        self._secrets = sorted(compiled.support["autograder_files"])
        self._reasons = {
            entry.name: f"its tests use {word}, which must see the student's own process"
            for entry in draft.questions
            if (word := about_the_process(compiled.members.get(f"tests/{entry.name}.py", b"").decode()))
        }
        self._current: tuple[set[str], list[str]] = (set(), [])
        self._raising: set[int] = set()  # the numbers of the solution's cells that raise
        self._teaching_cells: set[str] = set()  # their digests, in every language
        self.failed_cases: set[tuple[str, int]] = set()  # by the solution, and worth nothing
        self.blank_scores: dict[str, float] = {}
        self.longest_step = self._longest_run = self._peak_memory = 0.0

    def check_solution(self) -> None:
        """With nothing sealed. What it finds goes to the master's problems and notes."""
        solved = self._review(0, set(), [])
        self.failed_cases, self._raising = set(failed_cases(solved.verdicts)), {error.cell for error in solved.errors}
        for entry in self._draft.questions:
            entry.silent_cases = [at for at, case in enumerate(solved.verdicts.get(entry.name, [])) if not case.printed]
        if self._secrets and not solved.stops:
            self._prove_public_tests()

    def finished_bundle(self) -> Bundle:
        tested = {question.test for question in self._grader.questions if question.test}
        self.blank_scores = self._run(self._blank, set(), []).scores
        sealed, hidden = tested - self._reasons.keys(), self._secrets
        if self._faults(sealed, hidden):
            sealed = self._sealable(sealed)
            hidden = self._hideable(sealed)
        scores = self._run(self._blank, sealed, hidden).scores
        if differing := {name for name in sealed if scores[name] != self.blank_scores[name]}:
            self._reasons |= dict.fromkeys(differing, "the judge and Otter score the untouched handout differently")
            sealed = self._sealable(sealed - differing)
            hidden = self._hideable(sealed)
        self._use(sealed, hidden)
        for edition in range(1, len(self._solutions)):
            self._review(edition, sealed, hidden)
        self._draft.raising_cells = sorted(self._teaching_cells)
        carry.prove(self._draft, self._solutions[0], self._blank, lambda work: self._run(work, sealed, hidden).scores)
        self._take_shortcuts(sealed, hidden)
        cell = _rung(30, 15 * self.longest_step)
        total = max(_rung(600, 15 * self._longest_run), 5 * cell)
        return self._bundle(
            sealed, hidden, Limits(cell, total, _rung(2048, 3 * self._peak_memory / MEGABYTE) * MEGABYTE)
        )

    def _take_shortcuts(self, sealed: set[str], hidden: list[str]) -> None:
        """Last, because the limits must allow for a submission that runs these cells, whole, itself."""
        shared = opening_cells(self._master, self._compiled, self._draft.raising_cells)
        spare = [cell for cell in figure_cells(self._compiled) if digest(cell.source) not in self._teaching_cells]
        if not shared and not spare:
            return
        alone, self._draft = self._draft, replace(self._draft, openings=shared, figure_cells=spare)
        self._grader.switch_to(self._bundle(sealed, hidden, self._limits))
        if self._faults(sealed, hidden):
            self._draft = alone
            self._grader.switch_to(self._bundle(sealed, hidden, self._limits))

    def _prove_public_tests(self) -> None:
        verdicts = self._run(self._solutions[0], set(), self._secrets).verdicts
        for test, at in sorted(set(failed_cases(verdicts)) - self.failed_cases):
            if not is_hidden(cell := cells_of_tests(self._master, test)[at]):
                self._master.refuse(
                    cell,
                    f"this public test fails with the handout's files alone ({last_line(verdicts[test][at].message)}): "
                    "hide the test, or move what it needs from `autograder_files` to `files`",
                )

    def _sealable(self, sealed: set[str]) -> set[str]:
        dropped: list[str] = []
        while sealed and (faults := self._faults(sealed, [])):
            # If only later code suffers, it needs something that one of these tests leaves behind.
            culprits = {name: faults[name] for name in sealed & faults.keys()} or {
                next((name for name in sorted(sealed) if not self._faults(sealed - {name}, [])), min(sealed)): (
                    "later code depends on what its tests change"
                )
            }
            self._reasons |= culprits
            sealed = sealed - culprits.keys()
            dropped += culprits
        # Some failed only because an earlier question, now unsealed, left nothing behind.
        for name in dropped if len(dropped) > 1 else ():
            if not self._faults(sealed | {name}, []):
                sealed = sealed | {name}
                del self._reasons[name]
        return sealed

    def _hideable(self, sealed: set[str]) -> list[str]:
        if not self._faults(sealed, self._secrets):
            return self._secrets
        hidden: list[str] = []
        for top in sorted({name.partition("/")[0] for name in self._secrets}):
            more = hidden + [name for name in self._secrets if name.partition("/")[0] == top]
            hidden = hidden if self._faults(sealed, more) else more
        return hidden

    def _faults(self, sealed: set[str], hidden: list[str]) -> dict[str, str]:
        """What goes wrong this way that did not with nothing sealed or hidden. A held pass is a failure."""
        result = self._run(self._solutions[0], sealed, hidden)
        faults = {
            test: f"its solution fails in the judge ({last_line(result.verdicts[test][at].message)})"
            for test, at in sorted(set(failed_cases(result.verdicts)) - self.failed_cases, reverse=True)
        }
        has_new_error = any(error.cell not in self._raising for error in result.errors)
        return faults | ({"": ""} if has_new_error or result.stops else {})

    def _review(self, edition: int, sealed: set[str], hidden: list[str]) -> Result:
        master, cells = self._master, self._solutions[edition].cells
        result = self._run(self._solutions[edition], sealed, hidden)
        for stop in result.stops:
            report_stop(master, master.cell_with_id(cells[stop.cell - 1].id), stop)
        for error in result.errors:
            cell = cells[error.cell - 1]
            report_error(master, master.cell_with_id(cell.id), cell.source, error)
            self._teaching_cells.add(digest(cell.source))
        report_failures(master, self._grader.questions, result.verdicts)
        return result

    def _run(self, work: Work, sealed: set[str], hidden: list[str]) -> Result:
        self._use(sealed, hidden)
        result, run = self._grader.measure(work, self._limits)
        if run is None:
            raise GraderError(result.failure)
        if not result.stops:  # sealed runs count too, since crossing to the judge takes time
            self.longest_step = max(self.longest_step, run.longest_step)
            self._longest_run = max(self._longest_run, run.total_seconds)
            self._peak_memory = max(self._peak_memory, run.peak_memory)
        return result

    def _use(self, sealed: set[str], hidden: list[str]) -> None:
        if self._current != (sealed, hidden):
            self._current = (sealed, hidden)
            self._grader.switch_to(self._bundle(sealed, hidden, self._limits))

    def _bundle(self, sealed: set[str], hidden: list[str], limits: Limits) -> Bundle:
        entries = [
            replace(entry, sealed=entry.name in sealed, why_unsealed=self._reasons.get(entry.name, ""))
            for entry in self._draft.questions
        ]
        return pack(self._compiled.members, replace(self._draft, questions=entries, judge_only=hidden, limits=limits))


def _rung(lowest: int, needed: float) -> int:
    """Rungs are far apart, so that two builds agree although their timings do not."""
    while lowest < needed:
        lowest *= 4
    return lowest
