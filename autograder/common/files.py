"""Writing and removing files so that an interruption leaves nothing half done."""

import os
import shutil
import subprocess
import threading
from collections.abc import Mapping
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, durable: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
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
