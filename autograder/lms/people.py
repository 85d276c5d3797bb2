"""Matches a typed word to a submission, and a submission to a class list. Where two could be meant, neither is."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.common.errors import InputError
from autograder.common.text import fold, listing
from autograder.model.submission import Student, Submission


@dataclass(eq=False)
class Person:
    """A student on a class list: a row of a grade file, or an account on the LMS's site."""

    name: str
    lms_id: str = ""
    username: str = ""
    identifiers: set[str] = field(default_factory=set)  # addresses, student numbers and usernames, in lower case
    group: str = ""
    row: int | None = None
    maximum: float | None = None
    locked: str = ""  # why the grade must be left alone
    draft: bool = False
    grade: float | None = None  # that the LMS holds now
    is_ungrouped: bool = False  # in the one team that the LMS makes of everyone who has none

    @property
    def label(self) -> str:
        name = self.name or self.username or self.lms_id or min(self.identifiers, default="")
        return name if self.row is None else f"{name} (row {self.row + 1})"


# An LMS's own way to find a student of its download. None leaves it to addresses, numbers and names.
Rule = Callable[["Roster", Student, Submission], list[list[Person]] | None]


class Roster:
    """An LMS's class list."""

    def __init__(self, people: list[Person], rule: Rule | None = None) -> None:
        self.people, self._rule = people, rule
        self.by_lms_id = self._index(lambda person: [person.lms_id])
        self.by_identifier = self._index(lambda person: person.identifiers)
        self.by_name = self._index(lambda person: [name_key(person.name)])
        self.by_group = self._index(lambda person: [person.group])
        self._by_mailbox = self._index(lambda person: {each.partition("@")[0] for each in person.identifiers})

    def match(self, submission: Submission) -> tuple[list[Person], list[str]]:
        """The people who are certainly this submission's, and what could not be settled."""
        found, problems = [], []
        students = submission.students or [Student(own_name(submission))]
        for student in students:
            readings = self._rule(self, student, submission) if self._rule else None
            readings = alone(self.candidates(student)) if readings is None else readings
            who = submission.file + (f" ({student.name})" if len(students) > 1 else "")
            if len(readings) == 1:
                found += readings[0]
            elif readings:
                problems.append(f"Namesakes: {who} could be {listing([each[0].label for each in readings])}")
            else:
                problems.append(f"Unmatched submission: {who}")
        return list(dict.fromkeys(found)), problems

    def candidates(self, student: Student) -> list[Person]:
        """By student number or address, or else by name. A plain file's name can be any of them."""
        keys = [key.casefold() for key in (student.sid, student.email) if key]
        found = [person for key in keys for person in self.by_identifier.get(key, [])]
        if not keys:
            found = self.by_identifier.get(student.name.casefold()) or self._by_mailbox.get(student.name.casefold(), [])
        # Whoever has another address or number on the list is someone else, whatever their name.
        namesakes = [each for each in self.by_name.get(name_key(student.name), []) if not _contradicts(each, student)]
        return list(dict.fromkeys(found or namesakes))

    def one(self, word: str) -> Person:
        """Whom someone means by a name, an address, a username or a number."""
        found = list(dict.fromkeys([*self.candidates(Student(word.strip())), *self.by_lms_id.get(word.strip(), [])]))
        if not found:
            raise InputError(f"nobody on the class list is {word!r}")
        if len(found) > 1:
            raise InputError(
                f"{word!r} could be {listing([each.label for each in found])}: give an address or a number"
            )
        return found[0]

    def _index(self, keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
        index = defaultdict(list)
        for person in self.people:
            for key in filter(None, keys(person)):
                index[key].append(person)
        return dict(index)


class Directory:
    """Finds a submission by whatever staff may type: its file, or a name, number, address or team."""

    def __init__(self, submissions: list[Submission]) -> None:
        self._by_file = {submission.file: submission for submission in submissions}
        self._by_word: dict[str, dict[str, Submission]] = defaultdict(dict)
        for submission in submissions:
            words = [submission.file, submission.who, *([] if submission.lms else [own_name(submission)])]
            for each in submission.students:
                words += (each.name, each.lms_id, each.sid, each.email, each.team)
            for word in filter(None, words):
                self._by_word[_key(word)][submission.id] = submission

    def matches(self, word: str) -> list[Submission]:
        for spelling in (word, word.removeprefix("'")):
            if spelling in self._by_file:
                return [self._by_file[spelling]]
        return list(self._by_word.get(_key(word), {}).values())

    def find(self, word: str) -> Submission | None:
        if len(matches := self.matches(word)) > 1:
            raise InputError(
                f"{word!r} could be {listing([each.file for each in matches])}: give the file or the LMS number"
            )
        return matches[0] if matches else None

    def one(self, word: str) -> Submission:
        if found := self.find(word):
            return found
        typed = set(fold(word).split())
        near = {
            each.id: each.file
            for key, known in self._by_word.items()
            if typed & set(key.split())
            for each in known.values()
        }
        guess = f" (perhaps {listing(list(near.values()))})" if 0 < len(near) <= 3 else ""
        raise InputError(f"no submission is {word!r}{guess}: copy the name from final_grades.csv")


def alone(people: Iterable[Person]) -> list[list[Person]]:
    """Each as a reading of their own, as opposed to the members of one team."""
    return [[person] for person in people]


def name_key(name: str) -> str:
    """The same for "Ada Exemple" and "EXEMPLE, Ada"."""
    return " ".join(sorted(fold(name).split()))


def names_agree(one: str, other: str) -> bool:
    """Whether one name is within the other. File names lose apostrophes, so spaces do not count."""
    pairs = ((fold(one), fold(other)), (fold(other), fold(one)))
    return any(short and all(word in long.replace(" ", "") for word in short.split()) for short, long in pairs)


def own_name(submission: Submission) -> str:
    """What a plain submission's file or folder is called."""
    top = submission.file.partition("/")[0]
    return top if "/" in submission.file else PurePosixPath(top).stem


def _key(word: str) -> str:
    return word.strip().casefold() if "@" in word else name_key(word) or word


def _contradicts(person: Person, student: Student) -> bool:
    has_address = any("@" in each for each in person.identifiers)
    has_number = any(each.isdigit() for each in person.identifiers)
    return bool((student.email and has_address) or (student.sid and has_number))
