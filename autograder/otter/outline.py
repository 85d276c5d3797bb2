"""Finds a question's place in a student's notebook, whatever was deleted or stripped from it."""

import bisect
import functools
import hashlib
from collections import Counter

from autograder.model.manifest import Manifest, QuestionEntry
from autograder.model.work import Cell


@functools.lru_cache(maxsize=512)  # a class has most of its cells in common
def digest(source: str) -> str:
    return hashlib.sha256("".join(source.split()).encode()).hexdigest()[:12]


class Outline:
    def __init__(self, manifest: Manifest, cells: list[Cell]) -> None:
        self._given = {digest(""), *(each for mark in manifest.outline for each in mark.digests)}
        placed = [(place, mark) for place, mark in enumerate(manifest.outline) if mark.id]
        self._digests = [digest(cell.source) for cell in cells]
        known = [(each, place) for place, mark in placed for each in set(mark.digests)]
        uses = Counter(each for each, _ in known)
        by_text = {each: place for each, place in known if uses[each] == 1 and each != digest("")}
        by_id = {mark.id: place for place, mark in placed}
        found = [by_text.get(text, by_id.get(cell.id)) for cell, text in zip(cells, self._digests, strict=True)]
        self._places = _in_order(found)

    def span(self, question: QuestionEntry) -> range:
        """The student's cells between the handout's last cell before the question and its first one after it."""
        start = max((at + 1 for at, place in self._places.items() if place < question.first), default=0)
        end = min((at for at, place in self._places.items() if place >= question.end), default=len(self._digests))
        return range(start, end)

    def is_given(self, at: int) -> bool:
        """Whether this cell is empty, or as the handout had it."""
        return self._digests[at] in self._given

    @property
    def is_untouched(self) -> bool:
        return self._given.issuperset(self._digests)


def _in_order(found: list[int | None]) -> dict[int, int]:
    """Keep the longest run of known cells in the handout's order: a moved or copied cell is no guide."""
    ends: list[int] = []  # the lowest place that ends a run of each length
    runs: list[tuple[tuple[int, int], ...]] = [()]
    for at, place in enumerate(found):
        if place is not None:
            length = bisect.bisect_left(ends, place)
            if ends[length : length + 1] != [place]:
                ends[length : length + 1] = [place]
                runs[length + 1 : length + 2] = [(*runs[length], (at, place))]
    return dict(runs[-1])
