"""What a cell leaves on the screen, for the marking page."""

import pytest

from autograder.model.limits import Limits
from autograder.model.work import Cell
from autograder.runtime.student.outputs import CellOutputs
from autograder.runtime.student.streams import Sink

SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.fixture
def shown(small, graders):
    def outputs(code):
        work = small.work(essay="My answer")
        at = next(at for at, cell in enumerate(work.cells) if "My answer" in cell.source)
        work.cells.insert(at + 1, Cell("code", f"from IPython.display import *\n{code}"))
        result = graders["sealed"].grade(work, Limits())
        assert result.errors == []
        assert {output.cell for output in result.outputs} == {at + 2}
        return [(output.kind, output.data) for output in result.outputs]

    return outputs


def test_each_display_gives_its_richest_form_in_order(shown):
    code = f"""
print("first")
display(HTML("<b>a</b>"), Markdown("*b*"), Latex("$c$"), SVG({SVG!r}), Image(b"\\xff\\xd8", format="jpeg"))
display({{"image/png": "AAAA", "text/latex": "$d$", "text/plain": "d"}}, raw=True)
print("last")
[6 * 7]
"""
    assert shown(code) == [
        *[("text", "first\n"), ("html", "<b>a</b>"), ("markdown", "*b*"), ("latex", "$c$"), ("svg", SVG)],
        *[("jpeg", "/9g="), ("latex", "$d$"), ("text", "last\n"), ("text", "[42]\n")],
    ]


def test_cleared_and_updated_outputs_are_as_jupyter_leaves_them(shown):
    code = """
for epoch in range(3):
    print("x" * 15000)
    clear_output(wait=True)
    print(epoch)
handle = display(Markdown("working"), display_id=True)
handle.update(Markdown("done"))
clear_output(wait=True)
"""
    assert shown(code) == [("text", "2\n"), ("markdown", "done")]


def test_outputs_are_bounded():
    printed = Sink(0, 2**30, lambda: None)
    outputs = CellOutputs(1, printed)
    printed.write("x" * 10**6)
    outputs.display({"text/html": "é" * 10**6, "text/plain": "too large as a page"})
    for _ in range(300):
        outputs.display({"image/png": b"\0" * 2**20})
    first, second, *images = outputs.finish()
    assert (len(first.data), second.data, len(images)) == (20_000, "too large as a page\n", 11)
