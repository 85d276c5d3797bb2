"""What was handed in, and by whom."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.model.status import Status


@dataclass(frozen=True)
class Student:
    """Whatever the download tells of a person or team."""

    name: str = ""
    lms_id: str = ""
    sid: str = ""
    email: str = ""
    team: str = ""


@dataclass
class Submission:
    """One hand-in. Those that share an id are one student's attempts."""

    id: str  # stays the same when the student hands in again
    file: str
    origin: str = ""  # the PATH that held it
    lms: str = ""
    students: list[Student] = field(default_factory=list)
    submitted: datetime | None = None
    flagged_late: bool | None = None  # None if the LMS does not say
    feedback_prefix: str = ""  # what the LMS expects in front of a feedback file's name
    problem: Status | None = None  # why there is nothing to grade
    language: str = ""
    due: datetime | None = None  # the class's due date in the LMS
    extension: datetime | None = None  # this student's own, from an extension or an override there
    address: str = ""  # of the assignment's page, if it was pulled
    draft: bool = False  # uploaded, but never submitted
    replaced_modules: list[str] = field(default_factory=list)  # edited copies of shipped modules, not used

    @property
    def who(self) -> str:
        return ", ".join(name for student in self.students if (name := student.name or student.team))
