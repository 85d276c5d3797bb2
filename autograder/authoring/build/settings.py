"""Reads the YAML settings of an assignment, a question or a test."""

import difflib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from autograder.authoring.yaml_text import load_yaml
from autograder.common.errors import InputError
from autograder.common.text import decode, fold
from autograder.otter import assign

Settings = dict[str, Any]
QUESTION_KEYS = (*assign.QUESTION_KEYS, "forbid", "rubric")  # Otter passes over our two

# Keys that decide a score or what students see, and other words by which an author might mean one of them.
_WEIGHTY = (
    *("hidden", "points", "manual", "all_or_nothing", "forbid", "rubric", "tests", "ok_format", "generate", "seed"),
    *("files", "autograder_files", "student_files", "strip_solutions_from_all_cells", "config_file", "requirements"),
    *("points_possible", "score_threshold", "show_hidden", "variable", "autograder_value", "student_value"),
    *("hide", "private", "public", "secret", "visible", "visibility", "cache", "masque"),
    *("pts", "marks", "score", "weight", "max_points", "max_score", "bareme"),
)

_NAMES = str | list[str] | None
_FILES = (_NAMES, "[data, helpers.py]")
_FLAG = (bool, "true")
# The settings that the build or the grader reads itself: what each may hold, and an example.
_FORMS: dict[str, tuple[Any, str]] = {
    "name": (str | int | None, "'hw1'"),
    **dict.fromkeys(("files", "autograder_files", "student_files"), _FILES),
    "requirements": (_NAMES, "[pandas, scipy==1.14.1]"),
    "environment": (str | None, "environment.yml"),
    "strip_solutions_from_all_cells": _FLAG,
    "tests": (dict | None, "{files: true}"),
    "tests.files": _FLAG,
    "tests.ok_format": _FLAG,
    "export_cell": (bool | dict | None, "false"),
    "export_cell.files": (list[str] | None, "[helpers.py]"),
    "generate": (bool | dict | None, "true"),
    "seed": (dict | None, "{variable: rng_seed, autograder_value: 42, student_value: 713}"),
    "generate.seed": (int | None, "42"),
    "generate.points_possible": (Annotated[float, msgspec.Meta(gt=0)] | None, "12.5"),
    "generate.score_threshold": (Annotated[float, msgspec.Meta(ge=0, le=1)] | None, "0.5"),
}


def parse_settings(text: str) -> Settings:
    config = load_yaml(text, matters=_WEIGHTY.__contains__) or {}
    if not isinstance(config, dict):
        raise InputError("its settings must be lines of the form `key: value`, with a space after the colon")
    return config


def known_settings(
    config: Settings, known: Sequence[str], note: Callable[[str], None], refuse: Callable[[str], None]
) -> Settings:
    """Without the keys that Otter does not know. One that may have been meant to matter is refused."""
    for key in (key for key in config if key not in known):
        word = fold(str(key)).replace(" ", "_")
        close = difflib.get_close_matches(word, known, 1, 0.7)
        advice = f"did you mean `{close[0]}`?" if close else f"here, use one of {', '.join(known)}"
        if difflib.get_close_matches(word, _WEIGHTY, 1, 0.8):
            refuse(f"Otter does not know the key `{key}`: {advice}")
        else:
            note(f"the key `{key}` is unknown, and has no effect" + (f": {advice}" if close else ""))
    return {key: value for key, value in config.items() if key in known}


def assignment_settings(
    text: str, folder: Path, note: Callable[[str], None], refuse: Callable[[str], None]
) -> Settings:
    config = parse_settings(text)
    if name := config.pop("config_file", None):
        if not (path := folder / str(name)).is_file():
            raise InputError(f"its config_file {name} does not exist")
        config = merged(parse_settings(decode(path.read_bytes(), path.name)[0]), config)
    config = known_settings(config, assign.ASSIGNMENT_KEYS, note, refuse)
    for key, known in assign.NESTED_KEYS.items():
        if isinstance(config.get(key), dict):
            config[key] = known_settings(config[key], known, note, refuse)
    return _well_formed(config, refuse)


def _well_formed(config: Settings, refuse: Callable[[str], None], parent: str = "") -> Settings:
    """Without the values that have the wrong form."""
    kept = {}
    for key, value in config.items():
        form, example = _FORMS.get(f"{parent}{key}", (Any, ""))
        try:
            msgspec.convert(value, form)
        except msgspec.ValidationError:
            refuse(f"`{key}` cannot be `{value!r}`: write it as in `{key}: {example}`")
        else:
            kept[key] = _well_formed(value, refuse, f"{key}.") if isinstance(value, dict) and not parent else value
    return kept


def merged(earlier: Settings, later: Settings) -> Settings:
    nested = {
        key: earlier[key] | value
        for key, value in later.items()
        if isinstance(value, dict) and isinstance(earlier.get(key), dict)
    }
    return earlier | later | nested
