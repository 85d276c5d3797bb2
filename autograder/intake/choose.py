"""Picks, among one student's files, the notebook that is this assignment and the files that go with it."""

import contextlib
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.common.errors import InputError
from autograder.common.text import listing, unicode_text
from autograder.intake.items import Item, zip_items
from autograder.intake.notebook import read_notebook, read_script
from autograder.model.limits import MEGABYTE
from autograder.model.status import Status
from autograder.model.work import Work
from autograder.otter import source
from autograder.otter.archive import Bundle
from autograder.otter.outline import Outline

MOST_BYTES = 512 * MEGABYTE
MOST_FILES = 20_000
MOST_NESTED_ZIPS = 3
OUR_FOLDERS = frozenset(("tests", "gradekit"))  # in every handout, and never the student's work
_MOST_CANDIDATES = 200
# Browsers add extensions, and copies gain a number.
_NOTEBOOK = re.compile(r".*\.ipynb(?: ?\(\d+\))?(?:\.(?:txt|json|html?|download|bin|ipynb))*", re.I | re.S)
_SCRIPT = re.compile(r".*\.py(?:\.txt)?", re.I | re.S)
_COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))(?=\.py$)")
_MAYBE_NOTEBOOK = re.compile(r"[^.]*|.*\.(?:json|txt)", re.I | re.S)


class Refused(InputError):
    """Past a limit, or reaching outside itself."""


@dataclass
class Chosen:
    file: str = ""  # its path among the student's files
    work: Work | None = None
    problem: Status | None = None  # why there is no work
    replaced_modules: list[str] = field(default_factory=list)


@dataclass
class _Candidate:
    item: Item
    siblings: list[Item]
    file: str  # its own path, or that of the outermost zip that holds it
    depth: int
    work: Work | None = None
    problem: Status | None = None


class _Rank(NamedTuple):
    """What speaks for a candidate, weightiest first."""

    may_be_this_assignment: bool
    is_related: bool  # by its name, its checks or what it defines
    is_begun: bool
    is_notebook: bool
    is_named: bool  # by its metadata or its checks
    shallowness: int

    @property
    def is_convincing(self) -> bool:
        return all(self[:-1])


@dataclass
class _Tally:
    # By depth of nesting, so that a zip does not count both as itself and as what it holds.
    sizes: Counter[int] = field(default_factory=Counter)
    files: int = 0
    candidates: list[_Candidate] = field(default_factory=list)


def is_zip(item: Item) -> bool:
    return item.name.lower().endswith(".zip")


def is_notebook(item: Item) -> bool:
    if _NOTEBOOK.fullmatch(item.name):
        return True
    if not _MAYBE_NOTEBOOK.fullmatch(item.name) or not 0 < item.size <= MOST_BYTES // 8:
        return False
    with contextlib.suppress(InputError):
        data = item.read()
        return b"{" in data[:20] and b'"cell_type"' in data and b'"nbformat"' in data
    return False


def is_gradable(item: Item) -> bool:
    return not item.is_junk and bool(is_zip(item) or _SCRIPT.fullmatch(item.name) or is_notebook(item))


def choose(items: list[Item], bundle: Bundle) -> Chosen:
    tally = _Tally()
    with contextlib.ExitStack() as opened:
        try:
            _collect(items, None, 0, bundle, tally, opened)
            if not tally.candidates:
                return Chosen(problem=no_notebook(items))
            best, problem = _best(tally.candidates, bundle)
            if problem or best.work is None:
                return Chosen("" if problem and problem.kind == "several notebooks" else best.file, problem=problem)
            beside = _files_beside(best, bundle)
            shipped = {path: data for path, data in bundle.student_files.items() if path not in bundle.student_modules}
            best.work.files = {path: item.read() for path, item in beside.items() if path not in shipped}
            edited = [path for path in beside if path in shipped and _is_edited_module(beside[path], shipped[path])]
            return Chosen(best.file, best.work, replaced_modules=edited)
        except InputError as error:
            return Chosen(problem=Status("refused" if isinstance(error, Refused) else "unreadable", str(error)))


def no_notebook(items: list[Item]) -> Status:
    return Status("no notebook", f"found {listing([item.name for item in items if not item.is_junk]) or 'nothing'}")


def _collect(
    items: list[Item],
    outer: str | None,
    depth: int,
    bundle: Bundle,
    tally: _Tally,
    opened: contextlib.ExitStack,
) -> None:
    items = [item for item in items if not item.is_junk]
    tally.sizes[depth] += sum(item.size for item in items)
    tally.files += len(items)
    if refusal := next((item.refusal for item in items if item.refusal), ""):
        raise Refused(refusal)
    if tally.sizes[depth] > MOST_BYTES:
        raise Refused(f"it unpacks to more than {MOST_BYTES // MEGABYTE} MB")
    if tally.files > MOST_FILES:
        raise Refused(f"it holds more than {MOST_FILES} files")
    provided = {name.rpartition("/")[2] for name in bundle.files}
    for item in items:
        candidate = _Candidate(item, items, outer or item.path, depth)
        if len(items) > 1 and (item.name in provided or _COPY_NUMBER.sub("", item.name) in provided):
            continue
        try:
            if is_zip(item):
                inside = zip_items(item, opened)
                if depth >= MOST_NESTED_ZIPS:
                    raise Refused(f"its zip files are nested more than {MOST_NESTED_ZIPS} deep")
                # A zip of data is left closed, however much it holds.
                if len(items) == 1 or any(each.refusal or _has_gradable_name(each) for each in inside):
                    _collect(inside, candidate.file, depth + 1, bundle, tally, opened)
                continue
            if is_notebook(item):
                candidate.work = read_notebook(item.name, item.read())
            elif (
                _SCRIPT.fullmatch(item.name) and OUR_FOLDERS.isdisjoint(item.parts[:-1]) and item.name != "__init__.py"
            ):
                candidate.work = read_script(item.name, item.read())
            else:
                continue
        except Refused:
            raise
        except InputError as error:
            candidate.problem = Status("unreadable", str(error))
        tally.candidates.append(candidate)
        if sum(1 for each in tally.candidates if not _SCRIPT.fullmatch(each.item.name)) > _MOST_CANDIDATES:
            raise Refused(f"it holds more than {_MOST_CANDIDATES} notebooks")


def _has_gradable_name(item: Item) -> bool:
    return not item.is_junk and bool(is_zip(item) or _NOTEBOOK.fullmatch(item.name) or _SCRIPT.fullmatch(item.name))


def _best(candidates: list[_Candidate], bundle: Bundle) -> tuple[_Candidate, Status | None]:
    has_rivals = len(candidates) > 1
    readable = [(_rank(each, each.work, bundle, has_rivals), each, each.work) for each in candidates if each.work]
    broken = sorted((each for each in candidates if each.problem), key=lambda each: not is_notebook(each.item))
    if not readable:
        return broken[0], broken[0].problem
    top = max(rank for rank, _, _ in readable)
    best = [(each, work) for rank, each, work in readable if rank == top]
    chosen, work = best[0]
    if broken and not _SCRIPT.fullmatch(broken[0].item.name) and not top.is_convincing:
        return broken[0], broken[0].problem  # the damaged file may well be the real answer
    if len({tuple(cell.source for cell in each.cells) for _, each in best}) > 1:
        return chosen, Status("several notebooks", listing(sorted(each.item.path for each, _ in best), 10))
    if not top.may_be_this_assignment:
        return chosen, Status("another assignment", f"{work.name} is for {work.assignment or 'other questions'}")
    return chosen, None


def _rank(candidate: _Candidate, work: Work, bundle: Bundle, has_rivals: bool) -> _Rank:
    code = [cell.source for cell in work.cells if cell.kind == "code"]
    checked = {name for text in code for name in source.checked_questions(text)}
    named = bool(work.assignment and bundle.name)
    is_marked = work.assignment == bundle.name if named else not checked.isdisjoint(bundle.tests)
    answers = [name for entry in bundle.entries for name in entry.defines]
    is_related = is_marked or (not named and any(source.binds(text, answers) for text in code))
    is_foreign = not is_related and (named or any("grader.check(" in text for text in code if checked))
    is_untouched = bool(has_rivals and bundle.manifest and Outline(bundle.manifest, work.cells).is_untouched)
    return _Rank(not is_foreign, is_related, not is_untouched, not work.is_script, is_marked, -candidate.depth)


def _files_beside(chosen: _Candidate, bundle: Bundle) -> dict[str, Item]:
    folder = chosen.item.parts[:-1]
    inside = [
        item.below(len(folder))
        for item in chosen.siblings
        if item.parts[: len(folder)] == folder and item is not chosen.item
    ]
    named = {item.path: item for item in inside if item.parts and item.parts[0] not in OUR_FOLDERS}
    # An LMS may rename a file that is handed in again: helper-1.py.
    for path, item in list(named.items()):
        named.setdefault(re.sub(r"-\d+(?=\.\w+$)", "", path) if path.endswith(".py") else path, item)
    # A module to complete counts even if it lost its folder on the way, or gained a copy's number.
    for module in set(bundle.student_modules) - named.keys():
        copies = [item for item in chosen.siblings if _COPY_NUMBER.sub("", item.name) == module.rpartition("/")[2]]
        if len(copies) == 1:
            named[module] = copies[0]
    folders = {"/".join(item.parts[:end]) for item in named.values() for end in range(len(item.parts))}
    return {path: item for path, item in named.items() if path not in folders}


def _is_edited_module(item: Item, shipped: bytes) -> bool:
    """An editor may change line endings and blank space without the student's knowledge."""
    return item.name.endswith(".py") and unicode_text(item.read()).split() != unicode_text(shipped).split()
