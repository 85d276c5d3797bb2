"""The class's figures, each with the rows behind it, and the patterns that point at the assignment itself."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from autograder.common.text import listing
from autograder.gradebook import deadline
from autograder.gradebook.grades import SMALLEST_CLASS, GradeTable, Row
from autograder.model.assignment import Assignment, Case, Question
from autograder.model.result import Result
from autograder.views import reasons
from autograder.views.words import likely_mistake, titles

_NEARLY_EVERYONE, _ALL_BUT_A_FEW = 0.8, 0.95
_BINS = 10
_WARNINGS = {
    "no points": (
        "Ce travail vaut 0 point : aucune note ne peut être exportée.",
        "This assignment is worth 0 points, so no grade can be exported.",
    ),
    "unmatched": (
        f"{deadline.FILE_NAME} nomme des personnes sans remise : {{names}}.",
        f"{deadline.FILE_NAME} names people with no submission: {{names}}.",
    ),
    "changed answer": (
        "Corrigé avant que la réponse change : {names}.",
        "Marked before the submission changed: {names}.",
    ),
    "outdated override": (
        "Note remplacée avant que les tests changent : {names}.",
        "Overridden before the tests changed: {names}.",
    ),
    "no time": (
        "Aucune heure de remise, donc aucune pénalité : {names}.",
        "No submission time, so no late penalty: {names}.",
    ),
    "no penalty": (
        f"En retard, sans pénalité faute de {deadline.FILE_NAME} : {{names}}.",
        f"Late, with no penalty since there is no {deadline.FILE_NAME}: {{names}}.",
    ),
    "import": (
        "`import {name}` échoue dans {count} remises sur {size}. Si le cours l'utilise, ces notes sont trop basses : "
        "ajoutez cette bibliothèque au zip, ou passez --python, puis corrigez de nouveau.",
        "`import {name}` fails in {count} of {size} submissions. If the course uses it, these grades are too low: "
        "add it to the zip's requirements, or pass --python, and grade again.",
    ),
    "question": (
        "{name} obtient 0 dans {count} remises sur {size} : vérifiez ses tests.",
        "{name} scores 0 in {count} of {size} submissions: check its tests.",
    ),
    "test": (
        "{name} échoue dans {count} remises sur {size} : vérifiez ce test.",
        "{name} fails in {count} of {size} submissions: check that test.",
    ),
}


@dataclass
class QuestionFigures:
    question: Question
    mean: float | None  # of its cells in the table
    failing: list[tuple[Case, list[Row]]]  # for each test, in order


@dataclass
class Mistake:
    question: str
    text: str
    rows: list[Row]


@dataclass
class Overview:
    mean: float  # of the totals in the table, as is the median
    median: float
    bins: list[list[Row]]  # each tenth of the maximum
    tested: int  # submissions whose tests ran
    questions: list[QuestionFigures]
    mistakes: list[Mistake]  # the commonest first


def overview(table: GradeTable, language: str = "en") -> Overview:
    bins: list[list[Row]] = [[] for _ in range(_BINS)]
    totals = []
    for row in table.rows:
        if row.total is not None:
            totals.append(row.total)
            bins[min(int(_BINS * row.total / (table.maximum or 1) + 1e-9), _BINS - 1)].append(row)
    tested, figures = _tested(table), []
    for question in table.assignment.questions:
        cells = [points for row in table.rows if (points := row.scores[question.name].points) is not None]
        is_begun = any(row.entry.work and row.scores[question.name].points is not None for row in table.rows)
        figures.append(
            QuestionFigures(question, statistics.fmean(cells) if is_begun else None, _failing(question, tested))
        )
    mean, median = (statistics.fmean(totals), statistics.median(totals)) if totals else (0, 0)
    return Overview(mean, median, bins, len(tested), figures, _mistakes(table, tested, language))


def guarantee(assignment: Assignment) -> str:
    automatic = [question for question in assignment.questions if not question.manual]
    unsealed = [question.name for question in automatic if not question.sealed]
    if not assignment.confined:
        return "NOT confined (--no-sandbox): a submission could read the tests, and anything else of yours."
    if not unsealed:
        return "Confined, with every automatic question sealed."
    if assignment.manifest is None:
        return (
            "Confined, but no question is sealed: tests run in the student's process, as in Otter. "
            "A pass that a second, separate run of the test contradicts is flagged."
        )
    which = "no question is sealed" if len(unsealed) == len(automatic) else f"not sealed: {listing(unsealed)}"
    return f"Confined, but {which}. Unsealed tests run in the student's process, as in Otter, and can be tampered with."


def class_warnings(table: GradeTable, language: str = "en") -> list[str]:
    tested = _tested(table)

    def warning(key: str, **values: object) -> str:
        return _WARNINGS[key][language != "fr"].format(size=len(tested), **values)

    flagged = {
        "changed answer": [row for row in table.rows if row.questions_with("changed answer")],
        "outdated override": [row for row in table.rows if row.questions_with("outdated override")],
        "no time": [row for row in table.rows if row.timing.share is None and row.entry.work],
        "no penalty": [row for row in table.rows if row.timing.is_late and not table.deadline.is_set],
    }
    named = {"unmatched": table.deadline.unmatched} | {
        key: [row.submission.file for row in flagged[key]] for key in flagged
    }
    found = [warning("no points")] * (not table.maximum)
    found += [warning(key, names=listing(names, language=language)) for key, names in named.items() if names]
    at_fault = {each.detail for row in table.rows for each in row.concerns if each.kind == "missing library"}
    found += [
        warning("import", name=name, count=count) for name, count in table.failed_imports.items() if name in at_fault
    ]
    for question in table.assignment.questions if len(tested) >= SMALLEST_CLASS else ():
        if question.manual or table.rules.scoring.settles(question.name):
            continue
        zeros = sum(result.scores[question.name] == 0 for _, result in tested)
        case, failing = max(_failing(question, tested), key=lambda pair: len(pair[1]), default=(None, []))
        if question.points and zeros >= _NEARLY_EVERYONE * len(tested):
            found.append(warning("question", name=question.name, count=zeros))
        elif case and len(failing) >= _ALL_BUT_A_FEW * len(tested):
            found.append(warning("test", name=f"{question.name}: {case.name}", count=len(failing)))
    return found


def _tested(table: GradeTable) -> list[tuple[Row, Result]]:
    return [(row, result) for row in table.rows if (result := row.entry.result) and not result.failure]


def _failing(question: Question, tested: list[tuple[Row, Result]]) -> list[tuple[Case, list[Row]]]:
    return [
        (case, [row for row, result in tested if not result.verdicts[question.test][at].passed])
        for at, case in enumerate(question.cases)
    ]


def _mistakes(table: GradeTable, tested: list[tuple[Row, Result]], language: str) -> list[Mistake]:
    """Root causes only: a question that failed because of an earlier one is counted there."""
    named, rows = titles(table.assignment, language), defaultdict(list)
    for question in (each for each in table.assignment.questions if not each.manual):
        for row, result in tested:
            score = row.scores[question.name]
            if score.points is None or score.points >= question.points or score.source == "drop":
                continue
            if not (diagnosis := result.diagnoses.get(question.name)):
                rows[question.name, likely_mistake(question, result.verdicts[question.test], language)].append(row)
            elif diagnosis.kind != "earlier question":
                rows[question.name, reasons.common_mistake(diagnosis, language, named)].append(row)
    found = [Mistake(question, text, who) for (question, text), who in rows.items() if text]
    return sorted(found, key=lambda mistake: -len(mistake.rows))
