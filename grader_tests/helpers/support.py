"""What the tests share: the small course's notebooks, zips, and running the command."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from autograder.authoring.build.package import pack
from autograder.intake.notebook import read_notebook
from autograder.otter.archive import Bundle

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "autograder"]
FULL = {"first": 1, "second": 2, "third": 4}


@dataclass
class Small:
    zip: Path
    handout: Path

    def document(self, *, middle="", triple="def triple(x):\n    return 3 * x", essay="", end=""):
        """The handout with right answers. `middle` is cell 7, between the first two questions."""
        notebook = json.loads(self.handout.read_text())
        cells = notebook["cells"]
        for cell in cells:
            text = "".join(cell["source"])
            text = triple if "def triple" in text else text.replace("    ...", "    return 2 * x")
            text = essay if essay and "Type your answer" in text else text
            cell["source"] = text.replace("total = ...", "total = int(rows.sum())")
        cells.insert(6, code_cell(middle))
        cells.append(code_cell(end))
        return notebook

    def notebook(self, **answers):
        return json.dumps(self.document(**answers)).encode()

    def work(self, **answers):
        return read_notebook("course.ipynb", self.notebook(**answers))


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def unsealed(bundle):
    questions = [replace(entry, sealed=False) for entry in bundle.entries]
    return pack(members_of(bundle.data), replace(bundle.manifest, questions=questions, judge_only=[]))


def edited_zip(path, member, old, new):
    members = members_of(Bundle.open(path).data)
    assert old.encode() in members[member]
    return zipped({**members, member: members[member].replace(old.encode(), new.encode())})


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def table(out):
    with (out / "final_grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def processes_in(folder):
    """Every process of a run works in its scratch folder."""
    return [p for p in psutil.process_iter(["cwd"]) if (p.info["cwd"] or "").startswith(str(folder))]
