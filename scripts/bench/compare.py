"""Our whole command beside stock Otter, nbgrader and the floor. An unexplained difference of score stops it."""

import contextlib
import io
import shutil
import statistics
import subprocess
import tarfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import classes
import contenders
from contenders import BIN, timed

_SAMPLE, _FLOOR_SAMPLE, _ROUNDS = 8, 100, 3
_RELEASE = "4245a79"
_HEADER = ("Work", "Ours", "Otter", "Floor", "nbgrader", "Otter ÷ ours", "Ours ÷ floor")
_Maker = Callable[..., tuple[Path, list[Path]]]


def speed(folder: Path, count: int | None) -> None:
    count = count or 200
    works: dict[str, _Maker] = {
        "Lab": partial(classes.course_class, name=classes.LAB),
        "Lab, all answered as the solution": partial(classes.course_class, name=classes.LAB, varied=False),
        "Lab, with row-by-row loops": partial(classes.course_class, name=classes.LAB, with_loops=True),
        "Doctests and pandas": classes.pandas_class,
    }
    _side_by_side(folder, count, works)


def workshop(folder: Path, count: int | None) -> None:
    _side_by_side(folder, count or 200, {"Workshop": partial(classes.course_class, name=classes.WORKSHOP)})


def course(zip_path: Path, notebooks_folder: Path, folder: Path, count: int | None) -> None:
    """Anyone's assignment, whose libraries must be installed beside ours. `count` is the number of rounds."""
    shutil.copytree(notebooks_folder, folder / "class")
    notebooks = sorted((folder / "class").glob("*/*.ipynb"))
    rounds = [_round(folder, zip_path, notebooks, _FLOOR_SAMPLE // 2) for _ in range(count or _ROUNDS)]
    ours, otter, floor = columns = list(zip(*rounds, strict=True))
    times = ", ".join(f"{1000 * statistics.median(column):.0f} ms" for column in columns)
    ratios = f"Otter ÷ ours: {_ratio(otter, ours, 1)}; ours ÷ floor: {_ratio(ours, floor, 2)}"
    print(f"Ours, Otter and the floor: {times}. {ratios}")


def _side_by_side(folder: Path, count: int, works: dict[str, _Maker]) -> None:
    print(f"Median time per submission, in a class of {count}:\n| {' | '.join(_HEADER)} |\n{'|---' * len(_HEADER)}|")
    for number, (label, make) in enumerate(works.items()):
        here = folder / str(number)
        zip_path, notebooks = make(here, count=count)
        # A shared machine's speed drifts, so the contenders take turns and each round gives its own ratios.
        rounds = [
            (
                *_round(here, zip_path, notebooks, _FLOOR_SAMPLE),
                contenders.nbgrader_pool(zip_path, notebooks[:_SAMPLE]),
            )
            for _ in range(_ROUNDS)
        ]
        ours, otter, floor, _ = columns = list(zip(*rounds, strict=True))
        times = " | ".join(f"{1000 * statistics.median(column):.0f} ms" for column in columns)
        print(f"| {label} | {times} | {_ratio(otter, ours, 1)} | {_ratio(ours, floor, 2)} |", flush=True)


def _round(folder: Path, zip_path: Path, notebooks: list[Path], floor_sample: int) -> tuple[float, float, float]:
    """Seconds for each submission: ours, Otter's and the floor's."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    floor = contenders.floor(zip_path, notebooks[:floor_sample])
    ours = contenders.ours(zip_path, folder / "class", folder / "out").seconds / len(notebooks)
    otter, stock = contenders.otter_pool(zip_path, notebooks[:_SAMPLE])
    _require_same_scores(folder, dict(zip(notebooks, stock, strict=False)))
    return ours, otter, floor


def _ratio(above: Sequence[float], below: Sequence[float], digits: int) -> str:
    ratios = [top / bottom for top, bottom in zip(above, below, strict=True)]
    return f"{statistics.median(ratios):.{digits}f} ({min(ratios):.{digits}f} to {max(ratios):.{digits}f})"


def catalogues(folder: Path, count: int | None) -> None:
    """Every answer of both catalogues, sealed here and under stock Otter."""
    for name in (classes.LAB, classes.WORKSHOP):
        zip_path, notebooks = classes.catalogue_class(folder / name, name)
        contenders.ours(zip_path, folder / name / "class", folder / name / "out", "--as-otter")
        _, stock = contenders.otter_pool(zip_path, notebooks[:count])
        _require_same_scores(folder / name, dict(zip(notebooks, stock, strict=False)))
        print(f"{name}: {len(stock)} answers, each with stock Otter's score on every question.", flush=True)


def release(folder: Path, count: int | None) -> None:
    """This checkout beside the last release, each with the lab as it builds it."""
    old = folder / "release"
    archive = subprocess.run(["git", "archive", _RELEASE], cwd=classes.ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(old, filter="data")
    timed(BIN / "python", "-m", "compileall", "-q", old / "autograder")
    make = f"import classes, pathlib; classes.course_class(pathlib.Path(), classes.LAB, {count or 200})"
    with contextlib.chdir(old):
        timed("env", f"PYTHONPATH={old}:{old}/scripts/bench", BIN / "python", "-c", make)
    zip_path, _ = classes.course_class(folder, classes.LAB, count or 200)
    ours, theirs = [], []
    for turn in range(_ROUNDS):
        ours.append(contenders.ours(zip_path, folder / "class", folder / f"out{turn}").seconds)
        with contextlib.chdir(old):
            grade = ("grade", "-a", "built/autograder/autograder.zip", "class", "-j", contenders.WORKERS)
            theirs.append(timed(BIN / "python", "-m", "autograder", *grade, "-o", f"out{turn}").seconds)
    times = f"{statistics.median(ours):.1f} s, against {statistics.median(theirs):.1f} s at {_RELEASE}"
    print(f"Lab: {times}; ratio {_ratio(ours, theirs, 2)}")


def cold(folder: Path, count: int | None) -> None:
    zip_path, (notebook,) = classes.course_class(folder, classes.LAB, 1)
    pairs = [
        (
            contenders.ours(zip_path, notebook, folder / f"out{turn}").seconds,
            timed(BIN / "otter", "run", "-a", zip_path, "-o", folder, notebook).seconds,
        )
        for turn in range(count or 3)
    ]
    ours, otter = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"One submission, cold: {ours:.2f} s; otter run: {otter:.2f} s; ratio {otter / ours:.1f}")


def _require_same_scores(folder: Path, stock: dict[Path, contenders.Scores]) -> None:
    rows = contenders.our_rows(folder / "out")
    for notebook, scores in stock.items():
        row = rows[notebook.relative_to(folder / "class").as_posix()]
        gains = [float(row[name]) - points for name, points in scores.items()]
        if not gains or min(gains) < 0 or (any(gains) and "second chance" not in row["notes"]):
            raise SystemExit(f"{notebook}: Otter gives {scores}, and we give {row}")
