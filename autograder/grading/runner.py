"""Plans the runs of one piece of work, with the shortcuts that it allows."""

import copy
import re
from dataclasses import replace

from autograder.grading import spare_cells
from autograder.grading.context import Context
from autograder.grading.reading.tests import targets
from autograder.grading.runs import Replay, Run, Tests
from autograder.model.work import Work
from autograder.runtime.supervisor import preload
from autograder.runtime.supervisor.plan import make_plan

_MOST_CHARACTERS_READ = 50_000  # of code; a longer notebook is run whole
_IMPORT_TROUBLE = re.compile(r"ImportError|No module named '\w+\.|module '[\w.]+' has no attribute")


class Runner:
    """Runs one piece of work, as often as asked. A statement that had to be stopped stays left out."""

    def __init__(self, context: Context, work: Work) -> None:
        self.context, self.work = context, work
        self.plan = plan = make_plan(context.bundle, work)
        plan.libraries = preload.imported_by(plan.notebook.cells, context.worker.other_modules)
        is_short = sum(len(cell.source) for cell in plan.notebook.cells) <= _MOST_CHARACTERS_READ
        if (manifest := context.bundle.manifest) and plan.is_as_shipped and is_short:
            cells, first = plan.notebook.cells, len(plan.shared_cells)
            if plan.checks_are_predictable:
                spare_cells.leave_out_displays(manifest.display_cells, cells, first, targets(context.bundle))
            spare_cells.leave_out_figures(manifest.figure_cells, cells, first)
        self.skipped: set[tuple[int, int]] = set()

    def apart(self) -> "Runner":
        """For a run that reads hidden tests: where it has itself stopped must tell later runs nothing."""
        other = copy.copy(self)
        other.skipped = set(self.skipped)
        return other

    def run(self, tests: Tests | None = None, *, last_cell: int | None = None) -> Run:
        tests, last_cell = tests or Tests(), last_cell or len(self.work.cells)
        run = Replay(self.context, self.plan, self.skipped, tests, last_cell).to_the_end()
        if self.plan.libraries and _blames_an_import(run):
            # We have not tried every library, so its preloading must not be what costs a student points.
            self.plan = replace(self.plan, libraries=())
            return self.run(tests, last_cell=last_cell)
        return run


def _blames_an_import(run: Run) -> bool:
    texts = [f"{error.kind}: {error.message}" for error in run.errors]
    texts += [each.message for cases in run.outcomes.values() for each in cases.values()]
    return any(map(_IMPORT_TROUBLE.search, texts))
