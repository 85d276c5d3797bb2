"""Writing and removing files so that an interruption leaves nothing half done."""

import contextlib
import itertools
import os
import shutil
import stat
import subprocess
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, durable: bool = False, like: Path | None = None) -> None:
    with replacing(path, like=like) as draft, draft.open("wb") as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


@contextlib.contextmanager
def replacing(path: Path, *, like: Path | None = None) -> Iterator[Path]:
    """An empty file to fill, which then takes the place of `path`. It has the permissions of `like`, or of `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        before = (like or path).stat() if (like or path).exists() else None
        draft.touch(0o600 if before else 0o666)
        yield draft
        if before:
            with contextlib.suppress(OSError, AttributeError):  # not ours to give, or a system without groups
                os.chown(draft, -1, before.st_gid)
            draft.chmod(stat.S_IMODE(before.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_tree(root: Path, files: Mapping[str, bytes]) -> None:
    for folder in {"", *(name.rpartition("/")[0] for name in files)}:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (root / name).write_bytes(data)


def read_tree(root: Path) -> dict[str, bytes]:
    paths = sorted(path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def remove_tree(root: Path) -> None:
    try:
        shutil.rmtree(root)
    except (OSError, RecursionError):
        # A submission can leave folders that are unreadable, or nested deeper than Python recurses.
        subprocess.run(["chmod", "-R", "u+rwx", root], stderr=subprocess.DEVNULL, check=False)
        subprocess.run(["rm", "-rf", root], stderr=subprocess.DEVNULL, check=False)


def write_if_changed(path: Path, data: bytes, *, durable: bool = False) -> None:
    if not path.is_file() or path.read_bytes() != data:
        write_atomically(path, data, durable=durable)


def unused_name(path: Path) -> Path:
    """`path`, or else the first of name-2.ext, name-3.ext… that does not exist."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))
