"""A submission's results.json, in Gradescope's format."""

from typing import Any

import msgspec

from autograder.gradebook.grades import GradeTable, Row
from autograder.gradebook.store import Gradebook


def page(book: Gradebook, table: GradeTable, row: Row) -> bytes:
    """Otter's own file, with the row's scores wherever people or rules changed them."""
    result = book.full_result(row.entry.work, table.assignment.run)
    content: dict[str, Any] = (result and result.gradescope) or {"score": 0, "output": row.status, "tests": []}
    for test in content["tests"]:
        if "score" in test and test.get("name") in row.scores:
            test["score"] = row.scores[test["name"]].points
            if row.scores[test["name"]].source == "drop":
                test["max_score"] = 0
    if "score" in content or row.grade != round(sum(test.get("score") or 0 for test in content["tests"]), 10):
        content["score"] = row.grade
    return msgspec.json.format(msgspec.json.encode(content), indent=1)
