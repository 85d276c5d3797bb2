"""Puts diagnoses and second chances into words, in French and English.

`titles` gives the handout's title of each question, by name; a question without one goes by its name.
A language other than "fr" or "en" gives both.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.model.diagnosis import Diagnosis
from autograder.model.second_chance import SecondChance


@dataclass
class Reason:
    """Shown in this order. All of it is plain text."""

    cause: str
    code: str = ""  # the student's own line, for a fixed-width font
    facts: list[tuple[str, str]] = field(default_factory=list)  # a label, and a value for a fixed-width font
    advice: list[str] = field(default_factory=list)


def reason(diagnosis: Diagnosis, language: str, titles: Mapping[str, str]) -> Reason:
    """What a student is told about a question that lost points."""
    return Reason(diagnosis.kind, diagnosis.code)


def common_mistake(diagnosis: Diagnosis, language: str, titles: Mapping[str, str]) -> str:
    """One sentence that is the same for all who made this mistake, so that a class's can be counted."""
    return diagnosis.kind


def second_chance(chance: SecondChance, language: str, titles: Mapping[str, str]) -> Reason:
    """What a student is told about a second chance that counted."""
    return Reason(chance.kind, chance.code)


def staff_note(chance: SecondChance) -> str:
    """A few English words for the table's notes, or for a proposal. It leaves the scores to the caller."""
    return chance.kind
