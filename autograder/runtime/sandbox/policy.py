"""The guards as plain data, since the course's environment need not have pyseccomp."""

from dataclasses import dataclass

from autograder.runtime.sandbox.landlock import Features


@dataclass(frozen=True)
class Policy:
    landlock: Features | None
    drop_capabilities: bool
    seccomp_call: int
    student_filter: bytes  # empty for none
    server_filter: bytes
