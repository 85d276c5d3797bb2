"""Hides who wrote a piece of work: their names, numbers and file names, wherever they occur in it."""

import builtins
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from markupsafe import Markup, escape

from autograder.common.text import fold
from autograder.model.submission import Submission

MASK = "▇▇▇"
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*|\d+")
_CAPITALISED = re.compile(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})*\.(?:com|org|net|edu|[a-z]{2})\b")
_HOME = re.compile(r"(?:(?<=/home/)|(?<=[/\\]Users[/\\])|(?<=\\Users\\\\))[^/\\\s'\"]+")
_SIGNED = re.compile(
    r"^((?:[#*_][#*_ ]{0,9})?(?:(?:full |student )?name|nom(?: complet)?|prénom|author|auteure?|matricule|student id)"
    r"[*_ \u00a0]{0,4}:[*_ ]{0,4})[^\n=]{2,60}$",
    re.I | re.M,
)
_HTML_TAG = re.compile(r'(<(?:[^>"]|"[^"]*")*>)')
_ATTRIBUTE = re.compile(r' ([\w-]+)="[^"]*"')
_SHORTEST_NUMBER = 5  # a shorter one is more likely a result than a student number
_JOINING = " _.-'’"


class Vocabulary:
    """The words that say nothing of a student, because others in the class use them too."""

    def __init__(self, texts: Iterable[str], files: Iterable[str]) -> None:
        uses = Counter(word for text in texts for word in set(_WORD.findall(text)) if word.islower())
        self.ordinary = {*dir(builtins), *(fold(word) for word, count in uses.items() if count > 1)}
        names = Counter(word for file in files for word in _words(file))
        self.in_file_names = {word for word, count in names.items() if count > 1}


class Mask:
    """Hides nothing. `NameMask` does."""

    def text(self, text: str) -> str:
        return text

    def html(self, markup: Markup) -> Markup:
        return markup

    def signatures(self, source: str) -> str:
        return source

    def file(self, name: str) -> str:
        return name

    def drawing(self, svg: str) -> str:
        """Only the text between its tags, since a path's figures could pass for a student number."""
        return re.sub(r"(?<=>)[^<>]+(?=<)", lambda found: self.text(found[0]), svg)


class NameMask(Mask):
    def __init__(self, submission: Submission, vocabulary: Vocabulary) -> None:
        self._ordinary = vocabulary.ordinary
        people = submission.students
        told = " ".join(f"{each.name} {each.sid} {each.lms_id} {each.email.partition('@')[0]}" for each in people)
        # Where the download names nobody, the file's name is all that does.
        untold = _words(str(PurePosixPath(submission.file).with_suffix(""))) - self._ordinary
        words = _words(told) | (untold - vocabulary.in_file_names if submission.who else untold)
        self._words = {word for word in words if len(word) >= (_SHORTEST_NUMBER if word.isdigit() else 2)}
        for names in (fold(each.name).split() for each in people if " " in each.name):
            # As in logins: adalovelace, lovelaceada, alovelace.
            self._words |= {"".join(names), names[-1] + names[0], names[0][0] + names[-1]} if names else set()

    def text(self, text: str) -> str:
        text = _HOME.sub(MASK, _ADDRESS.sub(MASK, self.signatures(text)))
        found = [word for word in _WORD.finditer(text) if self._is_name(word[0])]
        pieces, end = [], 0
        for at, word in enumerate(found):
            follows = at > 0 and _are_joined(text, found[at - 1], word)
            precedes = at + 1 < len(found) and _are_joined(text, word, found[at + 1])
            # "will" and "max" stay in Will's and Max's answers, unless the rest of the name is beside them.
            if follows or precedes or not (word[0].islower() and fold(word[0]) in self._ordinary):
                pieces += [] if follows else [text[end : word.start()], MASK]
                end = word.end()
        return "".join(pieces) + text[end:]

    def html(self, markup: Markup) -> Markup:
        """For sanitised HTML, in which every attribute is in double quotes."""
        parts = _HTML_TAG.split(str(markup))
        parts[::2] = (escape(self.text(html.unescape(part))) for part in parts[::2])
        parts[1::2] = (_ATTRIBUTE.sub(_unless_telling, part) for part in parts[1::2])
        return Markup("".join(parts))

    def signatures(self, source: str) -> str:
        """Lines such as "**Name:** Billy", which may give a name that the LMS does not know."""
        return _SIGNED.sub(rf"\1{MASK}", source)

    def file(self, name: str) -> str:
        """A module keeps its name, by which the notebook imports it."""
        return self.text(name) if name.endswith(".py") else MASK + PurePosixPath(name).suffix

    def _is_name(self, word: str) -> bool:
        parts = _CAPITALISED.split(unicodedata.normalize("NFC", word))
        return fold(word) in self._words or (len(parts) > 1 and any(fold(part) in self._words for part in parts))


def _unless_telling(attribute: re.Match[str]) -> str:
    return "" if attribute[1] in ("alt", "href", "cite") else attribute[0]


def _words(text: str) -> set[str]:
    return {fold(word) for word in _WORD.findall(text)}


def _are_joined(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    return second.start() - first.end() == 1 and text[first.end()] in _JOINING
