"""What the commands do, as functions. Each imports its stage only when called, so the others stay quick."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.common.errors import GraderError, InputError
from autograder.common.text import Say

if TYPE_CHECKING:
    from autograder.authoring.audit.auditor import Audit
    from autograder.authoring.build.builder import Built
    from autograder.gradebook.concerns import Concern
    from autograder.gradebook.grades import Row
    from autograder.similarity.findings import Findings
    from autograder.web.server import MarkingServer
    from autograder.workflows.doctor import Checkup
    from autograder.workflows.export import Exported
    from autograder.workflows.grade import Graded
    from autograder.workflows.pull import Pulled
    from autograder.workflows.sending import Pushed
    from autograder.workflows.staff import Attempts
    from autograder.workflows.totals import Totals

__all__ = [
    "GraderError",
    "InputError",
    "attempts",
    "audit",
    "build",
    "doctor",
    "export",
    "grade",
    "import_marks",
    "marking_server",
    "new",
    "pull",
    "push",
    "review",
    "similar",
    "totals",
]

PathLike = str | os.PathLike[str]
Token = str | Callable[[], str] | None  # a function is called only when the token is needed
TOKEN_VARIABLE = "AUTOGRADER_TOKEN"


def new(name: PathLike, **options: Any) -> Path:
    from autograder.authoring.build.scaffold import start_assignment

    return start_assignment(Path(name), **options)


def build(
    master: PathLike, out: PathLike | None = None, *, cell_timeout: float | None = None, say: Say = print
) -> "Built":
    """Into `out`/student and `out`/autograder, or else into student/NAME and dist/NAME."""
    from autograder.authoring.build.builder import build_master

    path = _master_path(master)
    folders = (
        (Path(out, "student"), Path(out, "autograder"))
        if out
        else (Path("student", path.stem), Path("dist", path.stem))
    )
    return build_master(path, *folders, say, cell_timeout)


def audit(master: PathLike, *, jobs: int | None = None, say: Say = print) -> "Audit":
    from autograder.authoring.audit.auditor import audit_master

    return audit_master(_master_path(master), say, jobs)


def grade(
    zip_path: PathLike,
    paths: PathLike | Sequence[PathLike],
    out: PathLike,
    *,
    say: Say = print,
    **options: Any,
) -> "Graded":
    """`options` are the fields of `autograder.workflows.grade.Options`."""
    from autograder.workflows.grade import Options, grade_class

    if not (listed := _paths(paths)):
        raise InputError("give at least one PATH to grade")
    if options.get("deadline"):
        options["deadline"] = Path(options["deadline"])
    return grade_class(Path(zip_path), listed, Path(out), Options(**options), say)


def marking_server(
    out: PathLike, *, port: int = 0, invite: str | Sequence[str] = (), say: Say = print, **options: Any
) -> "MarkingServer":
    from autograder.web.server import MarkingServer

    return MarkingServer(Path(out), port, say, invite=_names(invite), **options)


def import_marks(out: PathLike, sheet: PathLike, *, say: Say = print) -> tuple[int, list[str]]:
    """Return how many marks changed, and the sheet's columns that were not used."""
    from autograder.workflows.staff import import_sheet

    return import_sheet(Path(out), Path(sheet), say)


def review(
    out: PathLike, who: str = "", question: str = "", kind: str = "", action: str = "", *, say: Say = print
) -> "list[tuple[Row, Concern]]":
    from autograder.workflows import staff

    return staff.review(Path(out), who, question, kind, action, say)


def attempts(out: PathLike, who: str = "", use: str | int = "", *, say: Say = print) -> "list[Attempts]":
    from autograder.workflows import staff

    return staff.attempts(Path(out), who, str(use), say)


def export(
    out: PathLike,
    into: PathLike,
    filled: PathLike,
    *,
    column: str | None = None,
    allow_unmarked: bool = False,
    allow_missing_library: bool = False,
    allow_drafts: bool = False,
    say: Say = print,
) -> "Exported":
    from autograder.gradebook.store import Gradebook
    from autograder.workflows.export import export_grades
    from autograder.workflows.placing import Allowed

    allowed = Allowed(allow_unmarked, allow_missing_library, allow_drafts)
    with Gradebook(Path(out)) as book:
        return export_grades(book, Path(into), Path(filled), column, allowed, say)


def pull(url: str, inbox: PathLike, *, token: Token = None) -> "Pulled":
    from autograder.workflows.pull import pull_class

    return pull_class(url, Path(inbox), _token_source(token))


def push(
    out: PathLike,
    *,
    yes: bool = False,
    practice: bool = False,
    grades_only: bool = False,
    overwrite: str | Sequence[str] = (),
    allow_unmarked: bool = False,
    allow_missing_library: bool = False,
    allow_drafts: bool = False,
    token: Token = None,
    say: Say = print,
) -> "Pushed":
    """Nothing is written to the LMS unless `yes`."""
    from autograder.gradebook.store import Gradebook
    from autograder.workflows.placing import Allowed
    from autograder.workflows.practice import push_practice
    from autograder.workflows.push import Options, push_grades

    allowed = Allowed(allow_unmarked, allow_missing_library, allow_drafts)
    options = Options(yes, grades_only, _names(overwrite), allowed)
    with Gradebook(Path(out)) as book:
        if practice:
            return push_practice(book, _token_source(token), say, write=yes)
        return push_grades(book, options, _token_source(token), say)


def totals(
    outs: PathLike | Sequence[PathLike],
    file: PathLike,
    *,
    weights: Sequence[float] | None = None,
    drop_lowest: int = 0,
    say: Say = print,
) -> "Totals":
    from autograder.workflows.totals import write_totals

    return write_totals(_paths(outs), Path(file), weights, drop_lowest, say)


def similar(
    out: PathLike, *, earlier: PathLike | Sequence[PathLike] = (), solution: PathLike | None = None, say: Say = print
) -> "Findings":
    from autograder.gradebook.store import Gradebook
    from autograder.workflows.similar import find_similar

    with Gradebook(Path(out)) as book:
        return find_similar(book, _paths(earlier), Path(solution) if solution else None, say)


def doctor() -> "Checkup":
    from autograder.workflows.doctor import diagnose

    return diagnose()


def _paths(given: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(given)] if isinstance(given, (str, os.PathLike)) else [Path(each) for each in given]


def _names(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _token_source(token: Token) -> Callable[[], str]:
    def read() -> str:
        if (given := token() if callable(token) else token or os.environ.get(TOKEN_VARIABLE)) is None:
            raise InputError(f"set {TOKEN_VARIABLE} to your token for the LMS, or pass `token`")
        return given

    return read


def _master_path(master: PathLike) -> Path:
    """A master, its folder, or the name of an assignment."""
    path = Path(master)
    folder = path if path.is_dir() else Path("assignments", path)
    return folder / f"{folder.resolve().name}.ipynb" if folder.is_dir() else path
