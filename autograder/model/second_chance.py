"""A repair of an accident, or a mistake carried forward."""

from dataclasses import dataclass, field


@dataclass
class SecondChance:
    kind: str
    scores: dict[str, float] = field(default_factory=dict)  # of the questions that it raises
