"""Reads a cell's source as Python. IPython's own reader is slow to import, and hides the code under `%%time`."""

import ast
import functools
import re
import warnings
from collections.abc import Callable
from typing import TypeVar

Found = TypeVar("Found")

_LONGEST_CACHED = 5000  # characters
_LINE_END = re.compile(r"\r\n|\r|\n")
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!(?:time|capture|prun)\b)")
_TIMED = re.compile(r"(?<!%)%time +")
_MAGIC = re.compile(
    r"^([ \t]*)(?:(\w[\w., ]{0,200}= *)?(?:!(?!=)|%%?[A-Za-z])(?:.*\\\n)*.*|\?.*|[\w.*]+\?+ *)$",
    re.M,
)


def is_python(source: str) -> bool:
    """False for a cell such as %%bash, whose text does not run among the notebook's variables."""
    return not _OTHER_LANGUAGE.match(source)


def split_lines(source: str) -> list[str]:
    """As Python counts them: `str.splitlines` knows more line ends than it does."""
    return _LINE_END.split(source)


def parse(source: str) -> list[ast.stmt]:
    """Magics are left out, and lines keep their numbers. A cell that is not valid Python has no statements."""
    if not is_python(source):
        return []
    return _parse(source) or _parse(_MAGIC.sub(_in_place_of_magic, _TIMED.sub("", source)))


def cached_by_source(read: Callable[[str], Found]) -> Callable[[str], Found]:
    """Each question reads the same cells, and a class has most of its cells in common. Long ones are not kept."""
    cached = functools.lru_cache(maxsize=1024)(read)
    return lambda source: cached(source) if len(source) < _LONGEST_CACHED else read(source)


def _in_place_of_magic(found: re.Match[str]) -> str:
    return found[1] + (f"{found[2]}None" if found[2] else "pass") + "\n" * found[0].count("\n")


def _parse(text: str) -> list[ast.stmt]:
    # IPython accepts a cell that is indented as a whole.
    if margin := re.match(r"(?:[ \t]*\n)*([ \t]*)", text)[1]:  # type: ignore[index]
        text = re.sub(f"(?m)^{margin}", "", text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
