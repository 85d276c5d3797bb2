"""Masters written as text, which is easier to read in a test than a notebook's JSON.

`#%% KIND` starts a cell: raw, markdown, code, `file NAME`, `question NAME POINTS [setting]` (whose body
is the solution) or test (whose `#>` lines are its saved output).
"""

import re
import textwrap
from pathlib import Path

import nbformat
from nbformat import v4

from autograder.common.files import write_tree

COURSES = Path(__file__).parents[1].joinpath("courses")


def write_master(folder, text, name="course"):
    cells, closing = [], []
    for header, body in re.findall(r"^#%% (.*)\n((?:(?!#%% ).*\n)*)", textwrap.dedent(text) + "\n", re.M):
        kind, *words = header.split(" ", 3)
        body = body.strip("\n")
        if kind != "test":
            cells, closing = cells + closing, []
        if kind == "file":
            write_tree(folder, {words[0]: f"{body}\n".encode()})
        elif kind == "question":
            settings = "\n".join([f"name: {words[0]}", f"points: {words[1]}", *words[2:]])
            cells += _raw(f"# BEGIN QUESTION\n{settings}", "# BEGIN SOLUTION")
            cells += [v4.new_code_cell(body), *_raw("# END SOLUTION", "# BEGIN TESTS")]
            closing = _raw("# END TESTS", "# END QUESTION")
        elif kind == "test":
            output = "\n".join(re.findall(r"^#> ?(.*)", body, re.M))
            outputs = [v4.new_output("stream", text=output)] if output else []
            cells.append(v4.new_code_cell(re.sub(r"\n#>.*", "", body), outputs=outputs))
        else:
            cells.append(getattr(v4, f"new_{kind}_cell")(body))
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=cells + closing, metadata=metadata), folder / f"{name}.ipynb")
    return folder / f"{name}.ipynb"


def assigned_by_otter(folder, course):
    """Build a course with stock Otter alone. Return its zip, its solution and its handout."""
    from otter import assign

    master = write_master(folder / "source", (COURSES / f"{course}.txt").read_text(), course)
    assign.main(str(master), str(folder / "dist"), no_pdfs=True, no_run_tests=True)
    staff = folder / "dist" / "autograder"
    return next(staff.glob("*.zip")), staff / master.name, folder / "dist" / "student" / master.name


def _raw(*sources):
    return [v4.new_raw_cell(source) for source in sources]
