"""Starts a new assignment from a small one that works."""

import re
from importlib import resources
from pathlib import Path

from autograder.authoring.kit import KIT, kit_source
from autograder.common.errors import InputError
from autograder.common.files import write_tree


def start_assignment(target: Path) -> Path:
    """A bare name goes into assignments/. Return the new master's path."""
    name = target.name
    if not re.fullmatch(r"[^\W\d][\w-]{0,99}", name):
        raise InputError(f"{name!r} cannot name an assignment: start with a letter, then use letters, digits, _ and -")
    folder = target if len(target.parts) > 1 else Path("assignments", name)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists: choose another name")
    template = resources.files("autograder") / "authoring" / "kit" / "template"
    files = {entry.name: entry.read_bytes() for entry in template.iterdir() if entry.is_file()}
    files[f"{name}.ipynb"] = files.pop("master.ipynb").replace(b"ASSIGNMENT_NAME", name.encode())
    write_tree(folder, {**files, KIT: kit_source()})
    return folder / f"{name}.ipynb"
