"""Measures what a submission's processes use."""

import contextlib
import os
import sys
import time
from dataclasses import dataclass

import psutil

from autograder.model.limits import Limits
from autograder.model.result import Cause
from autograder.runtime.sandbox import disk

_LONGEST_TICK = 0.5  # a longer gap means that we were suspended, not that the student was slow
_LEAST_CHARGE = 1 / 50  # of the time on the clock, so that even a starved process ends


@dataclass
class _Usage:
    cpu: float = 0
    memory: int = 0
    threads: int = 0
    runnable: bool = False


class Watch:
    def __init__(self, leader: int, home: str, limits: Limits, inherited_memory: int) -> None:
        self._leader, self._home, self._limits = leader, home, limits
        self._most_memory = limits.memory + inherited_memory
        self._processes: dict[int, psutil.Process] = {}
        self._cpu = self._queued = 0.0
        self._last_tick = self._next_disk_check = time.monotonic()
        self.has_forked = False
        self.judge: int | None = None
        self.peak_memory = 0

    def members(self) -> list[int]:
        if not self.has_forked:
            return [self._leader]
        return [pid for pid in psutil.pids() if _group_of(pid) == self._leader]

    def has_room_to_fork(self) -> bool:
        self.has_forked = True
        members = self.members()
        return len(members) < self._limits.processes and sum(map(self._threads, members)) < self._limits.threads

    def leader_is_dead(self) -> bool:
        try:
            return self._process(self._leader).status() == psutil.STATUS_ZOMBIE
        except psutil.Error:
            return True

    def tick(self, *, is_waiting_for_us: bool) -> tuple[float, Cause | None]:
        """The seconds to charge since the last tick, and the limit that is now exceeded, if any.

        Time spent waiting for a core is free, so that a busy machine cannot cause a time-out.
        Computing and sleeping are charged.
        """
        members = self.members()
        student, judge = self._usage(members), self._usage([self.judge] if self.judge else [])
        now, cpu = time.monotonic(), student.cpu + judge.cpu
        elapsed = min(now - self._last_tick, _LONGEST_TICK)
        computed = min(elapsed, max(cpu - self._cpu, elapsed * _LEAST_CHARGE))
        self._last_tick, self._cpu = now, cpu
        self.peak_memory = max(self.peak_memory, student.memory)
        queued, self._queued = self._queued, sum(map(_seconds_queued, filter(None, (self._leader, self.judge))))
        is_asleep = not (student.runnable or judge.runnable or is_waiting_for_us)
        charge = max(computed, elapsed - (self._queued - queued)) if is_asleep else computed
        return charge, self._exceeded(members, student)

    def background_is_to_blame(self, cause: Cause) -> bool:
        """Whether other threads and processes, rather than the notebook's own, are using the most."""
        members = self.members()
        everything = self._usage(members)
        if cause == "memory":
            return everything.memory > 2 * self._usage([self._leader]).memory
        with contextlib.suppress(psutil.Error, StopIteration):
            main = next(t for t in self._process(self._leader).threads() if t.id == self._leader)
            return everything.threads > 1 and everything.cpu > 2.5 * (main.user_time + main.system_time) + 0.5
        return False

    def _exceeded(self, members: list[int], usage: _Usage) -> Cause | None:
        if len(members) > 2 * self._limits.processes:  # only without the sandbox, whose broker is exact
            return "processes"
        if usage.memory > self._most_memory and self._unshared_memory(members) > self._most_memory:
            return "memory"
        started = time.monotonic()
        if started >= self._next_disk_check:
            room = self._limits.disk - sum(map(disk.unlinked_bytes, members))
            if disk.folder_exceeds(self._home, room):
                return "disk"
            self._next_disk_check = started + min(20 * (time.monotonic() - started), 0.25)
        return None

    def _unshared_memory(self, members: list[int]) -> int:
        total = 0
        for pid in members:
            with contextlib.suppress(psutil.Error):
                memory = self._process(pid).memory_full_info()
                total += memory.pss if sys.platform == "linux" else memory.uss
        return total

    def _usage(self, pids: list[int]) -> _Usage:
        usage = _Usage()
        for pid in pids:
            with contextlib.suppress(psutil.Error):
                process = self._process(pid)
                with process.oneshot():
                    threads = process.num_threads()
                    usage.cpu += sum(process.cpu_times()[:4])
                    usage.memory += process.memory_info().rss
                    usage.threads += threads
                    usage.runnable |= _is_runnable(process) or (threads > 1 and _has_runnable_thread(process))
        return usage

    def _threads(self, pid: int) -> int:
        try:
            return self._process(pid).num_threads()
        except psutil.Error:
            return 0

    def _process(self, pid: int) -> psutil.Process:
        if pid not in self._processes:
            self._processes[pid] = psutil.Process(pid)
        return self._processes[pid]


def _group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None


def _seconds_queued(pid: int) -> float:
    try:
        with open(f"/proc/{pid}/schedstat", "rb") as file:
            return int(file.read().split()[1]) / 1e9
    except OSError:
        return 0


def _is_runnable(process: psutil.Process) -> bool:
    return process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


def _has_runnable_thread(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return sys.platform == "linux" and any(_is_runnable(psutil.Process(t.id)) for t in process.threads())
    return False
