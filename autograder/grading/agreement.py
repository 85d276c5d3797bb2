"""Which passes the judge contradicts, in a class graded with a zip that stock Otter built.

Such a zip has no solution on which to try the judge, and some tests cannot be judged at all, such as those that
read a file. So a doubt counts only on a case where the judge has confirmed enough of the classmates' passes.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TypeVar

from autograder.model.result import Opinion, Result

# The share of a case's passes that the judge must have confirmed, for this opinion of another pass to count.
_NEEDED_SHARE: dict[Opinion, float] = {"forged": 0, "contradicts": 0.2, "cannot tell": 0.5}
Key = TypeVar("Key")


def contradictions(results: Mapping[Key, Result]) -> dict[Key, list[str]]:
    """For each result that has any, the test files with a pass that a person should look at."""
    opinions: dict[tuple[str, int], Counter[Opinion]] = defaultdict(Counter)
    doubts = []
    for key, result in results.items():
        for test, verdicts in result.verdicts.items():
            for case, verdict in enumerate(verdicts):
                if verdict.passed and verdict.opinion:
                    opinions[test, case][verdict.opinion] += verdict.opinion != "forged"
                    doubts += [(key, test, case, verdict.opinion)] * (verdict.opinion != "confirms")
    found: dict[Key, dict[str, None]] = defaultdict(dict)
    for key, test, case, opinion in doubts:
        if opinions[test, case]["confirms"] >= _NEEDED_SHARE[opinion] * opinions[test, case].total():
            found[key][test] = None
    return {key: list(tests) for key, tests in found.items()}
