"""The values that cross as data, other than containers. There is a module for each library.

`split` names a value's constructor by a tag and gives its parts. `builders` has, for each tag, the constructor and
then the type that each part must have. A library is imported only by a process that meets one of its values.
"""

import functools
from collections.abc import Callable
from typing import Any

from autograder.runtime.wire.values import (
    networkx_values,
    numpy_values,
    pandas_values,
    scipy_values,
    standard_values,
    sympy_values,
    time_values,
)

Parts = tuple[Any, ...]
Builder = tuple[Any, ...]

# By the package of a value's class, which also starts its tags.
_MODULES: dict[str, Any] = {
    "numpy": numpy_values,
    "pandas": pandas_values,
    "scipy": scipy_values,
    "sympy": sympy_values,
    "networkx": networkx_values,
    **dict.fromkeys(("datetime", "zoneinfo", "dateutil", "pytz"), time_values),
}
# For each tag of a mutable value, how to make one value the same as another.
OVERWRITERS: dict[str, Callable[[Any, Any], None]] = {
    tag: overwrite
    for module in (standard_values, numpy_values, pandas_values, scipy_values, sympy_values, networkx_values)
    for tag, overwrite in module.OVERWRITERS.items()
}


def split(value: Any) -> Parts | None:
    kind: Any = type(value)
    return _splitter(kind)(value)


@functools.lru_cache(1024)
def _splitter(kind: type) -> Callable[[Any], Parts | None]:
    # The class of an undefined function of SymPy's has no module, but its base has.
    package = str(kind.__module__ or kind.__mro__[1].__module__).partition(".")[0]
    return _MODULES.get(package, standard_values).split


@functools.lru_cache(1024)
def builder(tag: str) -> Builder:
    return _MODULES.get(tag.partition(".")[0], standard_values).builders()[tag]
