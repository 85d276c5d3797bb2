"""Walks the PATHs and yields one submission at a time, so that a class is never in memory at once."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.text import storable
from autograder.intake import claims
from autograder.intake.choose import choose, is_gradable, is_notebook, is_zip
from autograder.intake.items import Item, file_item, folder_items, is_junk_name, zip_items
from autograder.intake.notebook import language_of
from autograder.model.submission import Submission
from autograder.model.work import Work
from autograder.otter.archive import Bundle

# Handed in instead of a notebook, these get a row that says so.
_MISTAKEN = re.compile(r".*\.(pdf|html?|docx?|odt|pages|rar|7z|tar|tgz|gz|rmd|r)", re.I | re.S)
_MOST_WRAPPERS = 3

Found = tuple[Submission, Work | None]


class Intake:
    def __init__(self, bundle: Bundle, left_out: Collection[Path] = (), extension: str = "") -> None:
        self._bundle, self._left_out, self._extension = bundle, left_out, extension
        self._provided = {name.partition("/")[0] for name in bundle.files} | {"tests"}
        self.passed_over: list[tuple[str, str]] = []  # each path, and why

    def read(self, path: Path) -> Generator[Found, None, None]:
        if not path.exists():
            raise InputError(f"no such file or folder: {path}")
        count = 0
        with contextlib.ExitStack() as self._opened:
            for submission, work in self._read(path.resolve(), path.name):
                submission.origin = storable(str(path.resolve()))
                count += 1
                yield submission, work
        if not count:
            raise InputError(f"no submissions in {path}: expected notebooks, scripts, zips or an LMS download")

    def _read(self, path: Path, name: str) -> Iterator[Found]:
        if path.is_dir():
            yield from self._class(list(folder_items(path, self._left_out)), "")
            return
        item = file_item(path, (name,))
        if inside := self._download_in([item]):
            yield from self._class(inside, "")
        else:
            claim = claims.claims({item.name: [item]}).get(item.name)
            # One name alone is thin evidence of Canvas, and two students taken for one would lose a row.
            claim = None if claim and claim.lms == "canvas" and len(claim.attachment) < 5 else claim
            yield self._claimed([(claim, [item])], "") if claim else self._plain([item], "")

    def _class(self, items: list[Item], prefix: str) -> Iterator[Found]:
        entries = _by_top_name(items)
        claimed = claims.claims(entries)
        by_student = defaultdict(list)
        for name, claim in claimed.items():
            by_student[claim.lms, claim.id].append((claim, entries[name]))
        for attempts in by_student.values():
            yield self._claimed(attempts, prefix)
        for name, entry in entries.items():
            if name in claimed or (claimed and name in ("index.html", claims.GRADESCOPE_METADATA)):
                continue
            is_file = len(entry[0].parts) == 1
            if (inside := self._download_in(entry)) and not _may_be_one_student(name, inside):
                yield from self._class(inside, f"{prefix}{name}/")
            elif name in self._provided:
                self.passed_over.append((prefix + name, "part of the assignment"))
            elif is_file and self._extension and not name.lower().endswith(f".{self._extension}"):
                self.passed_over.append((prefix + name, f"not a .{self._extension} file"))
            elif is_file and not (entry[0].refusal or is_gradable(entry[0]) or _MISTAKEN.fullmatch(name)):
                self.passed_over.append((prefix + name, "not a notebook, script or zip"))
            else:
                yield self._plain(entry, prefix)

    def _download_in(self, entry: list[Item]) -> list[Item]:
        """The content of a folder or zip, if it is an LMS download, perhaps inside a folder of its own."""
        if len(entry[0].parts) > 1:
            inside = [item.below(1) for item in entry if len(item.parts) > 1]
        elif is_zip(entry[0]) and entry[0].on_disk:
            with contextlib.ExitStack() as opened:
                try:
                    inside = zip_items(entry[0], opened)
                except InputError:
                    return []
                if _is_download(inside):
                    self._opened.push(opened.pop_all())
                    return inside
            return []
        else:
            return []
        return inside if _is_download(inside) else []

    def _plain(self, entry: list[Item], prefix: str) -> Found:
        top = entry[0].parts[0]
        file, work, problem = choose(entry, self._bundle)
        return self._finish(Submission(f"file:{prefix}{top}", prefix + (file or top), problem=problem), work)

    def _claimed(self, entries: list[tuple[claims.Claim, list[Item]]], prefix: str) -> Found:
        attempts = defaultdict(list)
        for claim, items in entries:
            attempts[claim.feedback_prefix if claim.lms == "brightspace" else claim.submitted].append((claim, items))
        ordered = sorted(attempts.values(), key=_recency)
        for attempt in ordered[:-1]:
            self.passed_over += [(prefix + items[0].parts[0], "another attempt counts") for _, items in attempt]
        claim = ordered[-1][0][0]
        own_names = {
            (replace(item, parts=(each.rest, *item.parts[1:])) if each.rest else item.below(len(item.parts) > 1)): item
            for each, items in ordered[-1]
            for item in items
        }
        file, work, problem = choose(list(own_names), self._bundle)
        if len(ordered) > 1 and any(attempt[0][0].submitted is None for attempt in ordered):
            work, problem = None, "Several attempts: their dates cannot be read, so keep only the latest"
        paths = {own.path: item.path for own, item in own_names.items()}
        submission = Submission(
            id=f"{claim.lms}:{claim.id}",
            file=prefix + paths.get(file, ordered[-1][0][1][0].parts[0]),
            lms=claim.lms,
            students=claim.students,
            submitted=claim.submitted,
            flagged_late=any(each.flagged_late for each, _ in ordered[-1]),
            feedback_prefix=claim.feedback_prefix,
            problem=problem,
        )
        return self._finish(submission, work)

    def _finish(self, submission: Submission, work: Work | None) -> Found:
        submission.language = language_of(work) if work else ""
        return submission, work


def _recency(attempt: list[tuple[claims.Claim, list[Item]]]) -> tuple[bool, datetime]:
    """A later upload of only a report or a helper does not replace the notebook."""
    items = [item for _, each in attempt for item in each if not item.is_junk]
    has_work = any(is_zip(item) or is_notebook(item) for item in items)
    moment = attempt[0][0].submitted or datetime.min
    return has_work, moment.replace(tzinfo=None) - (moment.utcoffset() or datetime.resolution * 0)


def _by_top_name(items: list[Item]) -> dict[str, list[Item]]:
    entries = defaultdict(list)
    for item in items:
        if not is_junk_name(item.parts[0]) and not (item.is_junk and len(item.parts) == 1):
            entries[item.parts[0]].append(item)
    return entries


def _may_be_one_student(name: str, items: list[Item]) -> bool:
    """A student's own folder can hold a file named like tp_1_101_final.ipynb."""
    found = claims.claims(_by_top_name(items)).values()
    is_thin = {claim.lms for claim in found} == {"canvas"} and len({claim.id for claim in found}) == 1
    return is_thin and not name.lower().startswith("submissions")


def _is_download(items: list[Item]) -> bool:
    for _ in range(_MOST_WRAPPERS):
        entries = _by_top_name(items)
        if claims.claims(entries):
            return True
        if len(entries) != 1:
            break
        items = [item.below(1) for item in next(iter(entries.values())) if len(item.parts) > 1]
    return False
