"""Writes the demo's model-written class: demo_class.py MASTER FOLDER."""

import sys
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell

from autograder.authoring.audit.catalogue import Answers
from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.compile import notebook_bytes
from autograder.common.files import write_tree

_ESSAY = (
    "I think cement acts like the glue of the mix, so one more standard deviation of it multiplies the odds of strong "
    "concrete several times over, while extra water leaves pores behind and pulls those odds back down."
)
_WRITTEN_ANSWERS = {
    "original": _ESSAY,
    "copy": _ESSAY.replace("I think", "In my view"),
    "right": "Chaque $\\theta_j$ multiplie la cote par $e^{\\theta_j}$ : le ciment l'augmente, l'eau la réduit.",
    "right_in_other_ways": "Per standard deviation, **age** raises the log-odds most, then cement. Water lowers them.",
    "mistaken": "More water makes stronger concrete.",
}


def main(master_path: Path, folder: Path) -> None:
    master, compiled = checked_and_compiled(master_path)
    french, english = Answers(master, compiled, 0), Answers(master, compiled, 1)
    hanging = english.notebook({})
    hanging.cells.insert(10, new_code_cell("while True:\n    pass"))
    untidy, typo = english.notebook({}), english.notebook({})
    _edit(untidy, "import numpy", "import os\nos.chdir('/Users/me/lab')\nimport numpy")
    _edit(typo, "1 / (1 + np.exp(-a))", "1 / (1 + exp(-a))")
    notebooks = {
        "untidy": untidy,
        "typo": typo,
        "original": english.notebook({"sigmoid": "tanh", "loss": "summed"}),
        "copy": english.notebook({"sigmoid": "tanh", "loss": "summed"}),
        "right": french.notebook({}),
        "right_in_other_ways": english.notebook({"scaling": "StandardScaler", "sigmoid": "expit"}),
        "mistaken": english.notebook({"sigmoid": "flipped sign", "gradient": "without 1/N"}),
        "leaking": french.notebook({"scaling": "scaled before the split"}),
        "blank": compiled.editions[0].handout,
        "hanging": hanging,
    }
    model_answers = {cell.node["id"] for cell in master.cells if cell.block == "solution" and not cell.is_code}
    for name, notebook in notebooks.items():
        for cell in (each for each in notebook.cells if each["id"] in model_answers):
            cell.source = _WRITTEN_ANSWERS.get(name, "")
    files = {f"{name}.ipynb": notebook_bytes(notebook) for name, notebook in notebooks.items()}
    write_tree(folder, {**files, "unreadable.ipynb": files["right.ipynb"][:2000]})


def _edit(notebook: Any, old: str, new: str) -> None:
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code" and old in cell.source)
    cell.source = cell.source.replace(old, new, 1)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
