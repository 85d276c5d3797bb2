"""What `build` tells the kit about the handout. It holds names, and nothing of any solution."""

import json
from dataclasses import asdict, dataclass, field

FILE_NAME = "outline.json"


@dataclass
class Question:
    answers: list[str] = field(default_factory=list)  # the names that the student defines and the tests use
    returning: list[str] = field(default_factory=list)  # those that are functions which return a value
    forbid: list[str] = field(default_factory=list)
    has_hidden_tests: bool = False
    provided_before: int = 0  # how many of the provided names are bound above it


@dataclass
class Handout:
    questions: dict[str, Question] = field(default_factory=dict)  # in the handout's order
    provided_names: list[str] = field(default_factory=list)  # that the handout's own code binds, in order
    provided_modules: list[str] = field(default_factory=list)  # which students do not complete
    provided_digests: list[str] = field(default_factory=list)  # of that code's statements, if a question forbids

    @classmethod
    def parse(cls, data: bytes) -> "Handout":
        fields = json.loads(data)
        questions = {name: Question(**question) for name, question in fields.pop("questions").items()}
        return cls(questions, **fields)

    def serialise(self) -> bytes:
        return (json.dumps(asdict(self), ensure_ascii=False) + "\n").encode()
