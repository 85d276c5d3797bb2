"""The works under comparison, and how many of them have each feature."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from autograder.model.result import Result
from autograder.similarity.features import Feature, Place, features, in_source, traces, wrong_results
from autograder.similarity.findings import Author
from autograder.similarity.sections import Compared, Section

_COMMON_SHARE = 1 / 3  # what more of the class wrote is no evidence
# Two people's sentences or ids would not meet in a far larger class either, so a small one does not excuse them.
_FREE_TRAITS, _IMAGINED_CLASSMATES = ("comment", "text", "word", "cell id", "run time"), 100
_TIMES_AS_COMMON, _MOST_KNOWN_WORDS = 4, 3000  # a word, for its rare neighbour to be a misspelling


@dataclass
class Document:
    author: Author
    sections: dict[int, Section]  # those that the student wrote
    features: dict[Feature, Place]
    given_ids: set[Feature]  # of the handout's cells
    # By section, the weight of each trait: what a copy of it would share.
    totals: dict[tuple[int, str], float] = field(default_factory=lambda: defaultdict(float))

    @cached_property
    def answers(self) -> dict[str, int]:
        """A fingerprint of each question's code as a whole."""
        shapes: dict[str, set[Feature]] = defaultdict(set)
        for feature, place in self.features.items():
            if feature.trait == "shape":
                shapes[self.sections[place.section].question].add(feature)
        return {question: hash(frozenset(each)) for question, each in shapes.items()}


class Corpus:
    def __init__(self, works: Iterable[Compared], stubs: Iterable[str]) -> None:
        self.documents: list[Document] = []
        self.counts: Counter[Feature] = Counter()
        self._given = {feature for stub in stubs for feature, _ in in_source(stub, True)}
        self._given_sources: set[tuple[str, bool]] = set()  # each text, and whether it is code
        self._knows_the_handout = bool(self._given)
        self.id_counts: Counter[Feature] = Counter()
        for author, sections, result in works:
            self._add(author, sections, result)
        self._given.update(feature for each in self._given_sources for feature, _ in in_source(*each))
        self.size = sum(each.author.source != "solution" for each in self.documents)
        unused = self._given | self._correct_words()
        self.weights = {each: self._weight(each, count) for each, count in self.counts.items() if each not in unused}
        for document in self.documents:
            self._weigh(document)

    def _add(self, author: Author, sections: list[Section], result: Result | None) -> None:
        own, given = features(sections), [each for each in sections if each.is_given]
        own |= wrong_results(sections, result) if result else {}
        traced = {feature for each in given for feature, _ in traces(each)}
        ids = {each for each in traced if each.trait == "cell id"}
        self._given |= traced
        self._given_sources |= {(each.text, each.is_code) for each in given}
        self.id_counts.update(ids)
        self.counts.update(own.keys())
        written = {at: each for at, each in enumerate(sections) if not each.is_given}
        self.documents.append(Document(author, written, own, ids))

    def _weight(self, feature: Feature, count: int) -> float:
        """The surprise that one given classmate has it too."""
        others, is_free = max(count - 1, 1), feature.trait in _FREE_TRAITS
        # Even in a class of two, shared words tell, provided that they are known not to be the handout's.
        is_a_telling_pair = count == 2 and is_free and self._knows_the_handout and feature.trait != "cell id"
        if count > max(_COMMON_SHARE * self.size, min(2, self.size / 2)) and not is_a_telling_pair:
            return 0
        return math.log(max(self.size - 1, _IMAGINED_CLASSMATES * is_free, 1) / others)

    def _correct_words(self) -> set[Feature]:
        """All but the rare words that are one slip away from a word that the handout or the class uses."""
        words = {each: count for each, count in self.counts.items() if each.trait == "word"}
        known = {str(each.key): count for each, count in Counter(words).most_common(_MOST_KNOWN_WORDS)}
        known |= {str(each.key): self.size for each in self._given if each.trait == "word"}
        spellings = list(known)

        def is_misspelt(word: str, count: int) -> bool:
            near = process.extract(word, spellings, scorer=OSA.distance, score_cutoff=1, limit=5)
            # Another ending is grammar.
            return any(
                known[other] >= _TIMES_AS_COMMON * count and other[:-1] not in (word[:-1], word) and word[:-1] != other
                for other, _, _ in near
            )

        most = max(3, self.size // 50)
        return {each for each, count in words.items() if not (2 <= count <= most and is_misspelt(str(each.key), count))}

    def _weigh(self, document: Document) -> None:
        document.features = {each: place for each, place in document.features.items() if each in self.weights}
        for feature, place in document.features.items():
            document.totals[place.section, feature.trait] += self.weights[feature]
