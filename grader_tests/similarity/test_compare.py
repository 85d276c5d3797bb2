"""Each kind of evidence is found among model-written honest answers, and what is common is no evidence."""

import random
from dataclasses import replace

import pytest

from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.result import Result, Verdict
from autograder.model.work import Cell, Work
from autograder.similarity.compare import compare
from autograder.similarity.corpus import Corpus
from autograder.similarity.findings import Author
from autograder.similarity.sections import Compared, likely_handout, sections, solution_sections
from copies import QUESTIONS, disguised, honest_code

SIZE = 40
UNUSUAL = """def median(values):
    heap = [(-value, at) for at, value in enumerate(values)]
    heapq.heapify(heap)
    upper = [heapq.heappop(heap)[0] for _ in range(len(values) // 2 + 1)]
    odd = divmod(len(values), 2)[1]
    middle = upper[-1:] if odd else upper[-2:]
    return -functools.reduce(operator.add, middle) / len(middle)"""
ESSAY = (
    "Think of marbles rolling on a bumpy tray: each one settles in the nearest dent, "
    "and shaking the tray again is the only way to learn whether a deeper dent exists."
)


@pytest.fixture
def works():
    dice = random.Random(1)
    return [Work("hw.ipynb", [cell for name in QUESTIONS for cell in question(name, dice)]) for _ in range(SIZE)]


def question(name, dice):
    prompt = Cell("markdown", f"Write {name} so that it returns the result, without printing.", f"prompt-{name}")
    return prompt, Cell("code", honest_code(name, dice), f"answer-{name}"), Cell("code", f'grader.check("{name}")')


def found(works, results=None, others=()):
    handout = likely_handout(works)
    compared = [
        Compared(Author(str(at), f"{at}.ipynb"), sections(work, None, handout), (results or {}).get(at))
        for at, work in enumerate(works)
    ]
    return compare(Corpus([*compared, *others], []), lambda *_: False)


def standing_out(findings):
    return [{pair.a.id, pair.b.id} for pair in findings.pairs if pair.stands_out]


def kinds(findings):
    return {(each.kind, each.question) for each in findings.pairs[0].evidence}


def test_honest_class_has_nothing_that_stands_out(works):
    assert standing_out(found(works)) == []


@pytest.mark.parametrize("size", [0, 1, 2, 3])
def test_tiny_class_is_not_accused_of_its_handout(works, size):
    assert found(works[:size]).pairs == []


def test_one_unusual_answer_is_found_through_its_disguise(works):
    works[3].cells[1].source, works[7].cells[1].source = UNUSUAL, disguised(UNUSUAL, random.Random(0))
    findings = found(works)
    assert standing_out(findings) == [{"3", "7"}]
    top = findings.pairs[0].evidence[0]
    assert (top.kind, top.question, top.shared_by) == ("code", "median", 2)
    assert [(each.cell, each.lines) for each in top.a] == [(2, [2, 3, 4, 5, 6, 7])]


def test_what_half_the_class_wrote_is_no_evidence(works):
    for work in works[: SIZE // 2]:
        work.cells[1].source = UNUSUAL
    assert standing_out(found(works)) == []


def test_copy_moved_into_a_module_is_found(works):
    works[3].cells[1].source, works[7].files = UNUSUAL, {"tools.py": disguised(UNUSUAL, random.Random(0)).encode()}
    findings = found(works)
    assert standing_out(findings) == [{"3", "7"}]
    assert findings.pairs[0].evidence[0].b[-1].module == "tools.py"


def test_ring_is_one_group(works):
    for at in (1, 2, 3):
        works[at].cells.append(Cell("markdown", ESSAY))
    for at in (8, 9):
        works[at].cells[1].source = UNUSUAL
    groups = [{author.id for pair in group for author in (pair.a, pair.b)} for group in found(works).groups]
    assert sorted(groups, key=len) == [{"8", "9"}, {"1", "2", "3"}]


def test_written_answer_and_its_misspelling(works):
    works[3].cells.append(Cell("markdown", f"{ESSAY} No pritning."))
    works[7].cells.append(
        Cell("markdown", f"**Answer:** {ESSAY.upper().replace('BUMPY', 'rough')}\n\nI like pritning.")
    )
    findings = found(works)
    assert standing_out(findings) == [{"3", "7"}]
    assert {("text", ""), ("misspelling", "")} <= kinds(findings)


@pytest.mark.parametrize(
    ("kind", "trace"),
    [
        ("cell id", {"id": "9f3c1a7e"}),
        ("run time", {"ran_at": "2026-10-05T21:14:03.512877Z"}),
        ("run time", {"saved_output": "<Model at 0x7f3a2c1d9e50>"}),
    ],
)
def test_what_only_a_notebook_carries(works, kind, trace):
    works[3].cells.append(Cell("code", "a = 1", **trace))
    works[7].cells.append(Cell("code", "b = 2", **trace))
    findings = found(works)
    assert standing_out(findings) == [{"3", "7"}]
    assert findings.pairs[0].evidence[0].kind == kind


def test_ids_and_times_that_a_corrected_handout_supplied_are_no_evidence(works):
    for work in works[:2]:
        work.cells = [replace(cell, id=f"second-{at}", ran_at="noon" * (at == 0)) for at, cell in enumerate(work.cells)]
    assert standing_out(found(works)) == []


def test_the_same_rare_wrong_result_adds_weight(works):
    works[3].cells[1].source = works[7].cells[1].source = UNUSUAL
    wrong = Result(verdicts={"median": [Verdict(False, "Expected:\n    4\nGot:\n    -17.25")]})
    findings = found(works, {3: wrong, 7: wrong})
    assert ("wrong result", "median") in kinds(findings)
    assert findings.pairs[0].score > found(works).pairs[0].score


def test_copies_of_the_solution_are_not_joined_through_it(works):
    entries = [QuestionEntry("median", 0, 0, solution=[UNUSUAL]), QuestionEntry("why", 0, 0, model_answer={"": ESSAY})]
    solution = Compared(Author("", "(solution)", "solution"), solution_sections(Manifest("", entries, [])), None)
    works[3].cells[1].source = UNUSUAL
    works[7].cells.append(Cell("markdown", ESSAY))
    findings = found(works, others=[solution])
    assert sorted((pair.a.id, pair.b.source) for [pair] in findings.groups) == [("3", "solution"), ("7", "solution")]
