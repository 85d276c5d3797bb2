"""Grades one submission."""

from autograder.grading import opinions
from autograder.grading.context import Context
from autograder.grading.runs import Runner
from autograder.model.result import Result
from autograder.model.work import Work


def grade_submission(context: Context, work: Work) -> Result:
    runner = Runner(context, work)
    result, run = opinions.score(runner)
    if run.errors_follow_a_test:
        # Students see these, so they come from a process that never met a test.
        result.errors = runner.run(last_cell=max(error.cell for error in run.errors)).errors
    return result
