"""Serves a few students at a time, since nearly all of `pull` and `push` is waiting for the LMS."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

AT_ONCE = 4  # fewer requests than a browser makes to one site
Given = TypeVar("Given")
Made = TypeVar("Made")


@contextlib.contextmanager
def in_parallel(function: Callable[[Given], Made], items: Iterable[Given]) -> Iterator[Iterator[Made]]:
    """The results, in order. On leaving, calls that have begun are finished and the others are dropped."""
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        yield pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)
