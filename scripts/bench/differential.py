"""Generated tests and answers, graded here and in a real Jupyter kernel. No score may differ without a hold.

Each answer is graded with a sealed zip of ours and with a zip as stock Otter builds it. As in `build`, a test is sealed
only if the judge confirms its solution.
"""

import ast
import copy
import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import oracle
from nbformat import NotebookNode, v4
from problems import IMPORTS, Problem, generate

from autograder.authoring.build.package import pack
from autograder.grading import agreement as class_agreement
from autograder.grading.grader import Grader
from autograder.intake.notebook import read_notebook
from autograder.model.limits import Limits
from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.result import Result
from autograder.otter.archive import Bundle, zip_bytes
from autograder.otter.source import about_the_process, imported_modules
from autograder.runtime.environment.choose import current_environment
from autograder.runtime.supervisor.preload import safe_modules

_PROBLEMS = 78
_MOST_HELD = 0.01


@dataclass
class Tally:
    tests: int = 0
    unsealed: int = 0
    answers: int = 0
    right: int = 0
    differences: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)


def agreement(folder: Path, count: int | None, seed: int = 0) -> None:
    """`count` is the number of tests, each of which has a few answers."""
    tally = compare(folder, generate(count or _PROBLEMS, seed))
    for label, reports in (("Silent difference", tally.differences), ("Held", tally.held)):
        for report in reports:
            print(f"{label}: {report}\n")
    share = len(tally.held) / tally.right
    print(f"{tally.answers} answers, {tally.right} of them right, to {tally.tests} tests ({tally.unsealed} unsealed).")
    print(f"Silent differences: {len(tally.differences)}. Held: {len(tally.held)}, {share:.1%} of the right answers.")
    if tally.differences or share >= _MOST_HELD:
        raise SystemExit(1)


def compare(folder: Path, problems: Sequence[Problem]) -> Tally:
    tally = Tally()
    code = "\n".join([IMPORTS, *(text for each in problems for text in (each.test, *each.answers))])
    libraries = safe_modules(imported_modules(code))
    # The first zip decides what the judges have loaded.
    first = _bundle(_function_test("\n".join(f"import {name}" for name in libraries), "True"), sealed=True)
    with oracle.start(folder) as kernel, Grader(first, current_environment(), libraries, as_otter=True) as grader:
        for number, problem in enumerate(problems):
            _compare(kernel, grader, problem, tally, as_doctest=bool(number % 2))
    return tally


def _compare(kernel: oracle.Oracle, grader: Grader, problem: Problem, tally: Tally, *, as_doctest: bool) -> None:
    notebooks = [_notebook(answer) for answer in problem.answers]
    test = _test(kernel, problem, notebooks[0], as_doctest=as_doctest)
    scores = [kernel.score(copy.deepcopy(notebook), test) for notebook in notebooks]
    if scores[0] != 1:
        raise RuntimeError(f"the solution fails its own test:\n{problem.answers[0]}\n{test}")
    ours = list(_graded(grader, _bundle(test, sealed=True), notebooks))
    if ours[0].holds or about_the_process(test):
        tally.unsealed += 1
        ours = list(_graded(grader, _bundle(test, sealed=False), notebooks))
    stock = dict(enumerate(_graded(grader, Bundle(zip_bytes({"tests/q.py": test.encode()})), notebooks)))
    alarms = class_agreement.contradictions(stock)
    tally.tests += 1
    for place, score in enumerate(scores):
        case = textwrap.indent(f"\n{problem.answers[place]}\n# with the test\n{problem.test}", "    ")
        results = {"our zip": ours[place], "a stock zip": stock[place]}
        if any(result.scores != {"q": score} and not result.holds for result in results.values()):
            score = kernel.score_afresh(copy.deepcopy(notebooks[place]), test)
        tally.answers, tally.right = tally.answers + 1, tally.right + (score == 1)
        for label, result in results.items():
            if result.scores != {"q": score} and not result.holds:
                tally.differences.append(f"Otter gives {score}, and {label} {result.scores}: {_why(result)}{case}")
        if held := next((result for result in results.values() if result.holds), None):
            tally.held.append(f"{_why(held)}{case}")
        elif place in alarms:
            tally.held.append(f"the judge's opinion on a stock zip is {stock[place].verdicts['q'][0].opinion!r}{case}")


def _why(result: Result) -> str:
    messages = [verdict.message for verdicts in result.verdicts.values() for verdict in verdicts]
    return " ".join(map(str, [result.failure, *result.errors, *result.stops, *messages]))[-500:]


def _graded(grader: Grader, bundle: Bundle, notebooks: list[NotebookNode]) -> Iterator[Result]:
    grader.switch_to(bundle)
    return (grader.grade(read_notebook("q.ipynb", json.dumps(each).encode()), Limits()) for each in notebooks)


def _bundle(test: str, *, sealed: bool) -> Bundle:
    entry = QuestionEntry("q", 0, 0, sealed=sealed)
    return pack({"tests/q.py": test.encode()}, Manifest("q", [entry], [], imports=IMPORTS.splitlines(), answers=["f"]))


def _notebook(answer: str) -> NotebookNode:
    cells = [v4.new_code_cell(IMPORTS)]
    for text in f"\n{answer}".split("\n# ---"):
        tags, _, source = text.partition("\n")
        cells.append(v4.new_code_cell(source, metadata={"tags": tags.split()}))
    return v4.new_notebook(cells=cells)


def _test(kernel: oracle.Oracle, problem: Problem, solution: NotebookNode, *, as_doctest: bool) -> str:
    """As `otter assign` does, it expects whatever the solution shows."""
    *statements, last = ast.parse(problem.test).body
    # A doctest would show the value of a bare call.
    steps = [f"unused = {ast.unparse(s)}" if isinstance(s, ast.Expr) else ast.unparse(s) for s in statements]
    setup, expression = "\n".join(steps), f"({ast.unparse(last)})"
    if not problem.shows:
        expression = f"bool{expression}"
    shown = kernel.value(copy.deepcopy(solution), setup, expression) if problem.shows else "True"
    if not as_doctest:
        return _function_test(setup, f"repr({expression}) == {shown!r}")
    examples = [">>> " + step.replace("\n", "\n... ") for step in (*steps, expression)]
    output = [] if shown == "None" else [line if line.strip() else "<BLANKLINE>" for line in shown.splitlines()]
    code = "\n".join([*examples, *output])
    return f"OK_FORMAT = True\ntest = {{'name': 'q', 'points': 1, 'suites': [{{'cases': [{{'code': {code!r}}}]}}]}}\n"


def _function_test(setup: str, condition: str) -> str:
    body = textwrap.indent(f"{setup}\nassert {condition}", "    ")
    header = f"from otter.test_files import test_case\n{IMPORTS}\nOK_FORMAT, name = False, 'q'"
    return f"{header}\n@test_case()\ndef test(f):\n{body}\n"
