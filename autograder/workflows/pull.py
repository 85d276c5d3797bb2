"""Brings an assignment's new work from the LMS's site into a folder that `grade` reads."""

import hashlib
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from tqdm import tqdm

from autograder.common.errors import InputError
from autograder.common.files import remove_tree, write_if_changed
from autograder.common.text import storable
from autograder.intake.choose import MOST_BYTES, MOST_FILES
from autograder.lms.inbox import INDEX, OWN_PREFIX, Attempt, Index, read_index
from autograder.lms.parallel import in_parallel
from autograder.lms.site import Declined, Party, Site, Upload
from autograder.lms.systems import open_site
from autograder.model.limits import MEGABYTE
from autograder.model.status import Status
from autograder.model.submission import Submission
from autograder.workflows.exclusive import exclusive

_LOCK = f"{OWN_PREFIX}lock"


@dataclass
class Pulled:
    """Lists of students or teams."""

    title: str
    due: datetime | None
    handed_in: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    extensions: list[str] = field(default_factory=list)
    nothing: list[str] = field(default_factory=list)
    hidden_dues: list[str] = field(default_factory=list)  # late, unless they have a date that we may not see
    failed: list[str] = field(default_factory=list)  # each with the reason


@dataclass
class _Taken:
    party: Party
    is_new: bool = False
    may_be_late: bool = False
    failure: str = ""


def pull_class(url: str, folder: Path, token: Callable[[], str]) -> Pulled:
    path = folder / INDEX
    is_in_use = folder.is_file() or any(each.name != _LOCK for each in folder.glob("*"))
    if is_in_use and not path.is_file():
        raise InputError(f"{folder} already holds other things: give -o a new folder, or the one of the last pull")
    with open_site(url, token) as site:
        if not (parties := site.parties()):
            raise InputError(f"the token's owner sees no student in {site.title}")
        with exclusive(folder / _LOCK, f"another `autograder pull` is filling {folder}"):
            index = read_index(path.read_bytes()) if path.is_file() else Index(site.address)
            if index.address != site.address:
                raise InputError(f"{folder} holds the work of {index.address}: give -o another folder")
            write_if_changed(path, index.to_bytes())
            inbox, outcome = _Inbox(site, folder, index, parties), Pulled(site.title, site.due)
            try:
                with in_parallel(inbox.take, parties) as taken:
                    for each in tqdm(taken, "Pulling", len(parties), unit=" submissions", disable=None, leave=False):
                        _add_to(outcome, each)
            finally:
                index.attempts = [attempt for attempts in inbox.attempts.values() for attempt in attempts]
                write_if_changed(path, index.to_bytes(), durable=True)
    return outcome


def _add_to(outcome: Pulled, taken: _Taken) -> None:
    party = taken.party
    if taken.failure:
        outcome.failed.append(f"{party.name}: {taken.failure}")
    elif not party.uploads:
        outcome.nothing.append(party.name)
    else:
        (outcome.drafts if party.uploads[-1].draft else outcome.handed_in).append(party.name)
        outcome.new += [party.name] * taken.is_new
        outcome.extensions += [party.name] * bool(party.extension)
        outcome.hidden_dues += [party.name] * taken.may_be_late


class _Inbox:
    def __init__(self, site: Site, folder: Path, index: Index, parties: list[Party]) -> None:
        self._site, self._folder = site, folder
        self.attempts: dict[str, list[Attempt]] = {party.id: [] for party in parties}
        for attempt in index.attempts:
            self.attempts.setdefault(attempt.submission.id, []).append(attempt)

    def take(self, party: Party) -> _Taken:
        """It touches only this party's attempts and folders, so several can run at once."""
        site, stem = self._site, f"{_safe(party.name, 80)}_{party.id.partition(':')[2].replace(' ', '')}"
        facts = Submission(party.id, stem, lms=site.lms, students=party.students, feedback_prefix=party.feedback_prefix)
        facts.address, facts.due, facts.extension = site.address, site.due, party.extension
        attempts = self.attempts[party.id] = [each for each in self.attempts[party.id] if each.version]
        try:
            fetched = [self._take_upload(upload, facts, attempts) for upload in party.uploads]
        except Declined as refusal:
            return _Taken(party, failure=str(refusal))
        for each in attempts:  # these hold for earlier attempts too
            each.submission = replace(each.submission, students=party.students, due=site.due, extension=party.extension)
        if not party.uploads:
            for each in attempts:  # handed in, and then taken back
                each.submission.draft = True
            attempts += [] if attempts else [Attempt(replace(facts, problem=Status("no submission")))]
            return _Taken(party)
        due = party.extension or site.due
        may_be_late = bool(party.is_due_hidden and due and party.uploads[-1].submitted > due)
        attempts[-1].submission.flagged_late = may_be_late or None
        if may_be_late:  # without a time, no penalty is worked out and the grade waits for a person
            attempts[-1].submission.submitted = None
        return _Taken(party, any(fetched), may_be_late)

    def _take_upload(self, upload: Upload, facts: Submission, attempts: list[Attempt]) -> bool:
        """Return whether it had to be fetched."""
        version = hashlib.sha256(
            repr([(each.path, each.size, each.version) for each in upload.files]).encode()
        ).hexdigest()[:16]
        # The same files at another time are a draft that was submitted since.
        same = [each for each in attempts if each.version == version]
        attempt = next((each for each in same if each.uploaded == upload.submitted), None)
        attempt = attempt or next((each for each in same if each is attempts[-1] and each.submission.draft), None)
        name = attempt.submission.file if attempt else f"{facts.file}_v{len(attempts) + 1}"
        submission = replace(facts, file=name, submitted=upload.submitted, draft=upload.draft)
        is_new = not attempt or (not attempt.submission.problem and not (self._folder / name).is_dir())
        if sum(each.size for each in upload.files) > MOST_BYTES or len(upload.files) > MOST_FILES:
            submission.problem = Status("refused", f"it is past {MOST_BYTES // MEGABYTE} MB or {MOST_FILES} files")
        elif is_new:
            self._fetch(upload, self._folder / name)
        if attempt:
            attempt.submission, attempt.uploaded = submission, upload.submitted
        else:
            attempts.append(Attempt(submission, version, upload.submitted))
        return is_new

    def _fetch(self, upload: Upload, target: Path) -> None:
        with tempfile.TemporaryDirectory(dir=self._folder, prefix=OWN_PREFIX) as scratch:
            (whole := Path(scratch, "files")).mkdir()
            for file in upload.files:
                path = whole.joinpath(*(_safe(part, 200) for part in file.path.strip("/").split("/")[-20:]))
                path.parent.mkdir(parents=True, exist_ok=True)
                while path.exists():  # two files of one name
                    path = path.with_name(f"_{path.name}")
                self._site.download(file, path)
            if target.exists():  # left by a pull that was killed before it wrote the index
                remove_tree(target)
            whole.rename(target)


def _safe(name: str, most_bytes: int) -> str:
    """One part of a path, which keeps its end, where the extension is."""
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", storable(name)).encode()[-most_bytes:].decode(errors="ignore")
    return name if name.strip(". ") else "_"
