"""A disguise changes none of an answer's fingerprints, and no text breaks the readers."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.similarity import prose
from autograder.similarity.code import fingerprints
from copies import QUESTIONS, disguised, honest_code

SAME = {
    "renamed": ("def f(a):\n    b = a + 1\n    return g(b)", "def h(x):\n    y = x + 1\n    return k(y)"),
    "temporary variable": ("def f(a):\n    return g(a * 2)", "def f(a):\n    t = a * 2\n    return g(t)"),
    "operands swapped": ("y = (a.b * 2.0 > c.d) == e.f", "y = e.f == (c.d < 2 * a.b)"),
    "augmented": ("t = f(1)\nt -= 1", "t = f(1)\nt = t - 1"),
    "reordered": ("a = f(1)\nb = g(2)\nh(a, b)", "b = g(2)\na = f(1)\nh(a, b)"),
    "wrapped": ("a = f(1)\ng(a)", "if True:\n    a = f(1)\ng(a)"),
    "annotated": ("def f(a):\n    b = a[1]", "def f(a: int) -> int:\n    'Doc.'\n    b: int = a[1]"),
    "keywords": ("f(a=1, b=2)", "%matplotlib inline\nf(b=2, a=1)"),
    "own names": ("[self.n * x for x in s.v]", "[self.size * max for max in s.v]"),
}


@pytest.mark.parametrize("name", SAME)
def test_disguise_keeps_every_value(name):
    original, copy = (fingerprints(source).values.keys() for source in SAME[name])
    assert original and original == copy


@pytest.mark.parametrize(
    ("one", "other"),
    [("a.x - b.y", "b.y - a.x"), ("np.mean(x)", "np.median(x)"), ("min(x)", "max(x)"), ("f(1)", "f(2)")],
)
def test_other_code_has_other_values(one, other):
    assert fingerprints(one).values.keys().isdisjoint(fingerprints(other).values)


@given(st.sampled_from(QUESTIONS), st.integers().map(random.Random))
def test_answer_lies_within_its_disguised_copy(question, dice):
    original = honest_code(question, dice)
    assert fingerprints(original).values.keys() <= fingerprints(disguised(original, dice)).values.keys()


@given(st.text("ab1 =(:)#'\"\\\n%\0é") | st.text())
def test_any_text_is_read_and_its_lines_exist(text):
    prints = fingerprints(text.replace("\r", ""))
    lines = [last for _, last in (*prints.shapes.values(), *prints.values.values())]
    lines += [line for comment in prose.comments(text) for _, line in comment]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)


def test_code_nested_past_the_parser_is_compared_by_its_lines():
    assert len(fingerprints("x = " + "1 + " * 20_000 + "1").shapes) == 1


def test_comments_are_found_outside_strings_only():
    source = "a = '# no'  # Déjà vu\ndef f():\n    '''Two\n    lines'''"
    assert list(prose.comments(source)) == [[("deja", 1), ("vu", 1)], [("two", 3), ("lines", 4)]]
