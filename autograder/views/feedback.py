"""A student's page. It takes only fixed hints, public tests, and errors from a run that met no hidden test."""

import functools
from dataclasses import dataclass, field, replace

from autograder.gradebook import arithmetic
from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.store import Gradebook
from autograder.model.assignment import Question
from autograder.model.result import Result
from autograder.model.second_chance import SecondChance
from autograder.model.work import Work
from autograder.views import reasons
from autograder.views.faults import MOST_ERRORS, Fault, Faults, without_our_paths
from autograder.views.pages import points, render
from autograder.views.reasons import Reason
from autograder.views.words import in_language, likely_mistake, say, titles


@dataclass
class _Line:
    title: str
    points: float | None
    maximum: float
    is_dropped: bool
    remarks: list[str] = field(default_factory=list)
    fault: Fault | None = None
    items: list[tuple[float, str]] = field(default_factory=list)  # of the rubric
    comment: str = ""


def page(book: Gradebook, table: GradeTable, row: Row) -> bytes:
    feedback, language = _Feedback(book, table, row), row.language
    lines, chances, result = feedback.lines(), feedback.second_chances(), feedback.result
    errors = feedback.faults.errors(result) if result.errors or result.stops else []
    has_no_result = any(score.source == "no result" for score in row.scores.values())
    problem = row.submission.problem
    return render(
        "feedback.html",
        say=functools.partial(say, language=language),
        language=language,
        table=table,
        row=row,
        notice=problem.kind if problem else ("failure" if result.failure else "not graded") if has_no_result else "",
        lines=[] if has_no_result else lines,
        chances=chances,
        errors=errors[:MOST_ERRORS],
        more_errors=len(errors[MOST_ERRORS:]),
    )


def summary(book: Gradebook, table: GradeTable, row: Row) -> bytes:
    """The same in plain text, for Otter's --summaries."""
    text = ""
    for question, line in zip(table.assignment.questions, _Feedback(book, table, row).lines(), strict=True):
        said = [
            *line.remarks,
            *([line.fault.reason.cause, *line.fault.reason.advice] if line.fault else []),
            line.comment,
        ]
        earned = "-" if line.points is None else points(line.points)
        text += f"{question.name}: {earned} / {points(line.maximum)} {' '.join(filter(None, said))}\n"
    return text.encode()


class _Feedback:
    def __init__(self, book: Gradebook, table: GradeTable, row: Row) -> None:
        self._book, self._table, self._row, self._language = book, table, row, row.language
        self._titles = titles(table.assignment, row.language)
        self.result = row.entry.result or Result()

    @functools.cached_property
    def work(self) -> Work:
        return self._book.work(self._row.entry.work)

    @functools.cached_property
    def faults(self) -> Faults:
        return Faults(self._table.assignment, self.work, self._language)

    def lines(self) -> list[_Line]:
        return [self._line(question) for question in self._table.assignment.questions]

    def second_chances(self) -> list[Fault]:
        return [
            self._placed(
                reasons.second_chance(replace(each, cell=0), self._language, self._titles), each.cell, each.line
            )
            for each in (*self.result.second_chances, *self._accepted_repairs())
        ]

    def _accepted_repairs(self) -> list[SecondChance]:
        return [each for each in self.result.proposals if self._row.entry.decided(arithmetic.proposal_key(each))]

    def _line(self, question: Question) -> _Line:
        name, row, rules = question.name, self._row, self._table.rules
        score, mark = row.scores[name], row.entry.mark(name)
        line = _Line(self._titles.get(name, name), score.points, question.points, score.source == "drop")
        line.comment = mark.comment
        keys: list[str] = [rule for rule in rules.scoring.rules(name) if rule != "full_marks" or row.entry.work]
        keys += [score.source] * (score.source in ("unmarked", "held", "override", "decision"))
        keys += ["to confirm"] * (name in (*row.questions_with("contradicted"), *row.questions_with("new maximum")))
        line.remarks = [say(key, self._language) for key in keys]
        if score.source in ("mark", "override"):
            line.items = [
                (item.points, in_language(item.comment, self._language)) for item in rules.rubrics[name].ticked(mark)
            ]
            line.items += [(mark.adjustment, say("adjustment", self._language))] if mark.adjustment else []
        # After a person's decision or repair, the cause that the grader found may no longer be the true one.
        is_explained = score.source == "automatic" or (score.source == "override" and score.automatic is not None)
        if is_explained and max(score.points or 0, score.automatic or 0) < question.points:
            line.fault = self._fault(question)
        return line

    def _fault(self, question: Question) -> Fault:
        if diagnosis := self.result.diagnoses.get(question.name):
            if diagnosis.message:
                diagnosis = replace(diagnosis, message=without_our_paths(diagnosis.message, self.work))
            if (example := diagnosis.example) and "/" in example.got:
                diagnosis = replace(diagnosis, example=replace(example, got=without_our_paths(example.got, self.work)))
            reason = reasons.reason(replace(diagnosis, cell=0), self._language, self._titles)
            return self._placed(reason, diagnosis.cell, diagnosis.line)
        return Fault(self._undiagnosed(question))

    def _placed(self, reason: Reason, cell: int, line: int) -> Fault:
        """The reason is worded without its cell's number, and the place is given here instead."""
        return self.faults.placed(reason, cell, line) if cell else Fault(reason)

    def _undiagnosed(self, question: Question) -> Reason:
        """For results that a gradebook of format 1 holds."""
        verdicts, language = self.result.verdicts[question.test], self._language
        counts = say("passed", language, passed=sum(each.passed for each in verdicts), count=len(verdicts))
        failed = (case.code for case, verdict in zip(question.cases, verdicts, strict=True) if not verdict.passed)
        public = next(filter(None, failed), "").strip()
        return Reason(
            likely_mistake(question, verdicts, language) or counts,
            facts=[(say("public test", language), public)] if public else [],
            advice=[f"{say(stop.cause, language)}." for stop in self.result.stops if stop.question == question.name],
        )
