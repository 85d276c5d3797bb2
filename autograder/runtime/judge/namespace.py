"""What a sealed test gets in place of the notebook's global variables."""

import builtins
from collections.abc import Iterator
from typing import Any, NamedTuple

from autograder.runtime.judge.link import Link


class _Seen(NamedTuple):
    turn: int
    fingerprint: object
    value: Any


class StandIn(dict[str, Any]):
    """Reads and writes the student's variables, except for names that the judge holds itself.

    `own` are the notebook's imports: `np` means the judge's NumPy, whatever the student did to theirs.
    `answers` are the names that the solution defines: only those may hide a builtin.
    """

    def __init__(self, link: Link, own: dict[str, Any], answers: frozenset[str], has_stalled: bool) -> None:
        super().__init__()
        self._link, self._own, self._answers = link, own, answers
        self._seen: dict[str, _Seen] = {}
        self._is_copy = False
        # For `gradekit`: some of this submission's code has already had to be stopped.
        self.has_stalled = has_stalled

    def copy(self) -> "StandIn":
        """Otter runs each doctest on a copy, so that its assignments stay its own."""
        duplicate = StandIn(self._link, self._own, self._answers, self.has_stalled)
        duplicate._is_copy = True
        return duplicate

    def student_module(self, name: str) -> Any:
        """For `gradekit`: a module as the student's process has it, such as the one that reads its figures."""
        return self._link.request("import", name)

    def __missing__(self, name: str) -> Any:
        if name in self._own:
            return self._own[name]
        if name in vars(builtins) and name not in self._answers:
            raise KeyError(name)
        seen = self._seen.get(name)
        if seen is None or seen.turn != self._link.turn:
            value = self._link.look_up(name)
            # While a variable is unchanged it stays the same object, as it would in one process.
            fingerprint = self._link.fingerprint(value)
            value = seen.value if seen and seen.fingerprint == fingerprint else value
            seen = self._seen[name] = _Seen(self._link.turn, fingerprint, value)
        return seen.value

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def __setitem__(self, name: str, value: Any) -> None:
        if self._is_copy:
            super().__setitem__(name, value)
        else:
            self._link.request("set", name, value)

    def __delitem__(self, name: str) -> None:
        if self._is_copy:
            super().pop(name, None)
        else:
            self._link.request("delete", name)

    def update(self, *others: Any, **values: Any) -> None:
        for name, value in dict(*others, **values).items():
            self[name] = value

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*super().keys(), *self._link.request("names")]))

    def __contains__(self, name: object) -> bool:
        return any(name == known for known in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def keys(self) -> Any:
        return dict.fromkeys(iter(self)).keys()

    def items(self) -> Any:
        return {name: self.get(name) for name in self}.items()

    def values(self) -> Any:
        return [value for _, value in self.items()]
