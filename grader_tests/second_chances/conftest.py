from dataclasses import dataclass

import pytest
from filelock import FileLock

from autograder.grading import runs
from autograder.grading.grader import Grader
from autograder.grading.runner import Runner
from autograder.intake.notebook import read_notebook
from autograder.model.work import Work
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import current_environment
from homework import answered
from masters import assigned_by_otter


@dataclass
class Course:
    bundle: Bundle
    handout: Work
    grader: Grader
    current: list[Bundle]  # the zip that the grader has, shared with the other course

    def grade(self, edits, *, as_otter=False, limits=None):
        return self.grade_work(answered(self.handout, edits), as_otter=as_otter, limits=limits)

    def grade_work(self, work, *, as_otter=False, limits=None):
        if self.current != [self.bundle]:
            self.grader.switch_to(self.bundle)
        self.current[:], self.grader.as_otter = [self.bundle], as_otter
        result = self.grader.grade(work, limits or self.bundle.limits)
        assert not result.failure, result.traceback
        return result


@pytest.fixture(scope="session")
def rent(built):
    """The same master as our zip and as stock Otter's."""
    ours = built("rent")
    with FileLock(ours.parent / "stock-rent.lock"):
        stock = ours.parent / "stock-rent"
        if not stock.exists():
            assigned_by_otter(stock, "rent")
    files = {
        "ours": (ours / "autograder" / "autograder.zip", ours / "student" / "course.ipynb"),
        "stock": (next((stock / "dist" / "autograder").glob("*.zip")), stock / "dist" / "student" / "rent.ipynb"),
    }
    with Grader(Bundle.open(files["ours"][0]), current_environment(), ["pandas"]) as grader:
        current = []
        yield {
            kind: Course(Bundle.open(zip_path), read_notebook(handout.name, handout.read_bytes()), grader, current)
            for kind, (zip_path, handout) in files.items()
        }


@pytest.fixture
def runs_made(monkeypatch):
    """The `Tests` of each run of a notebook."""
    made, run = [], Runner.run

    def counted(runner, tests=None, **options):
        made.append(tests or runs.Tests())
        return run(runner, tests, **options)

    monkeypatch.setattr(Runner, "run", counted)
    return made
