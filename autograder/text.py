"""Text as people save and type it."""

import functools
import re
import unicodedata

from autograder.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes, name: str) -> tuple[str, str]:
    """Return the text of a file, without its byte-order mark, and an encoding that writes it back."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{name} is not a text file")
    return str(match), "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding


def storable(text: str) -> str:
    """Replace lone surrogates, which neither SQLite nor a UTF-8 file can hold."""
    return text.encode("utf-8", "replace").decode()


@functools.lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Reduce a name or header to lower-case words without accents or punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


def natural_key(text: str) -> list[tuple[int, str]]:
    """Sort q2 before q10."""
    parts = re.split(r"([0-9]{1,18})", text)
    return [(int(part) if place % 2 else -1, part) for place, part in enumerate(parts)]


def listing(names: list[str], most: int = 5) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def one_line(text: str) -> str:
    """Make users' text safe to print: a file name must not move the cursor or forge a line."""
    return "".join(c if c.isprintable() else " " for c in text)
