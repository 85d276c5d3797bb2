"""Compares the work in a gradebook, and writes what was found for staff."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from autograder.common.errors import InputError
from autograder.common.text import Say
from autograder.gradebook.entries import Entry, directory_of, read_entries
from autograder.gradebook.grades import GradeTable
from autograder.gradebook.log import Topic
from autograder.gradebook.partners import read_partners
from autograder.gradebook.store import Gradebook
from autograder.intake.notebook import read_notebook
from autograder.model.manifest import Manifest
from autograder.similarity.findings import Author, Findings, Source
from autograder.similarity.sections import Compared, likely_handout, sections, solution_sections
from autograder.views import similar
from autograder.views.outputs import Outputs

_TABLE, _DETAILS = "staff/similar.csv", "staff/similar.json"
_COMPARED = Topic("compared", dict[str, str])  # each submission's work


def find_similar(
    book: Gradebook, earlier: Sequence[Path] = (), solution: Path | None = None, say: Say = print
) -> Findings:
    from autograder.similarity.compare import compare
    from autograder.similarity.corpus import Corpus

    assignment = book.assignment()
    manifest, everyone = assignment.manifest, read_entries(book, assignment.run)
    entries, are_partners = _with_work(everyone), _partnership(book.folder, everyone)
    handout = _handout(book, entries)
    works = itertools.chain(
        _solution(manifest, solution, handout),
        _works(book, entries, handout, "class"),
        *(_earlier(folder, book.folder) for folder in dict.fromkeys(earlier)),
    )
    stubs = [stub for question in manifest.questions for stub in question.stub] if manifest else []
    findings = compare(Corpus(works, stubs), are_partners)
    outputs = Outputs(book, say)
    outputs.write(_DETAILS, lambda: msgspec.json.encode(findings))
    outputs.write(_TABLE, lambda: similar.table(findings))
    outputs.flush()
    book.add(_COMPARED, {entry.submission.id: entry.work for entry in entries})
    return findings


def last_findings(book: Gradebook) -> Findings | None:
    try:
        return msgspec.json.decode((book.folder / _DETAILS).read_bytes(), type=Findings)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def count_uncompared(book: Gradebook, table: GradeTable) -> int:
    """How many submissions came or changed since the last comparison, if there was one."""
    if (compared := book.get(_COMPARED)) is None:
        return 0
    return sum(compared.get(row.submission.id) != row.entry.work for row in table.rows if row.entry.work)


def _with_work(entries: list[Entry]) -> list[Entry]:
    return sorted(
        (entry for entry in entries if entry.work and not entry.is_left_out), key=lambda entry: entry.submission.file
    )


def _handout(book: Gradebook, entries: list[Entry]) -> set[int]:
    return set() if book.assignment().manifest else likely_handout(book.work(entry.work) for entry in entries)


def _works(book: Gradebook, entries: list[Entry], handout: set[int], source: Source) -> Iterator[Compared]:
    assignment = book.assignment()
    prefix = "" if source == "class" else f"{book.folder.as_posix()}: "
    for entry in entries:
        work, submission = book.work(entry.work), entry.submission
        work.files = {name: book.file(file) for name, file in book.files_of(entry.work).items() if name.endswith(".py")}
        has_failed = entry.result and not all(v.passed for cases in entry.result.verdicts.values() for v in cases)
        yield Compared(
            Author(submission.id, prefix + submission.file, source, submission.who),
            sections(work, assignment.manifest, handout),
            book.full_result(entry.work, assignment.run) if has_failed else None,
        )


def _earlier(folder: Path, current: Path) -> Iterator[Compared]:
    if folder.resolve() == current.resolve():
        raise InputError(f"--earlier {folder} is this class itself: give the OUT of another term")
    with Gradebook(folder) as book:
        entries = _with_work(read_entries(book, book.assignment().run))
        yield from _works(book, entries, _handout(book, entries), "earlier")


def _solution(manifest: Manifest | None, path: Path | None, handout: set[int]) -> Iterator[Compared]:
    author = Author("", "(solution)", "solution")
    if path is not None:
        if not path.is_file():
            raise InputError(f"no solution notebook at {path}")
        work = read_notebook(path.name, path.read_bytes())
        yield Compared(author, sections(work, manifest, handout), None)
    elif manifest:
        yield Compared(author, solution_sections(manifest), None)


def _partnership(folder: Path, entries: list[Entry]) -> Callable[[Author, Author], bool]:
    directory, pairs = directory_of(entries), set[tuple[str, ...]]()
    for identifier, names in read_partners(folder, entries).items():
        team = {identifier, *(theirs.id for theirs in map(directory.find, names) if theirs)}
        pairs.update(itertools.permutations(team, 2))
    return lambda a, b: b.source == "class" and (a.id, b.id) in pairs
