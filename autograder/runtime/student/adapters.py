"""Makes Otter, ucimlrepo, process pools and file copies work inside the sandbox."""

import ctypes
import functools
import io
import json
import mmap
import os
import random
import shutil
import subprocess
import sys
import urllib.error
import urllib.parse
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from autograder.common.text import fold
from autograder.otter import testfiles
from autograder.runtime.sandbox import libc

_MOST_CORES_SHOWN = 4  # so that a default-sized pool fits the process limit on any machine


class Notebook:
    """`otter.Notebook` during grading. The file name is ignored, since every LMS changes it."""

    on_check: Callable[[str, dict[str, Any] | None], None]

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> Any:
        Notebook.on_check(question, global_env)
        return testfiles.empty_report(str(question))

    def _do_nothing(self, *_: Any, **__: Any) -> None:
        pass

    check_all = export = to_pdf = add_plugin_files = run_plugin = _do_nothing


def install(otter: ModuleType, *, confined: bool) -> None:
    """Once, in the warm parent."""
    vars(otter)["Notebook"] = Notebook
    cores = min(os.cpu_count() or 1, _MOST_CORES_SHOWN)
    os.cpu_count = lambda: cores
    if hasattr(os, "process_cpu_count"):
        os.process_cpu_count = os.cpu_count
    if confined:
        _keep_locks_out_of_dev_shm()
        _use_bash_for_commands()
        for name in ("chmod", "utime"):
            setattr(os, name, _ignored_in_own_folder(getattr(os, name)))


def begin(on_check: Callable[[str, dict[str, Any] | None], None], datasets: list[str]) -> None:
    """In each student's process."""
    Notebook.on_check = on_check
    seed_everything()
    if datasets and "ucimlrepo.fetch" in sys.modules:
        _serve_shipped_datasets([os.path.abspath(path) for path in datasets])


def seed_everything() -> None:
    """A submission that forgot to seed still gets the same score on every run."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def _ignored_in_own_folder(function: Callable[..., None]) -> Callable[..., None]:
    """seccomp cannot see paths, so it refuses these everywhere; shutil.copy and Path.touch call them."""

    @functools.wraps(function)
    def call(path: Any, *arguments: Any, **keywords: Any) -> None:
        if isinstance(path, int) or os.path.realpath(os.fsdecode(path)).startswith(os.environ["TMPDIR"] + "/"):
            os.stat(path)
        else:
            function(path, *arguments, **keywords)

    return call


def _keep_locks_out_of_dev_shm() -> None:
    """All submissions would share /dev/shm. A forked pool can use semaphores in anonymous memory."""
    import _multiprocessing
    import multiprocessing.heap

    original: Any = _multiprocessing.SemLock
    pages = []

    def create(kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
        pages.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(pages[-1]))
        libc.call("sem_init", address, 1, value)
        return original._rebuild(address, kind, most, None)

    vars(create).update(SEM_VALUE_MAX=original.SEM_VALUE_MAX, _rebuild=original._rebuild)
    vars(_multiprocessing)["SemLock"] = create
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]


def _use_bash_for_commands() -> None:
    """dash gives up on a pipeline if a child ends while its next fork waits for the broker."""
    bash, start = shutil.which("bash"), subprocess.Popen.__init__

    @functools.wraps(start)
    def start_with_bash(self: Any, *arguments: Any, **keywords: Any) -> None:
        if keywords.get("shell") and not keywords.get("executable"):
            keywords["executable"] = bash
        start(self, *arguments, **keywords)

    subprocess.Popen.__init__ = start_with_bash  # type: ignore[method-assign]
    os.system = lambda command: subprocess.call(command, shell=True) << 8


def _serve_shipped_datasets(descriptions: list[str]) -> None:
    """Answer ucimlrepo's request from the assignment's *.uci.json files; its own code does the rest."""

    def urlopen(url: str, **_: Any) -> io.StringIO:
        query = dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(url).query))
        for path in descriptions:
            with open(path, encoding="utf-8") as file:
                found: dict[str, Any] = {"additional_info": None, "intro_paper": None, **json.load(file)}
            named = "name" in query and fold(query["name"]) in fold(found["name"])
            if named or query.get("id") == str(found["uci_id"]):
                found["data_url"] = os.path.join(os.path.dirname(path), found["data_url"])
                return io.StringIO(json.dumps({"status": 200, "data": found}))
        raise urllib.error.URLError("there is no network during grading")

    fetch = vars(sys.modules["ucimlrepo.fetch"])
    fetch["urllib"] = SimpleNamespace(request=SimpleNamespace(urlopen=urlopen), parse=urllib.parse, error=urllib.error)
    fetch["ssl"] = SimpleNamespace(create_default_context=lambda **_: None)
