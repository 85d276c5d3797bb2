"""A class of the small course, graded by an engine that runs nothing: a notebook states its own result."""

import contextlib
import csv
import io
import json
from dataclasses import replace
from types import SimpleNamespace

import msgspec
import pytest

from autograder import api
from autograder.common.files import write_tree
from autograder.gradebook import marks
from autograder.gradebook.grades import grade_table
from autograder.gradebook.store import Gradebook
from autograder.model.assignment import Case, Question
from autograder.model.mark import Mark
from autograder.model.result import Result, Verdict
from autograder.views.publish import publish
from autograder.workflows import grade as workflow
from autograder.workflows import staff
from support import FULL, members_of, table, zipped

_STATED = "# result: "
_GENEROUS = "# everyone passes"


class Killed(BaseException):
    pass


class Engine:
    """Each question has a public and a hidden case, worth half each. Half marks fail the hidden one."""

    def __init__(self, room, bundle):
        self._room, self._bundle = room, bundle
        self.questions = [
            Question(
                name, points, name, True, [Case(hidden, points / 2, f"{name} {hidden}") for hidden in (False, True)]
            )
            for name, points in FULL.items()
        ] + [Question(each.name, each.manual_points) for each in bundle.entries if each.manual_points is not None]

    def require_out_of_reach(self, paths):
        pass

    def grade_all(self, works, limits, jobs):
        self._room.limits = limits
        for count, (digest, work) in enumerate(works):
            if count == self._room.killed_after:
                raise Killed
            stated = next((cell.source for cell in work.cells if cell.source.startswith(_STATED)), "{}")
            result = msgspec.json.decode(stated.removeprefix(_STATED), type=Result)
            if not result.failure:
                generous = {name: FULL[name] for name in FULL if _GENEROUS in self._bundle.tests[name]}
                result.scores = FULL | result.scores | generous
                outcomes = {name: [Verdict(s > 0), Verdict(s == FULL[name])] for name, s in result.scores.items()}
                result.verdicts = outcomes | result.verdicts
                result.gradescope = {"tests": [{"name": name, "score": s} for name, s in result.scores.items()]}
            yield digest, result


class Classroom:
    def __init__(self, small, folder, monkeypatch):
        self.small, self.folder, self.out, self.zip = small, folder, folder / "out", folder / "autograder.zip"
        self.killed_after = self.limits = None
        self.said = []
        self.rebuild()
        monkeypatch.setattr(workflow, "_engine", lambda bundle, *_: contextlib.nullcontext(Engine(self, bundle)))
        monkeypatch.setattr(workflow, "choose_environment", lambda *_: SimpleNamespace(fingerprint=""))

    def rebuild(self, *, essay=3, generous="", config=None, stock=False, **changes):
        """Change the zip: the essay's points, a question that all now pass, Otter's settings, or the manifest's essay."""
        members = members_of(self.small.zip.read_bytes())
        manifest = json.loads(members.pop("autograder_manifest.json"))
        manifest["questions"][-1] |= {"manual_points": essay, **changes}
        settings = {**json.loads(members["otter_config.json"]), "assignment_name": None, **(config or {})}
        members["otter_config.json"] = json.dumps(settings).encode()
        if not stock:
            members["autograder_manifest.json"] = json.dumps(manifest).encode()
        if generous:
            members[f"tests/{generous}.py"] += f"\n{_GENEROUS}\n".encode()
        self.zip.write_bytes(zipped(members))

    def notebook(self, result=None, *, essay="Because.", saved=None, middle="", **scores):
        stated = msgspec.json.encode(replace(result or Result(), **({"scores": scores} if scores else {}))).decode()
        document = self.small.document(essay=essay, middle=middle, end=_STATED + stated.replace("/", "\\/"))
        for cell in document["cells"]:
            if saved and f'check("{saved[0]}")' in "".join(cell["source"]):
                cell["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": saved[1]}}]
        return json.dumps(document).encode()

    def hand_in(self, path, result=None, **how):
        write_tree(self.folder, {path: result if isinstance(result, bytes) else self.notebook(result, **how)})

    def grade(self, *paths, **options):
        paths = [self.folder / path for path in paths or ["in"]]
        return api.grade(self.zip, paths, self.out, say=self.said.append, **options)

    def table(self):
        with Gradebook(self.out) as book:
            return grade_table(book)

    def row(self, file):
        return next(row for row in self.table().rows if row.submission.file == file)

    def publish(self):
        with Gradebook(self.out) as book:
            return publish(book, say=self.said.append)

    def mark(self, file, question, points=None, **rest):
        """As the marking page does."""
        with Gradebook(self.out) as book:
            marks.enter_mark(book, self.table(), self.row(file), question, Mark(points, **rest), author="Lee")
        self.publish()

    def import_sheet(self, text, name="marks.csv"):
        (self.folder / name).write_text(text)
        return staff.import_sheet(self.out, self.folder / name, self.said.append)[0]

    def set_rules(self, name, text):
        (self.out / name).write_text(text)
        return self.publish()

    def cells(self, column):
        return {file: row[column] for file, row in table(self.out).items() if file != "points-per-question"}

    def copy_of_table(self):
        return (self.out / "final_grades.csv").read_text()

    def feedback(self, file):
        return (self.out / "feedback" / f"{self.row(file).page}.html").read_text()

    def concerns(self):
        return [(row.submission.file, concern.kind) for row, concern in self.table().needing_a_look]


def typed(text, file, column, value):
    """A table, with one cell changed."""
    rows = list(csv.reader(io.StringIO(text)))
    next(row for row in rows if row[0] == file)[rows[0].index(column)] = str(value)
    written = io.StringIO()
    csv.writer(written).writerows(rows)
    return written.getvalue()


@pytest.fixture
def room(small, tmp_path, monkeypatch):
    return Classroom(small, tmp_path, monkeypatch)
