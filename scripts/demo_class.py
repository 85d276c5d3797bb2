"""Writes the demo's model-written class: demo_class.py MASTER FOLDER."""

import sys
from pathlib import Path

from nbformat.v4 import new_code_cell

from autograder.authoring.audit.catalogue import Answers
from autograder.authoring.build.builder import checked_and_compiled
from autograder.authoring.build.compile import notebook_bytes
from autograder.common.files import write_tree


def main(master_path: Path, folder: Path) -> None:
    master, compiled = checked_and_compiled(master_path)
    french, english = Answers(master, compiled, 0), Answers(master, compiled, 1)
    hanging = english.notebook({})
    hanging.cells.insert(10, new_code_cell("while True:\n    pass"))
    notebooks = {
        "right": french.notebook({}),
        "right_in_other_ways": english.notebook({"scaling": "StandardScaler", "sigmoid": "expit"}),
        "mistaken": english.notebook({"sigmoid": "flipped sign", "gradient": "without 1/N"}),
        "leaking": french.notebook({"scaling": "scaled before the split"}),
        "blank": compiled.editions[0].handout,
        "hanging": hanging,
    }
    files = {f"{name}.ipynb": notebook_bytes(notebook) for name, notebook in notebooks.items()}
    write_tree(folder, {**files, "unreadable.ipynb": files["right.ipynb"][:2000]})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
