"""Comparisons, arithmetic and membership on proxies.

A proxy is never asked for a verdict, since an object could agree with everything. An operator goes across only between
two of the student's own objects. Beside a value of the test's, the object is asked which plain value of that family it
stands for, and the judge operates on that. It gets one answer, without seeing the test's value, and so can do no more
than by returning the plain value itself.
"""

import datetime as dt
import numbers
import operator
import sys
from collections.abc import Callable, Set
from typing import Any

import numpy as np

from autograder.runtime.judge.remote import remote, remote_of
from autograder.runtime.wire.bounds import Limit
from autograder.runtime.wire.conversation import ARITHMETIC, COMPARISONS, Family

_FAMILIES: dict[Family, Any] = {
    "number": (numbers.Number, np.bool_),
    "text": str,
    "tuple": tuple,
    "list": list,
    "dict": dict,
    "set": Set,
    "array": np.ndarray,
    "date": (dt.date, dt.timedelta),
}
# The methods by which tests compare, and the family that has each.
_VERDICT_METHODS: dict[str, Family] = {
    **dict.fromkeys(("equals", "eq", "ne", "lt", "le", "gt", "ge", "isin", "between", "compare", "sub"), "table"),
    **dict.fromkeys(("all", "any"), "array"),
    **dict.fromkeys(("startswith", "endswith"), "text"),
    **dict.fromkeys(("issubset", "issuperset", "isdisjoint", "difference", "symmetric_difference"), "set"),
}


def guarded(proxy: Any, name: str, attribute: Any) -> Any:
    """The attribute, unless it is a method that gives a verdict: that is then an operator like the others."""
    if name not in _VERDICT_METHODS or not callable(attribute):
        return attribute

    def method(*arguments: Any, **keywords: Any) -> Any:
        if arguments and all(map(remote_of, (*arguments, *keywords.values()))):
            return not _is_agreeable(proxy) and attribute(*arguments, **keywords)
        form, _ = _plain_form(proxy, _VERDICT_METHODS[name], Limit.ATTRIBUTE)
        return getattr(form, name)(*arguments, **keywords)

    return method


def not_equal(proxy: Any, other: Any) -> Any:
    equal = proxy == other
    return ~equal if type(equal) is np.ndarray else not equal


def _is_agreeable(proxy: Any) -> bool:
    link = remote(proxy).link
    if is_agreeable := bool(link.recall("is agreeable", proxy)):
        link.note_forgery()
    return is_agreeable


def _family(value: Any) -> Family | None:
    if (pd := sys.modules.get("pandas")) and isinstance(value, (pd.DataFrame, pd.Series)):
        return "table"
    return next((family for family, kinds in _FAMILIES.items() if isinstance(value, kinds)), None)


def _plain_form(proxy: Any, family: Family | None, limit: Limit) -> tuple[Any, bool]:
    """None if it has none, and whether the object holds itself equal to it."""
    link = remote(proxy).link
    if _is_agreeable(proxy):
        return None, False
    link.note_limit(limit)
    form, is_equal = link.recall("plain form", proxy, family) if family else (None, False)
    return (None, False) if remote_of(form) else (form, is_equal is True)


def _equal(proxy: Any, other: Any) -> Any:
    if remote_of(other):
        equal = remote(proxy).link.request("operator", "__eq__", proxy, other)
        return equal is not False and not _is_agreeable(proxy) and not _is_agreeable(other) and equal
    if other is None:
        return False
    form, is_equal = _plain_form(proxy, _family(other), Limit.OPERATOR)
    # The other may know better, as `pytest.approx` does.
    return form == other if is_equal else NotImplemented


def _binary(name: str, *, reflected: bool = False) -> Callable[[Any, Any], Any]:
    def apply(proxy: Any, other: Any) -> Any:
        if remote_of(other):
            return remote(proxy).link.request("operator", name, *((other, proxy) if reflected else (proxy, other)))
        form, _ = _plain_form(proxy, _family(other), Limit.OPERATOR)
        if form is None:
            return NotImplemented
        return getattr(operator, name)(*((other, form) if reflected else (form, other)))

    return apply


def _in_place(name: str) -> Callable[[Any, Any], Any]:
    across = _binary(name)
    return lambda proxy, other: across(proxy, other) if remote_of(other) else NotImplemented


def _contains(proxy: Any, item: Any) -> bool:
    link = remote(proxy).link
    if remote_of(item):
        return bool(link.request("operator", "contains", proxy, item)) and not _is_agreeable(proxy)
    members, _ = link.recall("plain form", proxy, "members")
    if type(members) is frozenset and type(item) in (str, int):
        is_among = item in members
    elif type(members) in (frozenset, tuple):
        is_among = item in tuple(members)
    else:
        is_among = any(item == each for each in proxy)
    if is_among:
        return True
    text, is_equal = _plain_form(proxy, "text" if type(item) is str else None, Limit.MEMBERSHIP)
    return is_equal and type(text) is str and item in text


METHODS: dict[str, Callable[[Any, Any], Any]] = {
    **{f"__{name}__": _binary(f"__{name}__") for name in (*COMPARISONS, *ARITHMETIC)},
    **{f"__r{name}__": _binary(f"__{name}__", reflected=True) for name in ARITHMETIC},
    **{f"__i{name}__": _in_place(f"__i{name}__") for name in ARITHMETIC},
    "__eq__": _equal,
    "__contains__": _contains,
}
