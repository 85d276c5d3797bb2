"""Printing for the user."""

import sys
from typing import TextIO

from autograder.common.text import one_line


def say(text: str, file: TextIO | None = None) -> None:
    stream = file or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(one_line(text).encode(encoding, "replace").decode(encoding), file=stream, flush=True)
