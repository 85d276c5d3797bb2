"""Has Otter compile each language of a master in a scratch folder, and makes the output repeatable."""

import hashlib
import json
import os
import platform
import tempfile
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from autograder.authoring.build.master import Master
from autograder.authoring.build.modules import module_stubs
from autograder.authoring.build.shipping.files import is_supplied, ship, with_plain_checks
from autograder.authoring.nbgrader import release
from autograder.common.errors import InputError
from autograder.common.files import read_tree, write_tree
from autograder.common.text import decode
from autograder.intake.items import is_junk_name
from autograder.otter import assign
from autograder.otter.archive import STUBS

_FILE_LISTS = ("files", "autograder_files", "student_files")
_UPLOAD_KEYS = ("course_id", "assignment_id")
_FRENCH = {
    "# Initialize Otter": "# Initialisation d'Otter",
    "_Type your answer here, replacing this text._": "_Écrivez votre réponse ici, à la place de ce texte._",
    "To double-check your work, the cell below will rerun all of the autograder tests.": (
        "La cellule suivante relance tous les tests publics."
    ),
    "## Submission": "## Remise",
    "Make sure you have run all cells in your notebook in order before running the cell below, so that all "
    "images/graphs appear in the output. The cell below will generate a zip file for you to submit.": (
        "Exécutez toutes les cellules dans l'ordre, puis la suivante : elle crée le fichier zip à remettre."
    ),
    "**Please save before exporting!**": "**Enregistrez d'abord votre notebook.**",
    "# Save your notebook first, then run this cell to export your submission.": (
        "# Enregistrez votre notebook, puis exécutez cette cellule."
    ),
}


@dataclass
class Edition:
    """One language's output."""

    language: str
    handout: Any
    solution: Any
    handout_files: dict[str, bytes]  # without the notebook


@dataclass
class Compiled:
    editions: list[Edition]
    members: dict[str, bytes]  # of the zip
    support: dict[str, dict[str, bytes]]  # the files of each of the master's three lists
    student_modules: list[str]


def compile_master(master: Master) -> Compiled:
    support = {key: _listed_files(master, key) for key in _FILE_LISTS}
    if both := sorted(support["files"].keys() & support["autograder_files"].keys()):
        raise InputError(f"{both[0]} is in autograder_files, but `files` would hand it out: move it out of `files`")
    stubs = module_stubs(master, support["files"], support["student_files"])
    # Stock Otter would put a file of the zip's `files` folder over the student's own.
    support["student_files"] |= {name: support["files"].pop(name) for name in stubs if name in support["files"]}
    kit = ship(master, support)
    editions, zips = [], []
    for language in master.languages or [""]:
        with tempfile.TemporaryDirectory() as scratch:
            source, result = Path(scratch).resolve() / "source", Path(scratch).resolve() / "result"
            write_tree(source, {name: data for files in support.values() for name, data in files.items()})
            config = _config(master, support, source)
            (source / master.path.name).write_bytes(notebook_bytes(master.notebook_in(language, config)))
            assign.compile_master(source / master.path.name, result)
            with zipfile.ZipFile(next((result / "autograder").glob("*-autograder_*.zip"))) as archive:
                zips.append({name: archive.read(name) for name in archive.namelist()})
            files = read_tree(result / "student")
            handout = _finished(master, language, files.pop(master.path.name))
            solution = _finished(master, language, (result / "autograder" / master.path.name).read_bytes())
            editions.append(Edition(language, handout, solution, files | stubs | kit))
    if any(members != zips[0] for members in zips):
        raise InputError("its tests differ between languages, but one zip grades both: take the language tags off them")
    return Compiled(editions, zips[0] | {STUBS + name: stub for name, stub in stubs.items()}, support, sorted(stubs))


def notebook_bytes(notebook: Any) -> bytes:
    return (nbformat.v4.writes(notebook) + "\n").encode()


def _listed_files(master: Master, key: str) -> dict[str, bytes]:
    folder, found = master.path.parent, {}
    for entry in master.listed(key):
        name = Path(os.path.normpath(folder / entry))
        if not name.is_relative_to(os.path.normpath(folder)):
            master.problems.append(f"{entry}, in `{key}`, is outside the master's folder: copy it there")
            continue
        if entry in master.supplied:
            found[entry] = master.supplied[entry]
            continue
        if not name.exists() and not is_supplied(master, entry):
            master.problems.append(f"{entry}, in `{key}`, does not exist: add it, or take it off the list")
        for path in sorted(name.rglob("*")) if name.is_dir() else [name]:
            relative = path.relative_to(folder)
            if path.is_file() and not any(map(is_junk_name, relative.parts)):
                found[relative.as_posix()] = path.read_bytes()
    if master.path.name in found:
        raise InputError(f"`{key}` includes the master itself: list the other files one by one")
    return found


def _config(master: Master, support: dict[str, dict[str, bytes]], source: Path) -> dict[str, Any]:
    config = {**master.config, **{key: list(files) for key, files in support.items()}}
    config["python_version"] = ".".join(platform.python_version_tuple()[:2])
    config["generate"] = config.get("generate") or True
    config["suppress_no_tests_warning"] = True
    if isinstance(config["generate"], dict) and "assignment_name" in config["generate"]:
        # Otherwise the handout has no name, and Otter rejects it as another assignment's.
        config["name"] = config.get("name") or config["generate"]["assignment_name"]
    if isinstance(generate := config["generate"], dict) and "token" not in generate:
        # With these, Otter would stop to ask for a Gradescope password.
        config["generate"] = {key: value for key, value in generate.items() if key not in _UPLOAD_KEYS}
        if generate.keys() & _UPLOAD_KEYS:
            master.notes.append("The zip uploads no PDF to Gradescope: for that, add `token` under `generate`.")
    if (export := config.get("export_cell", True)) not in (False, None):
        # A PDF needs pandoc and LaTeX on the student's machine, so it takes asking for.
        config["export_cell"] = {"pdf": False, **(export if isinstance(export, dict) else {})}
        if listed := config["export_cell"].get("files"):  # Otter adds student_files itself
            config["export_cell"]["files"] = [name for name in listed if name not in support["student_files"]]
    if isinstance(config.get("requirements"), str):
        config["requirements"] = _named_text(master, "requirements").splitlines()
    if config.get("environment"):
        (source / "environment.yml").write_text(_named_text(master, "environment"), "utf-8")
        config["environment"] = "environment.yml"
    return config


def _named_text(master: Master, key: str) -> str:
    path = master.path.parent / master.config[key]
    if not path.is_file():
        raise InputError(f"{master.config[key]}, named as `{key}`, does not exist")
    return decode(path.read_bytes(), path.name)[0]


def _finished(master: Master, language: str, data: bytes) -> Any:
    notebook = nbformat.v4.to_notebook_json(json.loads(data))
    is_french = (language or master.main_language) == "fr"
    own = {cell.node["id"] for cell in master.cells}
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        if cell["id"] in own:
            continue
        seen[cell.source] += 1
        cell["id"] = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]
        cell.source = _survive_renaming(cell.source, master)
        for english, french in _FRENCH.items() if is_french else ():
            cell.source = cell.source.replace(english, french)
    for cell in notebook.cells:
        cell.metadata.pop(release.KEY, None)
        if assign.ANSWER_TAG in cell.metadata.get("tags", []) and cell.source.startswith("<!--"):
            cell.metadata.pop("editable", None)  # Otter locks the text cell that it opens a question with
        if cell.cell_type == "code":
            cell.source = with_plain_checks(cell.source, master, "fr" if is_french else "en")
    return notebook


def _survive_renaming(source: str, master: Master) -> str:
    name = f'"{master.path.name}"'
    # Without a name, Otter takes the only notebook in the folder.
    guarded = f"import os\ngrader = otter.Notebook({name} if os.path.exists({name}) else None"
    return source.replace(f"grader = otter.Notebook({name}", guarded)
