"""Matches submissions to the rows of a grade file. Where two rows could be meant, neither is."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from autograder.common.text import fold, listing
from autograder.lms.grade_file import GradeFile, Person
from autograder.lms.people import name_key, own_name
from autograder.model.submission import Student, Submission


class Roster:
    def __init__(self, file: GradeFile) -> None:
        self._file = file
        self._by_lms_id = self._index(lambda person: [person.lms_id])
        self._by_identifier = self._index(lambda person: person.identifiers)
        self._by_mailbox = self._index(lambda person: {each.partition("@")[0] for each in person.identifiers})
        self._by_name = self._index(lambda person: [name_key(person.name)])
        self._by_group = self._index(lambda person: [fold(person.group)])

    def match(self, submission: Submission) -> tuple[list[Person], list[str]]:
        """The rows that are certainly this submission's, and what could not be settled."""
        found, problems = [], []
        for student in submission.students or [Student(own_name(submission))]:
            if submission.lms == self._file.lms == "moodle" and (team := self._team(student)):
                found += team
                continue
            rows = self._candidates(student, submission)
            who = submission.file + (f" ({student.name})" if len(submission.students) > 1 else "")
            if len(rows) == 1:
                found += rows
            elif rows:
                problems.append(f"Namesakes: {who} could be {listing([row.label for row in rows])}")
            else:
                problems.append(f"Unmatched submission: {who}")
        return found, problems

    def _team(self, student: Student) -> list[Person]:
        """A team's folder carries the group's number, which may also be some participant's."""
        is_a_person = any(
            name_key(row.name) == name_key(student.name) for row in self._by_lms_id.get(student.lms_id, [])
        )
        return [] if is_a_person else self._by_group.get(fold(student.name), [])

    def _candidates(self, student: Student, submission: Submission) -> list[Person]:
        if submission.lms == self._file.lms == "canvas":
            return self._by_lms_id.get(student.lms_id, [])
        if submission.lms == self._file.lms == "moodle":
            # A team's number may be some participant's too, so the name has to agree where there is one.
            rows, is_anonymous = self._by_lms_id.get(student.lms_id, []), fold(student.name) == "participant"
            return [
                row
                for row in rows
                if is_anonymous or (_agree(row.name, student.name) if row.name else not self._by_group)
            ]
        if submission.lms == "brightspace":
            username, _, name = student.name.partition(" ")
            rows = [
                row
                for row in self._by_identifier.get(username.casefold(), [])
                if row.username.casefold() == username.casefold()
            ]
            if certain := [r for r in rows if (_agree(r.name, name) if r.name else not username.istitle())]:
                return certain
            has_usernames = any(row.username for row in self._file.people[:1])
            if not has_usernames and any(map(str.isdigit, username)):
                return self._by_name.get(name_key(name), [])
        keys = [key.casefold() for key in (student.sid, student.email) if key]
        rows = [row for key in keys for row in self._by_identifier.get(key, [])]
        if not submission.lms:
            rows = self._by_identifier.get(student.name.casefold()) or self._by_mailbox.get(student.name.casefold(), [])
        # Whoever has another address or number in the grade file is someone else, whatever their name.
        namesakes = [row for row in self._by_name.get(name_key(student.name), []) if not _contradicts(row, student)]
        return list({row.row: row for row in rows or namesakes}.values())

    def _index(self, keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self._file.people:
            for key in filter(None, keys(person)):
                index[key].append(person)
        return dict(index)


def _agree(one: str, other: str) -> bool:
    """Whether one name is within the other. File names lose apostrophes, so spaces do not count."""
    pairs = ((fold(one), fold(other)), (fold(other), fold(one)))
    return any(short and all(word in long.replace(" ", "") for word in short.split()) for short, long in pairs)


def _contradicts(row: Person, student: Student) -> bool:
    has_address = any("@" in each for each in row.identifiers)
    has_number = any(each.isdigit() for each in row.identifiers)
    return bool((student.email and has_address) or (student.sid and has_number))
