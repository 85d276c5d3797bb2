"""Reads the YAML that instructors write by hand."""

import re
from typing import Any

import yaml

from autograder.common.errors import InputError


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would keep the last of two values without a word."""
        seen: dict[str, str] = {}
        for key, value in node.value:
            text = yaml.serialize(value)
            if isinstance(key, yaml.ScalarNode) and key.value != "<<" and seen.setdefault(key.value, text) != text:
                raise InputError(f"`{key.value}` is given a second time on line {key.start_mark.line + 1}: keep one")
        return super().construct_mapping(node, deep)


def with_plain_spaces(text: str) -> str:
    """Around keys, where a French keyboard or a web page leaves no-break ones. Values keep theirs."""
    return re.sub(r"(?m)^[\w \xa0-]+:\xa0?", lambda key: key[0].replace("\xa0", " "), text)


def load_yaml(text: str) -> Any:
    try:
        return yaml.load(with_plain_spaces(text), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else "put text in 'single quotes'"
        raise InputError(f"it is not valid YAML{line} ({error.problem}): {advice}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:  # such as a date that does not exist
        raise InputError(f"it is not valid YAML ({' '.join(str(error).split())[:200]})") from None
