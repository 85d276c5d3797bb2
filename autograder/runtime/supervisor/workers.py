"""Gives each worker its own fork servers: some that fork students, and one that holds the tests and forks judges."""

import contextlib
import os
import re
import socket
import tempfile
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.common.errors import GraderError, InputError
from autograder.common.files import remove_tree, write_tree
from autograder.model.limits import Limits
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import Environment
from autograder.runtime.forks.client import ForkServer, own_cores
from autograder.runtime.forks.requests import (
    AddUp,
    EndChild,
    ImportLibraries,
    LoadTests,
    Ping,
    ServeJudges,
    ServeStudents,
    Setup,
    ShareCells,
    StartJudge,
)
from autograder.runtime.sandbox.policy import Policy
from autograder.runtime.supervisor import plan, preload
from autograder.runtime.supervisor.parent import WarmParent
from autograder.runtime.supervisor.plan import Start

_MOST_SHARED = 12  # servers for each worker, which each keep their libraries in memory
_STUDENTS = "students' server"
_USUAL_NAMES = {"np": "numpy", "numpy": "numpy", "pd": "pandas", "pandas": "pandas", "math": "math", "re": "re"}


@dataclass
class StudentServer:
    server: ForkServer
    home: Path  # the same path for each of its students in turn, since the shared cells may have noted it
    cells_done: int = 0
    statements_done: frozenset[tuple[int, int]] = frozenset()


@dataclass
class Judge:
    pid: int
    control: socket.socket


class Worker:
    """What one supervising thread needs, to grade one submission after another."""

    def __init__(self, parents: "WarmParents", bundle: Bundle, cancelled: threading.Event) -> None:
        self._students, self._bundle = parents.students, bundle
        self.cancelled, self.scratch = cancelled, parents.students.scratch
        self._shared: dict[tuple[Start, Limits], StudentServer | None] = {}
        self._askers: dict[Start, set[int]] = {}  # the notebooks that could have used each
        self.other_modules = preload.other_modules(bundle, parents.modules)
        self.spare_judge: Judge | None = None
        self._judges_libraries: set[str] = set()
        with contextlib.ExitStack() as started:
            self.judges = parents.judges.spawn(ServeJudges(parents.judges_folder(bundle)), "judges' server")
            started.callback(parents.judges.end, self.judges)
            self.descriptions = _load_tests(self.judges, bundle)
            self._plain = StudentServer(self._students.spawn(ServeStudents(), _STUDENTS), self._new_home())
            started.callback(self._students.end, self._plain.server)
            self.inherited_memory = self._students.memory
            self._servers = started.pop_all()

    def student_server(self, planned: plan.Plan | None, limits: Limits) -> StudentServer:
        """One that has already run as much of this notebook as can be shared."""
        if planned is None:
            return self._plain
        libraries = planned.libraries
        beginnings = [Start(cells=planned.shared_cells), Start(imports=planned.imports.source)]
        beginnings = [each for each in beginnings if each != Start()]
        with_libraries = [replace(each, libraries=libraries) for each in (*beginnings, Start()) if libraries]
        for start in with_libraries + beginnings:
            if ready := self._server_for(start, planned, limits):
                done = planned.imports.places if start.imports else frozenset()
                return replace(ready, cells_done=len(start.cells), statements_done=done)
        return self._plain

    def _server_for(self, start: Start, planned: plan.Plan, limits: Limits) -> StudentServer | None:
        """Only the handout's cells get one before a second notebook has asked for it."""
        if (start, limits) not in self._shared and len(self._shared) < _MOST_SHARED:
            askers = self._askers.setdefault(start, set())
            askers.add(hash(tuple(cell.source for cell in planned.notebook.cells)))
            if start.cells or len(askers) > 1:
                self._shared[start, limits] = self._share(start, limits)
        return self._shared.get((start, limits))

    def add_up(self, cases: dict[str, list[tuple[bool, str]]]) -> dict[str, Any]:
        return self.judges.ask(AddUp(cases))

    def take_judge(self, limits: Limits, *, may_be_used: bool) -> Judge:
        if may_be_used and (judge := self.spare_judge):
            self.spare_judge = None
            if cores := own_cores():
                os.sched_setaffinity(judge.pid, cores)
            return judge
        ours, theirs = socket.socketpair()
        with theirs:
            return Judge(self.judges.ask(StartJudge(limits.memory + 2**30), (theirs.fileno(),)), ours)

    def end_judge(self, judge: Judge) -> None:
        judge.control.close()
        self.judges.ask(EndChild(judge.pid))

    def preload_for_judges(self, libraries: set[str]) -> None:
        if not libraries <= self._judges_libraries:
            self._judges_libraries |= libraries
            self.judges.ask(ImportLibraries(libraries))

    def close(self) -> None:
        if self.spare_judge:
            self.spare_judge.control.close()
        self._servers.close()

    def _new_home(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch)) / "home"

    def _share(self, start: Start, limits: Limits) -> StudentServer | None:
        home, shared = self._new_home(), plan.start_plan(self._bundle, start)
        write_tree(home / "work", shared.files)
        notebook = replace(shared.notebook, limits=limits)
        request = ShareCells(notebook, start.libraries, str(home), limits.memory, limits.cell_seconds)
        server = self._students.spawn(request, _STUDENTS)
        try:
            server.ask(Ping())
        except GraderError:
            self._students.end(server)
            return None
        finally:
            remove_tree(home)
        self._servers.callback(self._students.end, server)
        return StudentServer(server, home)


class WarmParents:
    """The students' and the judges', from which every worker's servers are forked."""

    def __init__(self, bundle: Bundle, environment: Environment, policy: Policy | None, modules: list[str]) -> None:
        self._lock, self.modules = threading.Lock(), modules
        draws = bundle.manifest is not None and bundle.manifest.draws
        with contextlib.ExitStack() as started:
            self.students = WarmParent(environment, Setup(True, policy, preload.safe_modules(set(modules)), draws))
            started.callback(self.students.close)
            for_tests = preload.safe_modules(preload.judge_modules(bundle))
            self.judges = WarmParent(environment, Setup(False, policy, for_tests))
            started.pop_all()

    @property
    def are_alive(self) -> bool:
        return self.students.is_alive and self.judges.is_alive

    def judges_folder(self, bundle: Bundle) -> str:
        folder = self.judges.scratch / f"judge-{bundle.digest[:16]}"
        with self._lock:
            if not folder.exists():
                write_tree(folder, bundle.files)
        return str(folder)

    def close(self) -> None:
        self.judges.close()
        self.students.close()


def _load_tests(judges: ForkServer, bundle: Bundle) -> dict[str, Any]:
    manifest = bundle.manifest
    request = LoadTests(bundle.tests, bundle.score_settings, [], manifest.answers if manifest else [], [])
    if manifest is None or any(entry.sealed for entry in bundle.entries):
        request.imports = manifest.imports if manifest else _usual_imports(bundle)
        request.modules = sorted(preload.test_modules(bundle))
    reply = judges.ask(request)
    if "problem" in reply:
        raise InputError(f"the autograder zip cannot be used: {reply['problem']}")
    return reply["questions"]


def _usual_imports(bundle: Bundle) -> list[str]:
    """A zip that stock Otter built does not say which of its tests' names are libraries."""
    used = {name for text in bundle.tests.values() for name in re.findall(r"\b(\w+)\.\w", text.replace("\\n", " "))}
    return [f"import {module} as {name}" for name, module in _USUAL_NAMES.items() if name in used]
