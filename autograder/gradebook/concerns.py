"""What in a submission needs a person's look. An error that cost nothing is not among them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from autograder.gradebook import arithmetic
from autograder.gradebook.answers import changed_answers
from autograder.gradebook.arithmetic import Rules, Score
from autograder.gradebook.deadline import Timing
from autograder.gradebook.entries import Entry, is_absent, latest_with_work
from autograder.gradebook.store import Gradebook
from autograder.model.assignment import Question
from autograder.model.result import Result
from autograder.model.status import Status

Kind = Literal[
    "not graded",
    "failure",
    "held",
    "contradicted",
    "new maximum",
    "missing library",
    "late without time",
    "proposal",
    "no work",
    "zero",
    "changed answer",
    "outdated override",
    "removed question",
    "later attempt",
    "draft",
    "saved pass",
    "stopped",
    "forbidden",
    "public only",
]


@dataclass(frozen=True)
class Concern:
    kind: Kind
    key: str  # under which a decision on it is stored
    stake: float  # how many points it could move
    questions: tuple[str, ...] = ()
    detail: str = ""  # a library, a file, or what the grader said
    status: Status | None = None  # why a hand-in could not be graded
    waits: bool = False  # no grade goes to the LMS before it is handled
    is_choice: bool = False  # accepting and refusing give different scores; otherwise it can only be dismissed

    @property
    def cause(self) -> str:
        """The same for all students who have this concern for the same reason."""
        return ":".join((self.kind, self.detail if self.kind == "missing library" else ",".join(self.questions)))

    @property
    def can_be_decided(self) -> bool:
        """Only grading again settles the others."""
        return self.kind not in ("not graded", "failure")


@dataclass
class Context:
    """One submission, as far as it has been worked out."""

    book: Gradebook
    rules: Rules
    entry: Entry
    scores: dict[str, Score]
    timing: Timing
    widely_missing: frozenset[str]  # libraries that half the class could not import

    @property
    def earned(self) -> float:
        return sum(score.points or 0 for score in self.scores.values())

    def lost(self, question: Question) -> float:
        return round(question.points - (self.scores[question.name].points or 0), 10)


def find_concerns(context: Context) -> list[Concern]:
    """Those that a person has decided are among them. Those that a mark or a rule has settled are not."""
    found = [*_about_the_hand_in(context), *_about_marks(context)]
    result = context.entry.result
    if context.entry.work and (result is None or result.failure):
        kind: Kind = "failure" if result else "not graded"
        if any(score.source == "no result" for score in context.scores.values()):
            found.append(
                Concern(kind, kind, context.rules.maximum, detail=result.failure if result else "", waits=True)
            )
    elif result:
        questions = context.rules.assignment.questions
        tested = [each for each in questions if context.scores[each.name].source in ("automatic", "decision", "held")]
        found += _doubts(context, result, tested)
        losing = [each for each in tested if context.scores[each.name].source == "automatic" and context.lost(each) > 0]
        losses = list(_losses(context, result, losing)) if losing else []
        is_explained = {name for each in losses for name in each.questions} == {each.name for each in losing}
        if not is_explained and not any(context.scores[each.name].points != 0 for each in tested):
            losses.append(Concern("zero", "zero", sum(map(context.lost, losing))))
        found += losses
    return found


def _about_the_hand_in(context: Context) -> Iterator[Concern]:
    entry, maximum = context.entry, context.rules.maximum
    is_marked = any(score.source in ("mark", "override") for score in context.scores.values())
    if not entry.work and not is_absent(entry.submission) and not is_marked:
        yield Concern("no work", "no work", maximum, status=entry.submission.problem)
    last = entry.attempts[-1]
    is_chosen_knowingly = entry.choice and entry.choice.attempt and entry.choice.newest == entry.newest
    if last.number != entry.attempt.number and not is_chosen_knowingly:
        newer, key = latest_with_work(entry.attempts), f"later attempt:{entry.newest}"
        problem = last.submission.problem if newer.number == entry.attempt.number else None
        yield Concern("later attempt", key, max(maximum - context.earned, 0), (), newer.submission.file, problem)
    if context.timing.draft and entry.work:
        yield Concern("draft", "draft", context.earned)
    if context.timing.share is None and context.timing.is_late and context.earned:
        yield Concern("late without time", "late without time", context.earned, waits=True)


def _about_marks(context: Context) -> Iterator[Concern]:
    entry, assignment = context.entry, context.rules.assignment
    for name, record in entry.marks.items():
        mark, question = record.value, assignment.question(name)
        if not (mark.gives_points or mark.comment) or context.rules.scoring.settles(name):
            continue
        if question is None:
            yield Concern("removed question", f"removed question:{name}", mark.points or 0, (name,))
            continue
        points, automatic = context.scores[name].points or 0, context.scores[name].automatic
        if mark.gives_points and mark.points != 0 and mark.maximum not in (None, question.points):
            key, stake = arithmetic.maximum_key(entry, question), abs(question.points - (mark.maximum or 0))
            given = f"{points if mark.points is None else mark.points:g}/{mark.maximum:g}"
            yield Concern("new maximum", key, stake, (name,), given, waits=True, is_choice=mark.points is not None)
        if _has_changed(context, mark.work, name):
            yield Concern("changed answer", f"changed answer:{name}:{mark.work}", question.points, (name,))
        elif context.scores[name].source == "override" and automatic not in (None, mark.automatic, points):
            key = f"outdated override:{name}:{points:g}:{automatic:g}"
            yield Concern("outdated override", key, abs((automatic or 0) - points), (name,), f"{automatic:g}")


def _has_changed(context: Context, marked: str, question: str) -> bool:
    book, current = context.book, context.entry.work
    if marked == current or (content := book.content(marked)) == book.content(current):
        return False
    if not content or not current:
        return True
    before, after = (book.work(digest, with_files=True) for digest in (marked, current))
    return question in changed_answers(context.rules.assignment, before, after)


def _doubts(context: Context, result: Result, tested: list[Question]) -> Iterator[Concern]:
    names = {question.name for question in tested}
    for name, hold in {hold.question: hold for hold in result.holds if hold.question in names}.items():
        stake = (arithmetic.held_points(result, name) or 0) - result.scores[name]
        yield Concern("held", f"held:{name}", stake, (name,), hold.kind, waits=True, is_choice=True)
    for name in (each.name for each in tested if each.test in context.rules.contradicted.get(context.entry.work, ())):
        if stake := result.scores[name]:
            yield Concern("contradicted", f"contradicted:{name}", stake, (name,), waits=True, is_choice=True)
    for proposal in result.proposals:
        gains = {name: proposal.scores[name] - result.scores[name] for name in proposal.scores if name in names}
        if raised := tuple(name for name in gains if gains[name] > 0):
            key, stake = arithmetic.proposal_key(proposal), sum(gains[name] for name in raised)
            yield Concern("proposal", key, stake, raised, is_choice=True)


def _losses(context: Context, result: Result, losing: list[Question]) -> Iterator[Concern]:
    """Lost points whose cause may not be a wrong answer. Each question gets its likeliest cause only."""
    by_cause: dict[tuple[Kind, str], list[Question]] = {}
    for question in losing:
        for cause in _causes(context, result, question):
            by_cause.setdefault(cause, []).append(question)
    for (kind, detail), questions in by_cause.items():
        names = tuple(question.name for question in questions)
        stake = sum(
            question.points - context.lost(question) if kind == "public only" else context.lost(question)
            for question in questions
        )
        if stake:
            waits = kind == "missing library" and detail in context.widely_missing
            yield Concern(kind, f"{kind}:{detail}:{','.join(names)}", stake, names, detail, waits=waits)


def _causes(context: Context, result: Result, question: Question) -> list[tuple[Kind, str]]:
    root = result.diagnoses.get(question.name)
    if root and root.library:
        return [("missing library", root.library)]
    if root and root.kind == "forbidden":
        return [("forbidden", root.name)]
    if root and root.kind == "earlier question":
        root = result.diagnoses.get(root.question)
    is_unexplained = root is None or root.kind == "unknown"
    if is_unexplained and result.missing_modules:
        return [("missing library", name) for name in result.missing_modules]
    stops = [stop for stop in result.stops if stop.question == question.name]
    if is_unexplained or (root and root.kind in ("stopped", "earlier cell")):
        stops += [stop for stop in result.stops if not stop.question and (not root or root.cell in (0, stop.cell))]
    if stops:
        return [("stopped", str(Status.of_stop(stops[0])))]
    outcomes = {
        (each.hidden, verdict.passed)
        for each, verdict in zip(question.cases, result.verdicts.get(question.test, ()), strict=False)
    }
    if (False, False) in outcomes:
        return [("saved pass", "")] * (question.test in context.book.saved_passes(context.entry.work))
    return [("public only", "")] * (outcomes == {(False, True), (True, False)})
