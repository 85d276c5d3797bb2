"""Reads the YAML settings of an assignment, a question or a test."""

import difflib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import yaml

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


def parse_settings(text: str) -> Settings:
    try:
        config = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", "")
        raise InputError(f"its settings are not valid YAML ({problem}): put text in 'single quotes'") from None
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
    if not isinstance(config.get("tests") or {}, dict):
        raise InputError("`tests` must hold settings, such as `files: true`, on indented lines")
    return config


def merged(earlier: Settings, later: Settings) -> Settings:
    nested = {
        key: earlier[key] | value
        for key, value in later.items()
        if isinstance(value, dict) and isinstance(earlier.get(key), dict)
    }
    return earlier | later | nested
