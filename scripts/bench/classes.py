"""Model-written classes for the benchmark and the soak test. No two notebooks are the same."""

import random
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from autograder import api
from autograder.authoring.audit.catalogue import Answers
from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.compile import notebook_bytes
from autograder.common.files import write_tree

ROOT = Path(__file__).resolve().parents[2]
LAB, WORKSHOP = "logistic_lab", "classification_workshop"
# These spend seconds of the student's own under any grader: in Python loops over the 824 rows, in
# scikit-learn's checks at each step of the descent, or in starting joblib's workers.
_SLOW = ("loop", "loop over rows", "vectorised branches", "vectors only", "scikit-learn", "seeded and parallel")
_WRONG_SHARE = 0.1  # of answers, so that more than half of the notebooks have a mistake
_PANDAS_MISTAKES = (
    ("dropna()", "fillna(0)"),
    (".mean().sort", ".sum().sort"),
    (":.2f", ":.1f"),
    ("> limit", ">= limit"),
)


def master_of(name: str) -> Path:
    return ROOT / "assignments" / name / f"{name}.ipynb"


def course_class(
    folder: Path, name: str, count: int, *, with_loops: bool = False, varied: bool = True
) -> tuple[Path, list[Path]]:
    """One of our assignments, answered at random from its catalogue. Return the zip and the notebooks."""
    built = api.build(master_of(name), folder / "built")
    answers, dice = Answers(*checked_and_compiled(master_of(name))), random.Random(count)
    # Real submissions carry their figures, which intake has to read past.
    saved = executed(built.solution, built.solution.parent)
    notebooks = []
    for _ in range(count):
        choices = {}
        for question, section in answers.catalogue.items():
            names = section.wrong if dice.random() < _WRONG_SHARE else section.right
            if allowed := [each for each in names if with_loops or each not in _SLOW]:
                choices[question] = dice.choice(allowed)
        notebook = answers.notebook(choices if varied else {})
        for cell, ran in zip(notebook.cells, saved.cells, strict=True):
            cell.update({"outputs": ran.outputs} if cell.cell_type == "code" else {})
        notebooks.append(notebook)
    return built.zip_path, _write(folder, notebooks, built.solution.name)


def catalogue_class(folder: Path, name: str) -> tuple[Path, list[Path]]:
    built = api.build(master_of(name), folder / "built")
    answers = Answers(*checked_and_compiled(master_of(name)))
    notebooks = [
        answers.notebook({question: answer})
        for question, section in answers.catalogue.items()
        for answer in section.right | section.wrong
    ]
    return built.zip_path, _write(folder, notebooks, built.solution.name)


def pandas_class(folder: Path, count: int) -> tuple[Path, list[Path]]:
    sys.path.insert(0, str(ROOT / "grader_tests" / "helpers"))
    from masters import assigned_by_otter

    zip_path, solution, _ = assigned_by_otter(folder, "data_science")
    dice, notebooks = random.Random(count), []
    for _ in range(count):
        text = solution.read_text()
        for old, new in _PANDAS_MISTAKES:
            text = text.replace(old, new) if dice.random() < _WRONG_SHARE else text
        notebooks.append(nbformat.reads(text, 4))
    return zip_path, _write(folder, notebooks, solution.name)


def executed(path: Path, folder: Path) -> Any:
    return NotebookClient(nbformat.read(path, 4), resources={"metadata": {"path": folder}}).execute()


def _write(folder: Path, notebooks: list[Any], name: str) -> list[Path]:
    files = {}
    for number, notebook in enumerate(notebooks):
        notebook.cells.append(nbformat.v4.new_code_cell(f"student_number = {number}"))
        # Under its original name, which stock Otter needs.
        files[f"student{number:04}/{name}"] = notebook_bytes(notebook)
    write_tree(folder / "class", files)
    return [folder / "class" / file for file in files]
