"""An assignment's questions and their tests."""

from dataclasses import dataclass, field

from autograder.model.manifest import Manifest, QuestionEntry


@dataclass
class Case:
    hidden: bool
    points: float
    name: str = ""
    failure_message: str = ""
    code: str = ""  # of a public doctest; empty otherwise


@dataclass
class Question:
    name: str
    points: float
    test: str = ""  # the stem of its test file; empty for a manual question
    sealed: bool = False
    cases: list[Case] = field(default_factory=list)

    @property
    def manual(self) -> bool:
        return not self.test


@dataclass
class Assignment:
    name: str
    run: str  # results count only if they were made with this zip, these limits and this environment
    questions: list[Question]
    manifest: Manifest | None = None
    confined: bool = True
    as_otter: bool = False
    points_possible: float | None = None  # Otter's settings: what the whole is worth in the LMS,
    score_threshold: float | None = None  # and the share that earns all of it, below which it earns nothing

    def question(self, name: str) -> Question | None:
        return next((question for question in self.questions if question.name == name), None)

    def described(self, name: str) -> QuestionEntry | None:
        """What `build` recorded of a question. Zips from stock Otter record nothing."""
        return next((entry for entry in self.manifest.questions if entry.name == name), None) if self.manifest else None
