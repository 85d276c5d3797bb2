"""The application's words. They are written in English where they are used, and french.toml translates them."""

import functools
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files

LANGUAGES = ("en", "fr")


@functools.cache
def french() -> dict[str, dict[str, str]]:
    """Under "pages" and "scripts"."""
    return tomllib.loads(files(__package__).joinpath("french.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Words:
    language: str

    def __call__(self, text: str, /, **values: object) -> str:
        """A text of the form "one|several" follows `count`."""
        forms = (french()["pages"].get(text, text) if self.language == "fr" else text).split("|")
        is_singular = values.get("count") in ((0, 1) if self.language == "fr" else (1,))
        return forms[0 if is_singular else -1].format(**values)

    @property
    def other_language(self) -> str:
        return "en" if self.language == "fr" else "fr"

    def number(self, value: float | None, *, signed: bool = False) -> str:
        return "–" if value is None else self.typed(round(value, 2) + 0.0, signed=signed).replace("-", "−")

    def typed(self, value: float | None, *, signed: bool = False) -> str:
        """For a field, so not rounded: saving it again must change nothing."""
        text = "" if value is None else format(value, "+.12g" if signed and value else ".12g")
        return text.replace(".", ",") if self.language == "fr" else text

    def percent(self, share: float) -> str:
        return f"{share:.0%}".replace("%", "\u00a0%" if self.language == "fr" else "%")

    def moment(self, moment: datetime, *, keep_zone: bool = False) -> str:
        """In the server's time zone, or else in the one that a deadline was set in."""
        return f"{moment if keep_zone or not moment.tzinfo else moment.astimezone():%Y-%m-%d %H:%M %Z}".strip()

    def pick(self, texts: Mapping[str, str]) -> str:
        return texts.get(self.language) or next(iter(texts.values()), "")

    def for_scripts(self) -> dict[str, str]:
        return french()["scripts"] if self.language == "fr" else {}
