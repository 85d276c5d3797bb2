"""Gives each worker its own pair of fork servers: a nursery for students, and an examiner with the tests."""

import contextlib
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.bundle.archive import Bundle
from autograder.errors import InputError
from autograder.files import write_tree
from autograder.forks.client import ForkServer
from autograder.run import preload
from autograder.run.environment import Environment
from autograder.run.parent import WarmParent


@dataclass
class Worker:
    nursery: ForkServer
    examiner: ForkServer
    scratch: Path
    inherited_memory: int
    cancelled: threading.Event
    descriptions: dict[str, Any]

    def close(self) -> None:
        self.nursery.close()
        self.examiner.close()


class Workforce:
    def __init__(self, bundle: Bundle, environment: Environment, policy: Any, modules: list[str]) -> None:
        self._lock = threading.Lock()
        with contextlib.ExitStack() as started:
            self.students = WarmParent(
                "nursery", environment, policy, modules, draws=bool(bundle.manifest and bundle.manifest.draws)
            )
            started.callback(self.students.close)
            self._judges = WarmParent(
                "examiner", environment, policy, preload.safe_modules(preload.judge_modules(bundle))
            )
            started.pop_all()

    @property
    def is_alive(self) -> bool:
        return self.students.is_alive and self._judges.is_alive

    def new_worker(self, bundle: Bundle, cancelled: threading.Event) -> Worker:
        folder = self._judges.scratch / f"judge-{bundle.digest[:16]}"
        with contextlib.ExitStack() as started:
            with self._lock:
                if not folder.exists():
                    write_tree(folder, bundle.files)
                examiner = self._judges.spawn(folder=str(folder))
                started.callback(examiner.close)
            descriptions = _load_tests(examiner, bundle)
            with self._lock:
                nursery = self.students.spawn()
            started.pop_all()
        return Worker(nursery, examiner, self.students.scratch, self.students.memory, cancelled, descriptions)

    def close(self) -> None:
        self._judges.close()
        self.students.close()


def _load_tests(examiner: ForkServer, bundle: Bundle) -> dict[str, Any]:
    manifest = bundle.manifest if any(entry.sealed for entry in bundle.entries) else None
    reply = examiner.ask(
        "load",
        tests=bundle.tests,
        config=bundle.score_settings,
        imports=manifest.imports if manifest else [],
        answers=manifest.answers if manifest else [],
        test_modules=sorted(preload.test_modules(bundle)) if manifest else [],
    )
    if "problem" in reply:
        raise InputError(f"the autograder zip cannot be used: {reply['problem']}")
    return reply["questions"]
