"""Which row a hand-in belongs to. A plain file's name and place tell, and equal content alone proves nothing."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.text import fold
from autograder.gradebook.store import Attempt
from autograder.model.submission import Submission
from autograder.model.work import Work

_PREFIX = "file:"
_NOBODY = (
    "lab|labo|laboratoire|hw|homework|assignment|assign|project|proj|projet|devoir|tp|td|travail|exercise|exercice|ex"
    "|problem|set|ps|pset|quiz|exam|examen|week|semaine|part|partie|notebook|untitled|sans|titre|submission|remise"
    "|rendu|answers?|reponses?|solutions?|main|script|code|work|copy|copie|of|de|my|mon|final|finale"
    "|version|new|late|v|a|t|en|fr|ipynb|py|zip|txt|json"
    r"|\d{1,4}|20\d{6}"  # a number or a date, but not a student's number
)
_COURSE_CODE = re.compile(r"(?<![^\W_])[a-z]{2,4}[ _-]?\d{3,4}[a-z]?(?![^\W_])", re.I)
_HANDOUT_NAME = re.compile(r"""otter\.Notebook\(\s*["']([^"']+)""")
_HEADING = re.compile(r"^#+ .*", re.M)
Same = Callable[[Attempt], bool]  # whether an earlier attempt has the new one's content


def identify(
    new: Submission,
    work: Work | None,
    known: Mapping[str, list[Attempt]],
    origins: set[str],
    assignment: str,
    same: Same,
) -> None:
    """Where a known name may be another person's this time, put enough of the folder in front of it."""
    if new.id not in known:
        return
    name = new.id.removeprefix(_PREFIX)

    def folder(submission: Submission) -> Path:
        origin = Path(submission.origin)
        return origin.parent if origin.name == name else origin

    def was_here(identifier: str) -> bool:
        return any(folder(each.submission) == folder(new) for each in known.get(identifier, ()))

    if was_here(new.id):
        return
    parts, last = folder(new).parts, known[new.id][-1]
    prefixes = [Path(*parts[-depth:]).as_posix() for depth in range(1, len(parts) + 1)]
    candidates = {f"{_PREFIX}{prefix}/{name}": prefix for prefix in prefixes}
    identifier = next(filter(was_here, candidates), None)
    was_moved = not Path(last.submission.origin).exists() and same(last)
    if identifier is None and not was_moved and _may_be_another(new, work, known[new.id], origins, assignment):
        identifier = next((each for each in candidates if each not in known), list(candidates)[-1])
    if identifier:
        new.id, new.file = identifier, f"{candidates[identifier]}/{new.file}"


def join_pull_and_download(new: Submission, namesakes: list[list[Attempt]], same: Same) -> None:
    """Moodle numbers a student one way in a download and another on its site. One name and one work join the two."""
    for attempts in namesakes:
        alike = [each.submission for each in attempts if bool(each.submission.address) == bool(new.address)]
        if len(alike) == len(attempts):
            continue
        was_joined = any(_numbers(each) == _numbers(new) for each in alike)
        if was_joined or (not alike and any(each.work and same(each) for each in attempts)):
            new.id = attempts[0].submission.id
            return


def require_whole_submissions(known: Mapping[str, list[Attempt]], origins: set[str]) -> None:
    """Part of a student's folder, given as a PATH, would pass for another student's work."""
    places = {place: Path(origin) for origin in origins for place in (Path(origin), *Path(origin).parents)}
    for submission in (attempts[-1].submission for attempts in known.values()):
        top, is_folder, _ = submission.file.partition("/")
        if is_folder and submission.id == _PREFIX + top and (path := places.get(Path(submission.origin, top))):
            raise InputError(
                f"{path} belongs to the submission {top}: give {submission.origin}, of which only what is new is graded"
            )


def _may_be_another(new: Submission, work: Work | None, old: list[Attempt], origins: set[str], assignment: str) -> bool:
    is_in_two_paths = any(each.submission.origin in origins for each in old)
    are_single_files = Path(new.origin).is_file() and Path(old[-1].submission.origin).is_file()
    return is_in_two_paths or are_single_files or not names_a_person(new.id.removeprefix(_PREFIX), work, assignment)


def names_a_person(name: str, work: Work | None, assignment: str) -> bool:
    """Whether a file's name has a word that is not what anyone might call this assignment."""
    if re.fullmatch(r"\d+(\.\w+)?", name):
        return True
    if not _COURSE_CODE.fullmatch(Path(name).stem):  # alone, it is more likely a username
        name = _COURSE_CODE.sub(" ", name)
    titles = [assignment]
    if work:
        headings = (cell.source.strip().partition("\n")[0] for cell in work.cells if cell.kind != "code")
        titles += [work.assignment, next(filter(None, headings), "")]
        titles += [found for cell in work.cells if cell.kind != "code" for found in _HEADING.findall(cell.source)]
        titles += [found for cell in work.cells for found in _HANDOUT_NAME.findall(cell.source)]
    return any(not re.fullmatch(_NOBODY, word) for word in _words(name) - _words(" ".join(titles)))


def _numbers(submission: Submission) -> list[str]:
    return [student.lms_id for student in submission.students]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\d+|[^\d ]+", fold(text)))
