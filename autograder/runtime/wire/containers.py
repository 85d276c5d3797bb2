"""Lists, dicts, sets and their kin, as an empty shell and a row of items.

A shell can be named before it is filled, which lets a container hold itself, and filled again after a change.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Sequence
from itertools import chain
from typing import Any

from autograder.runtime.wire.bounds import Limit, LimitError, require

BASES = (list, OrderedDict, dict, set, deque)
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
    base = _base(container)
    items = base.__iter__(container)
    return tuple(chain(items, base.values(container)) if issubclass(base, dict) else items)


def fill(container: Any, items: Sequence[Any]) -> Any:
    base = _base(container)
    base.clear(container)
    if issubclass(base, dict):
        half = len(items) // 2
        base.update(container, zip(spread(items[:half]), items[half:], strict=True))
    elif base is set:
        base.update(container, spread(items))
    else:
        base.extend(container, items)
    return container


def is_used_locally(container: Any) -> bool:
    """Whether it is of a subclass that reads these very items, and not those that its methods give."""
    kind = type(container)
    return kind not in KINDS and kind.clear is _base(container).clear


def _base(container: Any) -> Any:
    """Whose methods reach the items themselves. A Counter's `update` would count them, and a subclass's do anything."""
    kind = type(container)
    for base in BASES:
        if issubclass(kind, base):
            return base
    raise LimitError(Limit.UNREADABLE)


def spread(keys: Sequence[Any]) -> Sequence[Any]:
    """Refuse keys chosen to collide, which would make a set or dict take quadratic time."""
    if len(keys) > _MOST_EQUAL_HASHES:
        require(max(Counter(map(hash, keys)).values()) <= _MOST_EQUAL_HASHES)
    return keys
