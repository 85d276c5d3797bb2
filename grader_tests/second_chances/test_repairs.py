"""The repairs as pure functions, on notebooks that Hypothesis puts together."""

import ast
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.reading.draft import DraftCell
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.stubs import is_stub
from autograder.grading.reading.syntax import broken_parts
from autograder.grading.reading.tests import Target, names_read, public_source
from autograder.grading.second_chances import left_out, order, paths, proposals
from autograder.model.assignment import Case, Question
from autograder.model.result import CellError
from autograder.model.work import Cell

TARGETS = {"q1": Target(frozenset("a")), "q2": Target(frozenset("f"))}
CODE = [
    *("a = 1", "a = 2", "a = ...", "a = a + b", "b = 3", "b = math.e", "a.append(f(1))", "import math", "print(a)"),
    *("def f(x):\n    return x + b", "def f(x):\n    ...", "@cache\ndef f(x):\n    return a", "a = [\n1,\n2\n]"),
    *("for i in b:\n    a += i", 's = """\nsome words of prose\n"""', "%matplotlib inline", "é = 'à'; a = 3"),
    *('grader.check("q1")', 'grader.check("q2")'),
]
NOT_CODE = ["this is my answer", "print(a", "a = = 1", "def g(x)\n    return x", "Voilà, c'est tout."]


def notebooks(pieces):
    cell = st.lists(st.sampled_from(pieces), max_size=4).map(lambda lines: Cell("code", "\n".join(lines)))
    cells = st.lists(st.one_of(cell, cell, st.just(Cell("markdown", "Text"))), max_size=8)
    return cells.map(draft_of)


def draft_of(cells):
    return [DraftCell(Cell("code", cell) if isinstance(cell, str) else cell, at) for at, cell in enumerate(cells, 1)]


def statements(draft):
    """Each with its cell and line as handed in."""
    steps = [step for step in Flow(draft, TARGETS).steps if not isinstance(step.code.node, ast.Pass)]
    return Counter((step.cell.number, step.span.first, step.code.digest) for step in steps)


@settings(max_examples=300)
@given(notebooks(CODE))
def test_reordering_writes_nothing_drops_only_stubs_and_settles(draft):
    repaired, repairs = order.reorder(Flow(draft, TARGETS), TARGETS)
    before, after = statements(draft), statements(repaired)
    stubs = {step.code.digest for step in Flow(draft, TARGETS).steps if step.is_stub}
    assert not after - before
    assert {digest for _, _, digest in before - after} <= stubs
    assert bool(repairs) == (repaired != draft)
    assert order.reorder(Flow(repaired, TARGETS), TARGETS)[1] == []


@settings(max_examples=300)
@given(notebooks(CODE))
def test_reordering_never_replaces_the_real_answer_that_a_check_saw(draft):
    def answer(flow, test, name):
        step = next((step for step in flow.sources(name, flow.check(test)) if step.code.replaces(name)), None)
        return step and step.code.starts_afresh(name) and not step.is_stub and step.code.digest

    before = Flow(draft, TARGETS)
    after = Flow(order.reorder(before, TARGETS)[0], TARGETS)
    for test, name in (("q1", "a"), ("q2", "f")):
        assert not answer(before, test, name) or answer(after, test, name) == answer(before, test, name)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(CODE + NOT_CODE), min_size=1, max_size=6))
def test_exactly_what_is_not_code_is_found(pieces):
    lines = "\n".join(pieces).split("\n")
    broken = [line for part in broken_parts("\n".join(pieces)) for line in lines[part.first - 1 : part.last] if line]
    assert broken == [line for piece in pieces if piece in NOT_CODE for line in piece.split("\n")]


@given(notebooks(CODE + NOT_CODE), st.lists(st.tuples(st.integers(1, 8), st.integers(0, 6))))
def test_leaving_out_only_empties_lines(draft, places):
    readable, _ = left_out.not_code(Flow(draft, TARGETS), TARGETS)
    errors = [CellError(cell, line, "ValueError", "", line) for cell, line in places]
    repaired, _ = left_out.failing_lines(Flow(readable, TARGETS), TARGETS, errors)
    for old, new in zip(draft, repaired, strict=True):
        assert all(after in (before, "") or ";" in before for before, after in zip(old.lines, new.lines, strict=True))


@pytest.mark.parametrize(
    ("above", "below", "is_left_out"),
    [
        ("a = ...", "f = 2", True),
        ("a = 1", "f = 2", False),  # that would choose the earlier answer
        ("a = ...", "f = 0\nf += a", False),  # and that would cut the other one short
        ("a = ...", "b = 2", False),
    ],
)
def test_an_answer_that_raises_does_not_cost_another_in_its_cell(above, below, is_left_out):
    draft = draft_of([f"{above}\na = oops()\n{below}", 'grader.check("q1")', 'grader.check("q2")'])
    repaired, _ = left_out.failing_lines(Flow(draft, TARGETS), TARGETS, [CellError(1, 2, "NameError", "", 2)])
    assert (repaired[0].lines[1] == "") == is_left_out


@given(st.lists(st.text(st.sampled_from("af=( )\n\r\t:.'\"\\#%;é\x00\x0c1"), max_size=30), max_size=4))
def test_any_text_can_be_read(sources):
    flow = Flow(draft_of(sources), TARGETS)
    for draft, _ in (left_out.not_code(flow, TARGETS), order.reorder(flow, TARGETS), proposals.propose(flow, TARGETS)):
        assert {cell.number for cell in draft} >= set(range(1, len(sources) + 1))


@pytest.mark.parametrize(
    ("written", "repaired"),
    [
        ("a = read('~/Desktop/RENT.csv')", "a = read('data/rent.csv')"),
        ("a = read('https://example.org/rent.csv?raw=1', sep=',')", "a = read('data/rent.csv', sep=',')"),
        ("a = read(Path.home() / 'é' / 'rent.csv')", "a = read('data/rent.csv')"),
        ("a = read(f'{home}/rent.csv').to_numpy()", "a = read('data/rent.csv').to_numpy()"),
        ("b = 'rent.csv'\na = read('C:/me/' + b)", "b = 'rent.csv'\na = read('data/rent.csv')"),
        ("b = Path('data')\nc = 'rent.csv'\na = read(b / c)", None),
        (
            "  with open('/tmp/rent.csv') as b:\n      a = b.read()",
            "  with open('data/rent.csv') as b:\n      a = b.read()",
        ),
        ("a = read(os.path.join('data', 'rent.csv'))", None),
        ("a = read('./data/rent.csv')", None),
        ("a = read('C:/twice.csv')", None),
        ("a = read('C:/other.csv')", None),
        ("a = b.to_csv('C:/rent.csv')", None),
        ("a = open('C:/rent.csv', 'w')", None),
    ],
)
def test_a_path_is_repaired_only_to_read_the_one_shipped_file_of_that_name(written, repaired):
    shipped = paths.ShippedFiles(["data/rent.csv", "one/twice.csv", "two/twice.csv"])
    [cell], _ = paths.other_paths(Flow(draft_of([written]), TARGETS), shipped)
    assert cell.code == (repaired or written)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a, b = ..., ...", True),
        ("def f(x):\n    'Doc.'\n    raise NotImplementedError()", True),
        ("def f(x):\n    n = len(x)\n    total = ...\n    return total / n", True),
        ("class A:\n    def f(self): ...\n    def g(self): pass", True),
        ("class A:\n    def __init__(self, a):\n        self.a = a\n        self.b = ...\n    def f(self): ...", True),
        ("class A:\n    def f(self): return 1\n    def g(self): ...", False),
        ("a = x[..., 0]", False),
        ("def f(x):\n    ...\n    return x", False),
        ("def f(x):\n    total = ...\n    total = sum(x)\n    return total", False),
        ("def f(x):\n    total = ...\n    return sum(x)", False),
        ("class Empty(Exception):\n    pass", False),
    ],
)
def test_a_stub_is_told_from_an_answer(source, expected):
    assert is_stub(ast.parse(source).body[0]) == expected


FUNCTION_TESTS = """
from otter.test_files import test_case
import math
OK_FORMAT = False
name = "q"
SHOWN = [1]
ANSWER = 4242
@test_case(hidden=True)
def test_hidden(f, env):
    assert f(env["g"]) == ANSWER
@test_case(hidden=False)
def test_shown(a):
    assert math.isclose(a, SHOWN[0])
"""


def test_a_test_file_gives_its_names_and_its_public_part():
    question = Question("q", 3, "q", cases=[Case(True, 1, "test_hidden"), Case(False, 2, "test_shown")])
    public = public_source(FUNCTION_TESTS, question)
    assert names_read(FUNCTION_TESTS) == {"f", "g", "a"}
    assert names_read(public) == {"a"} and "4242" not in public and "import math" in public
