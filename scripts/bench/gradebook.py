"""How long the computed grade and its views take for a large class. Results are invented, so nothing is run."""

import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from autograder.gradebook import log
from autograder.gradebook.grades import grade_table
from autograder.gradebook.marks import enter_mark
from autograder.gradebook.register import register
from autograder.gradebook.store import Gradebook
from autograder.model.assignment import Assignment, Case, Question
from autograder.model.mark import Mark
from autograder.model.result import Result, Verdict
from autograder.model.submission import Submission
from autograder.model.work import Cell, Work
from autograder.views.overview import overview
from autograder.views.publish import publish

_TESTED = [Question(f"q{at}", 3, f"q{at}", True, [Case(case > 1, 0.5) for case in range(6)]) for at in range(10)]
Value = TypeVar("Value")


def gradebook(folder: Path, count: int | None) -> None:
    count = count or 2000
    with Gradebook(folder, create=True) as book:
        _fill(book, count)
        print(f"{count} submissions, with 10 automatic questions of 6 tests and a manual one")
        table = _timed("the whole table", lambda: grade_table(book))
        _timed("the same, with nothing changed", lambda: grade_table(book, table))
        _timed("the class's figures", lambda: overview(table))
        _timed("writing every view", lambda: publish(book, earlier=table))
        _timed("saving a mark", lambda: enter_mark(book, table, table.rows[0], "essay", Mark(1), author="TA"))
        _timed("the table after it", lambda: grade_table(book, table))
        _timed("the views after it", lambda: publish(book, earlier=table))


def _fill(book: Gradebook, count: int) -> None:
    chance = random.Random(0)
    with book.transaction():
        book.add(log.ASSIGNMENT, Assignment("lab", "run", [*_TESTED, Question("essay", 4)]))
        people = (Submission(f"file:s{at}", f"s{at}.ipynb", language="en") for at in range(count))
        register(book, ((each, Work("lab", [Cell("code", f"# {each.id}")])) for each in people), set(), "lab")
        for work in book.ungraded("run"):
            verdicts = {each.test: [Verdict(chance.random() < 0.95) for _ in each.cases] for each in _TESTED}
            scores = {test: sum(each.passed for each in cases) / 2 for test, cases in verdicts.items()}
            book.save_result(work, "run", Result(scores, verdicts))


def _timed(label: str, action: Callable[[], Value]) -> Value:
    started = time.perf_counter()
    value = action()
    print(f"{1000 * (time.perf_counter() - started):8.0f} ms  {label}")
    return value
