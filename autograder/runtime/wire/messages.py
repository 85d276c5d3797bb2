"""What the supervisor, a student's process and its judge say to each other during a run.

Orders come from the supervisor, which is trusted, so they are pickled. Reports go the other way as JSON,
and the supervisor checks each one against its record before it uses it.
"""

import io
import json
import pickle
import socket
import struct
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.model.limits import Limits
from autograder.model.result import CellError, Outcome, Output
from autograder.runtime.wire.frames import frame, receive_frame

# In a file that outlives the student's process: its cell, statement and line, and the limit that it has met, if any.
PROGRESS = struct.Struct("<iii12s")
_MOST_DESCRIPTORS = 4


@dataclass
class PlannedCell:
    number: int  # from 1; 0 for imports that are run ahead of the cells that hold them
    source: str
    checks: list[str]  # the tests to run after it
    shown: bool = False  # a person will look at its outputs


@dataclass
class RunNotebook:
    """The first order that a student's process gets."""

    cells: list[PlannedCell]
    seed: int | None  # Otter's, set before each cell
    seed_variable: str | None
    provide_grader: bool
    datasets: list[str]
    limits: Limits = field(default_factory=Limits)
    skipped: set[tuple[int, int]] = field(default_factory=set)  # a cell, and a statement or 0 for all of it
    keeps_going: bool = False  # after a statement raises, the rest of its cell still runs


@dataclass
class Resume:
    """Go on with the notebook."""


@dataclass
class AnswerJudge:
    """Serve the judge until it has finished with this question."""

    test: str


@dataclass
class Seal:
    """What a sealed test has in the judge, and so must have beside the real objects too."""

    imports: list[str]
    answers: list[str]
    files: dict[str, bytes]
    bytecode: dict[str, bytes]  # of the zip's modules, by the name of each one's file
    has_stalled: bool


@dataclass
class RunCases:
    """Run these cases on the real objects, and report an outcome for each."""

    test: str
    cases: list[int]
    source: str
    seal: Seal | None = None
    compiled: bytes = b""
    is_judged_later: bool = False  # so the variables that it reads must be kept


@dataclass
class JudgeCases:
    """To the judge: run these cases, and report an outcome for each. A run's first brings the student's socket."""

    test: str
    cases: list[int]
    has_stalled: bool


@dataclass
class SelfTest:
    """Try what confinement must forbid."""

    canary: str


@dataclass
class Check:
    """The notebook has reached `grader.check`, and waits."""

    test: str


@dataclass
class End:
    """The notebook has ended, and waits."""

    rebound: list[str] = field(default_factory=list)  # tests whose variables have been assigned again since


@dataclass
class Unsupported:
    """The notebook needed something that works in Jupyter, and that we cannot safely give."""

    feature: str


@dataclass
class Disconnected:
    """From the judge: the student's process no longer answers."""


@dataclass
class Breaches:
    """What the self-test was able to do."""

    actions: list[str]


Report = Check | End | Unsupported | Disconnected | Breaches | Outcome | CellError | Output


class _OrderReader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """Without an import, which could find a submission's own `autograder.py`."""
        return getattr(sys.modules[module], name)


def order_frame(order: object) -> bytes:
    return frame(pickle.dumps(order))


def send_order(link: socket.socket, order: object, descriptors: Sequence[int]) -> None:
    """For `receive_order_with_descriptors`."""
    socket.send_fds(link, [b"!"], descriptors)
    link.sendall(order_frame(order))


def receive_order_with_descriptors(link: socket.socket) -> tuple[Any, list[int]]:
    descriptors = socket.recv_fds(link, 1, _MOST_DESCRIPTORS)[1]
    return receive_order(link), descriptors


def receive_order(link: socket.socket) -> Any:
    return _OrderReader(io.BytesIO(receive_frame(link))).load()


def send_report(link: socket.socket, report: Report) -> None:
    link.sendall(frame(json.dumps([type(report).__name__, report], default=vars).encode()))
