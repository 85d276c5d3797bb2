"""Lists, dicts, sets and their kin, as an empty shell and a row of items.

A shell can be named before it is filled, which lets a container hold itself, and filled again after a change.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Sequence
from itertools import chain
from typing import Any

from autograder.runtime.wire.bounds import require

BASES = (list, dict, set, deque)
# Those whose shell needs nothing but the name.
SIMPLE: dict[str, Any] = {kind.__name__: kind for kind in (list, dict, set, OrderedDict, Counter)}
KINDS = frozenset([*SIMPLE.values(), defaultdict, deque])
_MOST_EQUAL_HASHES = 64


def shell_of(container: Any) -> tuple[Any, ...]:
    kind = type(container)
    if kind is defaultdict:
        return "defaultdict", container.default_factory
    return ("deque", container.maxlen) if kind is deque else ("shell", kind.__name__)


def items_of(container: Any) -> tuple[Any, ...]:
    return tuple(chain(container, container.values()) if issubclass(type(container), dict) else container)


def fill(container: Any, items: Sequence[Any]) -> Any:
    kind = type(container)
    require(issubclass(kind, BASES))
    container.clear()
    if issubclass(kind, dict):
        half = len(items) // 2
        update = OrderedDict.update if issubclass(kind, OrderedDict) else dict.update  # a Counter's would count
        update(container, zip(spread(items[:half]), items[half:], strict=True))
    elif issubclass(kind, set):
        container.update(spread(items))
    else:
        container.extend(items)
    return container


def spread(keys: Sequence[Any]) -> Sequence[Any]:
    """Refuse keys chosen to collide, which would make a set or dict take quadratic time."""
    if len(keys) > _MOST_EQUAL_HASHES:
        require(max(Counter(map(hash, keys)).values()) <= _MOST_EQUAL_HASHES)
    return keys
