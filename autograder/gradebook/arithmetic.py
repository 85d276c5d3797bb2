"""A grade's arithmetic. Every number that any view shows for a submission is worked out here."""

from dataclasses import dataclass
from typing import Literal

from autograder.gradebook.entries import Entry
from autograder.gradebook.rubric import Rubric
from autograder.gradebook.scoring import Scoring
from autograder.model.assignment import Assignment, Question
from autograder.model.result import Result
from autograder.model.second_chance import SecondChance

Source = Literal[
    "automatic",
    "mark",
    "override",
    "decision",  # a person accepted or refused something that the grader was unsure of
    "drop",
    "full_marks",
    "no work",
    "unmarked",  # this and the next two give no points yet
    "held",
    "no result",
]


@dataclass(frozen=True)
class Score:
    points: float | None
    source: Source
    automatic: float | None = None  # what the tests alone give


@dataclass(frozen=True)
class Rules:
    """All that turns results and marks into grades, for a whole class."""

    assignment: Assignment
    scoring: Scoring
    rubrics: dict[str, Rubric]
    contradicted: dict[str, list[str]]  # by work: the tests whose pass the judge contradicts

    @property
    def maximum(self) -> float:
        return round(sum(map(self.scoring.worth, self.assignment.questions)), 10)

    @property
    def out_of(self) -> float:
        """What the assignment is worth in the end."""
        return self.assignment.points_possible or self.maximum


@dataclass(frozen=True)
class Totals:
    total: float | None = None  # out of the maximum, after the penalty
    penalty: float = 0
    grade: float | None = None  # the same, after Otter's score_threshold and points_possible


def proposal_key(proposal: SecondChance) -> str:
    return f"proposal:{proposal.kind}:{proposal.name or proposal.cell}"


def maximum_key(entry: Entry, question: Question) -> str:
    mark = entry.mark(question.name)
    return f"new maximum:{question.name}:{mark.points}/{mark.maximum}:{question.points:g}"


def held_points(result: Result, question: str) -> float | None:
    """What a held question earns if a person accepts it."""
    points = max((hold.points for hold in result.holds if hold.question == question), default=None)
    return None if points is None else max(points, result.scores.get(question, 0))


def automatic_score(entry: Entry, question: str) -> float | None:
    """None for a manual question, a held one, or a failure of ours."""
    if entry.result is None or (entry.result.holds and held_points(entry.result, question) is not None):
        return None
    return entry.result.scores.get(question)


def score(rules: Rules, entry: Entry, question: Question) -> Score:
    name, automatic = question.name, automatic_score(entry, question.name)
    if name in rules.scoring.drop:
        return Score(0, "drop", automatic)
    if name in rules.scoring.full_marks and entry.work:
        return Score(question.points, "full_marks", automatic)
    if name in entry.marks and (points := _marked(rules, entry, question)) is not None:
        return Score(points, "mark" if question.manual else "override", automatic)
    if not entry.work:
        return Score(0, "no work")
    if question.manual:
        return Score(None, "unmarked")
    if entry.result is None or name not in entry.result.scores:
        return Score(None, "no result")
    points = _decided(rules, entry, entry.result, question) if entry.decisions else automatic
    return Score(points, "held" if points is None else "automatic" if points == automatic else "decision", automatic)


def totals(rules: Rules, scores: dict[str, Score], late_share: float) -> Totals:
    """An unmarked question counts as zero for now. A held or ungraded one leaves no total."""
    if any(each.source in ("held", "no result") for each in scores.values()):
        return Totals()
    earned, maximum = round(sum(each.points or 0 for each in scores.values()), 10), rules.maximum
    penalty = round(min(earned, late_share * maximum), 10)
    share = earned / maximum if maximum else 0
    if (threshold := rules.assignment.score_threshold) is not None:
        share = float(round(share, 10) >= threshold)
    return Totals(round(earned - penalty, 10), penalty, round(max(share - late_share, 0) * rules.out_of, 10))


def _marked(rules: Rules, entry: Entry, question: Question) -> float | None:
    mark = entry.mark(question.name)
    if mark.points is not None and mark.maximum and entry.decided(maximum_key(entry, question)):
        return round(mark.points * question.points / mark.maximum, 10)
    return rules.rubrics[question.name].points(mark, question.points)


def _decided(rules: Rules, entry: Entry, result: Result, question: Question) -> float | None:
    name, points = question.name, result.scores[question.name]
    if (if_accepted := held_points(result, name)) is not None:
        if (accepted := entry.decided(f"held:{name}")) is None:
            return None
        points = if_accepted if accepted else points
    if question.test in rules.contradicted.get(entry.work, ()) and entry.decided(f"contradicted:{name}") is False:
        points = 0
    return max([points, *(each.scores.get(name, 0) for each in result.proposals if entry.decided(proposal_key(each)))])
