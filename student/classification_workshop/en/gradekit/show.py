"""Values as a student would write them: short, and with no `np.float64(…)`."""

import re
import sys
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

_LONGEST = 300
_MOST_ITEMS, _MOST_NUMBERS, _DEEPEST = 12, 24, 4
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}"}


def is_pandas(value: Any, *kinds: str) -> bool:
    """Without importing pandas, which a course may not use."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, kind) for kind in kinds))


def shorten(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def show(value: Any, digits: int = 5) -> str:
    """`digits` are the significant digits of a float, beyond its whole part if that is longer."""
    return shorten(_show(value, digits, 0))


def shape_of(shape: tuple[int, ...]) -> str:
    return " × ".join(map(str, shape))


def _show(value: Any, digits: int, depth: int) -> str:
    def listed(items: Any, count: int) -> str:
        shown = [_show(item, digits, depth + 1) for item in islice(items, _MOST_ITEMS)]
        return ", ".join(shown + ["…"] * (count > _MOST_ITEMS))

    if value is ... or depth > _DEEPEST:
        return "..."
    if is_pandas(value, "DataFrame"):
        return f"DataFrame({shape_of(value.shape)}: {listed(value.columns, value.shape[1])})"
    if is_pandas(value, "Series") or isinstance(value, Mapping):
        pairs = [
            ": ".join(_show(each, digits, depth + 1) for each in pair) for pair in islice(value.items(), _MOST_ITEMS)
        ]
        text = "{" + ", ".join(pairs + ["…"] * (len(value) > _MOST_ITEMS)) + "}"
        return text if isinstance(value, Mapping) else f"Series({text})"
    if isinstance(value, np.ndarray) and value.size > _MOST_NUMBERS:
        return f"array({shape_of(value.shape)})"
    if isinstance(value, (np.ndarray, np.generic)):
        if value.dtype.kind in "mM":
            return str(value)
        value = (value.astype(float) if value.dtype.kind == "f" else value).tolist()
    if is_pandas(value, "Index"):
        value = list(value)
    if brackets := _BRACKETS.get(type(value)):
        items = sorted(value, key=str) if brackets == "{}" else value
        return brackets[0] + listed(items, len(value)) + "," * (brackets == "()" and len(value) == 1) + brackets[1]
    if type(value) is float:
        return repr(float(f"{value:.{max(digits, len(f'{abs(value):.0f}') + 2)}g}"))
    if isinstance(value, str):
        return repr(value[: _LONGEST + 1])
    try:
        text = " ".join(repr(value).split())
    except Exception:  # the student's own __repr__
        text = type(value).__name__
    text = re.sub(r"<function (\S+) at 0x\w+>", r"\1", text)
    return re.sub(r"<(?:\w+\.)*(\w+) object (?:\S+ )?at 0x\w+>", r"\1(…)", text)
