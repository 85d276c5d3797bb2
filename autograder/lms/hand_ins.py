"""Times, extensions and drafts, from a grade file that tells them."""

from dataclasses import replace

from autograder.common.errors import InputError
from autograder.lms.interface import GradeFile, HandIn
from autograder.model.submission import Student, Submission


def read_hand_ins(file: GradeFile, submissions: list[Submission]) -> dict[str, HandIn]:
    """By submission. A team gets the latest extension of its members."""
    if not (told := file.lms.hand_ins(file)):
        raise InputError(f"{file.sheet.name} has no column Last modified (submission): use it as Moodle gave it")
    roster, found = file.roster(), {}
    for submission in submissions:
        if members := [told[person] for person in roster.match(submission)[0]]:
            found[submission.id] = HandIn(
                max(filter(None, (each.submitted for each in members)), default=None),
                max(filter(None, (each.extension for each in members)), default=None),
                any(each.draft for each in members),
            )
    return found


def with_members(file: GradeFile, submissions: list[Submission]) -> list[Submission]:
    """A download gives no addresses, and only the name of a team. The grade file tells the rest."""
    roster = file.roster()

    def members(submission: Submission) -> list[Student]:
        people = roster.match(submission)[0]
        return [Student(each.name, email=word) for each in people for word in sorted(each.identifiers) or [""]]

    return [replace(each, students=[*each.students, *members(each)]) for each in submissions]
