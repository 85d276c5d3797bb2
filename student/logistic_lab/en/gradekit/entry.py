"""The first line of every built test."""

from . import words
from .context import FOLDER, Namespace, current, handout, jupyter_shell
from .mistake import Mistake


def enter(question: str, env: Namespace) -> None:
    """Fails if the answer uses what the question forbids.

    Only a Jupyter kernel has the cells' source. `autograder grade` reads them from the file instead.
    """
    current.question, current.env = question, env
    current.to_replay.clear()
    shell = jupyter_shell()
    if not shell or getattr(shell, "is_autograder", False):
        return
    from .rules import first_breach  # here, so that grading does not load it for each submission

    entry, cells = handout().questions.get(question), shell.history_manager.input_hist_raw
    if entry and entry.forbid and (breach := first_breach(handout(), question, cells, _read_module)):
        raise Mistake("forbidden", words.FORBIDDEN.fill(name=breach.rule), {words.YOUR_LINE: breach.code})


def _read_module(name: str) -> str | None:
    path = FOLDER.joinpath(*name.split("."))
    files = (file for file in (path.with_name(f"{path.name}.py"), path / "__init__.py") if file.is_file())
    return next((file.read_text("utf-8-sig", "replace") for file in files if not name.startswith("gradekit")), None)
