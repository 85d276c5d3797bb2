"""Turns a value into the nodes and buffers that `codec` describes."""

import contextlib
import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress
from typing import Any

import numpy as np

from autograder.runtime.wire import containers, values
from autograder.runtime.wire.bounds import MOST_BYTES, MOST_DEPTH, MOST_ITEMS, Limit, LimitError, require
from autograder.runtime.wire.conversation import RECORDS
from autograder.runtime.wire.sharing import Entry, SharedValues

Node = list[Any]

_JSON_SCALARS = frozenset({type(None), bool, str, float})
_NUMBERS: dict[type, type] = {bool: np.bool_, int: np.int64, float: np.float64}
_SHORTEST_COLUMN = 128
_MOST_KINDS = 256


class Encoder:
    """Inside a value that a constructor builds, nothing is shared: `link` is false there."""

    def __init__(self, describe: Callable[[Any], Any], is_container: Callable[[type], bool], shared: SharedValues):
        self._describe, self._is_container, self._shared = describe, is_container, shared
        self._unfilled: list[Entry] = []
        self._nested_items = 0
        self.buffers: list[bytes] = []
        self.size = 0

    def message(self, value: Any, *, with_changes: bool) -> list[Node]:
        earlier = list(self._shared.by_number.values()) if with_changes else []
        nodes = [self._each([value], 0, True)]
        for entry in earlier:
            if not entry.is_container:
                nodes[0] += self._change(entry)
            elif entry.has_other_items():
                self._unfilled.append(entry)
        while self._unfilled:  # a level at a time, so that depth costs no recursion
            entries, self._unfilled = self._unfilled, []
            for entry in entries:
                entry.known = containers.items_of(entry.value)
            nodes.append(self._each([tuple(e.number for e in entries), tuple(e.known for e in entries)], 0, True))
        return nodes

    def _each(self, items: Iterable[Any], depth: int, link: bool) -> list[Any]:
        return [
            item
            if type(item) in _JSON_SCALARS or (type(item) is int and item.bit_length() < 64)
            else self._node(type(item), item, depth + 1, link)
            for item in items
        ]

    def _items(self, items: Sequence[Any], depth: int, link: bool) -> list[Any]:
        return self._each(items, depth, link) if len(items) < _SHORTEST_COLUMN else [self._column(items, depth, link)]

    def _node(self, kind: type, value: Any, depth: int, link: bool) -> Node:
        if depth > MOST_DEPTH:
            raise LimitError(Limit.DEPTH)
        if kind is tuple or (kind is list and not link):
            return [kind.__name__, *self._items(value, depth, link)]
        if kind in RECORDS:
            given = bytes(map(operator.is_not, value, RECORDS[kind])).rstrip(b"\0")
            return [kind.__name__, *self._each(value[: len(given)], depth, link)]
        if kind is bytes:
            return self._bytes(value)
        if link and (entry := self._shared.by_id.get(id(value))):
            return ["link", entry.number]
        if kind is frozenset:
            return ["frozenset", *self._items(tuple(value), depth, link)]
        if kind in containers.KINDS:
            return self._container(self._each(containers.shell_of(value), depth, False), value, depth, link)
        if parts := values.split(value):
            if not link or parts[0] not in values.OVERWRITERS:
                return self._each(parts, depth, False)
            node, known = self._built(parts, depth)
            entry = self._shared.add(value)
            entry.known, entry.is_container = known, False
            return ["share", entry.number, node]
        node = ["object", *self._each([self._describe(value)], depth, link)]
        return self._container(node, value, depth, link) if self._is_container(kind) else node

    def _bytes(self, data: bytes) -> Node:
        self.buffers.append(data)
        self.size += len(data)
        require(self.size <= MOST_BYTES, Limit.BYTES)
        return ["bytes", len(data)]

    def _container(self, shell: Node, value: Any, depth: int, link: bool) -> Node:
        if link:
            return ["share", self._share_container(value), shell]
        return ["fill", shell, *self._items(containers.items_of(value), depth, False)]

    def _share_container(self, value: Any) -> int:
        if not (entry := self._shared.by_id.get(id(value))):
            self._unfilled.append(entry := self._shared.add(value))
        return entry.number

    def _built(self, parts: values.Parts, depth: int) -> tuple[Node, tuple[str, bytes]]:
        start = len(self.buffers)
        node = self._each(parts, depth, False)
        return node, (repr(node), b"".join(self.buffers[start:]))

    def _change(self, entry: Entry) -> list[Node]:
        start, size = len(self.buffers), self.size
        if parts := values.split(entry.value):
            node, known = self._built(parts, 0)
            if known != entry.known:
                entry.known = known
                return [["share", entry.number, node]]
        del self.buffers[start:]
        self.size = size
        return []

    def _column(self, items: Sequence[Any], depth: int, link: bool) -> Node:
        """Items are grouped by type, and each group goes into buffers where it can."""
        require(depth <= MOST_DEPTH, Limit.DEPTH)
        kinds = {kind: code for code, kind in enumerate(dict.fromkeys(map(type, items)))}
        if len(kinds) == 1:
            return self._group(type(items[0]), items, depth + 1, link)
        if not 0 < len(kinds) <= _MOST_KINDS:
            return ["#each", *self._each(items, depth, link)]
        codes = bytes(map(kinds.__getitem__, map(type, items)))
        node = ["#mixed", self._bytes(codes)]
        for kind, code in kinds.items():
            chosen = codes.translate(bytes(each == code for each in range(_MOST_KINDS)))
            node.append(self._group(kind, list(compress(items, chosen)), depth + 1, link))
        return node

    def _group(self, kind: type, items: Sequence[Any], depth: int, link: bool) -> Node:
        if kind is str and (text := "\0".join(items)).count("\0") < len(items):
            return ["#texts", self._bytes(text.encode("utf-8", "surrogatepass"))]
        if kind in _NUMBERS:
            with contextlib.suppress(OverflowError):
                return ["#numbers", *self._each([np.array(items, _NUMBERS[kind])], depth, False)]
        elif kind is type(None):
            return ["#none", self._bytes(bytes(len(items)))]
        elif link and kind in containers.SIMPLE.values():
            return ["#shells", kind.__name__, self._column(list(map(self._share_container, items)), depth, False)]
        elif kind is tuple or kind in containers.SIMPLE.values():
            rows = items if kind is tuple else list(map(containers.items_of, items))
            lengths = list(map(len, rows))
            self._nested_items += sum(lengths)
            require(self._nested_items <= MOST_ITEMS, Limit.ITEMS)
            columns = self._column(lengths, depth, False), self._column(list(chain.from_iterable(rows)), depth, link)
            return ["#nested", kind.__name__, *columns]
        elif node := self._built_group(items, depth):
            return node
        return ["#each", *self._each(items, depth, link)]

    def _built_group(self, items: Sequence[Any], depth: int) -> Node | None:
        """Immutable values of one constructor, such as dates: a column for each of its parts."""
        first = values.split(items[0])
        if not first or len(first) == 1 or first[0] in values.OVERWRITERS:
            return None
        if first[0] == "numpy.scalar" and len({item.dtype for item in items}) == 1:
            return ["#scalars", *self._each([np.array(items)], depth, False)]
        rows = list(map(values.split, items))
        if {row and row[0] for row in rows} != {first[0]}:
            return None
        columns = ([row[place] for row in rows if row] for place in range(1, len(first)))
        return ["#built", first[0], *(self._column(column, depth, False) for column in columns)]
