"""Walks the PATHs and yields one attempt at a time, so that a class is never in memory at once."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator
from dataclasses import replace
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.text import storable
from autograder.intake.choose import OUR_FOLDERS, Chosen, choose, is_gradable, is_zip, no_notebook
from autograder.intake.items import Item, file_item, folder_items, is_junk_name, zip_items
from autograder.intake.notebook import language_of
from autograder.lms import inbox
from autograder.lms.interface import Claim
from autograder.lms.systems import read_download
from autograder.model.status import Status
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
        self._provided = {name.partition("/")[0] for name in bundle.files} | OUR_FOLDERS
        self.passed_over: list[tuple[str, str]] = []  # each path, and why

    def read(self, path: Path) -> Generator[Found, None, None]:
        """A student's attempts share an id, and come oldest first."""
        if not path.exists():
            raise InputError(f"no such file or folder: {path}")
        if path.is_file() and path.resolve() in self._left_out:  # as after `grade *.zip`
            self.passed_over.append((path.name, "the grader's own file"))
            return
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
            # An index says where grades and the token go, so one that came inside a student's files is never read.
            index = inbox.read_index((path / inbox.INDEX).read_bytes()) if (path / inbox.INDEX).is_file() else None
            left_out = {*self._left_out, *path.glob(f"{inbox.OWN_PREFIX}*")}
            yield from self._class(list(folder_items(path, left_out)), "", index)
            return
        item = file_item(path, (name,))
        if inside := self._download_in([item]):
            yield from self._class(inside, "")
        elif claims := [claim for claim in self._claims([item]) if claim.evidence != "weak"]:
            yield from self._attempts(claims, {item.name: [item]}, "")
        else:
            yield self._plain([item], "")

    def _class(self, items: list[Item], prefix: str, index: inbox.Index | None = None) -> Iterator[Found]:
        entries = _by_top_name(items)
        claims, own_files = (index.claims(), (inbox.INDEX,)) if index else read_download(entries, self._bundle.name)
        by_student = defaultdict(list)
        for claim in claims:
            by_student[claim.submission.id].append(claim)
        for own in by_student.values():
            yield from self._attempts(own, entries, prefix)
        taken = {*own_files, *(claim.submission.file for claim in claims)}
        for name, entry in entries.items():
            if name in taken:
                continue
            is_file = len(entry[0].parts) == 1
            if index:  # perhaps half of a pull that was killed
                self.passed_over.append((name, "not from `pull`: give it as a PATH of its own"))
            elif (inside := self._download_in(entry)) and not self._may_be_one_student(name, inside):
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
                if self._is_download(inside):
                    self._opened.push(opened.pop_all())
                    return inside
            return []
        else:
            return []
        return inside if self._is_download(inside) else []

    def _claims(self, items: list[Item]) -> list[Claim]:
        return read_download(_by_top_name(items), self._bundle.name)[0]

    def _is_download(self, items: list[Item]) -> bool:
        for _ in range(_MOST_WRAPPERS):
            if self._claims(items):
                return True
            if len(entries := _by_top_name(items)) != 1:
                break
            items = [item.below(1) for item in next(iter(entries.values())) if len(item.parts) > 1]
        return False

    def _may_be_one_student(self, name: str, items: list[Item]) -> bool:
        """A student's own folder can hold a file named like final_1_101_v2.ipynb."""
        claims = self._claims(items)
        is_one_guess = len({claim.submission.id for claim in claims}) == 1 and claims[0].evidence != "certain"
        return is_one_guess and not name.lower().startswith(("submissions", "submitted"))

    def _plain(self, entry: list[Item], prefix: str) -> Found:
        top, chosen = entry[0].parts[0], choose(entry, self._bundle)
        return _found(Submission(f"file:{prefix}{top}", ""), prefix + (chosen.file or top), chosen)

    def _attempts(self, claims: list[Claim], entries: dict[str, list[Item]], prefix: str) -> Iterator[Found]:
        """One student's."""
        by_attempt = defaultdict(list)
        for claim in claims:
            by_attempt[claim.attempt].append(claim)
        attempts = sorted(by_attempt.values(), key=_timestamp)
        if len(attempts) > 1 and not any(claim.submission.problem for claim in claims) and not _timestamp(attempts[0]):
            problem = Status("several attempts", "their dates cannot be read, so keep only the latest")
            yield _found(claims[-1].submission, prefix + claims[-1].submission.file, Chosen(problem=problem))
            return
        has_notebook = False
        for attempt in attempts:
            submission = attempt[0].submission
            if any(claim.submission.flagged_late for claim in attempt):
                submission = replace(submission, flagged_late=True)
            own = {own: item for claim in attempt for own, item in _as_handed_in(claim, entries)}
            chosen = Chosen(problem=submission.problem) if submission.problem else choose(list(own), self._bundle)
            if has_notebook and chosen.work and chosen.work.is_script:  # a helper sent later is not the answer
                chosen = Chosen(problem=no_notebook(list(own)))
            has_notebook = has_notebook or bool(chosen.work and not chosen.work.is_script)
            file = next((item.path for each, item in own.items() if each.path == chosen.file), submission.file)
            yield _found(submission, prefix + file, chosen)


def _found(submission: Submission, file: str, chosen: Chosen) -> Found:
    language = language_of(chosen.work) if chosen.work else ""
    return (
        replace(
            submission, file=file, problem=chosen.problem, language=language, replaced_modules=chosen.replaced_modules
        ),
        chosen.work,
    )


def _timestamp(attempt: list[Claim]) -> float:
    moment = attempt[0].submission.submitted
    return moment.timestamp() if moment else 0


def _as_handed_in(claim: Claim, entries: dict[str, list[Item]]) -> Iterator[tuple[Item, Item]]:
    """Each file under the name that the student gave it, and as it is in the download."""
    for item in entries.get(claim.submission.file, []):
        if claim.own_name:
            yield replace(item, parts=(claim.own_name, *item.parts[1:])), item
        elif not claim.folder:
            yield item.below(len(item.parts) > 1), item
        elif item.parts[1] == claim.folder and len(item.parts) > 2:
            yield item.below(2), item


def _by_top_name(items: list[Item]) -> dict[str, list[Item]]:
    entries = defaultdict(list)
    for item in items:
        if not is_junk_name(item.parts[0]) and not (item.is_junk and len(item.parts) == 1):
            entries[item.parts[0]].append(item)
    return entries
