"""The old names of grades.py, until web and export have switched."""

import importlib

from autograder.gradebook.grades import GradeTable, Row, grade_table
from autograder.model.status import COMPLETED

Standing, Standings, standings = Row, GradeTable, grade_table
Row.stale = property(lambda row: row.questions_with("changed answer"))
Row.missing_libraries = property(
    lambda row: [c.detail for c in row.concerns if c.kind == "missing library" and c.waits]
)
GradeTable.is_complete = property(lambda table: all(row.entry.result or not row.entry.work for row in table.rows))
GradeTable.warnings = property(lambda table: importlib.import_module("autograder.views.overview").class_warnings(table))
__all__ = ["COMPLETED", "Standing", "Standings", "standings"]
