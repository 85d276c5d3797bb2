"""Picks, for each work, the few others that are worth a close look. The cost grows with the class, not its square."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable

import numpy as np
from scipy import sparse

from autograder.similarity.corpus import Corpus, Document

_MOST_SHARERS = 60  # of a feature that still suggests a pair
_NEIGHBOURS = 12
_ROWS_AT_A_TIME = 500


def candidates(corpus: Corpus) -> set[tuple[int, int]]:
    combinations = [_combinations(document) for document in corpus.documents]
    counts = Counter(itertools.chain.from_iterable(combinations))
    columns: dict[Hashable, int] = {}
    entries = []
    for row, document in enumerate(corpus.documents):
        shared: list[tuple[Hashable, int]] = [(key, counts[key]) for key in combinations[row]]
        shared += [(key, corpus.counts[key]) for key in document.features if corpus.weights[key]]
        entries += [
            (row, columns.setdefault(key, len(columns)), math.log(1 + corpus.size / count))
            for key, count in shared
            if 2 <= count <= _MOST_SHARERS
        ]
    if not entries:
        return set()
    rows, places, weights = zip(*entries, strict=True)
    matrix = sparse.csr_array((weights, (rows, places)), shape=(len(corpus.documents), len(columns)))
    transposed = matrix.T.tocsr()
    found: set[tuple[int, int]] = set()
    for start in range(0, len(corpus.documents), _ROWS_AT_A_TIME):
        products = matrix[start : start + _ROWS_AT_A_TIME] @ transposed
        for row, (begin, end) in enumerate(itertools.pairwise(products.indptr), start):
            others = products.indices[begin:end]
            nearest = others[np.lexsort((others, -products.data[begin:end].round(6)))[: _NEIGHBOURS + 1]]
            found.update((min(row, other), max(row, other)) for other in nearest.tolist() if other != row)
    return found


def _combinations(document: Document) -> list[int]:
    """Answers that are each common can still be rare together."""
    answers = sorted(document.answers.items())
    return [hash(tuple(answers[at : at + size])) for size in (2, 4) for at in range(len(answers) - size + 1)]
