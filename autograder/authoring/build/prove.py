"""Runs the solution to prove a zip, and to find out which questions and files can be kept from students."""

import re
from dataclasses import replace

from autograder.authoring.build.compile import Compiled, notebook_bytes
from autograder.authoring.build.describe import openings
from autograder.authoring.build.master import Master, MasterCell
from autograder.authoring.build.package import pack
from autograder.common.errors import GraderError, InputError
from autograder.grading.grader import Grader
from autograder.intake.notebook import read_notebook
from autograder.model.limits import MEGABYTE, Limits
from autograder.model.manifest import Manifest
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.otter.archive import Bundle
from autograder.otter.source import about_the_process
from autograder.views.words import say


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
        self.blank_scores: dict[str, float] = {}
        self.longest_step = self._longest_run = self._peak_memory = 0.0

    def finished_bundle(self) -> Bundle:
        tested = {question.test for question in self._grader.questions if question.test}
        if not sum(question.points for question in self._grader.questions):
            raise InputError("its maximum is 0 points: give its questions tests and points")
        self._require_full_marks(solved := self._run(self._solutions[0], set(), []), 0)
        for entry in self._draft.questions:
            entry.silent_cases = [at for at, case in enumerate(solved.verdicts.get(entry.name, [])) if not case.printed]
        self.blank_scores = self._run(self._blank, set(), []).scores
        if self._secrets:
            self._prove_public_tests()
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
            self._require_full_marks(self._run(self._solutions[edition], sealed, hidden), edition)
        self._share_openings(sealed, hidden)
        cell = _rung(30, 15 * self.longest_step)
        total = max(_rung(600, 15 * self._longest_run), 5 * cell)
        return self._bundle(
            sealed, hidden, Limits(cell, total, _rung(2048, 3 * self._peak_memory / MEGABYTE) * MEGABYTE)
        )

    def _share_openings(self, sealed: set[str], hidden: list[str]) -> None:
        """Last, because the limits must allow for a submission that runs these cells itself."""
        alone, self._draft = self._draft, replace(self._draft, openings=openings(self._master, self._compiled))
        self._grader.switch_to(self._bundle(sealed, hidden, self._limits))
        if self._faults(sealed, hidden):
            self._draft = alone
            self._grader.switch_to(self._bundle(sealed, hidden, self._limits))

    def _prove_public_tests(self) -> None:
        result = self._run(self._solutions[0], set(), self._secrets)
        for question in self._grader.questions:
            for index, case in enumerate(question.cases):
                if not case.hidden and not (verdict := result.verdicts[question.test][index]).passed:
                    raise InputError(
                        f"{self._test_cells(question.test)[index].label}: this public test fails with the handout's "
                        f"files alone ({_last_line(verdict.message)}): hide the test, or move what it needs "
                        "from `autograder_files` to `files`"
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
        result = self._run(self._solutions[0], sealed, hidden)
        faults = {
            test: f"its solution fails in the judge ({_last_line(verdict.message)})"
            for test, verdicts in result.verdicts.items()
            for verdict in reversed(verdicts)
            if not verdict.passed
        }
        return faults | ({"": ""} if result.errors or result.stops else {})

    def _require_full_marks(self, result: Result, edition: int) -> None:
        by_id = {cell.node["id"]: cell.label for cell in self._master.cells}

        def label(number: int) -> str:
            return by_id.get(self._solutions[edition].cells[number - 1].id, "a cell that Otter adds")

        for stop in result.stops:
            where = f"question {stop.question}" if stop.question else label(stop.cell)
            raise InputError(f"{where}: {say(stop.cause, 'en')} in the solution: lighten it, or raise --cell-timeout")
        for error in result.errors:
            raise InputError(
                f"{label(error.cell)}: line {error.line} raises {error.kind} ({_last_line(error.message)}): "
                "correct it; grading has no network, and only the files that the master lists"
            )
        for test, verdicts in result.verdicts.items():
            cells = self._test_cells(test)
            if len(cells) != len(verdicts):
                raise InputError(
                    f"{cells[0].label}: Otter kept {len(verdicts)} of its {len(cells)} tests: rename their functions"
                )
            for cell, verdict in zip(cells, verdicts, strict=True):
                if not verdict.passed:
                    remedy = "run the master and save it, since the saved output is what is expected"
                    remedy = remedy if "Expected nothing" in verdict.message else "correct one or the other"
                    raise InputError(
                        f"{cell.label}: the solution fails this test ({_last_line(verdict.message)}): {remedy}"
                    )

    def _test_cells(self, test: str) -> list[MasterCell]:
        return self._master.block(next(q for q in self._master.questions if q.name == test), "tests")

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


def _last_line(message: str) -> str:
    if found := re.search(r"^(Expected.*?^Got.*?)(?=^Trying:|^\*{10}|\Z)", message, re.M | re.S):
        return " ".join(found[1].split())[:200]
    errors = re.findall(r"^\s*([\w.]*(?:Error|Exception|Mistake)\b.*)", message, re.M)
    last = errors[-1] if errors else (message.strip().splitlines() or [""])[-1]
    return re.sub(r"0x[0-9a-f]+|/\S*autograder-\S*/", "", last.strip())[:200]
