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
from autograder.views.pages import points, render
from autograder.views.reasons import Reason
from autograder.views.troubles import troubles, without_our_paths
from autograder.views.words import in_language, likely_mistake, say, titles

_MOST_ERRORS = 15


@dataclass
class _Line:
    title: str
    points: float | None
    maximum: float
    is_dropped: bool
    remarks: list[str] = field(default_factory=list)
    reason: Reason | None = None
    items: list[tuple[float, str]] = field(default_factory=list)  # of the rubric
    comment: str = ""


def page(book: Gradebook, table: GradeTable, row: Row) -> bytes:
    feedback, language = _Feedback(book, table, row), row.language
    lines, chances, result = feedback.lines(), feedback.second_chances(), feedback.result
    has_errors = result.errors or result.stops
    errors = troubles(table.assignment, feedback.work, result, language, feedback.told) if has_errors else []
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
        errors=errors[:_MOST_ERRORS],
        more_errors=len(errors[_MOST_ERRORS:]),
    )


def summary(book: Gradebook, table: GradeTable, row: Row) -> bytes:
    """The same in plain text, for Otter's --summaries."""
    text = ""
    for question, line in zip(table.assignment.questions, _Feedback(book, table, row).lines(), strict=True):
        said = [*line.remarks, *([line.reason.cause, *line.reason.advice] if line.reason else []), line.comment]
        earned = "-" if line.points is None else points(line.points)
        text += f"{question.name}: {earned} / {points(line.maximum)} {' '.join(filter(None, said))}\n"
    return text.encode()


class _Feedback:
    def __init__(self, book: Gradebook, table: GradeTable, row: Row) -> None:
        self._book, self._table, self._row, self._language = book, table, row, row.language
        self._titles = titles(table.assignment, row.language)
        self.result = row.entry.result or Result()
        self.told: set[tuple[int, int]] = set()  # cells and lines whose fault has been explained

    @functools.cached_property
    def work(self) -> Work:
        return self._book.work(self._row.entry.work)

    def lines(self) -> list[_Line]:
        return [self._line(question) for question in self._table.assignment.questions]

    def second_chances(self) -> list[Reason]:
        counted = [*self.result.second_chances, *self._accepted_repairs()]
        self.told |= {(chance.cell, chance.line) for chance in counted}
        return [reasons.second_chance(chance, self._language, self._titles) for chance in counted]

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
            line.reason = self._reason(question)
        return line

    def _reason(self, question: Question) -> Reason:
        if diagnosis := self.result.diagnoses.get(question.name):
            self.told.add((diagnosis.cell, diagnosis.line))
            if diagnosis.message:
                diagnosis = replace(diagnosis, message=without_our_paths(diagnosis.message, self.work))
            if (example := diagnosis.example) and "/" in example.got:
                diagnosis = replace(diagnosis, example=replace(example, got=without_our_paths(example.got, self.work)))
            return reasons.reason(diagnosis, self._language, self._titles)
        # Results from before there were diagnoses.
        verdicts, language = self.result.verdicts[question.test], self._language
        counts = say("passed", language, passed=sum(each.passed for each in verdicts), count=len(verdicts))
        failed = (case.code for case, verdict in zip(question.cases, verdicts, strict=True) if not verdict.passed)
        public = next(filter(None, failed), "").strip()
        return Reason(
            likely_mistake(question, verdicts, language) or counts,
            facts=[(say("public test", language), public)] if public else [],
            advice=[f"{say(stop.cause, language)}." for stop in self.result.stops if stop.question == question.name],
        )
