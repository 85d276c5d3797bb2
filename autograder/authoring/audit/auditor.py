"""Grades the catalogue and the mutants, and lists whatever was unfair."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from autograder.authoring.audit.catalogue import Answers, Trial
from autograder.authoring.build.builder import proven
from autograder.authoring.build.master import Master
from autograder.authoring.build.prove import results_of
from autograder.authoring.build.questions import is_hidden
from autograder.authoring.build.shipping.code import test_nodes, words_of
from autograder.common.errors import InputError
from autograder.common.text import counted, listing
from autograder.grading.grader import Grader
from autograder.model.assignment import Question
from autograder.model.limits import Limits
from autograder.model.result import Result

_LEAST_SECONDS = 3  # some mutants never end
_FORM_ONLY = {"looks_like", "among"}  # these checks tell the student that the value was not looked at


@dataclass
class Audit:
    counts: Counter[str] = field(default_factory=Counter)
    findings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def audit_master(path: Path, say: Callable[[str], None], jobs: int | None = None) -> Audit:
    with proven(path, say) as proof:
        if (grader := proof.grader) is None:
            raise InputError("auditing needs Linux, macOS or WSL2")
        questions = {question.name: question for question in grader.questions if question.test}

        def lost(result: Result) -> list[str]:
            return [name for name, question in questions.items() if result.scores[name] < question.points]

        trials = list(Answers(proof.master, proof.compiled).trials())
        limits = proof.bundle.limits
        brief = replace(limits, cell_seconds=max(_LEAST_SECONDS, 10 * proof.longest_step))
        grader.switch_to(proof.bundle)
        grader.as_otter = True
        plain = _graded(grader, dict(enumerate(trials)), limits, brief, jobs)
        # Second chances take further runs, and matter only where points were lost that should not have been.
        grader.as_otter = False
        again = {at: trial for at, trial in enumerate(trials) if _unfairly(trial, lost(plain[at]))}
        results = plain | _graded(grader, again, limits, brief, jobs)
    audit = Audit(Counter(trial.kind for trial in trials))
    audit.findings += [f"A blank earns {points:g} on {name}" for name, points in proof.blank_scores.items() if points]
    form_only = _form_only_questions(proof.master)
    cascades: Counter[tuple[str, str]] = Counter()
    carried: dict[str, set[str]] = {}
    for at, trial in enumerate(trials):
        question, unfair = questions[trial.question], _unfairly(trial, lost(results[at]))
        audit.findings += _findings(trial, results[at], question, unfair, is_form_only=trial.question in form_only)
        if trial.kind == "mutant":
            cascades.update((trial.question, name) for name in unfair)
        if trial.kind in ("mutant", "wrong"):
            carried.setdefault(trial.question, set()).update(set(_unfairly(trial, lost(plain[at]))) - set(unfair))
    audit.findings += [
        f"A mistake in {cause} also costs points on {victim} ({counted(count, 'mutant')})"
        for (cause, victim), count in cascades.items()
    ]
    audit.notes = [
        f"On Gradescope, a mistake in {cause} also costs points on {listing(sorted(victims), 20)}"
        for cause, victims in carried.items()
        if victims
    ]
    return audit


def _graded(
    grader: Grader, trials: dict[int, Trial], limits: Limits, brief: Limits, jobs: int | None
) -> dict[int, Result]:
    results: dict[int, Result] = {}
    with tqdm(total=len(trials), unit="answer", disable=None, leave=False) as bar:
        for is_right in (True, False):
            works = ((at, trial.work) for at, trial in trials.items() if (trial.kind == "right") == is_right)
            for at, result in results_of(grader, works, limits if is_right else brief, jobs):
                results[at] = result
                bar.update()
    return results


def _unfairly(trial: Trial, lost: list[str]) -> list[str]:
    return lost if trial.kind in ("right", "equivalent") else [name for name in lost if name != trial.question]


def _form_only_questions(master: Master) -> set[str]:
    public = {q.name: [cell for cell in master.block(q, "tests") if not is_hidden(cell)] for q in master.questions}
    return {name for name, cells in public.items() if words_of(test_nodes(cells)) & _FORM_ONLY}


def _findings(
    trial: Trial, result: Result, question: Question, unfair: list[str], *, is_form_only: bool
) -> Iterator[str]:
    label = f"{trial.question}: {trial.name}"
    cases = list(zip(question.cases, result.verdicts[question.test], strict=True))
    score = result.scores[question.name]
    if trial.kind in ("right", "equivalent"):
        if unfair:
            yield f"A right answer lost points on {listing(unfair)}: {label}"
    elif score >= question.points and (question.points or all(verdict.passed for _, verdict in cases)):
        yield f"A {'mutant survived with' if trial.kind == 'mutant' else 'wrong answer got'} full marks: {label}"
    elif trial.kind == "wrong":
        if unfair:
            yield f"A wrong answer also lost points on {listing(unfair)}: {label}"
        public = [verdict.passed for case, verdict in cases if not case.hidden]
        if public and all(public) and 2 * score < question.points and not (is_form_only or trial.hidden_only):
            yield f"A wrong answer passes the public tests, and gets only {score:g} of {question.points:g}: {label}"
        hints = (v.hint.get("en") or ("" if case.hidden else case.failure_message) for case, v in cases if not v.passed)
        hint = next(filter(None, hints), "")
        if trial.says.casefold() not in hint.casefold():
            yield f'A wrong answer was told "{hint}", without "{trial.says}": {label}'
