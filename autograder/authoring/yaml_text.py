"""Reads the YAML that instructors write by hand."""

import re
from collections.abc import Callable
from typing import Any

import yaml

from autograder.common.errors import InputError


def _refuse_repeats(node: yaml.Node | None, matters: Callable[[str], bool]) -> None:
    """PyYAML keeps the last of two values without a word."""
    seen: dict[str, str] = {}
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        name, text = str(key.value), yaml.serialize(value)
        if seen.setdefault(name, text) != text and matters(name):
            raise InputError(f"`{name}` is given a second time on line {key.start_mark.line + 1}: keep one")
        _refuse_repeats(value, matters)


def with_plain_spaces(text: str) -> str:
    """Around keys, where a French keyboard or a web page leaves no-break ones. Values keep theirs."""
    return re.sub(r"(?m)^[\w \xa0-]+:\xa0?", lambda key: key[0].replace("\xa0", " "), text)


def load_yaml(text: str, matters: Callable[[str], bool] = lambda key: key != "<<") -> Any:
    """`matters` says of a key whether it must not be given two values."""
    text = with_plain_spaces(text)
    try:
        _refuse_repeats(yaml.compose(text, yaml.SafeLoader), matters)
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else "put text in 'single quotes'"
        raise InputError(f"it is not valid YAML{line} ({error.problem}): {advice}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:  # such as a date that does not exist
        raise InputError(f"it is not valid YAML ({' '.join(str(error).split())[:200]})") from None
