"""The judge's opinion on a zip that stock Otter built. It changes no score: see `agreement`.

The tests run in the student's process, at each check, as under Otter. The judge then repeats the passed cases at the
notebook's end. Those that it cannot confirm there get a second run, in their proper places, which no test enters.
"""

import re

from autograder.grading.runs import Cases, Run, Runner, Tests
from autograder.model.result import Opinion, Outcome, Verdict

# Code that could find the tests in its own memory, and so learn the answers before the notebook ends.
_LOOKS_INSIDE = re.compile(
    r"\b(?:gc|inspect|ctypes|doctest|linecache|traceback|exec|eval|__import__|importlib|settrace|setprofile"
    r"|_getframe|_current_frames|tb_frame|f_back|test_files|autograder)\b|sys\.modules|/proc/"
)


def judged_at_the_end(runner: Runner, run: Run) -> Cases:
    work = runner.work
    modules = (data.decode(errors="ignore") for name, data in work.files.items() if name.endswith(".py"))
    code = (cell.source for cell in work.cells if cell.kind == "code")
    return {} if any(map(_LOOKS_INSIDE.search, (*code, *modules))) else _passed(runner, run)


def add_opinions(runner: Runner, run: Run, verdicts: dict[str, list[Verdict]]) -> None:
    def confirms(test: str, at: int, outcome: Outcome | None) -> bool:
        return outcome is not None and runner.context.passes(test, at)(outcome)

    passed = _passed(runner, run)
    open_cases = {
        test: cases
        for test, cases in passed.items()
        if not all(confirms(test, at, run.at_the_end[test].get(at)) for at in cases)
    }
    again = runner.run(Tests(open_cases, last_checks=run.checks, until=frozenset(open_cases))) if open_cases else Run()
    for test, cases in passed.items():
        for at in cases:
            outcomes = (run.at_the_end[test].get(at), again.outcomes[test].get(at))
            is_confirmed = any(confirms(test, at, each) for each in outcomes)
            verdicts[test][at].opinion = "confirms" if is_confirmed else _doubt(outcomes[1])


def _passed(runner: Runner, run: Run) -> Cases:
    passes = runner.context.passes
    found = {test: [at for at, each in cases.items() if passes(test, at)(each)] for test, cases in run.outcomes.items()}
    return {test: cases for test, cases in found.items() if cases}


def _doubt(outcome: Outcome | None) -> Opinion:
    return "cannot tell" if outcome is None or outcome.limit or outcome.stopped else "contradicts"
