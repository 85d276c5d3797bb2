"""Applies each question's `forbid:` to a submission's source, where nothing that the student runs can interfere."""

from autograder.kit.handout import FILE_NAME, Handout
from autograder.kit.rules import Breach, first_breach
from autograder.model.work import Work
from autograder.otter import source
from autograder.otter.archive import Bundle
from autograder.runtime.supervisor.plan import make_plan


def breaches(bundle: Bundle, work: Work) -> dict[str, Breach]:
    """The first breach in each question that has one."""
    questions = [entry.name for entry in bundle.entries if entry.forbid]
    if not questions:
        return {}
    handout = Handout.parse(bundle.files[f"gradekit/{FILE_NAME}"])
    cells = [cell.source if cell.kind == "code" and not cell.ignored else "" for cell in work.cells]
    last_checks = {name: at + 1 for at, text in enumerate(cells) for name in source.checked_questions(text)}
    if not last_checks.keys() >= set(questions):  # a check that was deleted is made where it stood
        planned = make_plan(bundle, work).notebook.cells
        last_checks = {name: cell.number for cell in planned for name in cell.checks} | last_checks

    def read_module(name: str) -> str | None:
        path = name.replace(".", "/")
        data = work.files.get(f"{path}.py", work.files.get(f"{path}/__init__.py"))
        return None if data is None else data.decode("utf-8-sig", "replace")

    found = {name: first_breach(handout, name, cells[: last_checks.get(name)], read_module) for name in questions}
    return {name: breach for name, breach in found.items() if breach}
