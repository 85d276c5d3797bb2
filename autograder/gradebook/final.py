"""Whether a class's grades may go to the LMS."""

from autograder.common.errors import InputError
from autograder.common.text import counted, listing
from autograder.gradebook.grades import GradeTable

_REVIEW = "decide with `autograder review` or `autograder mark`"
_WHY = {
    "held": f"a question is held for a person in {{}}: {_REVIEW}",
    "contradicted": f"a passed test is in doubt in {{}}: {_REVIEW}",
    "new maximum": f"a question's maximum changed after it was marked in {{}}: {_REVIEW}",
    "late without time": "the LMS says that work was late, but not when, in {}: "
    "give the times under [submitted] in deadline.toml, or waive the penalty with `autograder review`",
}


def require_final(table: GradeTable, *, allow_unmarked: bool = False, allow_missing_library: bool = False) -> None:
    """Raise InputError while a person has something to do. A row that we failed to grade simply has no grade."""
    waiting = [(row, concern) for row, concern in table.needing_a_look if concern.waits]
    if any(concern.kind == "not graded" for _, concern in waiting):
        raise InputError("grading was interrupted: run the same `autograder grade` command again")
    for kind, why in _WHY.items():
        if files := list({row.submission.file: row for row, concern in waiting if concern.kind == kind}):
            raise InputError(why.format(f"{counted(len(files), 'submission')} ({listing(files, 3)})"))
    unmarked = [row for row in table.rows if row.unmarked and row.total is not None]
    if unmarked and not allow_unmarked:
        names = sorted({name for row in unmarked for name in row.unmarked})
        raise InputError(
            f"{listing(names)} is unmarked in {counted(len(unmarked), 'submission')}: "
            "use `autograder mark`, or pass --allow-unmarked to count it as zero"
        )
    lacking = [(row.submission.id, concern.detail) for row, concern in waiting if concern.kind == "missing library"]
    if lacking and not allow_missing_library:
        raise InputError(
            f"{counted(len(dict(lacking)), 'submission')} lost points and could not import "
            f"{listing(sorted({name for _, name in lacking}))}: "
            "add it to the zip's requirements, or pass --python, and grade again; "
            "if the course does not use it, pass --allow-missing-library"
        )
