"""Grades pieces of work on this machine. The local pool and each Dask worker use this same class."""

import os
import queue
import threading
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

import msgspec

from autograder.common.errors import GraderError, InputError
from autograder.grading import submission
from autograder.grading.context import Context, Usage
from autograder.grading.restore import restore_cells
from autograder.model.assignment import Question
from autograder.model.limits import Limits
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import Environment
from autograder.runtime.forks.client import own_cores
from autograder.runtime.sandbox.guards import ALL_GUARDS, WAYS_FORWARD, Guards
from autograder.runtime.supervisor.budget import Budget
from autograder.runtime.supervisor.execution import Execution, Stopped
from autograder.runtime.supervisor.workers import WarmParents, Worker
from autograder.runtime.wire.messages import Breaches

_TRIES = 3
Key = TypeVar("Key")


class Grader:
    def __init__(
        self,
        bundle: Bundle,
        environment: Environment,
        modules: list[str],
        guards: Guards = ALL_GUARDS,
        *,
        as_otter: bool = False,
    ) -> None:
        if not hasattr(os, "fork"):
            raise InputError(f"submissions cannot be run on this system. {WAYS_FORWARD}")
        self._bundle, self._guards, self.as_otter = bundle, guards, as_otter
        policy = guards.policy()
        self._new_parents = lambda: WarmParents(self._bundle, environment, policy, modules)
        self._parents = self._new_parents()
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._cancelled = threading.Event()
        self.questions: list[Question] = []
        self.diagnoses = True  # without them, a result's errors are for staff alone

    def __enter__(self) -> "Grader":
        try:
            self.switch_to(self._bundle)
            if self._guards.landlock and self._guards.seccomp:
                worker = self._take_worker()
                self._idle.put(worker)
                self._prove_confinement(worker)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cancelled.set()
        self._dismiss_workers()
        self._parents.close()

    def switch_to(self, bundle: Bundle) -> None:
        """Grade with another zip of the same assignment, without warming up again."""
        self._dismiss_workers()
        self._bundle = bundle
        self._harmless: set[bytes] = set()
        worker = self._take_worker()
        self._idle.put(worker)
        self.questions = list_questions(bundle, worker.descriptions)

    def require_out_of_reach(self, paths: Iterable[Path]) -> None:
        for path in paths if self._guards.landlock else ():
            if root := next((r for r in self._parents.students.readable if path.resolve().is_relative_to(r)), None):
                raise InputError(f"{path} is inside {root}, which submissions may read; move it elsewhere")

    def grade(self, work: Work, limits: Limits) -> Result:
        return self.measure(work, limits)[0]

    def measure(self, work: Work, limits: Limits) -> tuple[Result, Usage | None]:
        """The result and, unless we failed, the time and memory that it took."""
        failed = Result(failure="grading was interrupted")
        for _ in range(_TRIES):
            worker = None
            if self._cancelled.is_set():
                break
            try:
                worker = self._take_worker()
                tested = {question.test: question for question in self.questions if question.test}
                context = Context(worker, self._bundle, tested, limits, self.as_otter, self.diagnoses, self._harmless)
                result = submission.grade_submission(context, restore_cells(self._bundle.manifest, work))
                self._idle.put(worker)
                return result, context.usage
            except Exception as error:  # whatever went wrong on our side, the class goes on
                reason = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
                failed = Result(failure=reason, traceback=traceback.format_exc())
                if worker:
                    worker.close()
        return failed, None

    def grade_all(
        self, works: Iterable[tuple[Key, Work]], limits: Limits, jobs: int | None = None
    ) -> Generator[tuple[Key, Result], None, None]:
        """Results as they arrive. Only a few pieces of work are in memory at a time."""
        jobs = jobs or _usable_cores()
        running: dict[Future[Result], Key] = {}

        def finished() -> Iterator[tuple[Key, Result]]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

        with ThreadPoolExecutor(jobs, initializer=_core_assigner(jobs)) as pool:
            try:
                for key, work in works:
                    running[pool.submit(self.grade, work, limits)] = key
                    if len(running) >= 2 * jobs:
                        yield from finished()
                while running:
                    yield from finished()
            except BaseException:
                self._cancelled.set()
                raise

    def _dismiss_workers(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    def _take_worker(self) -> Worker:
        try:
            return self._idle.get_nowait()
        except queue.Empty:
            with self._lock:
                if self.questions and not self._parents.are_alive:
                    dead, self._parents = self._parents, self._new_parents()
                    dead.close()
            return Worker(self._parents, self._bundle, self._cancelled)

    def _prove_confinement(self, worker: Worker) -> None:
        canary = worker.scratch / "canary"
        canary.touch()
        try:
            with Execution(worker, Limits(), Budget(Limits())) as execution:
                execution.start_self_test(str(canary))
                if not isinstance(report := execution.receive(execution.student), Breaches):
                    raise GraderError("the self-test did not run")
        except (GraderError, Stopped) as error:
            raise InputError(f"cannot confine submissions: {error}. {WAYS_FORWARD}") from None
        if report.actions:
            raise InputError(f"cannot confine submissions: a test process could {report.actions[0]}. {WAYS_FORWARD}")


def list_questions(bundle: Bundle, descriptions: dict[str, dict[str, object]]) -> list[Question]:
    sealed = {entry.name for entry in bundle.entries if entry.sealed}
    questions = [
        msgspec.convert({**description, "test": stem, "sealed": stem in sealed}, Question)
        for stem, description in descriptions.items()
    ]
    if len({question.name for question in questions}) < len(questions):
        raise InputError("the autograder zip cannot be used: two of its test files have the same name inside")
    questions += [Question(e.name, e.manual_points) for e in bundle.entries if e.manual_points is not None]
    order = {entry.name: place for place, entry in enumerate(bundle.entries)}
    return sorted(questions, key=lambda question: order.get(question.name, len(order)))


def _usable_cores() -> int:
    return len(own_cores()) or os.cpu_count() or 1


def _core_assigner(jobs: int) -> Callable[[], None] | None:
    """With a worker for each core, each keeps to its own: a student and its judge take turns hundreds
    of times, and waking another core for each turn costs more than the turn."""
    cores = sorted(own_cores())
    return (lambda: os.sched_setaffinity(0, [cores.pop()])) if jobs == len(cores) else None
