"""final_grades.csv: Otter's columns, then ours."""

from pathlib import Path

from autograder.common.files import write_if_changed
from autograder.common.sheets import as_text, to_csv
from autograder.gradebook.standings import Standings

FILE_NAME = "final_grades.csv"


def write_table(folder: Path, table: Standings) -> None:
    questions, maximum = table.assignment.questions, table.assignment.maximum
    otter = ["total_points_earned", "percent_correct", "grading_status"]
    rows: list[list[object]] = [
        [
            "file",
            *(as_text(question.name) for question in questions),
            *otter,
            "student",
            "late_penalty",
            "unmarked",
            "notes",
        ],
        [
            "points-per-question",
            *(_number(question.points) for question in questions),
            _number(maximum),
            1.0,
            "--",
            "",
            "",
            "",
            "",
        ],
    ]
    for row in table.rows:
        share = None if row.total is None else round(row.total / maximum, 4) if maximum else 0
        rows.append(
            [
                as_text(row.submission.file),
                *map(_number, (*row.points.values(), row.total, share)),
                *map(as_text, (row.status, row.submission.who)),
                _number(row.penalty),
                *map(as_text, (" ".join(row.unmarked), " | ".join(row.notes))),
            ]
        )
    write_if_changed(folder / FILE_NAME, to_csv(rows), durable=True)


def _number(value: float | None) -> float | str:
    return "" if value is None else float(value)
