"""What a converted cell remembers of nbgrader's own handout, so that the zip can grade that one too."""

from dataclasses import dataclass
from typing import Any

import msgspec

KEY = "nbgrader_release"  # in the cell's metadata


@dataclass
class Release:
    id: str
    source: str  # as nbgrader handed it out
    restored: str | None = None  # what runs in its place, if it was read-only
    check: str = ""  # the question that a test cell became


def release_of(node: Any) -> Release | None:
    try:
        return msgspec.convert(node.metadata.get(KEY), Release)
    except msgspec.ValidationError:
        return None
