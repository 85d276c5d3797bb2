"""Finds the parts of a cell that are not Python."""

import ast
import itertools
import keyword
import re
import warnings
from dataclasses import dataclass

from autograder.kit.cells import cached_by_source, is_python, parse, split_lines

_MOST_LINES = 1000  # the search is quadratic
_CONTINUES = re.compile(r"\s|$|[)\]}#]|(?:else|elif|except|finally)\b")
_STILL_OPEN = re.compile("was never closed|unterminated triple|unexpected EOF")
_WORDS = re.compile(r"(?<![\w'’])(?=([^\W\d][\w'’]*),? +([^\W\d]\w*))")
_BINDS = re.compile(r"^(?:(?:async +)?def|class)\s*(\w+)|^([\w, ]{1,200})(?:\[.{0,200}\] *)?=(?!=)", re.M)
_UPDATES = re.compile(r"^\s+(\w+) *=[^=]|^\s*(\w+)(?:[\[.].{0,200}[^=]=| *[-+*/]=| *=.{0,500}\b\2\b|\.append\()", re.M)
_HEADER = re.compile(r"(?:if|for|while|with|try|def|class)\b.*:\s*(?:#.*)?$")


@dataclass(frozen=True)
class Broken:
    """A line of prose, or a whole top-level statement that Python cannot read."""

    first: int
    last: int
    line: int  # of the error
    kind: str
    message: str
    names: frozenset[str] = frozenset()  # that it seems meant to bind
    updates: frozenset[str] = frozenset()  # whose earlier values it seems meant to build on
    lacks_body: bool = False  # what follows it was meant to be inside it


@cached_by_source
def broken_parts(source: str) -> tuple[Broken, ...]:
    """Without these lines, the cell can be read. A statement is never mended by dropping code from inside it."""
    lines = split_lines(source)
    if not is_python(source) or len(lines) > _MOST_LINES or not _error(lines):
        return ()
    found, start, previous = [], 0, 0
    while start < len(lines):
        stop, error = _statement_at(lines, start)
        if error is None:
            start, previous = stop, start
        elif (prose := _prose_behind(error, lines, start, stop)) is not None:
            found.append(Broken(prose + 1, prose + 1, prose + 1, type(error).__name__, error.msg))
            lines[prose], start = "", previous  # it may have cut the statement above in two
        else:
            found.append(_broken_statement(lines, start, stop, error))
            lines[start:stop], start = [""] * (stop - start), stop
    return tuple(sorted(found, key=lambda part: part.first))


def _broken_statement(lines: list[str], start: int, stop: int, error: SyntaxError) -> Broken:
    code = [line for line in lines[start:stop] if line.strip()]
    targets = " ".join(itertools.chain.from_iterable(_BINDS.findall("\n".join(code))))
    line = min(start + (error.lineno or 1), max(at + 1 for at in range(start, stop) if lines[at].strip()))
    lacks_body = bool(_HEADER.match(code[-1]))
    line = stop + 1 if lacks_body and isinstance(error, IndentationError) and stop < len(lines) else line
    # Its line numbers count from the statement's start.
    message = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + start), error.msg)
    names = frozenset(re.findall(r"\w+", targets))
    is_definition = bool(re.match("def |class |@", code[0]))
    updates = frozenset(() if is_definition else filter(None, itertools.chain(*_UPDATES.findall("\n".join(code)))))
    return Broken(start + 1, stop, line, type(error).__name__, message, names, updates, lacks_body)


def _starts_statement(lines: list[str], at: int) -> bool:
    return not _CONTINUES.match(lines[at]) and not lines[at - 1].startswith("@") and not lines[at - 1].endswith("\\")


def _statement_at(lines: list[str], start: int) -> tuple[int, SyntaxError | None]:
    """Where it ends. A bracket or string may run on over lines that look like new statements."""
    ends = itertools.chain((at for at in range(start + 1, len(lines)) if _starts_statement(lines, at)), [len(lines)])
    nearest = next(ends)
    error = latest = _error(lines[start:nearest])
    for stop in itertools.islice(ends, 100):
        if not (latest and _STILL_OPEN.search(latest.msg)):
            break
        if not (latest := _error(lines[start:stop])):
            return stop, None
    return nearest, error


def _error(lines: list[str]) -> SyntaxError | None:
    text = "\n".join(lines)
    if parse(text):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        pass
    return None


def _prose_behind(error: SyntaxError, lines: list[str], start: int, stop: int) -> int | None:
    suspects = [start + (error.lineno or 1) - 1, start, *[stop] * isinstance(error, IndentationError)]
    return next((at for at in suspects if _is_prose(lines, at)), None)


def _is_prose(lines: list[str], at: int) -> bool:
    """At least three words, with none of the marks of code."""
    text = lines[at].strip()[:1000] if at < len(lines) else ""
    if re.search(r"""[=#"*+\[]|\w\(""", text) or keyword.iskeyword(re.split(r"\W", text)[0]):
        return False
    return len(text.split()) > 2 and any(not any(map(keyword.iskeyword, pair)) for pair in _WORDS.findall(text))
