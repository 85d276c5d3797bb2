"""What the rest of the program may ask of an LMS. Each LMS's module overrides what that LMS has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from autograder.common.sheets import Sheet
from autograder.lms.people import Person, Roster
from autograder.lms.site import Site
from autograder.model.submission import Student, Submission


class File(Protocol):
    @property
    def parts(self) -> tuple[str, ...]: ...

    def read(self) -> bytes: ...


Entries = Mapping[str, Sequence[File]]  # the files of a folder or zip, by their top name


@dataclass
class Claim:
    """Whose an entry at the top of a download is."""

    submission: Submission  # its `file` is the entry's name
    own_name: str = ""  # of a file in front of which the LMS put a prefix
    attempt: str = ""  # a student's entries that share this were handed in together
    folder: str = ""  # within the entry, if only that one holds the work
    # Short of "certain", a student could have chosen such a name, so one alone proves little.
    evidence: Literal["certain", "likely", "weak"] = "certain"


@dataclass
class HandIn:
    """What a grade file tells of a submission. Its times have no zone."""

    submitted: datetime | None = None
    extension: datetime | None = None
    draft: bool = False


@dataclass
class GradeFile:
    lms: "Lms"
    sheet: Sheet
    column: int
    people: list[Person]

    def roster(self) -> Roster:
        return Roster(self.people, self.lms.find)


class Lms:
    name = ""  # stored in gradebooks
    own_files: tuple[str, ...] = ()  # that it adds to a download
    has_lasting_ids = True  # a download gives a student the same number in every assignment
    takes_bonus = True  # a grade above the maximum

    def claims(self, entries: Entries, assignment: str) -> list[Claim]:
        """Nothing, unless these entries are a download of this LMS."""
        return []

    def is_header(self, row: list[str]) -> bool:
        """Of this LMS's grade file."""
        return False

    def read(self, sheet: Sheet, column: str | None, assignment: str) -> GradeFile:
        raise NotImplementedError

    def find(self, roster: Roster, student: Student, submission: Submission) -> list[list[Person]] | None:
        """See `people.Rule`."""
        return None

    def hand_ins(self, file: GradeFile) -> dict[Person, HandIn]:
        return {}

    def filled(self, file: GradeFile, grades: Mapping[Person, float]) -> list[list[str]]:
        """Only the rows and columns that the import needs: any other is a stale copy, and could undo newer work."""
        raise NotImplementedError

    def feedback_prefix(self, file: GradeFile, person: Person, submission: Submission) -> str:
        """What goes in front of a page's name in the feedback zip. Empty if no zip can bring it to them."""
        return ""

    def upload_steps(self, file: GradeFile, grades: str, feedback: str, penalised: list[str]) -> list[str]:
        """In order. `grades` and `feedback` name the files, and `penalised` those who lost points for lateness."""
        raise NotImplementedError

    def site(self, url: str, token: Callable[[], str]) -> Site | None:
        """None, unless this is the address of an assignment's page in this LMS."""
        return None
