"""Grades on a Dask cluster. Each worker gets the zip once, and keeps its own Grader."""

import asyncio
import contextlib
import logging
import time
import traceback
import uuid
from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from typing import Any, TypeVar

import autograder
from autograder.common.errors import GraderError, InputError
from autograder.common.text import listing
from autograder.model.assignment import Question
from autograder.model.limits import Limits
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import Environment, choose_environment
from autograder.runtime.environment.requirements import read_needs

try:
    import distributed
except ImportError:
    raise InputError("--scheduler needs Dask: install notebook-autograder with its [cluster] extra") from None

_PATIENCE_SECONDS = 300  # for a batch queue to start a worker, or to replace the last one
_ALWAYS_COMPARED = ("numpy", "pandas", "scipy", "scikit-learn", "matplotlib", "ipython", "otter-grader")
Key = TypeVar("Key")


def score_versions(bundle: Bundle, environment: Environment) -> dict[str, str]:
    """The versions on which a score can depend."""
    from packaging.utils import canonicalize_name

    required = [canonicalize_name(each.name) for each in read_needs(bundle, environment.versions).packages]
    versions = {name: environment.versions.get(name, "none") for name in (*_ALWAYS_COMPARED, *required)}
    return versions | {
        "python": environment.versions["python"].rpartition(".")[0],
        "autograder": autograder.__version__,
    }


class _Plugin(distributed.WorkerPlugin):
    """Lives on each worker. One that cannot grade faithfully never offers the resource that tasks ask for."""

    def __init__(
        self, name: str, data: bytes, python: str | None, modules: list[str], versions: dict[str, str], as_otter: bool
    ) -> None:
        self.name, self._data, self._python = name, data, python
        self._modules, self._versions, self._as_otter = modules, versions, as_otter
        self.status: list[Question] | str | None = None

    async def setup(self, worker: Any) -> None:
        self._open = contextlib.ExitStack()
        try:
            questions = await asyncio.to_thread(self._start)
        except (InputError, GraderError) as error:
            self.status = str(error)
            return
        await worker.set_resources(**{self.name: worker.state.nthreads})
        self.status = questions

    async def teardown(self, worker: Any) -> None:
        await asyncio.to_thread(self._open.close)

    def _start(self) -> list[Question]:
        from autograder.grading.grader import Grader

        bundle = Bundle(self._data)
        environment = choose_environment(bundle, self._python, logging.getLogger("distributed.worker").info)
        own = score_versions(bundle, environment)
        if other := [f"{name} {own.get(name)}, not {v}" for name, v in self._versions.items() if own.get(name) != v]:
            raise InputError(f"it has {listing(other)}")
        self.grader = self._open.enter_context(Grader(bundle, environment, self._modules, as_otter=self._as_otter))
        return self.grader.questions


def _status(name: str, dask_worker: Any) -> tuple[Any, int]:
    return getattr(dask_worker.plugins.get(name), "status", None), dask_worker.state.nthreads


def _grade(name: str, work: Work, limits: Limits) -> Result:
    plugin: Any = distributed.get_worker().plugins[name]
    result = plugin.grader.grade(work, limits)
    if result.failure:
        raise GraderError(result.failure, result.traceback)  # so that Dask tries it again, perhaps elsewhere
    return result


class Cluster:
    def __init__(
        self,
        address: str,
        bundle: Bundle,
        environment: Environment,
        python: str | None,
        modules: list[str],
        say: Callable[[str], None],
        *,
        as_otter: bool = False,
    ) -> None:
        self._address, self._say = address, say
        self._plugin = _Plugin(
            f"autograder-{uuid.uuid4().hex}",
            bundle.data,
            python,
            modules,
            score_versions(bundle, environment),
            as_otter,
        )
        self._refusals: dict[str, str] = {}
        self._open = contextlib.ExitStack()
        self.questions: list[Question] = []

    def __enter__(self) -> "Cluster":
        try:
            self._client = self._open.enter_context(distributed.Client(self._address, timeout=15))
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"cannot reach the Dask scheduler at {self._address}: {error}") from None
        try:
            self._open.callback(self._withdraw)
            self._client.register_plugin(self._plugin, name=self._plugin.name)
            self._threads = self._await_workers()
        except BaseException as error:
            self._open.close()
            if isinstance(error, ImportError):
                raise InputError(f"the cluster lacks notebook-autograder ({error}): install it there") from None
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def require_out_of_reach(self, paths: Iterable[Path]) -> None:
        """Nothing runs on this machine."""

    def grade_all(
        self, works: Iterable[tuple[Key, Work]], limits: Limits, jobs: int | None = None
    ) -> Generator[tuple[Key, Result], None, None]:
        running: dict[Any, Key] = {}
        waiting, next_count = iter(works), time.monotonic()
        while True:
            while len(running) < (jobs or 3 * self._threads) and (pair := next(waiting, None)):
                options = {
                    "key": f"grade-{uuid.uuid4().hex}",
                    "resources": {self._plugin.name: 1},
                    "retries": 1,
                }
                running[self._client.submit(_grade, self._plugin.name, pair[1], limits, **options)] = pair[0]
            if not running:
                return
            with contextlib.suppress(TimeoutError):
                distributed.wait(list(running), timeout=5, return_when="FIRST_COMPLETED")
            for future in [each for each in running if each.done()]:
                yield running.pop(future), _outcome(future)
            if time.monotonic() > next_count:
                self._threads, next_count = self._await_workers(), time.monotonic() + 5

    def _await_workers(self) -> int:
        deadline, has_said = time.monotonic() + _PATIENCE_SECONDS, False
        while True:
            try:
                reports = self._client.run(_status, self._plugin.name, on_error="ignore")
            except Exception as error:  # Dask has no one class for a lost scheduler
                raise GraderError(f"the Dask scheduler was lost ({error}); run the command again to resume") from None
            for address, (status, _) in reports.items():
                if isinstance(status, str) and address not in self._refusals:
                    self._refusals[address] = status
                    self._say(f"The worker at {address} refuses to grade: {status}")
            if ready := [(status, threads) for status, threads in reports.values() if isinstance(status, list)]:
                self.questions = ready[0][0]
                return sum(threads for _, threads in ready)
            if reports and reports.keys() <= self._refusals.keys():
                raise InputError(f"every worker refuses to grade: {next(iter(self._refusals.values()))}")
            if time.monotonic() > deadline:
                raise GraderError("the cluster has no worker; start some, and run the command again to resume")
            if not has_said:
                self._say("Waiting for a worker to join the cluster.")
            has_said = True
            time.sleep(0.5)

    def _withdraw(self) -> None:
        with contextlib.suppress(Exception):  # the scheduler may be gone
            self._client.unregister_worker_plugin(self._plugin.name)


def _outcome(future: Any) -> Result:
    try:
        return future.result(timeout=_PATIENCE_SECONDS)
    except Exception as error:
        if isinstance(error, GraderError):
            return Result(failure=error.args[0], traceback=error.args[1])
        return Result(failure=str(error) or type(error).__name__, traceback=traceback.format_exc())
