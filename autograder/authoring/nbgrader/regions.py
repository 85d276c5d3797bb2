"""The marked regions of a cell: solutions, hidden tests and mark schemes."""

import difflib
import re
from dataclasses import dataclass

from autograder.common.errors import InputError
from autograder.common.text import fold

# Comments that mean nothing to nbgrader, and for which Otter would drop a line or a cell.
_OTTER_MARKER = re.compile(r"# ?(?:SOLUTION|(?:BEGIN |END )?(?:PROMPT|IGNORE)\b|SEED\b)")
_OTTER_IGNORE = re.compile(r"\A(\s*#+)\s*(?=ignore)", re.I)


@dataclass
class Part:
    lines: list[str]
    is_marked: bool = False
    indent: str = ""  # of its opening marker


def split(source: str, begin: str, end: str) -> list[Part]:
    """A line that merely contains a delimiter is a marker. Code that shares its line belongs to the region."""
    parts = [Part([])]
    for line in source.split("\n"):
        code = [line.partition("#")[0].rstrip()] if re.match(r"\s*[^#\s].*#", line) else []
        plain = line.replace("\xa0", " ")  # as a French keyboard types it
        if begin in plain:
            if parts[-1].is_marked:
                raise InputError(f"`{begin}` comes twice without `{end}`: close the first region")
            parts.append(Part(code, True, line[: len(line) - len(line.lstrip())]))
        elif end in plain:
            if parts[-1].is_marked:
                parts[-1].lines += code
                parts.append(Part([]))
        else:
            parts[-1].lines.append(line)
    if parts[-1].is_marked:
        raise InputError(f"`{begin}` has no `{end}`: close the region")
    return parts


def misspelt_marker(released: str, delimiters: list[str]) -> str:
    """A line that was meant to open a region, which nbgrader would therefore hand out."""
    wanted = [fold(delimiter) for delimiter in delimiters]
    lines = (line for line in released.split("\n") if re.match(r"\s*(?:#|=|<!--)", line) and len(line) < 80)
    starts = {each[:3] for each in wanted}
    close = (
        line for line in lines if fold(line)[:3] in starts and difflib.get_close_matches(fold(line), wanted, 1, 0.85)
    )
    return next(close, "").strip()


def whole(parts: list[Part]) -> str:
    return "\n".join(line for part in parts for line in part.lines)


def only_marked(parts: list[Part]) -> str:
    return whole([part for part in parts if part.is_marked])


def replaced(parts: list[Part], stub: str = "") -> str:
    """With the stub, or nothing, in place of each region."""
    return "\n".join(
        line
        for part in parts
        for line in ([part.indent + each for each in stub.splitlines()] if part.is_marked else part.lines)
    )


def with_otter_markers(parts: list[Part]) -> str:
    lines = []
    for part in parts:
        own = without_otter_markers("\n".join(part.lines)).split("\n") if part.lines else []
        lines += [f"{part.indent}# BEGIN SOLUTION", *own, f"{part.indent}# END SOLUTION"] if part.is_marked else own
    return "\n".join(lines)


def without_otter_markers(code: str) -> str:
    code = _OTTER_MARKER.sub(lambda found: found[0].replace("#", "# Note:", 1).lower(), code)
    return _OTTER_IGNORE.sub(r"\1 note: ", code)
