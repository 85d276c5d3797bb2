"""Python files that are handed out for students to complete, and handed in with the notebook."""

import re

from autograder.authoring.build.markers import check_solution_comments, with_exact_prompts
from autograder.authoring.build.master import Master
from autograder.common.errors import InputError
from autograder.common.text import unicode_text
from autograder.otter import assign

_MARKER = re.compile(r"(?im)#[ \t]*(?:begin[ \t]+)?solution(?:[ \t]+no[ \t]+prompt)?[ \t]*$")
_HEADING = re.compile(r"[ \t]*# ?[Ss]olution[ \t]*")


def module_stubs(master: Master, handed_out: dict[str, bytes], handed_in: dict[str, bytes]) -> dict[str, bytes]:
    """What students start from: the files with solution markers, and those that go out and come back."""
    export = master.config.get("export_cell")
    coming_back = {*handed_in, *((export.get("files") or []) if isinstance(export, dict) else [])}
    stubs = {}
    for name, data in (handed_out | handed_in).items():
        if not name.endswith(".py"):
            continue
        lines = unicode_text(data).replace("\r\n", "\n").split("\n")
        if any(_MARKER.search(line) and not _HEADING.fullmatch(line) for line in lines):
            stubs[name] = _stub(name, lines)
        elif name in handed_out and name in coming_back:
            stubs[name] = data
    return stubs


def _stub(name: str, lines: list[str]) -> bytes:
    try:
        check_solution_comments(lines, is_stripped=True)
        return "\n".join(assign.without_solutions(with_exact_prompts(lines))).encode()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
