"""Lists the files of a folder or a zip in one way, without unpacking or changing anything."""

import contextlib
import functools
import io
import lzma
import os
import posixpath
import re
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from autograder.common.errors import InputError
from autograder.common.text import storable

_JUNK_FOLDERS = frozenset(
    (
        *("__MACOSX", ".ipynb_checkpoints", "__pycache__", ".git", ".vscode", ".idea", ".virtual_documents"),
        *("node_modules", "site-packages", "conda-meta", ".venv"),
    )
)
_ENVIRONMENT_MARKERS = frozenset(("pyvenv.cfg", "conda-meta"))
_ENVIRONMENT_FOLDERS = frozenset(("bin", "lib", "lib64", "Lib", "Scripts", "include", "Include", "share", "etc"))
# .OTTER_LOG is a pickle, and is never read.
_JUNK_FILE = re.compile(r"\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|\.OTTER_LOG|__zip_filename__|.*Zone\.Identifier")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
_MOST_FOLDER_DEPTH = 60
_CHUNK_BYTES, _LARGEST_ZIP_IN_MEMORY = 2**20, 16 * 2**20


@dataclass(frozen=True)
class Item:
    parts: tuple[str, ...]
    size: int = 0
    chunks: Callable[[], Iterable[bytes]] = tuple
    is_junk: bool = False  # kept in the list, so that a student who sent only junk still gets a row
    refusal: str = ""
    on_disk: Path | None = None

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read(self) -> bytes:
        with io.BytesIO() as content:  # it holds one copy, where joining the chunks would hold two
            content.writelines(self.chunks())
            return content.getvalue()

    def below(self, levels: int) -> "Item":
        return replace(self, parts=self.parts[levels:])


def is_junk_name(name: str) -> bool:
    return name in _JUNK_FOLDERS or bool(_JUNK_FILE.fullmatch(name))


def file_item(path: Path, parts: tuple[str, ...]) -> Item:
    def chunks() -> Iterator[bytes]:
        try:
            with path.open("rb") as file:
                while chunk := file.read(_CHUNK_BYTES):
                    yield chunk
        except OSError as error:  # the TA's to put right, and no fault of the student's
            raise PermissionError(f"{path} cannot be read: {error.strerror}") from None

    return Item(tuple(map(_clean, parts)), path.stat().st_size, chunks, is_junk_name(parts[-1]), on_disk=path)


def folder_items(root: Path, left_out: Collection[Path], parts: tuple[str, ...] = ()) -> Iterator[Item]:
    names = sorted(os.listdir(root.joinpath(*parts)))
    if parts and not names:
        yield Item((*map(_clean, parts), "(empty)"), is_junk=True)
    for name in names:
        path, here = root.joinpath(*parts, name), tuple(map(_clean, (*parts, name)))
        if path in left_out:
            continue
        if is_junk_name(name) or (name in _ENVIRONMENT_FOLDERS and not _ENVIRONMENT_MARKERS.isdisjoint(names)):
            yield Item(here, is_junk=True)
        elif path.is_symlink() and not (parts and Path(os.path.realpath(path)).is_relative_to(root / parts[0])):
            yield Item(here, refusal=f"the link {here[-1]} points outside the submission")
        elif path.is_file():
            yield file_item(path, (*parts, name))
        elif len(parts) > _MOST_FOLDER_DEPTH:
            yield Item(here, refusal=f"its folders are nested more than {_MOST_FOLDER_DEPTH} deep")
        elif path.is_dir() and not path.is_symlink():
            yield from folder_items(root, left_out, (*parts, name))


def zip_items(item: Item, opened: contextlib.ExitStack) -> list[Item]:
    source = item.on_disk or _copy_of(item, opened)
    try:
        archive = opened.enter_context(zipfile.ZipFile(source))
    except PermissionError:
        raise
    except _ZIP_ERRORS:
        raise InputError(f"{item.name} is not a readable zip file; it may have been cut short") from None
    named = [(_member_name(entry), entry) for entry in archive.infolist()]
    paths = [tuple(part for part in name.split("/") if part not in ("", ".")) for name, _ in named]
    environments = {
        parts[:at]
        for parts in paths
        for at, part in enumerate(parts[:_MOST_FOLDER_DEPTH])
        if part in _ENVIRONMENT_MARKERS
    }
    items = []
    for (name, entry), parts in zip(named, paths, strict=True):
        if not parts:
            continue
        member = Item(parts, entry.file_size, functools.partial(_member_chunks, archive, entry))
        if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
            items.append(Item(parts, refusal="a path in the archive points outside it"))
        elif len(parts) > _MOST_FOLDER_DEPTH or any(len(part.encode()) > 255 or "\0" in part for part in parts):
            items.append(Item(parts, refusal="a path in the archive is too long"))
        elif name.endswith("/"):
            items.append(Item((*parts, "(empty)"), is_junk=True))
        elif any(
            is_junk_name(p) or (p in _ENVIRONMENT_FOLDERS and parts[:at] in environments) for at, p in enumerate(parts)
        ):
            items.append(Item(parts, is_junk=True))
        elif stat.S_ISLNK(entry.external_attr >> 16):
            target = member.read().decode(errors="replace") if entry.file_size < 4096 else "/"
            escapes = posixpath.normpath(posixpath.join(*parts[:-1], target)).startswith(("/", ".."))
            items.append(Item(parts, refusal="a link in the archive points outside it" * escapes, is_junk=not escapes))
        else:
            items.append(member)
    return items


def _copy_of(item: Item, opened: contextlib.ExitStack) -> IO[bytes]:
    """A zip inside a zip is read out of order, which its compressed form does not allow."""
    copy = opened.enter_context(tempfile.SpooledTemporaryFile(_LARGEST_ZIP_IN_MEMORY))  # noqa: SIM115
    for chunk in item.chunks():
        copy.write(chunk)
    return copy


def _member_chunks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    if entry.flag_bits & 1:
        raise InputError("the zip file is protected by a password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without bound
        raise InputError("the zip file uses an unusual compression method; unpack it and grade the folder")
    try:
        with archive.open(entry) as member:
            while chunk := member.read(_CHUNK_BYTES):
                yield chunk
    except _ZIP_ERRORS:
        raise InputError("the zip file is damaged") from None


def _member_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # macOS and some servers write UTF-8 without saying so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return _clean(name.replace("\\", "/"))


def _clean(name: str) -> str:
    return unicodedata.normalize("NFC", storable(name))
