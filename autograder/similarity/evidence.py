"""Weighs what two works share, question by question.

A weight is the logarithm of the odds against a coincidence. The parts of one answer are not independent (whoever
chose an unusual method will write several unusual lines), so the rarest part counts in full, and the others
for less.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

from autograder.similarity.corpus import Corpus, Document
from autograder.similarity.features import Feature, Trait
from autograder.similarity.findings import Evidence, Kind, Passage

_KINDS: dict[Trait, Kind] = {
    **{"shape": "code", "value": "code", "name": "names", "comment": "comment", "text": "text"},
    **{"word": "misspelling", "wrong result": "wrong result", "output": "output"},
    **{"cell id": "cell id", "run time": "run time"},
}
# The same code gives the same result and output, so those add little. A random id or an instant never recurs.
_FACTORS: dict[Kind, float] = {"names": 0.5, "wrong result": 0.5, "output": 0.3, "cell id": 5, "run time": 5}
_PHRASES_PER_FACT = 4  # neighbouring phrases overlap
# Of an answer's weight: sharing less than the first is chance, and more than the second is as good as all.
_OVERLAP: dict[Kind, tuple[float, float]] = {"code": (0.35, 0.85), "text": (0.2, 0.6), "comment": (0.3, 0.8)}
_LONG_RUN = 40  # rare phrases or lines, which count however much else the answers hold


class Weigher:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        answers = Counter(answer for document in corpus.documents for answer in document.answers.items())
        alone = Counter(question for (question, _), count in answers.items() if count == 1)
        answered = Counter(question for question, _ in answers.elements())
        # Where most answers are unlike any other, a second shared line is news. Among a few stock answers it is not.
        self._variety = {question: alone[question] / count for question, count in answered.items()}

    def weigh(self, a: Document, b: Document) -> list[tuple[Evidence, list[Feature]]]:
        """Each piece of evidence, without its passages, and the features behind it."""
        weights, groups = self._corpus.weights, defaultdict(list)
        ids_tell = not self._have_a_rare_handout(a, b)
        for feature in a.features.keys() & b.features.keys():
            if weights[feature] and (ids_tell or feature.trait != "cell id"):
                groups[_KINDS[feature.trait], a.sections[a.features[feature].section].question].append(feature)
        found = []
        for (kind, question), shared in groups.items():
            weight = self._rarity(kind, question, shared, a) * _FACTORS.get(kind, 1) * self._overlap(kind, shared, a, b)
            if weight > 0:
                shared_by = min(self._corpus.counts[each] for each in shared)
                found.append((Evidence(kind, question, shared_by, weight), shared))
        found.sort(key=lambda each: (-round(each[0].weight, 6), each[0].kind, each[0].question))
        habits: Counter[Kind] = Counter()
        for evidence, _ in found:
            if evidence.kind not in _OVERLAP:  # a habit shows in every question, and is one fact
                habits[evidence.kind] += 1
                evidence.weight /= habits[evidence.kind] ** 2
        return sorted(found, key=lambda each: -round(each[0].weight, 6))

    def _have_a_rare_handout(self, a: Document, b: Document) -> bool:
        """A corrected or translated handout gives its few users the same ids in their answer cells."""
        counts = self._corpus.id_counts
        return any(2 * counts[each] <= self._corpus.size or counts[each] < 3 for each in a.given_ids & b.given_ids)

    def _rarity(self, kind: Kind, question: str, shared: list[Feature], a: Document) -> float:
        weights = sorted((self._corpus.weights[each] for each in shared), reverse=True)
        if kind in ("text", "comment"):
            facts = weights[::_PHRASES_PER_FACT]
            return sum(weight / math.sqrt(rank) for rank, weight in enumerate(facts, 1)) * min(1, len(weights) / 6)
        if kind != "code":
            return sum(weight / rank**2 for rank, weight in enumerate(weights, 1))
        lines = sorted((self._corpus.weights[each] for each in shared if each.trait == "shape"), reverse=True)
        # Lines that are each as rare as the rarest make a passage of their own; common ones add little to it.
        further = sum(weight * weight / weights[0] for weight in lines[1:])
        return weights[0] + self._variety.get(question, 0) * further

    def _overlap(self, kind: Kind, shared: list[Feature], a: Document, b: Document) -> float:
        """How nearly one answer lies within the other, from 0 to 1. Padding the copy does not lower it."""
        if kind not in _OVERLAP:
            return 1
        weight, traits = sum(self._corpus.weights[each] for each in shared), {each.trait for each in shared}
        traits |= {"shape", "value"} if kind == "code" else set()
        totals = [
            sum(side.totals[at, trait] for at in {side.features[each].section for each in shared} for trait in traits)
            for side in (a, b)
        ]
        least, most = _OVERLAP[kind]
        share = weight / min(*totals, 2 * _LONG_RUN * math.log(max(self._corpus.size, 100)))
        # An answer with almost nothing of its own lies within many others.
        balance = min(1, 2 * math.sqrt(min(totals) / max(totals)))
        return balance * min(1, max(0, (share - least) / (most - least)))


def passages(document: Document, shared: list[Feature]) -> Iterator[Passage]:
    lines: dict[int, set[int]] = defaultdict(set)
    for feature in shared:
        place = document.features[feature]
        lines[place.section].update(range(place.first, place.last + 1))
    for at in sorted(lines):
        section = document.sections[at]
        yield Passage(section.number, section.module, section.is_code, section.text, sorted(lines[at]))
