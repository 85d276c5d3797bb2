"""The template engine. Everything is escaped, and each page also forbids scripts outright."""

import functools
from datetime import datetime

import jinja2


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autograder.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["points"] = points
    environment.filters["moment"] = moment
    return environment


def points(value: float, language: str = "en") -> str:
    text = f"{round(value, 2):g}"
    return text.replace(".", ",") if language == "fr" else text


def moment(value: datetime) -> str:
    """In an order that reads the same in French and English."""
    return f"{value:%Y-%m-%d %H:%M %Z}".strip()


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(template).render(**values).encode()
