"""What lies around a source notebook: the course's settings, and the files that nbgrader would release with it."""

import ast
import fnmatch
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.text import unicode_text
from autograder.otter.source import imported_modules

_NEVER_RELEASED = re.compile(r"\..*|.*(?:\.pyc|\.ipynb|~)|__pycache__|feedback|nbgrader_config\.py|gradebook\.db")
_PATTERNS = ("ignore", "include")
_TEXT_COPIES = (".py", ".md", ".rmd", ".qmd", ".html", ".tex", ".txt", ".bak", ".orig")


@dataclass
class Settings:
    """Named, and spelt, as in nbgrader_config.py."""

    begin_solution_delimeter: str = "BEGIN SOLUTION"
    end_solution_delimeter: str = "END SOLUTION"
    begin_test_delimeter: str = "BEGIN HIDDEN TESTS"
    end_test_delimeter: str = "END HIDDEN TESTS"
    begin_mark_scheme_delimeter: str = "BEGIN MARK SCHEME"
    end_mark_scheme_delimeter: str = "END MARK SCHEME"
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = "YOUR ANSWER HERE"
    header: str = ""
    footer: str = ""
    ignore: list[str] = field(default_factory=list)  # patterns for the files and folders that are not released
    include: list[str] = field(default_factory=list)  # if there are any, only files that match one are released

    def ignores(self, path: Path) -> bool:
        def matches(patterns: list[str]) -> bool:
            return any(fnmatch.fnmatch(path.name, pattern) for pattern in patterns)

        return matches(self.ignore) or (path.is_file() and not matches(self.include or ["*"]))


def course_folder(notebook: Path) -> Path | None:
    """If the notebook lies in COURSE/source/ASSIGNMENT, as nbgrader has it."""
    return notebook.parents[2] if notebook.parent.parent.name in ("source", "source_with_tests") else None


def assignment_name(notebook: Path) -> str:
    """By which `grade` finds its folder among those that a student has submitted."""
    if not course_folder(notebook):
        return notebook.stem
    is_alone = len(list(notebook.parent.glob("*.ipynb"))) == 1
    return notebook.parent.name if is_alone else f"{notebook.parent.name} {notebook.stem}"


def read_settings(notebook: Path) -> Settings:
    """The file is read, not run. Where that leaves in doubt what students must not get, it is refused."""
    settings, path = Settings(), (course_folder(notebook) or notebook.parent) / "nbgrader_config.py"
    for name, node in _assignments(path):
        try:
            value = ast.literal_eval(node)
        except ValueError:
            if name.endswith("_delimeter") or name in _PATTERNS:
                raise InputError(f"{path} computes `{name}`, but is not run here: write its value out") from None
            continue
        value = value.get("python") if isinstance(value, dict) else value
        if name in _PATTERNS:
            getattr(settings, name).extend(map(str, value if isinstance(value, (list, tuple)) else [value]))
        elif isinstance(value, str) and value:
            setattr(settings, name, str(path.parent / value) if name in ("header", "footer") else value)
    return settings


def released_files(notebook: Path, text: str, settings: Settings) -> tuple[list[str], list[str]]:
    """In a course's folder, all that lies beside the notebook, and elsewhere only what its text names.

    Also returns what was left out because it holds solutions.
    """
    found: list[Path] = []
    left_out: list[Path] = []
    for path in sorted(notebook.parent.iterdir()):
        is_named = _is_named(path, text)
        if _NEVER_RELEASED.fullmatch(path.name) or settings.ignores(path) or not (is_named or course_folder(notebook)):
            continue
        # A module that the notebook imports cannot be left out, and is for the build's own checks to judge.
        is_needed = is_named and path.suffix == ".py"
        (left_out if not is_needed and _holds_solutions(path, settings) else found).append(path)
    modules = [unicode_text(path.read_bytes()) for path in found if path.suffix == ".py"]
    if unread := [module for module in modules if module not in text]:
        return released_files(notebook, "\n".join([text, *unread]), settings)
    names = [
        each.relative_to(notebook.parent).as_posix() for path in found for each in _without_ignored(path, settings)
    ]
    return names, [path.name for path in left_out]


def _without_ignored(path: Path, settings: Settings) -> list[Path]:
    """A folder, or else those of its parts that hold nothing to be ignored."""
    if not any(map(settings.ignores, path.rglob("*"))):
        return [path]
    kept = (each for each in sorted(path.iterdir()) if not settings.ignores(each))
    return [part for each in kept for part in _without_ignored(each, settings)]


def _holds_solutions(path: Path, settings: Settings) -> bool:
    """Such as a text copy of the source, or the output of an earlier build."""
    files = [each for each in path.rglob("*") if ".ipynb_checkpoints" not in each.parts] if path.is_dir() else [path]
    marker = settings.begin_solution_delimeter.encode()
    return any(
        file.suffix == ".ipynb" or (file.suffix.lower() in _TEXT_COPIES and marker in file.read_bytes())
        for file in files
        if file.is_file()
    )


def _is_named(path: Path, text: str) -> bool:
    name = re.escape(path.name)
    imported = {module.partition(".")[0] for module in imported_modules(text)}
    if (path.is_dir() or path.suffix == ".py") and path.stem in imported:
        return True
    return bool(re.search(rf"""["'(/]{name}["'/]""" if path.is_dir() else rf"(?<![\w-]){name}(?![\w-])", text))


def _assignments(path: Path) -> Iterator[tuple[str, ast.expr]]:
    """To the settings that we know. Adding to a list counts too."""
    source = path.read_bytes() if path.is_file() else b""
    try:
        nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError) as error:
        if not re.search(rb"(?m)^[^#\n]*(?:_delimeter|\.ignore|\.include)\b", source):
            return  # nbgrader too goes on without it
        raise InputError(f"{path} is not valid Python ({error}): correct it, or save it as UTF-8") from None
    names = {each.name for each in fields(Settings)}
    for node in nodes:
        match node:
            case (
                ast.Assign(targets=[ast.Attribute(attr=name)], value=value)
                | ast.AugAssign(target=ast.Attribute(attr=name), value=value)
                | ast.Call(func=ast.Attribute(value=ast.Attribute(attr=name), attr="extend" | "append"), args=[value])
            ) if name in names:
                yield name, value
