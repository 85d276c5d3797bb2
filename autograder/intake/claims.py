"""Tells whose each file of an LMS download is, from its name or from Gradescope's metadata."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from autograder.common.dates import parse_moment
from autograder.common.errors import InputError
from autograder.common.text import decode
from autograder.intake.items import Item
from autograder.model.submission import Student

GRADESCOPE_METADATA = "submission_metadata.yml"
_MOODLE = re.compile(r"(?P<prefix>(?P<name>.*?)_(?:(?P<id>\d+)?_)?assignsubmission_)[a-z]+(?:_(?P<rest>.*))?", re.S)
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ ?- (?P<rest>.+)", re.S)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_(?P<attachment>\d+)_(?P<rest>.+)", re.S)
_CANVAS = re.compile(r"(?P<name>[^\sA-Z]+?)_(?P<late>LATE_)?(?P<numbers>(?:\d+_)+)(?P<rest>.+)", re.S)
_ATTACHMENT = re.compile(r"(?!20[1-4]\d([01]\d[0-3]\d)?$)[1-9]\d{2,}")  # not a year or a date


@dataclass
class Claim:
    """One entry at the top of a download, and whose it is."""

    lms: str
    id: str
    students: list[Student]
    rest: str = ""  # the file's own name, where the LMS put a prefix in front of it
    submitted: datetime | None = None
    flagged_late: bool = False
    feedback_prefix: str = ""
    attachment: str = field(default="", compare=False)


def claims(entries: dict[str, list[Item]]) -> dict[str, Claim]:
    if GRADESCOPE_METADATA in entries:
        described = _gradescope(entries[GRADESCOPE_METADATA][0])
        return {name: claim for name, claim in described.items() if name in entries}
    found = {name: claim for name in entries if (claim := _moodle(name) or _brightspace(name))}
    return found or _canvas_download([name for name, items in entries.items() if len(items[0].parts) == 1])


def _moodle(name: str) -> Claim | None:
    found = _MOODLE.fullmatch(name)
    if not found:
        return None
    number, who = found["id"] or "", found["name"]
    prefix = f"{found['prefix']}file_" if found["rest"] else f"{re.sub(r'_[a-z]+(_?)$', _file_suffix, name)}/"
    return Claim("moodle", number or who, [Student(who, number)], found["rest"] or "", feedback_prefix=prefix)


def _file_suffix(found: re.Match[str]) -> str:
    return f"_file{found[1]}"


def _brightspace(name: str) -> Claim | None:
    found = _BRIGHTSPACE.fullmatch(name)
    parts = found["rest"].split(" - ") if found else []
    # Both the student's name and the file's may hold " - ", so the date is the anchor.
    at = next((at for at, part in enumerate(parts) if at and parse_moment(part)), None)
    at = at or next((at for at, part in enumerate(parts) if at and re.search(r"\b20\d\d\b", part)), None)
    if not found or not at:
        return None
    rest = " - ".join(parts[at + 1 :])
    folder = name.removesuffix(f" - {rest}") if rest else name
    student = Student(" - ".join(parts[:at]), found["id"])
    return Claim("brightspace", found["id"], [student], rest, parse_moment(parts[at]), feedback_prefix=f"{folder}/")


def _canvas_download(names: list[str]) -> dict[str, Claim]:
    """Ordinary names such as lab_2026_1005_ada.ipynb look alike, but Canvas never repeats an attachment."""
    found = {name: claim for name in names if (claim := _canvas(name))}
    attachments = [claim.attachment for claim in found.values() if claim.attachment]
    return found if 2 * len(found) >= len(names) and len(set(attachments)) == len(attachments) else {}


def _canvas(name: str) -> Claim | None:
    if found := _CANVAS_ANONYMOUS.fullmatch(name):
        student = Student(f"anon {found['id']}")
        return Claim(
            "canvas",
            found["id"],
            [student],
            found["rest"],
            None,
            bool(found["late"]),
            "",
            found["attachment"],
        )
    found = _CANVAS.fullmatch(name)
    if not found:
        return None
    # A team's name can end in a number, and a file's can start with one. The attachment's is the largest.
    numbers, rest = found["numbers"].split("_")[:-1], found["rest"]
    if rest.startswith("LATE_") and (again := _CANVAS.fullmatch(f"x_{rest}")):
        late = _canvas(again[0])
        if late:
            late.students = [Student("_".join([found["name"], *numbers]), late.id)]
        return late
    if rest in ("text.html", "link.html") and len(numbers) == 1:
        return Claim("canvas", numbers[0], [Student(found["name"], numbers[0])], rest, None, bool(found["late"]))
    plausible = [at for at in range(1, len(numbers)) if _ATTACHMENT.fullmatch(numbers[at])]
    if not plausible:
        return None
    at = plausible[0] if found["late"] else max(plausible, key=lambda at: len(numbers[at]))
    student = Student("_".join([found["name"], *numbers[: at - 1]]), numbers[at - 1])
    rest = "_".join([*numbers[at + 1 :], rest])
    return Claim("canvas", student.lms_id, [student], rest, None, bool(found["late"]), "", numbers[at])


def _gradescope(metadata: Item) -> dict[str, Claim]:
    import yaml

    text = re.sub(r"^(\.\.\.|---)\s*$", "", decode(metadata.read(), metadata.name)[0], flags=re.M)
    try:
        # The base loader builds nothing but text, so an identifier keeps its leading zeros.
        document = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {folder: _gradescope_claim(folder, entry) for folder, entry in document.items()}
    except (yaml.YAMLError, AttributeError, TypeError):
        raise InputError(f"{metadata.name} cannot be read; download the export from Gradescope again") from None


def _gradescope_claim(folder: str, entry: dict[str, Any]) -> Claim:
    students = [
        Student(str(each.get(":name", "")), sid=str(each.get(":sid", "")), email=str(each.get(":email", "")))
        for each in entry.get(":submitters") or []
    ]
    # The folder's number changes when a student submits again.
    identity = "+".join(sorted(each.email or each.sid for each in students))
    is_identified = students and all(each.email or each.sid for each in students)
    moment = parse_moment(str(entry.get(":created_at", "")))
    return Claim("gradescope", identity if is_identified else folder, students, submitted=moment)
