"""Reads and edits the TOML files in OUT in which staff set the rules."""

import contextlib
import tomllib
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock

from autograder.common.errors import InputError
from autograder.common.files import write_atomically
from autograder.common.text import decode

LOCK = ".policy.lock"
Settings = TypeVar("Settings")


@contextlib.contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{path}: {error}. Text goes between straight quotes, as in "q3"') from None
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def read(path: Path, kind: type[Settings]) -> Settings:
    document = tomllib.loads(_text(path))
    return msgspec.convert({key.lower(): value for key, value in document.items()}, kind, strict=False)


@contextlib.contextmanager
def editing(path: Path) -> Iterator[MutableMapping[str, Any]]:
    """The file's content, which is written back with its comments and layout."""
    import tomlkit

    with FileLock(path.with_name(LOCK)):
        document = tomlkit.parse(_text(path) if path.is_file() else "")
        yield document
        write_atomically(path, tomlkit.dumps(document).encode(), durable=True)


def _text(path: Path) -> str:
    data = path.read_bytes()
    return decode(data, path.name)[0] if data else ""
