"""Starts a new assignment from a small one that works."""

import re
from pathlib import Path

from autograder import authoring
from autograder.common.errors import InputError
from autograder.common.files import read_tree, write_tree

EXAMPLES = ("functions", "data")


def start_assignment(target: Path, example: str = EXAMPLES[0]) -> Path:
    """A bare name goes into assignments/. Return the new master's path."""
    name = target.name
    if not re.fullmatch(r"[^\W\d][\w-]{0,99}", name):
        raise InputError(f"{name!r} cannot name an assignment: start with a letter, then use letters, digits, _ and -")
    if example not in EXAMPLES:
        raise InputError(f"there is no example named {example!r}: choose {' or '.join(EXAMPLES)}")
    folder = target if len(target.parts) > 1 else Path("assignments", name)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists: choose another name")
    files = read_tree(Path(authoring.__file__).with_name("examples") / example)
    files[f"{name}.ipynb"] = files.pop("master.ipynb").replace(b"ASSIGNMENT_NAME", name.encode())
    write_tree(folder, files)
    return folder / f"{name}.ipynb"
