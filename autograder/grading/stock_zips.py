"""The judge's opinion on a zip that stock Otter built. It changes no score: see `agreement`.

The tests run in the student's process, at each check, as under Otter. The judge then repeats the passed cases at the
notebook's end. Those that it cannot confirm there get a second run, in their proper places, which no test enters.
"""

import re

from autograder.grading.runner import Runner
from autograder.grading.runs import Cases, Run, Tests
from autograder.model.result import Opinion, Outcome, Verdict
from autograder.otter.archive import Bundle
from autograder.otter.source import about_the_process
from autograder.runtime.wire.messages import RunCases

# Code that could find the tests in its own memory, and so learn the answers before the notebook ends.
_LOOKS_INSIDE = re.compile(
    r"\b(?:gc|inspect|ctypes|doctest|linecache|traceback|exec|eval|__import__|importlib|settrace|setprofile"
    r"|_getframe|_current_frames|tb_frame|f_back|test_files|autograder)\b|sys\.modules|/proc/"
)
_FAILING_DOCTEST = "test = {{'name': {name!r}, 'suites': [{{'cases': [{{'code': '>>> 1 == 2\\nTrue'}}]}}]}}"
_FAILING_FUNCTION = """from otter.test_files import test_case
OK_FORMAT, name = False, {name!r}
@test_case()
def test():
    assert 1 == 2
"""


def decoy(bundle: Bundle) -> RunCases:
    """A test that nothing can pass, under the name and in the format of a real one."""
    name, source = next(iter(bundle.tests.items()))
    return RunCases(name, [0], (_FAILING_FUNCTION if "test_case" in source else _FAILING_DOCTEST).format(name=name))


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
            verdicts[test][at].opinion = "confirms" if is_confirmed else _doubt(outcomes[1], run)


def _passed(runner: Runner, run: Run) -> Cases:
    """Those that the judge could possibly confirm."""
    passes, sources = runner.context.passes, runner.context.bundle.tests
    found = {
        test: [at for at, each in cases.items() if passes(test, at)(each)]
        for test, cases in run.outcomes.items()
        if not about_the_process(sources[test])
    }
    return {test: cases for test, cases in found.items() if cases}


def _doubt(outcome: Outcome | None, run: Run) -> Opinion:
    if run.passed_the_decoy or (outcome and outcome.forged):
        return "forged"
    return "cannot tell" if outcome is None or outcome.limit or outcome.stopped else "contradicts"
