"""What a proxy knows of the object behind it."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any, Protocol

from autograder.runtime.wire.bounds import Limit
from autograder.runtime.wire.conversation import Operation

# The only attribute of its own that a proxy has, so that it hides none of the student's.
ATTRIBUTE = "__remote__"


class Requester(Protocol):
    def request(self, operation: Operation, /, *arguments: Any, **keywords: Any) -> Any: ...

    def recall(self, operation: Operation, proxy: Any, *details: str) -> Any: ...

    def call_without_arguments(self, proxy: Any) -> Any: ...

    def note_limit(self, limit: Limit) -> None: ...

    def note_forgery(self) -> None: ...


@dataclass(slots=True)
class Remote:
    link: Requester
    handle: int
    lineage: str  # of its class, or its own if it is a class
    items_taken: int = 0  # from an iterator
    read_ahead: deque[Any] = field(default_factory=deque)


class Remotely:
    """The base of proxies, and of their metaclass."""


def remote(proxy: Any) -> Remote:
    owner: Any = type if issubclass(type(proxy), type) else object
    return owner.__getattribute__(proxy, ATTRIBUTE)


def remote_of(value: Any) -> Remote | None:
    return remote(value) if issubclass(type(value), Remotely) else None
