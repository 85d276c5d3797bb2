"""What was handed in, and by whom."""

from dataclasses import dataclass, field
from datetime import datetime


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
    id: str  # stays the same when the student hands in again
    file: str
    origin: str = ""  # the PATH that held it
    lms: str = ""
    students: list[Student] = field(default_factory=list)
    submitted: datetime | None = None
    flagged_late: bool = False
    feedback_prefix: str = ""  # what the LMS expects in front of a feedback file's name
    problem: str = ""  # why there is nothing to grade
    language: str = ""

    @property
    def who(self) -> str:
        return ", ".join(name for student in self.students if (name := student.name or student.team))
