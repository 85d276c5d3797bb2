"""Grades the catalogue and the mutants, and lists whatever was unfair."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from autograder.authoring.audit.catalogue import Answers, Trial
from autograder.authoring.build.builder import proven
from autograder.common.errors import GraderError, InputError
from autograder.common.text import counted, listing
from autograder.model.assignment import Question
from autograder.model.result import Result
from autograder.views.words import likely_mistake

_LEAST_SECONDS = 3  # some mutants never end


@dataclass
class Audit:
    counts: Counter[str] = field(default_factory=Counter)
    findings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def audit_master(path: Path, say: Callable[[str], None], jobs: int | None = None) -> Audit:
    audit = Audit()
    with proven(path, say) as proof:
        if proof.grader is None:
            raise InputError("auditing needs Linux, macOS or WSL2")
        questions = {question.name: question for question in proof.grader.questions if question.test}
        audit.findings += [
            f"A blank earns {points:g} on {name}" for name, points in proof.blank_scores.items() if points
        ]
        everything = list(Answers(proof.master, proof.compiled).trials())
        limits = replace(proof.bundle.limits, cell_seconds=max(_LEAST_SECONDS, 10 * proof.longest_step))
        results: dict[int, Result] = {}
        with tqdm(total=len(everything), unit="answer", disable=None, leave=False) as bar:
            for is_right in (True, False):
                works = ((at, t.work) for at, t in enumerate(everything) if (t.kind == "right") == is_right)
                for at, result in proof.grader.grade_all(works, proof.bundle.limits if is_right else limits, jobs):
                    if result.failure:
                        raise GraderError(result.failure)
                    results[at] = result
                    bar.update()
    spill_overs: Counter[tuple[str, str]] = Counter()
    for at, trial in enumerate(everything):
        lost = [name for name, question in questions.items() if results[at].scores[name] < question.points]
        audit.counts[trial.kind] += 1
        audit.findings += _findings(trial, results[at], lost, questions[trial.question])
        if trial.kind == "mutant":
            spill_overs.update((trial.question, name) for name in lost if name != trial.question)
    audit.notes = [
        f"A mistake in {cause} also costs points on {victim} ({counted(count, 'mutant')})"
        for (cause, victim), count in spill_overs.items()
    ]
    return audit


def _findings(trial: Trial, result: Result, lost: list[str], question: Question) -> Iterator[str]:
    label = f"{trial.question}: {trial.name}"
    verdicts = result.verdicts[trial.question]
    if trial.kind in ("right", "equivalent"):
        if lost:
            yield f"A right answer lost points on {listing(lost)}: {label}"
    elif trial.question not in lost and (question.points or all(verdict.passed for verdict in verdicts)):
        yield f"A {'mutant survived with' if trial.kind == 'mutant' else 'wrong answer got'} full marks: {label}"
    elif trial.kind == "wrong":
        if others := [name for name in lost if name != trial.question]:
            yield f"A wrong answer also lost points on {listing(others)}: {label}"
        hint = likely_mistake(question, verdicts, "en")
        if trial.says.casefold() not in hint.casefold():
            yield f'A wrong answer was told "{hint}", without "{trial.says}": {label}'
