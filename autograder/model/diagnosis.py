"""Why a question lost points."""

from dataclasses import dataclass


@dataclass
class Diagnosis:
    kind: str
