"""One run of a submission: its process, its judge, and the supervision of both.

Everything that arrives from the student's process is bounded, and is read without ever blocking,
so the deadlines stay ours.
"""

import contextlib
import os
import select
import shutil
import signal
import socket
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, get_args

import msgspec

from autograder.common.errors import GraderError
from autograder.common.files import remove_tree, write_tree
from autograder.model.limits import Limits
from autograder.model.result import Cause
from autograder.runtime.forks.requests import EndChild, StartStudent
from autograder.runtime.sandbox import notifications, syscalls
from autograder.runtime.sandbox.broker import Broker
from autograder.runtime.supervisor.budget import Budget
from autograder.runtime.supervisor.plan import Plan
from autograder.runtime.supervisor.watch import Watch
from autograder.runtime.supervisor.workers import Judge, StudentServer, Worker
from autograder.runtime.wire.frames import WireError, receive_json, take_frame
from autograder.runtime.wire.messages import (
    PROGRESS,
    JudgeCases,
    Report,
    SelfTest,
    Unsupported,
    order_frame,
    send_order,
)

_TICK_SECONDS = 0.1
_MOST_MESSAGE_BYTES = 8 * 2**20
_DECLARED_CAUSES: tuple[Cause, ...] = ("memory", "disk", "output")
_REPORTS = {kind.__name__: kind for kind in get_args(Report)}


@dataclass(frozen=True)
class Place:
    cell: int = 0
    statement: int = 0  # 0 stands for the whole cell
    line: int = 0


class Stopped(Exception):
    def __init__(self, cause: Cause, place: Place, *, in_background: bool = False) -> None:
        super().__init__(f"a process was stopped ({cause})")
        self.cause, self.place, self.in_background = cause, place, in_background


class Execution:
    def __init__(self, worker: Worker, limits: Limits, budget: Budget, *, per_statement: bool = False) -> None:
        self._worker, self._limits, self._budget, self._per_statement = worker, limits, budget, per_statement
        self._resources = contextlib.ExitStack()
        self._poll = select.poll()
        self._inboxes: dict[socket.socket, bytearray] = {}
        self._outbox = bytearray()
        self._student_pid = 0
        self._judge: Judge | None = None
        self._reuses_judge = False
        self._listener: int | None = None
        self._forked_at: Place | None = None
        self._reports_refusal = True
        self.question: str | None = None  # whose time is running, if not a cell's

    def __enter__(self) -> "Execution":
        return self

    def __exit__(self, *_: object) -> None:
        with self._resources:
            for group in filter(None, (self._student_pid, self._judge.pid if self._judge else 0)):
                with contextlib.suppress(OSError):
                    os.killpg(group, signal.SIGKILL)  # side by side, and even if their server has stopped
            if self._student_pid:
                self._students.ask(EndChild(self._student_pid))
            if self._judge:
                self._worker.end_judge(self._judge)

    def start_notebook(self, plan: Plan, skipped: set[tuple[int, int]], last_cell: int) -> None:
        students = self._worker.student_server(plan, self._limits)
        cells = [cell for cell in plan.notebook.cells[students.cells_done :] if cell.number <= last_cell]
        limits = self._start(students, plan.files)
        self.tell_student(
            replace(plan.notebook, cells=cells, limits=limits, skipped=skipped | students.statements_done)
        )

    def start_self_test(self, canary: str) -> None:
        self._start(self._worker.student_server(None, self._limits), {})
        self._reports_refusal = False  # being refused is the point
        self.tell_student(SelfTest(canary))

    def _start(self, students: StudentServer, files: dict[str, bytes]) -> Limits:
        self._students, home = students.server, students.home
        home.mkdir(0o700)  # fails if anything is left of the last submission
        self._resources.callback(remove_tree, home)
        write_tree(home / "work", files)
        limits = replace(self._limits, disk=self._limits.disk + sum(len(data) + 4096 for data in files.values()))
        self._progress = self._resources.enter_context(tempfile.TemporaryFile(dir=self._worker.scratch))  # noqa: SIM115
        self.student, theirs = self._pair()
        self._judge_end, student_end = self._pair()
        with theirs, student_end:
            given = (theirs.fileno(), student_end.fileno(), self._progress.fileno())
            pid = self._students.ask(StartStudent(str(home), limits.memory, limits.disk), given)
        self._student_pid, self._broker = pid, Broker(pid, str(home))
        self._await_confinement()
        self.watch = Watch(pid, str(home), limits, self._worker.inherited_memory)
        self.watch.has_forked = self._listener is None
        self._next_tick = time.monotonic() + _TICK_SECONDS
        self._listen_to(self.student)
        return limits

    def tell_student(self, order: object) -> None:
        self._outbox += order_frame(order)
        self._flush()

    def tell_judge(self, order: JudgeCases) -> None:
        descriptors = []
        if self._judge is None:
            self._judge = self._worker.take_judge(self._limits, may_be_used=self._reuses_judge)
            self.judge, self.watch.judge = self._judge.control, self._judge.pid
            self._listen_to(self.judge)
            descriptors.append(self._judge_end.fileno())
        with self._judge_end:
            send_order(self.judge, order, descriptors)

    @contextlib.contextmanager
    def judge_reused(self) -> Iterator[None]:
        """A judge that is first needed in here may have served other runs, so what it says must change no score."""
        self._reuses_judge = self._judge is None
        yield
        if self._reuses_judge and self._judge and not self._inboxes[self.judge]:
            self._worker.spare_judge, self._judge = self._judge, None

    def receive(self, sender: socket.socket) -> Report:
        """The sender's next message. Raises Stopped if the submission dies or meets a limit first."""
        while True:
            if time.monotonic() >= self._next_tick:
                self._tick()
            if self._broker.unsupported and self._reports_refusal:
                self._reports_refusal = False
                return Unsupported(self._broker.unsupported)
            try:
                payload = take_frame(self._inboxes[sender], _MOST_MESSAGE_BYTES)
                if payload is not None:
                    kind, fields = msgspec.json.decode(payload, type=tuple[str, msgspec.Raw])
                    return msgspec.json.decode(fields, type=_REPORTS[kind])
            except (WireError, KeyError, ValueError, RecursionError, msgspec.DecodeError):
                raise self.stopped("crash") from None
            self._wait()

    def stopped(self, cause: Cause) -> Stopped:
        if self._forked_at and cause not in ("crash", "exit") and self.watch.background_is_to_blame(cause):
            return Stopped(cause, self._forked_at, in_background=self._forked_at != self.place() or bool(self.question))
        return Stopped(cause, self.place())

    def died(self) -> Stopped:
        """Find out why the student's process stopped answering."""
        pid, self._student_pid = self._student_pid, 0
        was_dead = self._await_death()
        code = self._students.ask(EndChild(pid))
        if not os.fstat(self._progress.fileno()).st_size:
            raise GraderError("the submission's process ended before its first cell")
        declared = self._read_progress()[3].rstrip(b"\0").decode(errors="replace")
        if code == -signal.SIGKILL and was_dead and self._listener is not None and not self._broker.has_sent_kill:
            raise GraderError("the submission's process was killed from outside; is the machine out of memory?")
        cause: Cause = "disk" if code == -signal.SIGXFSZ else "crash" if code < 0 else "exit"
        return Stopped(next((each for each in _DECLARED_CAUSES if each == declared), cause), self.place())

    def place(self) -> Place:
        return Place(*self._read_progress()[:3])

    def require_silence(self) -> None:
        """While it answers the judge, a student's process has nothing to tell us."""
        with contextlib.suppress(OSError):
            self._inboxes[self.student] += self.student.recv(1, socket.MSG_DONTWAIT)
        if self._inboxes[self.student]:
            raise self.stopped("crash")

    def require_free_disk(self) -> None:
        """An error that came from our own full disk must not cost the student."""
        if shutil.disk_usage(self._worker.scratch).free < 2**20:
            raise GraderError(f"the disk that holds {self._worker.scratch.parent} is full")

    def _await_death(self) -> bool:
        # Its descriptors close a moment before it has an exit status.
        deadline = time.monotonic() + 1
        while not (dead := self.watch.leader_is_dead()) and time.monotonic() < deadline:
            time.sleep(0.002)
        return dead

    def _read_progress(self) -> tuple[Any, ...]:
        return PROGRESS.unpack(os.pread(self._progress.fileno(), PROGRESS.size, 0).ljust(PROGRESS.size, b"\0"))

    def _await_confinement(self) -> None:
        # No student code has run yet, so this much can be trusted.
        marker, descriptors, _, _ = socket.recv_fds(self.student, 1, 1)
        if marker != b"+":
            reason = receive_json(self.student) if marker else "it died"
            raise GraderError(f"a process could not be confined: {reason}")
        for self._listener in descriptors:
            self._resources.callback(os.close, self._listener)
            self._poll.register(self._listener, select.POLLIN)

    def _pair(self) -> tuple[socket.socket, socket.socket]:
        first, second = socket.socketpair()
        return self._resources.enter_context(first), self._resources.enter_context(second)

    def _listen_to(self, connection: socket.socket) -> None:
        self._inboxes[connection] = bytearray()
        self._poll.register(connection, select.POLLIN)

    def _flush(self) -> None:
        with contextlib.suppress(OSError):  # a full pipe is tried again, and a dead reader is noticed elsewhere
            del self._outbox[: self.student.send(self._outbox, socket.MSG_DONTWAIT)]
        self._poll.modify(self.student, select.POLLIN | (select.POLLOUT if self._outbox else 0))

    def _wait(self) -> None:
        ready = dict(self._poll.poll(max(0, self._next_tick - time.monotonic()) * 1000))
        if self._listener is not None and ready.get(self._listener, 0) & select.POLLIN:
            self._decide(self._listener)
        if self._outbox:
            self._flush()
        # The judge first: a verdict that it has already reached stands, even if the student then dies.
        for connection, inbox in reversed(self._inboxes.items()):
            if ready.get(connection.fileno(), 0) & ~select.POLLOUT:
                data = b""
                with contextlib.suppress(ConnectionError):
                    data = connection.recv(2**16)
                if not data and connection is not self.student:
                    raise GraderError("the judge process stopped")
                if not data:
                    raise self.died()
                inbox += data
                if len(inbox) > 2 * _MOST_MESSAGE_BYTES:
                    raise self.stopped("output")
                return

    def _decide(self, listener: int) -> None:
        call = notifications.receive(listener)
        if call is None or not self._student_pid:
            return
        if call.name in syscalls.FORKS:
            if not self.watch.has_room_to_fork():
                raise self.stopped("processes")
            self._forked_at = None if self.question else self.place()
        self._broker.answer(call)

    def _has_unread_message(self) -> bool:
        return any(self._inboxes.values()) or bool(self._poll.poll(0))

    def _tick(self) -> None:
        if self._worker.cancelled.is_set():
            raise GraderError("grading was interrupted")
        seconds, cause = self.watch.tick(is_waiting_for_us=self._has_unread_message())
        place = self.place()
        step = self.question or (place.cell, place.statement if self._per_statement else 0)
        if cause := self._budget.charge(step, seconds) or cause:
            raise self.stopped(cause)
        # Its children can keep its sockets open after it has died.
        if self.watch.has_forked and self.watch.leader_is_dead():
            raise self.died()
        self._next_tick = time.monotonic() + _TICK_SECONDS
