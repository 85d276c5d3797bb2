"""Writes a finished build: the handouts in one folder, and what only staff may see in another."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.build.compile import Compiled, notebook_bytes
from autograder.authoring.build.master import Master
from autograder.authoring.build.reader import read_master
from autograder.authoring.build.shipping.files import is_kit
from autograder.common.errors import InputError
from autograder.common.files import write_atomically
from autograder.otter.archive import Bundle

_WRITTEN_FILES = ".handout-files.json"
_MASTER_FOLDER, _WRITTEN_MASTER = "master", ".master-digest"


@dataclass
class Built:
    zip_path: Path
    handouts: list[Path]
    solution: Path
    notes: list[str]


def write_output(
    master: Master, compiled: Compiled, bundle: Bundle, student_folder: Path, staff_folder: Path, notes: list[str]
) -> Built:
    path, editions = master.path, compiled.editions
    name = path.name
    handouts: dict[str, bytes] = {}
    for edition in editions:
        files = {**edition.handout_files, name: notebook_bytes(edition.handout)}
        handouts |= {Path(edition.language, file).as_posix(): data for file, data in files.items()}
    staff = {file: data for files in compiled.support.values() for file, data in files.items()}
    staff |= {file: data for file, data in compiled.members.items() if file.startswith("tests/")}
    staff |= {name: notebook_bytes(editions[0].solution), "autograder.zip": bundle.data}
    for folder in (student_folder, staff_folder):
        if path.resolve().parent in [folder.resolve(), *((folder / e.language).resolve() for e in editions)]:
            raise InputError(
                f"{path}: the output in {folder} would overwrite the master; choose another folder with -o"
            )
    if master.is_converted:
        staff |= _otter_master(master, compiled, staff_folder, notes)
    _remove_stale(student_folder, staff_folder / _WRITTEN_FILES, handouts)
    staff[_WRITTEN_FILES] = json.dumps(sorted(handouts)).encode()
    for folder, files in ((student_folder, handouts), (staff_folder, staff)):
        for file, data in files.items():
            write_atomically(folder / file, data)
    notebooks = [student_folder / edition.language / name for edition in editions]
    return Built(staff_folder / "autograder.zip", notebooks, staff_folder / name, notes)


def _otter_master(master: Master, compiled: Compiled, staff_folder: Path, notes: list[str]) -> dict[str, bytes]:
    """A converted notebook with its files, unless the one that an earlier build wrote has been edited since."""
    path, record = staff_folder / _MASTER_FOLDER / master.path.name, staff_folder / _WRITTEN_MASTER
    if path.exists() and not (record.exists() and record.read_bytes() == _digest(path.read_bytes())):
        notes.append(f"{path} has been edited, so it was left as it is. To use it, build it instead of the source.")
        return {}
    notes.append(f"An Otter master to carry on with: {path}")
    fresh = read_master(master.path)  # the checks and the kit have edited the cells of this one
    data = notebook_bytes(fresh.notebook_in("", fresh.config))
    files = compiled.support["files"] | compiled.support["student_files"] | {master.path.name: data}
    written = {f"{_MASTER_FOLDER}/{name}": content for name, content in files.items() if not is_kit(name)}
    return written | {_WRITTEN_MASTER: _digest(data)}


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _remove_stale(folder: Path, record: Path, current: dict[str, bytes]) -> None:
    """Remove what the last build handed out and this one does not. Nothing else in the folder is touched."""
    for name in json.loads(record.read_bytes()) if record.is_file() else ():
        if name not in current and (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)
