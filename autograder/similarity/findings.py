"""What a comparison found."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["code", "names", "comment", "text", "misspelling", "wrong result", "output", "cell id", "run time"]
Source = Literal["class", "earlier", "solution"]


@dataclass(frozen=True)
class Author:
    id: str  # the submission's, within its own gradebook
    file: str
    source: Source = "class"
    who: str = ""


@dataclass
class Passage:
    """A cell or a module, with the shared lines marked. Cells and lines count from 1."""

    cell: int  # 0 for a module
    module: str
    is_code: bool
    text: str
    lines: list[int]


@dataclass
class Evidence:
    kind: Kind
    question: str  # empty outside the questions
    shared_by: int  # how many of the compared works have its rarest part, these two included
    weight: float
    a: list[Passage] = field(default_factory=list)
    b: list[Passage] = field(default_factory=list)


@dataclass
class Pair:
    a: Author  # always of this class
    b: Author
    score: float  # the sum of the weights: roughly the logarithm of the odds against a coincidence
    stands_out: bool  # otherwise it is only a little past what a class of this size gives by chance
    evidence: list[Evidence]  # heaviest first


@dataclass
class Findings:
    compared: int
    pairs: list[Pair]  # the most suspect first

    @property
    def groups(self) -> list[list[Pair]]:
        """The pairs that stand out, joined where they have a student in common."""
        group_of: dict[Author, list[Pair]] = {}
        for pair in (each for each in self.pairs if each.stands_out):
            # Two students who each resemble the solution need not have met.
            authors = [author for author in (pair.a, pair.b) if author.source != "solution"]
            first, *others = (group_of.setdefault(author, []) for author in authors)
            for other in (each for each in others if each is not first):
                first += other
                group_of.update({author: first for author, group in group_of.items() if group is other})
            first.append(pair)
        groups = {id(group): sorted(group, key=lambda pair: -pair.score) for group in group_of.values()}
        return sorted(groups.values(), key=lambda group: -group[0].score)
