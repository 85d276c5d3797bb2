"""For the autograder only: right versions of the functions that later questions depend on."""

import statistics
from collections.abc import Iterable


def mean(values: Iterable[float]) -> float:
    return statistics.fmean(values)
