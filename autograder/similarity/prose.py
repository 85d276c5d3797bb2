"""The words of comments and written answers."""

import re
from collections.abc import Iterator

from autograder.common.text import fold

# Strings are matched too, so that a # inside one starts no comment.
_COMMENT_OR_STRING = re.compile(
    r"""\#(?P<comment>.*)|(?P<quotes>\"{3}|'{3})(?P<docstring>[\s\S]*?)(?:(?P=quotes)|\Z)"""
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
)
_NOT_WORDS = re.compile(r"data:[\w/+]{1,40};base64,[\w+/=]*|<[^<>\n]{0,500}>")

Word = tuple[str, int]  # and its line


def words(text: str, first_line: int = 1) -> list[Word]:
    lines = enumerate(_NOT_WORDS.sub(" ", text).split("\n"), first_line)
    return [(word, number) for number, line in lines for word in fold(line).split()]


def comments(source: str) -> Iterator[list[Word]]:
    """Each comment and docstring."""
    line, read = 1, 0
    for found in _COMMENT_OR_STRING.finditer(source):
        if text := found["comment"] or found["docstring"]:
            line, read = line + source.count("\n", read, found.start()), found.start()
            yield words(text, line)


def phrases(text: list[Word], length: int) -> Iterator[tuple[int, tuple[int, int]]]:
    """Every run of so many words, with its first and last line."""
    spelt = [word for word, _ in text]
    for at in range(len(text) - length + 1):
        yield hash(tuple(spelt[at : at + length])), (text[at][1], text[at + length - 1][1])
