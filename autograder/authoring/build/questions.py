"""Checks a master's questions and tests, and repairs the messages that Otter would corrupt."""

import ast
import functools
import json
import re
import warnings
from typing import Any

import yaml

from autograder.authoring.build.markers import comments, resembles
from autograder.authoring.build.master import Master, MasterCell, MasterQuestion
from autograder.authoring.build.rubric import read_rubric
from autograder.authoring.build.settings import known_settings, parse_settings
from autograder.common.errors import InputError
from autograder.gradebook.columns import RESERVED
from autograder.otter import assign

_FILE_NAME = re.compile(r"""(?![\s.])[^\\/:*?"'<>|\n]+""")
_HIDDEN_WORDS = ("hide", "cache", "caches", "cachee", "masque", "masques", "secret", "prive", "private")
_MESSAGES = ("success_message", "failure_message")


def check_questions(master: Master) -> None:
    seen: dict[str, MasterCell] = {}
    graded = {q.name.casefold() for q in master.questions if q.config.get("points") or master.block(q, "tests")}
    for question in master.questions:
        marker, tests = master.cells[question.begin], master.block(question, "tests")
        with master.checking(marker):
            _check_settings(question, has_tests=bool(tests))
            if read_rubric(question, master.languages or [""]) and (tests or not question.config.get("manual")):
                raise InputError(
                    "a rubric is for marking by hand: give it to a question with `manual: true` and no tests"
                )
            earlier = seen.setdefault(question.name.casefold(), marker)
            if earlier is not marker and question.name.casefold() in graded:
                raise InputError(f"cell {earlier.number} has the same question name: rename one of them")
        functions: dict[str, MasterCell] = {}
        for cell in tests:
            with master.checking(cell):
                note, refuse = functools.partial(master.note, cell), functools.partial(master.refuse, cell)
                known_settings(_test_settings(cell), assign.TEST_KEYS, note, refuse)
                name = _check_test(cell, is_doctest=master.uses_doctests)
                if name and (earlier := functions.setdefault(name, cell)) is not cell:
                    raise InputError(
                        f"cell {earlier.number} also defines {name}, so one test would be lost: rename one"
                    )


def is_hidden(cell: MasterCell) -> bool:
    by_comment = cell.lines[0].lstrip().startswith("#") and bool(re.search(r"\bhidden\b", cell.lines[0], re.I))
    return bool(_test_settings(cell).get("hidden", by_comment))


def test_code(cell: MasterCell) -> str:
    end = assign.test_config_end(cell.lines)
    return "\n".join(cell.lines[0 if end is None else end + 1 :])


def _test_settings(cell: MasterCell) -> dict[str, Any]:
    end = assign.test_config_end(cell.lines)
    return {} if end is None else parse_settings("\n".join(cell.lines[1:end]))


def _check_settings(question: MasterQuestion, *, has_tests: bool) -> None:
    name, points = question.config["name"], question.config.get("points")
    if not isinstance(name, str) or not _FILE_NAME.fullmatch(name) or name in RESERVED:
        raise InputError(f"`{name}` cannot name a question: use a name such as q1")
    _require_flags(question.config, ("manual", "check_cell", "export", "all_or_nothing"))
    for each in _points_of_tests(points) if has_tests else [points]:
        _require_points(each)
    if points and not has_tests and not question.config.get("manual"):
        raise InputError("it has points but no test, so nobody could earn them: add tests, or `manual: true`")


def _points_of_tests(points: Any) -> list[Any]:
    """A question with tests may list their points, or give them as `{each: 1}` or `{total: 3}`."""
    if isinstance(points, dict) and points.keys() in ({"each"}, {"total"}):
        return list(points.values())
    return points if isinstance(points, list) else [points]


def _require_flags(config: dict[str, Any], keys: tuple[str, ...]) -> None:
    for key in keys:
        if not isinstance(config.get(key, False), bool):
            raise InputError(f"`{key}: {config[key]}` is neither true nor false: write `{key}: true` or `{key}: false`")


def _require_points(points: Any) -> None:
    if points is not None and (type(points) not in (int, float) or not 0 <= points < 10**6):
        raise InputError(f"`points: {points}` is not a number of points: write it as in `points: 1.5`")


def _check_test(cell: MasterCell, *, is_doctest: bool) -> str:
    """Return the name of the test's function, if it has one."""
    if not cell.is_code:
        raise InputError("a tests block holds only code cells: move this one out of it")
    config, code = _test_settings(cell), test_code(cell)
    _require_flags(config, ("hidden",))
    _require_points(config.get("points"))
    if re.search(r"(?i)#.*\btest\s*config\b|^\s*hidden\s*:", code, re.M):
        raise InputError('Otter would ignore these settings: start the cell with """ # BEGIN TEST CONFIG')
    if not is_hidden(cell):
        for _, comment, _ in comments(code):
            if resembles(comment, "hidden", _HIDDEN_WORDS):
                raise InputError(
                    f"`{comment.strip()}` does not hide the test, so students would get it: "
                    "make `# HIDDEN` the first line, or write `hidden: true` in the test's settings"
                )
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(code).body
    except SyntaxError as error:
        raise InputError(f"the test is not valid Python ({error.msg}): correct it") from None
    if not body and is_doctest and config.get("points") == 0:
        return ""
    if not body:
        raise InputError("the test is empty, so everyone would pass it: write it, or delete the cell")
    _repair_messages(cell, config, is_doctest=is_doctest)
    if is_doctest:
        return ""
    if len(body) > 2 or not isinstance(body[0], ast.FunctionDef):
        raise InputError("a test must be one function and, at most, a call to it: move the rest inside the function")
    return body[0].name


def _repair_messages(cell: MasterCell, config: dict[str, Any], *, is_doctest: bool) -> None:
    end = assign.test_config_end(cell.lines)
    if end is None or not config.keys() & _MESSAGES:
        return
    written = "\n".join(cell.lines[1:end])
    for key in config.keys() & _MESSAGES:
        text = str(config[key])
        if re.search(r"[\0-\t\v-\x1f]", text) or (re.search(r"\\n(abla|eq|u\b)", written) and "\\n" not in text):
            raise InputError(f"YAML reads the backslash in {key} as an escape: put the message in 'single quotes'")
        # Otter pastes the message between double quotes, as it is.
        config[key] = json.dumps(text, ensure_ascii=False)[1:-1]
    if not is_doctest:
        rewritten = yaml.safe_dump(config, allow_unicode=True, width=10**6)
        cell.node.source = "\n".join([cell.lines[0], rewritten.rstrip("\n"), *cell.lines[end:]])
