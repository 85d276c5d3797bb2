"""Runs the solution to prove a zip, and to find out which questions and files can be kept from students."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from autograder.authoring.build import carry
from autograder.authoring.build.compile import Compiled, notebook_bytes
from autograder.authoring.build.describe import shared_cells
from autograder.authoring.build.display_cells import display_cells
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
from autograder.grading.grader import Grader, Key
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


def results_of(
    grader: Grader, works: Iterable[tuple[Key, Work]], limits: Limits, jobs: int | None = None
) -> Iterator[tuple[Key, Result]]:
    """As they arrive. A failure of ours ends the build or the audit."""
    for key, result in grader.grade_all(works, limits, jobs):
        if result.failure:
            raise GraderError(result.failure)
        yield key, result


@dataclass(frozen=True)
class Secrets:
    """What a zip keeps from the student's process."""

    sealed: frozenset[str] = frozenset()  # questions
    files: frozenset[str] = frozenset()


class Proof:
    def __init__(self, master: Master, compiled: Compiled, draft: Manifest, grader: Grader, limits: Limits) -> None:
        self._master, self._compiled, self._draft = master, compiled, draft
        self._grader, self._limits = grader, limits
        self._solutions = [as_work(master, compiled, edition.solution) for edition in compiled.editions]
        self._blank = replace(as_work(master, compiled, compiled.editions[0].handout), files={})
        self._staff_files = frozenset(compiled.support["autograder_files"])
        self._why_unsealed = {
            entry.name: f"its tests use {word}, which must see the student's own process"
            for entry in draft.questions
            if (word := about_the_process(compiled.members.get(f"tests/{entry.name}.py", b"").decode()))
        }
        self._in_use: Secrets | None = Secrets()  # by the grader; None once the draft has changed
        self._solved: dict[tuple[int, Secrets], Result] = {}  # by edition
        self._raising: set[int] = set()  # the numbers of the solution's cells that raise
        self._teaching_cells: set[str] = set()  # their digests, in every language
        self.failed_cases: set[tuple[str, int]] = set()  # by the solution, and worth nothing
        self.blank_scores: dict[str, float] = {}
        self.longest_step = self._longest_run = self._peak_memory = 0.0

    def check_solution(self) -> None:
        """With nothing sealed. What it finds goes to the master's problems and notes."""
        solved = self._review(0, Secrets())
        self.failed_cases, self._raising = set(failed_cases(solved.verdicts)), {error.cell for error in solved.errors}
        for entry in self._draft.questions:
            entry.silent_cases = [at for at, case in enumerate(solved.verdicts.get(entry.name, [])) if not case.printed]
        self.blank_scores = {} if self._master.problems else self._run(self._blank, Secrets()).scores
        if self._staff_files and not solved.stops:
            self._prove_public_tests()

    def finished_bundle(self) -> Bundle:
        tested = frozenset(question.test for question in self._grader.questions if question.test)
        secrets = self._most_that_works(tested.difference(self._why_unsealed))
        scores = self._run(self._blank, secrets).scores
        if differing := {name for name in secrets.sealed if scores[name] != self.blank_scores[name]}:
            reason = "the judge and Otter score the untouched handout differently"
            self._why_unsealed |= dict.fromkeys(differing, reason)
            secrets = self._most_that_works(secrets.sealed - differing)
        for edition in range(1, len(self._solutions)):
            self._review(edition, secrets)
        self._draft.raising_cells = sorted(self._teaching_cells)
        # The limits must allow for a submission that takes no shortcut, so they come from the runs so far.
        cell = _rung(30, 15 * self.longest_step)
        total = max(_rung(600, 15 * self._longest_run), 5 * cell)
        limits = Limits(cell, total, _rung(2048, 3 * self._peak_memory / MEGABYTE) * MEGABYTE)
        self._take_shortcuts(secrets)
        full = self._solve(0, secrets).scores
        partly_solved = carry.partly_solved(self._draft, self._solutions[0], self._blank, tested)
        carry.record(self._draft, full, self.blank_scores, self._scores_of_all(partly_solved, secrets))
        return self._bundle(secrets, limits)

    def _take_shortcuts(self, secrets: Secrets) -> None:
        shared = shared_cells(self._master, self._compiled, self._draft.raising_cells)
        spare = [cell for cell in figure_cells(self._compiled) if digest(cell.source) not in self._teaching_cells]
        displays = display_cells(self._compiled, self._draft)
        displays = [cell for cell in displays if digest(cell.source) not in self._teaching_cells]
        if shared or spare or displays:
            without, self._in_use = self._draft, None
            self._draft = replace(without, openings=shared, figure_cells=spare, display_cells=displays)
            if self._faults_in(self._run(self._solutions[0], secrets)):
                self._draft, self._in_use = without, None

    def _prove_public_tests(self) -> None:
        verdicts = self._solve(0, Secrets(files=self._staff_files)).verdicts
        for test, at in sorted(set(failed_cases(verdicts)) - self.failed_cases):
            if not is_hidden(cell := cells_of_tests(self._master, test)[at]):
                self._master.refuse(
                    cell,
                    f"this public test fails with the handout's files alone ({last_line(verdicts[test][at].message)}): "
                    "hide the test, or move what it needs from `autograder_files` to `files`",
                )

    def _most_that_works(self, sealed: frozenset[str]) -> Secrets:
        if not self._faults(sealed, self._staff_files):
            return Secrets(sealed, self._staff_files)
        sealed = self._sealable(sealed)
        return Secrets(sealed, self._hideable(sealed))

    def _sealable(self, sealed: frozenset[str]) -> frozenset[str]:
        dropped: list[str] = []
        while sealed and (faults := self._faults(sealed)):
            culprits = {name: faults[name] for name in sorted(sealed) if name in faults}
            if not culprits:  # only later code suffers, so it needs something that one of these tests leaves behind
                culprit = next((name for name in sorted(sealed) if not self._faults(sealed - {name})), min(sealed))
                culprits = {culprit: "later code depends on what its tests change"}
            self._why_unsealed |= culprits
            sealed = sealed.difference(culprits)
            dropped += culprits
        # Some failed only because an earlier question, now unsealed, left nothing behind.
        for name in dropped:
            if not self._faults(sealed | {name}):
                sealed |= {name}
                del self._why_unsealed[name]
        return sealed

    def _hideable(self, sealed: frozenset[str]) -> frozenset[str]:
        if not self._faults(sealed, self._staff_files):
            return self._staff_files
        hidden: frozenset[str] = frozenset()
        for top in sorted({name.partition("/")[0] for name in self._staff_files}):
            more = hidden | {name for name in self._staff_files if name.partition("/")[0] == top}
            hidden = hidden if self._faults(sealed, more) else more
        return hidden

    def _faults(self, sealed: frozenset[str], files: frozenset[str] = frozenset()) -> dict[str, str]:
        return self._faults_in(self._solve(0, Secrets(sealed, files)))

    def _faults_in(self, result: Result) -> dict[str, str]:
        """What went wrong that did not with nothing kept secret, by question. A held pass is a failure."""
        faults = {
            test: f"its solution fails in the judge ({last_line(result.verdicts[test][at].message)})"
            for test, at in sorted(set(failed_cases(result.verdicts)) - self.failed_cases, reverse=True)
        }
        has_new_error = any(error.cell not in self._raising for error in result.errors)
        return faults | ({"": ""} if has_new_error or result.stops else {})

    def _review(self, edition: int, secrets: Secrets) -> Result:
        master, cells = self._master, self._solutions[edition].cells
        result = self._solve(edition, secrets)
        for stop in result.stops:
            report_stop(master, master.cell_with_id(cells[stop.cell - 1].id), stop)
        for error in result.errors:
            cell = cells[error.cell - 1]
            report_error(master, master.cell_with_id(cell.id), cell.source, error)
            self._teaching_cells.add(digest(cell.source))
        report_failures(master, self._grader.questions, result.verdicts)
        return result

    def _solve(self, edition: int, secrets: Secrets) -> Result:
        if (edition, secrets) not in self._solved:
            self._solved[edition, secrets] = self._run(self._solutions[edition], secrets)
        return self._solved[edition, secrets]

    def _scores_of_all(self, works: dict[str, Work], secrets: Secrets) -> dict[str, float]:
        """What each of these earns on the question that it is filed under."""
        self._use(secrets)
        return {name: result.scores[name] for name, result in results_of(self._grader, works.items(), self._limits)}

    def _run(self, work: Work, secrets: Secrets) -> Result:
        self._use(secrets)
        result, run = self._grader.measure(work, self._limits)
        if run is None:
            raise GraderError(result.failure)
        if not result.stops:  # sealed runs count too, since crossing to the judge takes time
            self.longest_step = max(self.longest_step, run.longest_step)
            self._longest_run = max(self._longest_run, run.total_seconds)
            self._peak_memory = max(self._peak_memory, run.peak_memory)
        return result

    def _use(self, secrets: Secrets) -> None:
        if self._in_use != secrets:
            self._in_use = secrets
            self._grader.switch_to(self._bundle(secrets, self._limits))

    def _bundle(self, secrets: Secrets, limits: Limits) -> Bundle:
        entries = [
            replace(entry, sealed=entry.name in secrets.sealed, why_unsealed=self._why_unsealed.get(entry.name, ""))
            for entry in self._draft.questions
        ]
        described = replace(self._draft, questions=entries, judge_only=sorted(secrets.files), limits=limits)
        return pack(self._compiled.members, described)


def _rung(lowest: int, needed: float) -> int:
    """Rungs are far apart, so that two builds agree although their timings do not."""
    while lowest < needed:
        lowest *= 4
    return lowest
