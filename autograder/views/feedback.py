"""A student's page. It takes only fixed hints, public tests, and errors from a run that met no test."""

import functools
from dataclasses import dataclass

from autograder.gradebook.standings import Standing
from autograder.gradebook.store import Assignment, Gradebook
from autograder.model.assignment import Question
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.views.pages import render
from autograder.views.words import likely_mistake, say, stop_in_full

_MOST_ERRORS = 15


@dataclass
class _Line:
    question: Question
    points: float | None
    remarks: list[str]
    public_test: str
    comment: str


@dataclass
class _Trouble:
    title: str
    code: str
    detail: str


def page(book: Gradebook, assignment: Assignment, row: Standing) -> bytes:
    language, result = row.submission.language, row.entry.result or Result()
    problem = row.submission.problem.partition(":")[0] or ("failure" if row.total is None else "")
    return render(
        "feedback.html",
        say=functools.partial(say, language=language),
        language=language,
        assignment=assignment,
        row=row,
        problem=problem,
        lines=[_line(question, row, result, language) for question in assignment.questions],
        troubles=_troubles(book.work(row.entry.work), result, language) if result.errors or result.stops else [],
    )


def summary(assignment: Assignment, row: Standing) -> str:
    """The same in plain text, for Otter's --summaries."""
    lines = (
        _line(question, row, row.entry.result or Result(), row.submission.language) for question in assignment.questions
    )
    return "".join(
        f"{line.question.name}: {'-' if line.points is None else f'{line.points:g}'} / {line.question.points:g} "
        f"{' '.join(line.remarks)}\n"
        for line in lines
    )


def _line(question: Question, row: Standing, result: Result, language: str) -> _Line:
    mark, verdicts = row.entry.marks.get(question.name), result.verdicts.get(question.test, [])
    line = _Line(question, row.points[question.name], [], "", mark.comment if mark else "")
    if mark and mark.points is not None and not question.manual:
        line.remarks.append(say("adjusted", language))
    elif not all(verdict.passed for verdict in verdicts):
        line.remarks += [stop_in_full(stop, language) + "." for stop in result.stops if stop.question == question.name]
        hint = likely_mistake(question, verdicts, language)
        line.remarks.append(
            hint or say("passed", language, passed=sum(v.passed for v in verdicts), count=len(verdicts))
        )
        failed = (case.code for case, verdict in zip(question.cases, verdicts, strict=True) if not verdict.passed)
        line.public_test = next(filter(None, failed), "").strip()
    return line


def _troubles(work: Work, result: Result, language: str) -> list[_Trouble]:
    def code(cell: int, line: int) -> str:
        lines = work.cells[cell - 1].source.split("\n")
        return lines[line - 1].strip()[:300] if 0 < line <= len(lines) else ""

    found = [
        (
            stop.cell,
            _Trouble(stop_in_full(stop, language), code(stop.cell, stop.line), say("stopped", language)),
        )
        for stop in result.stops
        if stop.cell
    ]
    for error in result.errors:
        title = f"{error.kind} {say('in cell', language, cell=error.cell, line=error.line)}"
        found.append((error.cell, _Trouble(title, code(error.cell, error.line), error.message)))
    return [trouble for _, trouble in sorted(found, key=lambda pair: pair[0])][:_MOST_ERRORS]
