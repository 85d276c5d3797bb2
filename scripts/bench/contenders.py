"""Each way of grading that the benchmark times. Every one gets two workers."""

import contextlib
import csv
import gc
import io
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
import psutil

from autograder.common.files import write_tree

WORKERS = 2
BIN = Path(sys.executable).parent
Scores = dict[str, float]


@dataclass
class Run:
    seconds: float
    memory: list[int]  # samples of all its processes together, shared pages counted once


def timed(*command: object, watch_memory: bool = False) -> Run:
    started, samples = time.perf_counter(), []
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    while watch_memory and process.poll() is None:
        total = 0
        with contextlib.suppress(psutil.Error):
            top = psutil.Process(process.pid)
            for each in (top, *top.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    total += each.memory_full_info().pss
        samples.append(total)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(1)
    if process.wait():
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - started, samples)


def ours(zip_path: Path, path: Path, out: Path, *more: object, watch_memory: bool = False) -> Run:
    return timed(
        BIN / "autograder",
        "grade",
        "-a",
        zip_path,
        path,
        "-o",
        out,
        "-j",
        WORKERS,
        *more,
        watch_memory=watch_memory,
    )


def our_rows(out: Path) -> dict[str, dict[str, str]]:
    with (out / "final_grades.csv").open(encoding="utf-8") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def otter_pool(zip_path: Path, notebooks: list[Path]) -> tuple[float, list[Scores]]:
    from autograder.otter.assign import stock_scores

    return _in_warm_pool(partial(stock_scores, zip_path=zip_path), notebooks)


def nbgrader_pool(zip_path: Path, notebooks: list[Path]) -> float:
    return _in_warm_pool(partial(_nbgrader_execute, zip_path), notebooks)[0]


def floor(zip_path: Path, notebooks: list[Path]) -> float:
    """Seconds per submission for the same cells in a warm, unconfined fork, with no figure drawn."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _silence) as pool:
        return pool.submit(_floor, zip_path, notebooks).result()


def _silence() -> None:
    """Kernels' and notebooks' warnings would bury the table. A worker's failure still comes back as an exception."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def _in_warm_pool(grade: Callable[[Path], Any], notebooks: list[Path]) -> tuple[float, list[Any]]:
    with ProcessPoolExecutor(WORKERS, initializer=_silence) as pool:
        list(pool.map(grade, notebooks[:WORKERS]))
        started = time.perf_counter()
        results = list(pool.map(grade, notebooks))
        return (time.perf_counter() - started) / len(notebooks), results


def _unpack(zip_path: Path, folder: Path) -> None:
    with zipfile.ZipFile(zip_path) as archive:
        names = [name for name in archive.namelist() if name.startswith(("files/", "tests/"))]
        write_tree(folder, {name.removeprefix("files/"): archive.read(name) for name in names})


def _nbgrader_execute(zip_path: Path, notebook: Path) -> None:
    """nbgrader's execution step alone, without its database or its feedback."""
    # Installed apart: its dependencies would add a second to the start of each of Otter's kernels.
    sys.path.append(os.environ["RIVALS_FOLDER"])
    from nbgrader.preprocessors import Execute

    with tempfile.TemporaryDirectory() as folder:
        _unpack(zip_path, Path(folder))
        shutil.copy(notebook, folder)
        Execute(timeout=600).preprocess(nbformat.read(notebook, 4), {"metadata": {"path": folder}})


def _floor(zip_path: Path, notebooks: list[Path]) -> float:
    from autograder.otter import testfiles
    from autograder.runtime.student import adapters
    from autograder.runtime.student.shell import create_shell

    os.environ.update(MPLBACKEND="module://matplotlib_inline.backend_inline", JOBLIB_MULTIPROCESSING="0")
    cells = [[c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"] for path in notebooks]
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        _unpack(zip_path, Path())
        sys.path.insert(0, folder)
        adapters.install(testfiles.import_lean_otter(None))
        tests = {path.stem: testfiles.load(path.read_text(), path.stem) for path in Path("tests").glob("*.py")}
        shell = create_shell()
        adapters.begin(lambda name, _: tests[name].run(shell.user_ns), [])
        for source in cells[0]:
            shell.run_cell(source)
        if plt := sys.modules.get("matplotlib.pyplot"):
            vars(plt)["draw_all"] = lambda: None  # or a cell that fails before plt.show() has its figure drawn
        gc.freeze()
        started = time.perf_counter()
        for number, sources in enumerate(cells):
            if number >= WORKERS:
                os.wait()
            if os.fork() == 0:
                for source in sources:
                    shell.run_cell(source)
                os._exit(0)
        for _ in cells[:WORKERS]:
            os.wait()
        return (time.perf_counter() - started) / len(cells)
