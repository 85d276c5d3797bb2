"""What the commands do, as functions. Each imports its stage only when called, so the others stay quick."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.common.errors import GraderError, InputError

if TYPE_CHECKING:
    from autograder.authoring.audit.auditor import Audit
    from autograder.authoring.build.builder import Built
    from autograder.gradebook.concerns import Concern
    from autograder.gradebook.grades import Row
    from autograder.web.server import MarkingServer
    from autograder.workflows.doctor import Diagnosis
    from autograder.workflows.export import Exported
    from autograder.workflows.grade import Graded
    from autograder.workflows.staff import Attempts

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
    "review",
]

PathLike = str | os.PathLike[str]
Say = Callable[[str], None]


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

    listed = [paths] if isinstance(paths, (str, os.PathLike)) else paths
    if not listed:
        raise InputError("give at least one PATH to grade")
    if options.get("deadline"):
        options["deadline"] = Path(options["deadline"])
    return grade_class(Path(zip_path), [Path(path) for path in listed], Path(out), Options(**options), say)


def marking_server(out: PathLike, *, port: int = 0, say: Say = print, **options: Any) -> "MarkingServer":
    from autograder.web.server import MarkingServer

    return MarkingServer(Path(out), port, say, **options)


def import_marks(out: PathLike, sheet: PathLike, *, say: Say = print) -> tuple[int, list[str]]:
    """Return how many marks changed, and the sheet's columns that were not used."""
    from autograder.workflows.staff import import_sheet

    return import_sheet(Path(out), Path(sheet), say)


def review(
    out: PathLike, who: str = "", question: str = "", kind: str = "", action: str = "", *, say: Say = print
) -> "list[tuple[Row, Concern]]":
    from autograder.workflows import staff

    return staff.review(Path(out), who, question, kind, action, say)


def attempts(out: PathLike, who: str = "", use: str = "", *, say: Say = print) -> "list[Attempts]":
    from autograder.workflows import staff

    return staff.attempts(Path(out), who, use, say)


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


def doctor() -> "Diagnosis":
    from autograder.workflows.doctor import diagnose

    return diagnose()


def _master_path(master: PathLike) -> Path:
    """A master, its folder, or the name of an assignment."""
    path = Path(master)
    folder = path if path.is_dir() else Path("assignments", path)
    return folder / f"{folder.resolve().name}.ipynb" if folder.is_dir() else path
