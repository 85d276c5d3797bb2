"""The lines of a handout that look for its folder and switch plain check messages on. Grading skips them."""

import json
import re

from autograder.kit.words import Hint

_MAKES_GRADER = re.compile(r"^\w+ *= *otter\.Notebook\(", re.M)
_OWN_MACHINE = Hint("sur votre machine seulement", "on your own machine only")
_MISSING = Hint(
    "Il manque {_missing} ici : remettez ce notebook dans le dossier reçu avec lui, puis redémarrez le noyau.",
    "{_missing} cannot be found: put this notebook back in the folder that it came in, then restart the kernel.",
)
_START = 'if not getattr(otter.Notebook, "_grading_mode", True):  # {comment}\n'
# Jupyter shows a UsageError as one line, with no traceback.
_LOOK = """\
    if _missing := ", ".join(name for name in {needed} if not os.path.exists(name)):
        {complaint}
"""
_STOP = 'from IPython.core.error import UsageError\n        raise UsageError(f"{message}")'
_PLAIN_CHECKS = """\
    if os.path.isdir("gradekit"):
        from gradekit.checks import use_plain_checks
        use_plain_checks("{language}")
"""


def with_set_up(source: str, language: str, needed: list[str], *, must_stop: bool, has_kit: bool) -> str:
    """`needed` are the files and folders beside the notebook. Unless `must_stop`, a later cell may yet fetch them."""
    found = _MAKES_GRADER.search(source)
    if not found or not (needed or has_kit):
        return source
    above = source[: found.start()]
    lines = _START.format(comment=_OWN_MACHINE.in_language(language))
    if needed:
        complaint = (_STOP if must_stop else 'print(f"{message}")').format(message=_MISSING.in_language(language))
        lines += _LOOK.format(needed=json.dumps(needed, ensure_ascii=False), complaint=complaint)
    if has_kit:
        lines += _PLAIN_CHECKS.format(language=language)
    imports = "" if re.search(r"^import os$", above, re.M) else "import os\n"
    above = re.sub(r"(?m)^(?=import otter$)|\Z", imports, above, count=1)
    return f"{above}\n{lines}\n{source[found.start() :]}"
