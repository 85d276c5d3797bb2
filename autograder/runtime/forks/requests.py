"""What the supervisor asks of a warm parent and of the servers below it. Requests are pickled; replies are JSON."""

from dataclasses import dataclass, field
from typing import Any

from autograder.runtime.sandbox.policy import Policy
from autograder.runtime.wire.messages import RunNotebook


@dataclass
class Setup:
    """The first thing that a warm parent is told. It replies with `readable`, once it is warm."""

    for_students: bool
    policy: Policy | None
    preload: list[str]
    draws: bool = False  # a manual question has a figure
    scratch: str = ""
    overlay: str | None = None
    readable: list[str] = field(default_factory=list)


@dataclass
class EndChild:
    """Kill a child's process group. The reply is its exit code, negative for a signal."""

    pid: int


@dataclass
class ServeStudents:
    """Fork a server that forks students."""


@dataclass
class ShareCells:
    """Fork a server that runs these cells and preloads these libraries, and that stops if they cannot be shared."""

    notebook: RunNotebook
    libraries: tuple[str, ...]
    home: str
    memory: int
    seconds: float


@dataclass
class Ping:
    """The reply shows that the server is serving."""


@dataclass
class StartStudent:
    home: str
    memory: int
    disk: int


@dataclass
class ServeJudges:
    """Fork a server that holds the tests, and forks judges."""

    folder: str


@dataclass
class LoadTests:
    tests: dict[str, str]
    score_settings: dict[str, Any]
    imports: list[str]  # statements that give the tests their library names
    answers: list[str]
    modules: list[str]


@dataclass
class AddUp:
    cases: dict[str, list[tuple[bool, str]]]  # by test file: whether each passed, and its message


@dataclass
class ImportLibraries:
    """Answers have turned out to be values of these libraries, so later judges should have them ready."""

    names: set[str]


@dataclass
class StartJudge:
    memory: int
