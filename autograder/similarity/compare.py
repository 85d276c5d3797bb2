"""Compares a class with itself, with the solution and with earlier classes."""

import math
from collections.abc import Callable

from autograder.similarity.candidates import candidates
from autograder.similarity.corpus import Corpus
from autograder.similarity.evidence import Weigher, passages
from autograder.similarity.findings import Author, Findings, Pair

_FEWEST_PAIRS = 100  # so that a tiny class is not accused on less
_LEAST_WEIGHT_SHOWN = 0.5


def compare(corpus: Corpus, are_partners: Callable[[Author, Author], bool]) -> Findings:
    weigher, pairs = Weigher(corpus), []
    # What the luckiest honest pair would score if the weights were exact. The margins allow for their not being so.
    chance = math.log(max(corpus.size * (corpus.size - 1) / 2, _FEWEST_PAIRS))
    listed, stands_out = chance + 2, 1.5 * chance + 6
    for positions in sorted(candidates(corpus)):
        a, b = sorted((corpus.documents[at] for at in positions), key=lambda each: each.author.source != "class")
        if a.author.source != "class" or are_partners(a.author, b.author):
            continue
        found = weigher.weigh(a, b)
        score = sum(evidence.weight for evidence, _ in found)
        if score >= listed:
            for evidence, shared in found:
                evidence.a, evidence.b = list(passages(a, shared)), list(passages(b, shared))
            shown = [evidence for evidence, _ in found if evidence.weight >= _LEAST_WEIGHT_SHOWN]
            pairs.append(Pair(a.author, b.author, round(score, 2), score >= stands_out, shown))
    return Findings(corpus.size, sorted(pairs, key=lambda pair: -pair.score))
