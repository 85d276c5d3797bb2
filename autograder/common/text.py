"""Text as people save and type it."""

import codecs
import functools
import json
import re
import unicodedata
from collections.abc import Callable

from autograder.common.errors import InputError

Say = Callable[[str], None]  # tells the user something while a command runs


def decode(data: bytes, name: str) -> tuple[str, str]:
    """Return the text of a sheet or settings file, and an encoding that writes it back, byte-order mark and all."""
    from bs4.dammit import UnicodeDammit

    if not data:  # which it would take for a file that it cannot read
        return "", "utf-8"
    read = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    if read.unicode_markup is None:
        raise InputError(f"{name} is not a text file")
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else read.original_encoding or "utf-8"
    return read.unicode_markup, re.sub("-?[lb]e$", "", encoding)


def unicode_text(data: bytes) -> str:
    """Notebooks and Python files are Unicode by their formats' own rules, so there is nothing to guess."""
    return data.decode(json.detect_encoding(data), "replace")


def storable(text: str) -> str:
    """Replace lone surrogates, which neither SQLite nor a UTF-8 file can hold."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


@functools.lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Reduce a name or header to lower-case words without accents or punctuation."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def natural_key(text: str) -> list[tuple[int, str]]:
    """Sort q2 before q10."""
    parts = re.split(r"([0-9]{1,18})", text)
    return [(int(part) if place % 2 else -1, part) for place, part in enumerate(parts)]


def listing(names: list[str], most: int = 5, language: str = "en") -> str:
    more = f" et {len(names) - most} de plus" if language == "fr" else f" and {len(names) - most} more"
    return ", ".join(names[:most]) + more * (len(names) > most)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def one_line(text: str) -> str:
    """Make users' text safe to print: a file name must not move the cursor or forge a line."""
    return "".join(c if c.isprintable() else " " for c in text)
