"""Reads a spreadsheet as people save it, and writes text so that no spreadsheet takes it for a formula."""

import csv
import io
import itertools
import math
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.text import decode

_MOST_BYTES = 64 * 2**20
_MOST_ROWS_ABOVE_HEADER = 20
_SEPARATORS = ",;\t|"


@dataclass
class Sheet:
    name: str
    rows: list[list[str]]
    header_at: int
    separator: str = ","
    encoding: str = "utf_8"
    is_workbook: bool = False

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_at]

    def body(self) -> list[int]:
        return [at for at in range(self.header_at + 1, len(self.rows)) if any(cell.strip() for cell in self.rows[at])]

    def cell(self, row: int, column: int | None) -> str:
        return self.rows[row][column].strip() if column is not None and column < len(self.rows[row]) else ""

    def in_same_format(self, rows: Iterable[Iterable[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(rows)
        return text.getvalue().encode(self.encoding, "replace")


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Sheet:
    """Find the header row, under a title or blank rows, with whichever separator makes it one."""
    if not path.is_file():
        raise InputError(f"no such file: {path}")
    if path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path} is larger than 64 MB, which no grade sheet is")
    if zipfile.is_zipfile(path):
        readings = [Sheet(path.name, rows, 0, is_workbook=True) for rows in _workbook_tabs(path)]
        if len(found := list(_with_header(readings, is_header))) > 1:
            raise InputError(f"{path.name} has {len(found)} sheets with {expected}: save each as a file of its own")
    else:
        text, encoding = decode(path.read_bytes(), path.name)
        splits = (_split(path.name, text, separator, encoding) for separator in _SEPARATORS)
        found = list(itertools.islice(_with_header(splits, is_header), 1))
    if not found:
        raise InputError(f"{path.name} has no header row with {expected}")
    return found[0]


def number(text: str) -> float | None:
    """A mark, with a decimal point or comma. No mark reaches a thousand, so neither groups digits."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def as_text(value: str) -> str:
    """Spreadsheets run a cell that starts with one of these; a French one also splits at semicolons."""
    value = re.sub(r"([;\t\r\n][\s\"]*)(?=[=+@-])", r"\1'", value)
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) or value[:1] in ("\t", "\r") else value


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _with_header(readings: Iterable[Sheet], is_header: Callable[[list[str]], bool]) -> Iterator[Sheet]:
    for sheet in readings:
        headers = [at for at, row in enumerate(sheet.rows[:_MOST_ROWS_ABOVE_HEADER]) if is_header(row)]
        if headers:
            yield replace(sheet, header_at=headers[0])


def _split(name: str, text: str, separator: str, encoding: str) -> Sheet:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    try:
        return Sheet(name, list(reader), 0, separator, encoding)
    except csv.Error as error:
        raise InputError(f"{name}, line {reader.line_num}: {error}") from None


def _workbook_tabs(path: Path) -> list[list[list[str]]]:
    import openpyxl

    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > 4 * _MOST_BYTES:
            raise InputError(f"{path} unpacks to more than 256 MB, which no grade sheet does")
    try:
        with path.open("rb") as file:
            return [
                [["" if value is None else str(value) for value in row] for row in tab.values]
                for tab in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            ]
    except Exception:  # openpyxl raises many kinds
        raise InputError(f"{path.name} cannot be read; save it as CSV or as an .xlsx workbook") from None
