"""Keeps what a thread left running prints out of the output that a test compares.

Otherwise the score would depend on when that thread got its turn. Threads that the test's own call
sets to work are still heard: those that it starts, and those that were waiting for a job.
"""

import contextlib
import sys
import threading
import traceback
from collections.abc import Iterator
from types import FrameType, ModuleType
from typing import Any

_STREAMS = ("stdout", "stderr")
_WAITING_FOR_A_JOB = {("queue", "get"), ("concurrent.futures.thread", "_worker"), ("multiprocessing.pool", "worker")}
_kept: list[Any] = []  # print() crashes if another thread frees the stream that it is writing to


class _Selective:
    def __init__(self, stream: Any, heard: set[threading.Thread], elsewhere: Any) -> None:
        self.stream, self._heard, self._elsewhere = stream, heard, elsewhere
        _kept.append(self)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream if threading.current_thread() in self._heard else self._elsewhere, name)


@contextlib.contextmanager
def printing_to(elsewhere: Any) -> Iterator[None]:
    if threading.active_count() == 1:
        yield
        return
    frames = sys._current_frames()
    heard = {thread for thread in threading.enumerate() if _is_waiting_for_a_job(frames.get(thread.ident or 0))}
    heard.add(threading.current_thread())
    del frames
    start = threading.Thread.start

    def start_as_its_starter_is(self: threading.Thread) -> None:
        if threading.current_thread() in heard:
            heard.add(self)
        start(self)

    class Redirecting(ModuleType):
        """Tests capture output by assigning to sys.stdout."""

        def __setattr__(self, name: str, value: Any) -> None:
            is_stream = name in _STREAMS and not isinstance(value, _Selective)
            super().__setattr__(name, _Selective(value, heard, elsewhere) if is_stream else value)

    sys.__class__, threading.Thread.start = Redirecting, start_as_its_starter_is  # type: ignore[method-assign]
    try:
        yield
    finally:
        sys.__class__, threading.Thread.start = ModuleType, start  # type: ignore[method-assign]
        for name in _STREAMS:
            if isinstance(stream := getattr(sys, name, None), _Selective):
                setattr(sys, name, stream.stream)


def _is_waiting_for_a_job(frame: FrameType | None) -> bool:
    places = ((f.f_globals.get("__name__"), f.f_code.co_name) for f, _ in traceback.walk_stack(frame)) if frame else ()
    return next((place for place in places if place[0] != "threading"), None) in _WAITING_FOR_A_JOB
