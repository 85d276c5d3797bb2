"""A question is found in a notebook whatever was deleted, moved, copied or stripped from it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.model.manifest import HandoutCell, Manifest, QuestionEntry
from autograder.model.work import Cell
from autograder.otter.outline import Outline, digest

HANDOUT = {"intro": "Hello", "ask1": "First?", "a1": "...", "ask2": "Second?", "a2": "...", "spare": "", "end": "Bye"}
FIRST, SECOND = QuestionEntry("first", 1, 3), QuestionEntry("second", 3, 5)
MANIFEST = Manifest("", [FIRST, SECOND], [HandoutCell(name, [digest(text)]) for name, text in HANDOUT.items()])


def cells(written):
    """`name` is that cell of the handout, `name=text` an edited one, and `=text` a cell without an id."""
    parts = (each.partition("=") for each in written.split())
    return [Cell("code", text if is_edited else HANDOUT[name], name) for name, is_edited, text in parts]


@pytest.mark.parametrize(
    ("written", "first", "second"),
    [
        ("intro ask1 a1=x ask2 a2=y spare end", "First? x", "Second? y"),
        ("intro ask1 a1=x =more ask2 a2=y end", "First? x more", "more Second? y"),
        ("=Hello =First? =x =Second? =y =Bye", "First? x", "x Second? y"),
        ("ask1=Reworded a1=x ask2 a2=y", "Reworded x", "Second? y"),
        ("intro a1=x a2=y end", "x", "y"),
        ("intro ask1 end a1=x ask2 a2=y", "First? Bye x", "Second? y"),
        ("intro ask1 a1=x ask2 =Hello a2=y end", "First? x", "Second? Hello y"),
        ("intro ask1 a1=x ask2 = =y end", "First? x", "Second?  y"),
        ("=x =y", "x y", "x y"),
    ],
    ids=["tidy", "cell added", "ids stripped", "text edited", "text deleted", "moved", "copied", "empty cell", "own notebook"],
)  # fmt: skip
def test_question_is_found(written, first, second):
    notebook = cells(written)
    outline = Outline(MANIFEST, notebook)
    assert [" ".join(notebook[at].source for at in outline.span(each)) for each in (FIRST, SECOND)] == [first, second]


def test_untouched_means_nothing_but_the_handouts_text():
    assert Outline(MANIFEST, [*cells("intro a1 ="), Cell("markdown", " First ?\n")]).is_untouched
    outline = Outline(MANIFEST, cells("intro a1=x"))
    assert (outline.is_untouched, outline.is_given(0), outline.is_given(1)) == (False, True, False)


@given(st.lists(st.tuples(st.integers(0, 7), st.sampled_from(["=", "=...", "=mine"]))))
def test_added_cells_never_push_an_answer_out_of_its_question(additions):
    notebook = cells("intro ask1 a1=x ask2 a2=y spare end")
    for at, added in additions:
        notebook[at:at] = cells(added)
    outline, sources = Outline(MANIFEST, notebook), [cell.source for cell in notebook]
    found = [{sources[at] for at in outline.span(each)} & {"x", "y"} for each in (FIRST, SECOND)]
    assert found == [{"x"}, {"y"}]
