"""Showing, comparing and anonymising answers, without a server."""

import base64
import json

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from autograder.intake.notebook import read_notebook
from autograder.model.result import Output, Result
from autograder.model.submission import Student, Submission
from autograder.model.work import Cell, Work
from autograder.web.answers import markup
from autograder.web.answers.locate import BLANK, Place, fingerprint
from autograder.web.answers.names import MASK, Mask, NameMask, Vocabulary
from autograder.web.answers.order import by_similarity
from autograder.web.answers.render import Renderer

PNG, GIF = "data:image/png;base64,AAAA", "data:image/gif;base64,BBBB"


def soup(html):
    return BeautifulSoup(str(html), "html.parser")


def shown(cell, outputs=(), files=None, mask=None):
    renderer = Renderer(Work("a", [cell]), Result(outputs=list(outputs)), files or {}, "file?{}".format, mask or Mask())
    (result,) = renderer.cells([0])
    return soup("".join([result.body, *result.outputs]))


@pytest.mark.parametrize(
    ("source", "selector", "text"),
    [
        ("**bold**", "strong", "bold"),
        (r"so $\frac{a}{b}$ holds", "math mfrac", "ab"),
        ("$a<b$ and $c>d$", "math", "a<b"),
        ("$x_1 * y_1$ and $x_2 * y_2$", "math msub", "x1"),
        ("We get\n$$\nx^2\n$$\nagain", "math[display=block] msup", "x2"),
        ("$$\\begin{aligned}a&=b\\\\c&=d\\end{aligned}$$", "mtable mtr", "a=b"),
        ("\\begin{equation}\ny\n\\end{equation}", "math[display=block]", "y"),
        (r"$\text{<b>x</b>}$", "mtext", "<b>x</b>"),
        (r"$\frac{$", "code", r"\frac{"),
        ("costs $5 or $10", "p", "costs $5 or $10"),
        ("| a | b |\n|---|--:|\n| 1 | 2 |", "td[align=right]", "2"),
        ("```python\ndef f(): pass\n```", "pre .hl-k", "def"),
        ("a List<int> of <my answer>", "p", "a List<int> of <my answer>"),
        ("a <script> tag runs", "p", "a <script> tag runs"),
        ('See <svg><circle r="1"/></svg> and `<svg></svg>`', "p:has(img[src^='data:image/svg']) code", "<svg></svg>"),
        ("H<sub>2</sub>O", "sub", "2"),
    ],
)
def test_markdown_looks_as_in_jupyter(source, selector, text):
    assert soup(markup.markdown(source)).select_one(selector).get_text() == text


PIECES = [
    *(
        "<script>x()</script>",
        "<img src=x onerror=x()>",
        "<svg onload=x()>",
        "</svg>",
        "<iframe src=//a>",
        "<style>",
        "<form>",
    ),
    *(
        "[a](javascript:x())",
        "![](//a.example/i.png)",
        '<a href="data:text/html,x">',
        "<math>",
        "<mtext>",
        "<table>",
        "$",
        "\n\n",
    ),
    *(
        r"\href{javascript:x()}{a}",
        r"\text{<img src=x onerror=x()>}",
        '<p id="mark" class="notice" style="top:0">',
        "`",
        '"',
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_nothing_in_an_answer_can_run_load_or_pass_for_the_page(source):
    for html in (markup.markdown(source), markup.sanitise(source)):
        for tag in soup(html).find_all():
            assert tag.name not in ("script", "style", "iframe", "form", "svg")
            assert not any(name.startswith("on") or name in ("style", "id", "class", "href") for name in tag.attrs)
            assert tag.get("src", "data:image/").startswith(("data:image/", markup.ABSENT))


def test_attachments_are_shown_in_place_by_name():
    attachments = {"first one.png": {"image/png": "AAAA"}, "b.gif": {"image/gif": ["BB", "BB"]}}
    source = '![](attachment:b.gif) then <img src="attachment:first%20one.png" width="50"> ![](attachment:gone.png)'
    document = {"cells": [{"cell_type": "markdown", "source": source, "attachments": attachments}]}
    (cell,) = read_notebook("a.ipynb", json.dumps(document).encode()).cells
    assert [image.get("src") for image in shown(cell).select("img")] == [GIF, PNG, markup.ABSENT]


def test_attachments_stored_without_names_and_pasted_images_are_shown():
    long = "data:image/png;base64," + "C" * 200_000
    page = shown(Cell("markdown", f"![](attachment:x.png) ![]({long}) The end.", images=[PNG, GIF]))
    assert [image["src"] for image in page.select("img")] == [PNG, long, GIF]
    assert "The end." in page.get_text()


@pytest.mark.parametrize("address", ["figs/My%20Plot.png", "./figs/my%20plot.PNG", "/home/ada/figs/My%20Plot.png"])
def test_handed_in_images_are_found(address):
    page = shown(Cell("markdown", f"![]({address})"), files={"figs/My Plot.png": "abc", "other.png": "def"})
    assert page.img["src"] == "file?abc"


def test_every_kind_of_output():
    outputs = [
        Output(1, "html", "<style scoped>td {color: red}</style><table><tr><td>42</td></tr></table>"),
        Output(1, "svg", "<svg><script>x()</script></svg>"),
        Output(1, "latex", r"$\displaystyle x^{2}$"),
        Output(1, "text", "\x1b[31m<red>\x1b[0m"),
    ]
    page = shown(Cell("code", ""), outputs)
    assert (page.td.text, page.msup.text, page.pre.text) == ("42", "x2", "<red>")
    assert b"xmlns" in base64.b64decode(page.img["src"].removeprefix("data:image/svg+xml;base64,"))
    assert "color" not in page.get_text()


CLASS = Vocabulary(["it will converge in the lab", "the loss will fall in the lab"], ["a/lab1.ipynb", "b/lab1.ipynb"])
WILL = Submission(
    "1", "Will Côté-Roy_1/lab1_wcr.ipynb", students=[Student("Will Côté-Roy", "1", "300123450", "w7@u.ca")]
)


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("By Will Côté-Roy (300123450)", "By # (#)"),
        ("COTE, will cote, Co\u0302te\u0301", "#, #, #"),
        ("it will converge, says Will", "it will converge, says #"),
        ("WillRoy_lab1.ipynb, lab1_wcr.ipynb", "#_lab1.ipynb, lab1_#.ipynb"),
        (r"C:\Users\billy\lab and /home/billy/lab", r"C:\Users\#\lab and /home/#/lab"),
        ("write to billy@gmail.com", "write to #"),
        ("**Nom :** Billy the Kid\nX@w.T is 1", "**Nom :** #\nX@w.T is 1"),
        ("    name: str\nroyal 1", "    name: str\nroyal 1"),
    ],
)
def test_names_are_hidden_and_ordinary_words_are_not(text, hidden):
    assert NameMask(WILL, CLASS).text(text) == hidden.replace("#", MASK)


def test_a_plain_file_names_its_author():
    mask = NameMask(Submission("1", "ada_lovelace_lab.ipynb"), CLASS)
    page = shown(Cell("markdown", "**Ada**'s lab <b>&amp;</b> ![Ada](ada.png) [me](https://ada.example)"), mask=mask)
    assert "ada" not in str(page).lower()
    assert page.get_text().startswith(f"{MASK}'s lab &")


def mark_of(source, kind="markdown", images=(), files=None, output="", is_expected=True):
    work = Work("a", [Cell(kind, source, images=list(images))])
    result = Result(outputs=[Output(1, "png", output)] if output else [])
    return fingerprint(Place([0], [], []) if source else Place([], [0], [], is_expected), work, result, files or {})


def test_only_answers_that_read_the_same_are_identical():
    assert mark_of("It  grows.\n") == mark_of("It grows.")
    assert mark_of("", files={"data.csv": "1"}) == mark_of("", output="AAAA") == BLANK
    different = [
        *(mark_of(text) for text in ("", "x < 1", "x > 1", "X > 1", "![](a.png)")),
        *(mark_of(text, "code") for text in ("if a:\n  b\n  c", "if a:\n  b\nc")),
        *(mark_of("![](a.png)", files={"a.png": digest}) for digest in "12"),
        *(mark_of("![](a.png)", images=[image]) for image in (PNG, GIF)),
        mark_of("", files={"answers.pdf": "3"}),
        mark_of("", output="AAAA", is_expected=False),
        *(mark_of("plot()", "code", output=figure) for figure in ("AAAA", "BBBB")),
    ]
    assert len(set(different)) == len(different)


def test_similar_answers_come_together():
    texts = [
        "the cement raises strength",
        "l'eau affaiblit le béton",
        "cement raises the odds",
        "eau affaiblit beton",
        "?",
    ]
    order = by_similarity(texts)
    assert sorted(order) == [0, 1, 2, 3, 4]
    assert abs(order.index(0) - order.index(2)) == abs(order.index(1) - order.index(3)) == 1


def test_text_that_html_would_hide_can_still_be_read():
    cells = [Cell("markdown", "<!-- my answer -->"), Cell("markdown", "Plain, x < 1\n<!-- END QUESTION -->")]
    hidden, plain = Renderer(Work("a", cells), Result(), {}, str, Mask()).cells([0, 1])
    assert (hidden.typed, plain.typed) == ("<!-- my answer -->", "")
