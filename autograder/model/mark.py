"""What a person decided."""

from dataclasses import dataclass


@dataclass
class Mark:
    """A person's decision on one question: a manual mark, an override, or just a comment."""

    points: float | None
    comment: str = ""
    reason: str = ""
    work: str = ""  # the digest of the work that the person was looking at
