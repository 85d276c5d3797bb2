"""Reads and edits the TOML files in OUT in which staff set the rules."""

import contextlib
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from filelock import FileLock

from autograder.common.errors import InputError
from autograder.common.files import write_atomically
from autograder.common.text import decode

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

LOCK = ".policy.lock"
_HOW_TO_WRITE = 'Write names in straight quotes ("q3"), a number alone (10), and a time as 2026-10-05T23:59:00'
_PLAIN_WORDS = {
    r"Object missing required field `(\w+)`": r"add a line for \1",
    r"(.*) - at `\$\.(\w+).*": r"\2: \1",
    "`float`|`int`": "a number",
    "`str`": "text",
    "`array`": "a list",
}
Settings = TypeVar("Settings", bound=msgspec.Struct)


@contextlib.contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}. {_HOW_TO_WRITE}") from None
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {_plainly(str(error))}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def load(path: Path) -> dict[str, Any]:
    return tomllib.loads(_text(path))


def read(path: Path, kind: type[Settings]) -> Settings:
    document = {key.lower(): value for key, value in load(path).items()}
    known = [field.name for field in msgspec.structs.fields(kind)]
    if unknown := sorted(document.keys() - known):
        raise InputError(f"unknown field `{unknown[0]}`: the settings are {', '.join(known)}")
    for name, table in document.items():
        if isinstance(table, dict) and (misplaced := [key for key in table if key.lower() in known]):
            raise InputError(f"move the line with `{misplaced[0]}` above [{name}], or it is read as part of that list")
    return msgspec.convert(document, kind, strict=False)


def parse(path: Path) -> "TOMLDocument":
    """The file's content with its comments and layout, or an empty one."""
    import tomlkit

    return tomlkit.parse(_text(path) if path.is_file() else "")


@contextlib.contextmanager
def editing(path: Path) -> Iterator["TOMLDocument"]:
    with FileLock(path.with_name(LOCK)):
        document = parse(path)
        yield document
        write_atomically(path, document.as_string().encode(), durable=True)


def spelling(document: "TOMLDocument", key: str) -> str:
    """A key, in the letter case that the file has it in."""
    return next((each for each in document if each.lower() == key), key)


def _plainly(message: str) -> str:
    for pattern, plain in _PLAIN_WORDS.items():
        message = re.sub(pattern, plain, message)
    return message


def _text(path: Path) -> str:
    return decode(path.read_bytes(), path.name)[0]
