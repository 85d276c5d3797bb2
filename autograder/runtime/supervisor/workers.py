"""Gives each worker its own fork servers: nurseries for students, and an examiner with the tests."""

import contextlib
import re
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.common.errors import GraderError, InputError
from autograder.common.files import remove_tree, write_tree
from autograder.model.limits import Limits
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import Environment
from autograder.runtime.forks.client import ForkServer
from autograder.runtime.supervisor import plan, preload
from autograder.runtime.supervisor.parent import WarmParent

_USUAL_NAMES = {"np": "numpy", "numpy": "numpy", "pd": "pandas", "pandas": "pandas", "math": "math", "re": "re"}


@dataclass
class Nursery:
    server: ForkServer
    home: Path  # the same path for each of its students in turn, since the opening cells may have noted it
    cells_done: int = 0


class Worker:
    def __init__(self, students: WarmParent, examiner: ForkServer, bundle: Bundle, cancelled: threading.Event) -> None:
        self._students, self._bundle = students, bundle
        self.examiner, self.cancelled, self.scratch = examiner, cancelled, students.scratch
        self.descriptions = _load_tests(examiner, bundle)
        self._plain = Nursery(students.spawn(), self._new_home())
        self._opened: dict[tuple[plan.Opening, Limits], Nursery] = {}
        self.inherited_memory = students.memory

    def nursery(self, opening: plan.Opening, limits: Limits) -> Nursery:
        """One that has already run these cells, if they can be shared."""
        if opening and (opening, limits) not in self._opened:
            self._opened[opening, limits] = self._run_opening(opening, limits) or self._plain
        return self._opened.get((opening, limits), self._plain)

    def close(self) -> None:
        for nursery in (self._plain, *self._opened.values()):
            nursery.server.close()
        self.examiner.close()

    def _new_home(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch)) / "home"

    def _run_opening(self, opening: plan.Opening, limits: Limits) -> Nursery | None:
        home, shared = self._new_home(), plan.opening_plan(self._bundle, opening)
        write_tree(home / "work", shared.files)
        settings = {**shared.settings, "output": limits.output, "disk": limits.disk}
        server = self._students.spawn(plan=settings, home=str(home), memory=limits.memory, seconds=limits.cell_seconds)
        try:
            server.ask("ready")
            return Nursery(server, home, len(opening))
        except GraderError:
            self._students.end(server)
            return None
        finally:
            remove_tree(home)


class Workforce:
    def __init__(self, bundle: Bundle, environment: Environment, policy: Any, modules: list[str]) -> None:
        self._lock = threading.Lock()
        with contextlib.ExitStack() as started:
            draws, grids = (bundle.manifest.draws, bundle.manifest.grids) if bundle.manifest else (False, [])
            self.students = WarmParent("nursery", environment, policy, modules, draws=draws, grids=grids)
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
        with self._lock:
            if not folder.exists():
                write_tree(folder, bundle.files)
        examiner = self._judges.spawn(folder=str(folder))
        try:
            return Worker(self.students, examiner, bundle, cancelled)
        except BaseException:
            examiner.close()
            raise

    def close(self) -> None:
        self._judges.close()
        self.students.close()


def _load_tests(examiner: ForkServer, bundle: Bundle) -> dict[str, Any]:
    manifest, modules = bundle.manifest, preload.test_modules(bundle)
    is_judged = manifest is None or any(entry.sealed for entry in bundle.entries)
    imports = manifest.imports if manifest else _usual_imports(bundle)
    reply = examiner.ask(
        "load",
        tests=bundle.tests,
        config=bundle.score_settings,
        imports=imports if is_judged else [],
        answers=manifest.answers if manifest else [],
        test_modules=sorted(modules) if is_judged else [],
    )
    if "problem" in reply:
        raise InputError(f"the autograder zip cannot be used: {reply['problem']}")
    return reply["questions"]


def _usual_imports(bundle: Bundle) -> list[str]:
    """A zip that stock Otter built does not say which of its tests' names are libraries."""
    used = {name for text in bundle.tests.values() for name in re.findall(r"\b(\w+)\.\w", text.replace("\\n", " "))}
    return [f"import {module} as {name}" for name, module in _USUAL_NAMES.items() if name in used]
