"""Builds a value from the nodes and buffers that `codec` describes. They may come from a hostile process."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

from autograder.runtime.wire import containers, values
from autograder.runtime.wire.bounds import ITEMS_PER_CONTAINER, MOST_DEPTH, MOST_ITEMS, Limit, LimitError, require
from autograder.runtime.wire.conversation import RECORD_BUILDERS
from autograder.runtime.wire.sharing import SharedValues

_SCALARS = frozenset({type(None), bool, str, float, int})


class Decoder:
    """Constructors may copy their parts, so no part can be a link: a short message cannot become a large value."""

    def __init__(self, resolve: Callable[[Any], Any], shared: SharedValues, buffers: memoryview) -> None:
        self._resolve, self._shared, self._buffers = resolve, shared, buffers
        self._position = self._item_count = 0

    def message(self, first: list[Any], *rounds: list[Any]) -> Any:
        value = self._each(first, 0, True)[0]
        for nodes in rounds:
            numbers, rows = self._each(nodes, 0, True)
            require(type(numbers) is type(rows) is tuple)
            for number, items in zip(numbers, rows, strict=True):
                entry = self._shared.by_number[number]
                require(entry.is_container and type(items) is tuple)
                entry.known = containers.items_of(containers.fill(entry.value, items))
        return value

    def _each(self, nodes: list[Any], depth: int, link: bool) -> list[Any]:
        return [node if type(node) in _SCALARS else self._node(node, depth + 1, link) for node in nodes]

    def _items(self, nodes: list[Any], depth: int, link: bool) -> list[Any]:
        if len(nodes) == 1 and type(nodes[0]) is list and nodes[0][0].startswith("#"):
            return self._column(nodes[0], depth, link)
        return self._each(nodes, depth, link)

    def _node(self, node: Any, depth: int, link: bool) -> Any:
        if type(node) is not list or depth > MOST_DEPTH:
            raise LimitError(Limit.DEPTH if type(node) is list else Limit.UNREADABLE)
        tag, *parts = node
        if tag == "tuple":
            return tuple(self._items(parts, depth, link))
        if tag in RECORD_BUILDERS:
            return _build(RECORD_BUILDERS[tag], self._each(parts, depth, link))
        if tag == "bytes":
            return self._take(*parts)
        if tag == "object":
            return self._resolve(*self._each(parts, depth, link))
        if tag == "share" and link:
            return self._share(*parts, depth=depth)
        if tag == "link" and link:
            return self._shared.by_number[parts[0]].value
        if tag == "list":
            return self._items(parts, depth, link)
        if tag == "frozenset":
            return frozenset(containers.spread(self._items(parts, depth, link)))
        if tag == "fill":
            return containers.fill(self._node(parts[0], depth + 1, False), self._items(parts[1:], depth, link))
        builder = values.builder(tag)
        require(len(parts) + 1 == len(builder))
        return _build(builder, self._each(parts, depth, False))

    def _take(self, size: int) -> bytes:
        start = self._position
        require(type(size) is int and 0 <= size <= len(self._buffers) - start)
        self._position += size
        return bytes(self._buffers[start : self._position])

    def _share(self, number: int, node: list[Any], *, depth: int) -> Any:
        require(type(number) is int)
        start, entry = self._position, self._shared.by_number.get(number)
        value = self._node(node, depth + 1, False)
        if node[0] not in values.OVERWRITERS:
            require(entry is None and issubclass(type(value), containers.BASES))
            return self._shared.add(value, number).value
        if entry is None:
            entry = self._shared.add(value, number)
        else:
            require(type(entry.value) is type(value), Limit.CHANGE)
            values.OVERWRITERS[node[0]](entry.value, value)
        entry.known, entry.is_container = (repr(node), bytes(self._buffers[start : self._position])), False
        return entry.value

    def _count(self, items: int) -> None:
        self._item_count += items
        require(self._item_count <= MOST_ITEMS, Limit.ITEMS)

    def _column(self, node: Any, depth: int, link: bool) -> list[Any]:
        require(depth <= MOST_DEPTH, Limit.DEPTH)
        depth += 1
        match node:
            case ["#each", *nodes]:
                return self._each(nodes, depth, link)
            case ["#mixed", ["bytes", size], *groups]:
                codes = self._take(size)
                readers = [iter(self._column(group, depth, link)) for group in groups]
                return list(map(next, map(readers.__getitem__, codes)))
            case ["#none", ["bytes", size]]:
                self._count(len(self._take(size)))
                return [None] * size
            case ["#texts", ["bytes", size]]:
                data = self._take(size)
                self._count(data.count(0) + 1)
                return data.decode("utf-8", "surrogatepass").split("\0")
            case ["#numbers" | "#scalars" as tag, ["numpy.array", *_] as inner]:
                array = self._node(inner, depth, False)
                require(array.ndim == 1)
                self._count(len(array))
                return array.tolist() if tag == "#numbers" else list(array)
            case ["#shells", name, numbers] if link:
                return self._shells(containers.SIMPLE[name], self._column(numbers, depth, False))
            case ["#nested", name, lengths, items]:
                return self._nested(name, self._column(lengths, depth, False), self._column(items, depth, link))
            case ["#built", tag, *inner]:
                build, *kinds = values.builder(tag)
                columns = [self._column(each, depth, False) for each in inner]
                for column, kind in zip(columns, kinds, strict=True):
                    require(all(issubclass(found, kind) for found in set(map(type, column))))
                require(tag not in values.OVERWRITERS)
                return list(map(build, *columns))
        raise LimitError(Limit.UNREADABLE)

    def _shells(self, kind: type, numbers: list[Any]) -> list[Any]:
        require(set(map(type, numbers)) <= {int})
        known, add = self._shared.by_number, self._shared.add
        self._count(ITEMS_PER_CONTAINER * len(set(numbers) - known.keys()))
        return [(known.get(number) or add(kind(), number)).value for number in numbers]

    def _nested(self, name: str, lengths: list[Any], items: list[Any]) -> list[Any]:
        require(set(map(type, lengths)) <= {int} and min(lengths, default=0) >= 0 and sum(lengths) == len(items))
        rows = (items[start:end] for start, end in pairwise(accumulate(lengths, initial=0)))
        if name == "tuple":
            return list(map(tuple, rows))
        self._count(ITEMS_PER_CONTAINER * len(lengths))
        return [containers.fill(containers.SIMPLE[name](), row) for row in rows]


def _build(builder: values.Builder, parts: list[Any]) -> Any:
    build, *kinds = builder
    # By type, since a proxy can claim any `__class__`.
    if len(parts) > len(kinds) or not all(map(issubclass, map(type, parts), kinds)):
        raise LimitError(Limit.UNREADABLE)
    return build(*parts)
