"""OUT/scoring.toml: questions that are dropped, given to everyone or made a bonus after the zip was built."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import msgspec

from autograder.common.errors import InputError
from autograder.common.text import listing
from autograder.gradebook import policy_file
from autograder.model.assignment import Assignment, Question

FILE_NAME = "scoring.toml"
Rule = Literal["drop", "full_marks", "bonus"]


class _Settings(msgspec.Struct, forbid_unknown_fields=True):
    drop: list[str] | str = []
    full_marks: list[str] | str = []
    bonus: list[str] | str = []


@dataclass(frozen=True)
class Scoring:
    drop: frozenset[str] = frozenset()
    full_marks: frozenset[str] = frozenset()
    bonus: frozenset[str] = frozenset()

    def rules(self, question: str) -> list[Rule]:
        return [rule for rule in get_args(Rule) if question in getattr(self, rule)]

    def settles(self, question: str) -> bool:
        """Whether nothing that a student wrote there bears on their total."""
        return question in self.drop or question in self.full_marks

    def worth(self, question: Question) -> float:
        """What the question adds to the maximum."""
        return 0 if question.name in self.drop or question.name in self.bonus else question.points


def read_scoring(folder: Path, assignment: Assignment) -> Scoring:
    path = folder / FILE_NAME
    if not path.is_file():
        return Scoring()
    with policy_file.blaming(path):
        settings = msgspec.structs.asdict(policy_file.read(path, _Settings))
        scoring = Scoring(**{rule: _questions(names, assignment) for rule, names in settings.items()})
        if both := sorted(scoring.drop & (scoring.full_marks | scoring.bonus)):
            raise InputError(f"{both[0]} is under both {' and '.join(scoring.rules(both[0])[:2])}: keep one")
    return scoring


def set_rule(folder: Path, assignment: Assignment, question: str, rule: Rule | None) -> None:
    """Put a question under one rule, or under none."""
    changed, scoring = _questions(question, assignment), read_scoring(folder, assignment)
    with policy_file.editing(folder / FILE_NAME) as document:
        for each in get_args(Rule):
            before = getattr(scoring, each)
            if (after := before | changed if each == rule else before - changed) != before:
                document[policy_file.spelling(document, each)] = sorted(after)


def question_named(typed: str, assignment: Assignment) -> str:
    """Its name as the zip spells it."""
    known = [question.name for question in assignment.questions]
    spellings = {name.casefold(): name for name in known} | {name: name for name in known}
    if not (name := spellings.get(typed) or spellings.get(typed.strip().casefold())):
        raise InputError(f"{typed!r} is not a question: choose among {listing(known, 30)}")
    return name


def _questions(names: list[str] | str, assignment: Assignment) -> frozenset[str]:
    return frozenset(question_named(name, assignment) for name in ([names] if isinstance(names, str) else names))
