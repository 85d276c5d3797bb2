"""The folder that `pull` fills: a subfolder for each attempt, and an index of whose each is and when it came."""

from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from autograder.common.errors import InputError
from autograder.lms.interface import Claim
from autograder.model.submission import Submission

INDEX = "pulled.json"
OWN_PREFIX = ".pull-"  # of its lock, and of files that are still arriving
FORMAT = 1


@dataclass
class Attempt:
    submission: Submission  # its `file` is the subfolder
    version: str = ""  # of its files; empty if nothing was handed in
    uploaded: datetime | None = None


@dataclass
class Index:
    address: str
    attempts: list[Attempt] = field(default_factory=list)
    format: int = FORMAT

    def claims(self) -> list[Claim]:
        return [Claim(each.submission, attempt=each.submission.file) for each in self.attempts]

    def to_bytes(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1)


def read_index(data: bytes) -> Index:
    try:
        index = msgspec.json.decode(data, type=Index)
    except msgspec.DecodeError as error:
        raise InputError(f"{INDEX} is damaged ({error}): pull into a new folder") from None
    if index.format != FORMAT:
        raise InputError(f"{INDEX} has format {index.format}: upgrade notebook-autograder to read it")
    return index
