"""final_grades.csv, and the notes on each of its rows."""

from autograder.common.sheets import as_text, to_csv
from autograder.gradebook import arithmetic, columns
from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.shown import Cells
from autograder.views.reasons import staff_note

_RULES = {"drop": "dropped", "full_marks": "full marks for all", "bonus": "bonus"}


def cells(table: GradeTable, row: Row) -> Cells:
    return {
        columns.FILE: row.submission.file,
        **row.points,
        columns.TOTAL: row.total,
        columns.SHARE: None if row.total is None else round(row.total / table.maximum, 4) if table.maximum else 0,
        columns.STATUS: row.status,
        columns.STUDENT: row.submission.who,
        columns.PENALTY: row.penalty,
        columns.UNMARKED: " ".join(row.unmarked),
        columns.NOTES: " | ".join(notes(table, row)),
    }


def table_bytes(table: GradeTable, lines: list[Cells]) -> bytes:
    worth: Cells = {each.name: table.rules.scoring.worth(each) for each in table.assignment.questions}
    header = [columns.FILE, *worth, *columns.AFTER_QUESTIONS]
    maxima: Cells = {**worth, columns.FILE: columns.MAXIMA_ROW, columns.TOTAL: table.maximum, columns.SHARE: 1}
    second = ["--" if name == columns.STATUS else _cell(maxima.get(name)) for name in header]  # as Otter writes it
    return to_csv([map(as_text, header), second, *([_cell(line[name]) for name in header] for line in lines)])


def notes(table: GradeTable, row: Row) -> list[str]:
    """For staff: all that makes a row differ from a plain run of its latest file."""
    by_question = {
        "marked before the submission changed": row.questions_with("changed answer"),
        "overridden": [name for name, score in row.scores.items() if score.source == "override"],
        "overridden before the tests changed": [
            f"{each.questions[0]} (they now give {each.detail})"
            for each in row.concerns
            if each.kind == "outdated override"
        ],
        "marked, but no longer in the zip": row.questions_with("removed question"),
        "marked before the maximum changed": [
            f"{each.questions[0]} (was {each.detail})" for each in row.concerns if each.kind == "new maximum"
        ],
        **{
            f"{word} by staff": [
                name
                for each in row.handled
                if each.is_choice and each.kind in ("held", "contradicted") and row.entry.decided(each.key) == accepted
                for name in each.questions
            ]
            for word, accepted in (("accepted", True), ("refused", False))
        },
        **{word: sorted(getattr(table.rules.scoring, rule)) for rule, word in _RULES.items()},
        "edited, but replaced by the instructor's": row.submission.replaced_modules,
    }
    listed = [f"{text}: {', '.join(names)}" for text, names in by_question.items() if names]
    return [*_about_attempts(row), *_about_second_chances(row), *listed, *_about_time(table, row)]


def _about_attempts(row: Row) -> list[str]:
    entry = row.entry
    if len(entry.attempts) == 1:
        return []
    text = f"attempt {entry.attempts.index(entry.attempt) + 1} of {len(entry.attempts)} counts"
    if entry.choice and entry.choice.attempt:
        return [f"{text}, chosen by staff"]
    last = entry.attempts[-1]
    return [text if last is entry.attempt else f"{text}, since the latest cannot be graded ({last.submission.problem})"]


def _about_second_chances(row: Row) -> list[str]:
    if not (result := row.entry.result):
        return []
    labelled = [("second chance", chance) for chance in result.second_chances]
    for proposal in result.proposals:
        key = arithmetic.proposal_key(proposal)
        labelled += [("accepted repair", proposal)] * bool(row.entry.decided(key))
        labelled += [("proposed repair", proposal)] * any(each.key == key for each in row.concerns)
    return list(dict.fromkeys(f"{label} on {', '.join(each.scores)}: {staff_note(each)}" for label, each in labelled))


def _about_time(table: GradeTable, row: Row) -> list[str]:
    timing, found = row.timing, ["a draft, never submitted"] * row.timing.draft
    if timing.share is None and row.entry.work:
        unknown = "due date" if timing.submitted else "submission time"
        found.append(f"{'late, but ' * timing.is_late}no {unknown}, so no penalty")
    elif timing.is_late and not table.deadline.is_set:
        found.append("late, and no penalty is set")
    return found


def _cell(value: str | float | None) -> str | float:
    return "" if value is None else as_text(value) if isinstance(value, str) else float(value)
