"""Every text of the application has its French, and no French is left over."""

import re
from importlib.resources import files
from pathlib import Path

import pytest

from autograder.web.words import Words, french

WEB = Path(str(files("autograder.web")))


def texts_in(*patterns):
    sources = (path.read_text() for pattern in patterns for path in WEB.rglob(pattern))
    return {text for source in sources for text in re.findall(r'\bt\(\s*"([^"]+)"', source)}


@pytest.mark.parametrize(("part", "patterns"), [("pages", ("*.py", "*.html", "*.txt")), ("scripts", ("*.js",))])
def test_the_french_is_complete(part, patterns):
    assert french()[part].keys() == texts_in(*patterns)
    for english, translated in french()[part].items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", translated)), english


def test_plurals_and_numbers_follow_the_language():
    english, fr = Words("en"), Words("fr")
    assert [words("{count} file|{count} files", count=0) for words in (english, fr)] == ["0 files", "0 fichier"]
    assert (fr.number(-1.5), fr.number(2, signed=True), english.number(-0.001), fr.typed(1 / 8)) == (
        "−1,5",
        "+2",
        "0",
        "0,125",
    )
