"""Dates, times and time zones: those of the standard library, dateutil and pytz."""

import datetime as dt
import re
import sys
from collections.abc import Callable
from typing import Any
from zoneinfo import ZoneInfo

from autograder.runtime.wire.bounds import require

ZONE = (dt.tzinfo, type(None))
# A zone is read from a file of this name, which must not lead anywhere else.
_ZONE_NAME = re.compile(r"[A-Za-z][\w+-]{0,40}(/[\w+-]{1,40}){0,3}", re.ASCII)
_RELATIVE_FIELDS = (
    *("years", "months", "days", "leapdays", "hours", "minutes", "seconds", "microseconds"),
    *("year", "month", "day", "weekday", "hour", "minute", "second", "microsecond"),
)


def split(value: Any) -> tuple[Any, ...] | None:
    kind = type(value)
    if splitter := _SPLITTERS.get(kind):
        return splitter(value)
    if kind.__module__.startswith("dateutil"):
        return _split_dateutil(kind.__name__, value)
    return _split_pytz(value) if kind.__module__.startswith("pytz") and isinstance(value, dt.tzinfo) else None


def zone_of(moment: Any) -> dt.tzinfo | None:
    """Its own zone if that can cross, and otherwise one with the same offset and name."""
    zone = moment.tzinfo
    if zone is None or split(zone):
        return zone
    offset = moment.utcoffset()
    return None if offset is None else dt.timezone(offset, *filter(None, [moment.tzname()]))


def _split_moment(moment: Any) -> tuple[Any, ...]:
    text = (moment if moment.tzinfo is None else moment.replace(tzinfo=None)).isoformat()
    return f"datetime.{type(moment).__name__}", text, zone_of(moment), moment.fold


_SPLITTERS: dict[type, Callable[[Any], tuple[Any, ...] | None]] = {
    dt.date: lambda v: ("datetime.date", v.toordinal()),
    dt.timedelta: lambda v: ("datetime.timedelta", v.days, v.seconds, v.microseconds),
    dt.datetime: _split_moment,
    dt.time: _split_moment,
    dt.timezone: lambda v: ("datetime.timezone", v.__getinitargs__()),
    ZoneInfo: lambda v: ("zoneinfo.zone", v.key) if v.key else None,
}


def _split_dateutil(name: str, value: Any) -> tuple[Any, ...] | None:
    if name in ("tzutc", "tzlocal"):
        return "dateutil.default zone", name == "tzutc"
    if name == "tzoffset":
        return "dateutil.offset", value.tzname(None), value.utcoffset(None)
    if name == "tzfile" and _ZONE_NAME.fullmatch(key := value._filename.rpartition("zoneinfo/")[2]):
        return "dateutil.zone", key
    if name == "weekday":
        return "dateutil.weekday", value.weekday, value.n
    if name == "relativedelta":
        return "dateutil.relativedelta", tuple(getattr(value, field) for field in _RELATIVE_FIELDS)
    return None


def _split_pytz(zone: Any) -> tuple[Any, ...]:
    if zone.zone is None:
        return "pytz.offset", zone.utcoffset(None)
    # A zone of pytz has an instance for each of its offsets.
    return "pytz.zone", zone.zone, () if zone is sys.modules["pytz"].utc else zone.__reduce__()[1][1:]


def _named(key: str) -> str:
    require(_ZONE_NAME.fullmatch(key))
    return key


def _moment(kind: Any) -> tuple[Any, ...]:
    def build(text: str, zone: Any, fold: int) -> Any:
        moment = kind.fromisoformat(text)
        return moment.replace(tzinfo=zone, fold=fold) if zone is not None or fold else moment

    return build, str, ZONE, int


def _dateutil() -> Any:
    import dateutil.relativedelta
    import dateutil.tz

    return dateutil


def _pytz() -> Any:
    import pytz

    return pytz


def _relativedelta(fields: tuple[Any, ...]) -> Any:
    module = _dateutil().relativedelta
    require(set(map(type, fields)) <= {int, float, type(None), module.weekday})
    return module.relativedelta(**dict(zip(_RELATIVE_FIELDS, fields, strict=True)))


def _pytz_zone(key: str, offsets: tuple[Any, ...]) -> Any:
    require(tuple(map(type, offsets)) in ((), (int, int, str)))
    return _pytz().tzinfo.unpickler(_named(key), *offsets)  # despite its name, it only looks the zone up


def builders() -> dict[str, tuple[Any, ...]]:
    none = type(None)
    return {
        "datetime.date": (dt.date.fromordinal, int),
        "datetime.timedelta": (dt.timedelta, int, int, int),
        "datetime.datetime": _moment(dt.datetime),
        "datetime.time": _moment(dt.time),
        "datetime.timezone": (lambda arguments: dt.timezone(*arguments), tuple),
        "zoneinfo.zone": (lambda key: ZoneInfo(_named(key)), str),
        "dateutil.default zone": (lambda utc: _dateutil().tz.tzutc() if utc else _dateutil().tz.tzlocal(), bool),
        "dateutil.offset": (lambda name, offset: _dateutil().tz.tzoffset(name, offset), (str, none), dt.timedelta),
        "dateutil.zone": (lambda key: _dateutil().tz.gettz(_named(key)) or ZoneInfo(key), str),
        "dateutil.weekday": (lambda day, n: _dateutil().relativedelta.weekday(day, n), int, (int, none)),
        "dateutil.relativedelta": (_relativedelta, tuple),
        "pytz.offset": (lambda offset: _pytz().FixedOffset(offset // dt.timedelta(minutes=1)), dt.timedelta),
        "pytz.zone": (_pytz_zone, str, tuple),
    }
