"""The mutable values of which the judge and the student's process each hold a copy.

Both sides know a copy by the same number. A second mention of the value is only that number, and a change on one
side is repeated on the other, so that aliases, cycles and changes in place are what they would be in one process.
"""

import operator
import sys
from dataclasses import dataclass
from typing import Any

from autograder.runtime.wire import containers

# Looking for changes takes time at each request. Effort is counted in rough microseconds.
_MOST_SAVED_EFFORT = 20_000
_EFFORT_PER_REQUEST = 50
_ITEMS_PER_EFFORT, _BYTES_PER_EFFORT = 25, 200
_EFFORT_PER_ARRAY, _EFFORT_PER_PART = 10, 70  # a table has a few parts for each column


@dataclass(slots=True)
class Entry:
    number: int
    value: Any
    # As the other side has it: a container's items, or another value's encoded node and buffers.
    known: tuple[Any, ...] = ()
    is_container: bool = True

    def has_other_items(self) -> bool:
        items = containers.items_of(self.value)
        return len(items) != len(self.known) or any(map(operator.is_not, items, self.known))

    def effort(self) -> int:
        if self.is_container:
            return 1 + len(self.known) // _ITEMS_PER_EFFORT
        node, buffers = self.known
        parts = node.count("[") - 2  # besides the two of a plain array
        return _EFFORT_PER_ARRAY + _EFFORT_PER_PART * parts + len(buffers) // _BYTES_PER_EFFORT


class SharedValues:
    def __init__(self) -> None:
        self.by_number: dict[int, Entry] = {}
        self.by_id: dict[int, Entry] = {}
        self.was_reset = False  # and the other side has yet to hear of it
        self._next_number = 0
        self._saved_effort = _MOST_SAVED_EFFORT

    def add(self, value: Any, number: int | None = None) -> Entry:
        entry = Entry(self._next_number if number is None else number, value)
        self._next_number = max(self._next_number, entry.number + 1)
        self.by_number[entry.number] = self.by_id[id(value)] = entry
        return entry

    def forget(self, number: int) -> None:
        if entry := self.by_number.pop(number, None):
            self.by_id.pop(id(entry.value), None)

    def forget_unused(self) -> list[int]:
        """Of the values that nothing else in this process holds. A container comes before its items, and frees them."""
        unused = []
        for number in list(self.by_number):
            if sys.getrefcount(self.by_number[number].value) <= 2:  # the entry's, and this call's
                self.forget(number)
                unused.append(number)
        return unused

    def clear(self) -> None:
        self.by_number.clear()
        self.by_id.clear()

    def reset(self) -> None:
        """Make every copy independent, on both sides."""
        self.clear()
        self.was_reset, self._saved_effort = True, _MOST_SAVED_EFFORT

    def keep_if_affordable(self) -> None:
        """Before a request. A test that holds a large value and makes many calls must not pay for it at each one.

        All go or none, since a container that was kept would show stale items.
        """
        entries = self.by_number.values()
        left = min(self._saved_effort + _EFFORT_PER_REQUEST, _MOST_SAVED_EFFORT) - sum(map(Entry.effort, entries))
        # A student's subclass has methods that run on the other side, so its copy has to follow whatever it costs.
        if left < 0 and not any(each.is_container and containers.is_used_locally(each.value) for each in entries):
            self.clear()
            self.was_reset = True
        else:
            self._saved_effort = max(left, 0)
