"""Keeps what a thread left running prints out of the output that a test compares.

Otherwise the score would depend on when that thread got its turn. Threads that the test's own call
sets to work are still heard: those that it starts or gives a job to, and those that were waiting on a queue.
"""

import contextlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from typing import Any

_STREAMS = ("stdout", "stderr")
_WAITING_FOR_A_JOB = {("queue", "get"), ("multiprocessing.pool", "worker")}
_kept: list[Any] = []  # print() crashes if another thread frees the stream that it is writing to


class _Selective:
    def __init__(self, stream: Any, heard: set[threading.Thread], elsewhere: Any) -> None:
        self.stream, self._heard, self._elsewhere = stream, heard, elsewhere
        _kept.append(self)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.stream)  # for isinstance()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream if threading.current_thread() in self._heard else self._elsewhere, name)


@contextlib.contextmanager
def printing_to(elsewhere: Any) -> Iterator[None]:
    if threading.active_count() == 1:
        yield
        return
    heard = {threading.current_thread(), *filter(_is_waiting_for_a_job, threading.enumerate())}

    class Redirecting(ModuleType):
        """Tests capture output by assigning to sys.stdout."""

        def __setattr__(self, name: str, value: Any) -> None:
            is_stream = name in _STREAMS and not isinstance(value, _Selective)
            super().__setattr__(name, _Selective(value, heard, elsewhere) if is_stream else value)

    sys.__class__ = Redirecting
    try:
        with _hearing_helpers(heard):
            yield
    finally:
        sys.__class__ = ModuleType
        for name in _STREAMS:
            if isinstance(stream := getattr(sys, name, None), _Selective):
                setattr(sys, name, stream.stream)


@contextlib.contextmanager
def _hearing_helpers(heard: set[threading.Thread]) -> Iterator[None]:
    start, submit = threading.Thread.start, ThreadPoolExecutor.submit

    def start_heard(self: threading.Thread) -> None:
        if threading.current_thread() in heard:
            heard.add(self)
        start(self)

    def submit_heard(self: ThreadPoolExecutor, job: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        is_heard = threading.current_thread() in heard

        def run() -> Any:
            if is_heard:
                heard.add(threading.current_thread())
            return job(*arguments, **keywords)

        return submit(self, run)

    threading.Thread.start, ThreadPoolExecutor.submit = start_heard, submit_heard  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        threading.Thread.start, ThreadPoolExecutor.submit = start, submit  # type: ignore[method-assign]


def _is_waiting_for_a_job(thread: threading.Thread) -> bool:
    frame = sys._current_frames().get(thread.ident or 0)
    places = ((f.f_globals.get("__name__"), f.f_code.co_name) for f, _ in traceback.walk_stack(frame)) if frame else ()
    return next((place for place in places if place[0] != "threading"), None) in _WAITING_FOR_A_JOB
