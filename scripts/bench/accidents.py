"""A class in which one notebook in five has an accident, beside the same class without. Both get the same scores."""

import itertools
import shutil
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

import classes
import contenders
import nbformat
from nbformat.v4 import new_code_cell

_ROUNDS = 3
_ONE_IN = 5


def _cell(cells: list[Any], text: str) -> Any:
    return next(cell for cell in cells if cell.cell_type == "code" and text in cell.source)


def _prefixed(text: str, line: str) -> Callable[[list[Any]], None]:
    def spoil(cells: list[Any]) -> None:
        cell = _cell(cells, text)
        cell.source = f"{line}\n{cell.source}"

    return spoil


def _own_path(cells: list[Any]) -> None:
    cell = _cell(cells, "data/concrete.csv")
    cell.source = cell.source.replace("data/concrete.csv", "C:/Users/me/Downloads/concrete.csv")
    _prefixed("import numpy", "import os; os.chdir('/Users/me/lab')")(cells)


def _answer_below_its_check(cells: list[Any]) -> None:
    cell = _cell(cells, "def sigmoid")
    cells.insert(cells.index(cell) + 2, new_code_cell(cell.source))
    cell.source = "def sigmoid(a):\n    ..."


def _stub_below_the_answer(cells: list[Any]) -> None:
    _cell(cells, "def compute_gradient").source += "\n\ndef compute_gradient(X, y, theta):\n    ..."


def _import_at_the_bottom(cells: list[Any]) -> None:
    cell = _cell(cells, "def sigmoid")
    cell.source = cell.source.replace("np.", "numpy.")
    cells.append(new_code_cell("import numpy"))


_ACCIDENTS = (
    _prefixed("import numpy", "import a_library_of_my_own"),
    _own_path,
    _answer_below_its_check,
    _stub_below_the_answer,
    _import_at_the_bottom,
    _prefixed("def cross_entropy_loss", "Here is my answer"),
    _prefixed("def predict_proba", "print(predict(X_train, theta))"),
)


def accidents(folder: Path, count: int | None) -> None:
    count = count or 100
    zip_path, notebooks = classes.course_class(folder, classes.LAB, count, varied=False)
    shutil.copytree(folder / "class", folder / "tidy")
    for path, spoil in zip(notebooks[::_ONE_IN], itertools.cycle(_ACCIDENTS)):
        notebook = nbformat.read(path, 4)
        spoil(notebook.cells)
        nbformat.write(notebook, path)
    ratios = []
    for turn in range(_ROUNDS):
        outs = [folder / f"{name}-{turn}" for name in ("tidy", "class")]
        tidy, spoilt = (contenders.ours(zip_path, folder / out.name.partition("-")[0], out).seconds for out in outs)
        totals = [{file: row["total_points_earned"] for file, row in contenders.our_rows(out).items()} for out in outs]
        if totals[0] != totals[1]:
            raise SystemExit(f"an accident cost points: compare {outs[0]} with {outs[1]}")
        ratios.append(spoilt / tidy)
    print(
        f"A class of {count} with an accident in one notebook in {_ONE_IN} takes {statistics.median(ratios):.2f} times "
        f"as long as a tidy one ({min(ratios):.2f} to {max(ratios):.2f})."
    )
