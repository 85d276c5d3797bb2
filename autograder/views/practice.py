"""The report that a student gets before the deadline. It has no points, and shows only what the instructor chose."""

import functools
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.store import Gradebook
from autograder.model.assignment import Question
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.views import words
from autograder.views.faults import MOST_ERRORS, Faults, without_our_paths
from autograder.views.pages import render
from autograder.views.words import say

Part = Literal["errors", "public tests", "hidden tests", "hints"]


@dataclass
class _Line:
    title: str
    counts: list[tuple[int, int]]  # passed and all, for each kind of test that is shown
    facts: list[tuple[str, str]] = field(default_factory=list)
    hint: str = ""


def page(book: Gradebook, table: GradeTable, row: Row, show: Collection[Part]) -> bytes | None:
    """On the last attempt, even if it holds nothing to run. None if we have no result for it."""
    attempt, assignment, language = row.entry.attempts[-1], table.assignment, row.language
    result = book.result(attempt.work, assignment.run) if attempt.work else Result()
    if result is None or result.failure:
        return None
    work = book.work(attempt.work) if attempt.work else Work("", [])
    kinds = [kind for kind in ("public tests", "hidden tests") if kind in show]
    titles = words.titles(assignment, language)
    lines = [
        _line(titles.get(each.name, each.name), each, result, work, show, language)
        for each in assignment.questions
        if each.test in result.verdicts
    ]
    errors = Faults(assignment, work, language).errors(result) if attempt.work and "errors" in show else []
    return render(
        "practice.html",
        say=functools.partial(say, language=language),
        language=language,
        name=assignment.name,
        submission=attempt.submission,
        show=show,
        # The list leaves out what provided cells raise for want of an answer.
        is_clean=not errors and not any(each.kind == "NameError" for each in result.errors),
        kinds=kinds,
        lines=[line for line in lines if line.hint or any(count for _, count in line.counts)],
        errors=errors[:MOST_ERRORS],
        more_errors=len(errors[MOST_ERRORS:]),
    )


def _line(title: str, question: Question, result: Result, work: Work, show: Collection[Part], language: str) -> _Line:
    verdicts, line = result.verdicts[question.test], _Line(title, [])
    # A pass on the real objects counts here, as in the student's own check: a forger learns nothing of the judge.
    cases = [(case, each.passed or bool(each.opinion)) for case, each in zip(question.cases, verdicts, strict=True)]
    for kind, is_hidden in (("public tests", False), ("hidden tests", True)):
        passes = [passed for case, passed in cases if case.hidden == is_hidden]
        line.counts += [(sum(passes), len(passes))] * (kind in show)
    failed = [case for case, passed in cases if not case.hidden and not passed]
    diagnosis = result.diagnoses.get(question.name)
    if failed and "public tests" in show:
        example = diagnosis.example if diagnosis else None
        texts = (example.call, example.expected, without_our_paths(example.got, work)) if example else (failed[0].code,)
        labels = ("public test", "expected", "got")
        line.facts = [(say(key, language), text.strip()) for key, text in zip(labels, texts, strict=False) if text]
    if "hints" in show:
        line.hint = (
            words.in_language(diagnosis.hint, language)
            if diagnosis
            else words.likely_mistake(question, verdicts, language)
        )
    return line
