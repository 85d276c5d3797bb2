"""A notebook or script, as it is graded."""

from dataclasses import dataclass, field
from typing import Literal

IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}


@dataclass
class Cell:
    kind: Literal["code", "markdown"]
    source: str
    id: str = ""
    ignored: bool = False
    checks: list[str] = field(default_factory=list)  # asked for by the cell's metadata
    images: list[str] = field(default_factory=list)  # pasted into a text cell, as data URLs
    image_names: list[str] = field(default_factory=list)  # by which the text refers to them; none in format 1
    saved_output: str = ""  # the start of what the student's own run showed; never trusted for a score
    ran_at: str = ""  # when the student's own run started it, if their editor recorded that


@dataclass
class Work:
    """What is graded: one notebook or script without its saved output, and the files beside it."""

    name: str
    cells: list[Cell]
    files: dict[str, bytes] = field(default_factory=dict)
    is_script: bool = False
    assignment: str = ""
