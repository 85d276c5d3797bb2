"""Everything in a piece of work that another could share, with where it stands."""

import functools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from autograder.model.result import Result
from autograder.similarity import code, prose
from autograder.similarity.sections import Section

Trait = Literal["shape", "value", "name", "comment", "text", "word", "wrong result", "output", "cell id", "run time"]

_COMMENT_WORDS, _TEXT_WORDS, _SHORTEST_WORD, _SHORTEST_ID, _SHORTEST_OUTPUT = 3, 4, 5, 8, 12
# What one run prints and the next does not: an address, a kernel's folder, a measured time.
_RUN_TRACE = re.compile(r"0x[0-9a-fA-F]{9,}|ipykernel_\d{4,}|CPU times:.*\s+Wall time:.*")
_FAILURE_DETAIL = re.compile(r"^(?:Got:|Obtenu :|AssertionError:)\s*\S.*", re.M | re.S)


class Feature(NamedTuple):
    trait: Trait
    key: int | str


class Place(NamedTuple):
    section: int  # its position in the work's list
    first: int
    last: int


def features(sections: list[Section]) -> dict[Feature, Place]:
    """Of the cells and modules that the student wrote."""
    found: dict[Feature, Place] = {}
    for at, section in enumerate(sections):
        if not section.is_given:
            for feature, lines in (*in_source(section.text, section.is_code), *traces(section)):
                if feature not in found:
                    found[feature] = Place(at, *lines)
    return found


def wrong_results(sections: list[Section], result: Result) -> dict[Feature, Place]:
    """What each question's failed tests got, where the student wrote something."""
    answers = {each.question: at for at, each in enumerate(sections) if each.is_code and not each.is_given}
    found = {}
    for test, verdicts in result.verdicts.items():
        details = (_FAILURE_DETAIL.search(verdict.message) for verdict in verdicts if not verdict.passed)
        got = tuple(_RUN_TRACE.sub("", each[0]) for each in details if each and re.search(r"\d", each[0]))
        if got and test in answers:
            found[Feature("wrong result", hash((test, got)))] = Place(answers[test], 1, 0)
    return found


@functools.lru_cache(maxsize=4096)
def in_source(text: str, is_code: bool) -> list[tuple[Feature, code.Lines]]:
    found: list[tuple[Feature, code.Lines]] = []
    if is_code:
        prints = code.fingerprints(text)
        found += [(Feature("shape", key), lines) for key, lines in prints.shapes.items()]
        found += [(Feature("value", key), lines) for key, lines in prints.values.items()]
        found += [(Feature("name", key), lines) for key, lines in prints.names.items()]
    trait: Trait = "comment" if is_code else "text"
    for words in prose.comments(text) if is_code else [prose.words(text)]:
        phrases = prose.phrases(words, _COMMENT_WORDS if is_code else _TEXT_WORDS)
        found += [(Feature(trait, key), lines) for key, lines in phrases]
        found += [(Feature("word", w), (n, n)) for w, n in words if len(w) >= _SHORTEST_WORD and w.isalpha()]
    return found


def traces(section: Section) -> Iterator[tuple[Feature, code.Lines]]:
    cell, nowhere = section.cell, (1, 0)
    if len(cell.id) >= _SHORTEST_ID:
        yield Feature("cell id", cell.id), nowhere
    if not section.is_given:
        for trace in filter(None, (cell.ran_at, *_RUN_TRACE.findall(cell.saved_output))):
            yield Feature("run time", trace), nowhere
    if len(cell.saved_output) >= _SHORTEST_OUTPUT:
        yield Feature("output", hash(cell.saved_output)), nowhere
