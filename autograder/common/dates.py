"""Dates as the LMSs and people write them, in English and French."""

import re
from datetime import datetime

from autograder.common.text import fold

_MONTHS = (
    *("jan", "feb|fev", "mar(?!di)", "apr|avr", "may|mai", "jun|juin"),
    *("jul|juil", "aug|aou", "sep", "oct", "nov", "dec"),
)
_MONTH = "(?P<month>(?:" + "|".join(_MONTHS) + ")[a-z]{0,6})"
_DAY = r"(?P<day>\d{1,2})(?:er|st|nd|rd|th)?"
_TIME = r"(?P<year>\d{4})(?: at| a)? (?P<hour>\d{1,2}?) ?h? ?(?P<minute>\d\d)(?: \d\d)?(?: ?(?P<half>[ap]) ?m)?"
_WRITTEN = [re.compile(rf"(?:[a-z]+ )?{date} {_TIME}") for date in (f"{_DAY} {_MONTH}", f"{_MONTH} {_DAY}")]


def parse_moment(text: str) -> datetime | None:
    """A date with a time of day. 01/02/2026 gives None, since it could be either of two days."""
    try:
        if re.match(r"\s*\d{4}-\d\d-\d\d[T ]\d", text):
            return datetime.fromisoformat(re.sub(r"\s+(?=[Z+-])", "", text.strip().replace("UTC", "Z")))
        found = next(filter(None, (pattern.fullmatch(fold(text)) for pattern in _WRITTEN)), None)
        if not found:
            return None
        month = next(number for number, start in enumerate(_MONTHS, 1) if re.match(start, found["month"]))
        hour = int(found["hour"])
        if found["half"]:
            hour = hour % 12 + (12 if found["half"] == "p" else 0)
        return datetime(int(found["year"]), month, int(found["day"]), hour, int(found["minute"]))
    except ValueError:
        return None
