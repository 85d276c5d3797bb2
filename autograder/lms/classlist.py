"""Recognises the same student from one assignment to the next, where there is no class list to go by."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.common.text import fold
from autograder.lms.people import name_key, own_name
from autograder.lms.systems import lasting_id
from autograder.model.submission import Student, Submission

_MOST_OF_A_CLASS = 0.75


@dataclass(eq=False)
class Known:
    name: str
    keys: dict[str, str] = field(default_factory=dict)  # by kind: a number in an LMS, a student number, an address
    has_namesake: bool = False  # so that some of their work may be on another row


def students_of(submissions: list[Submission]) -> list[list[Known]]:
    """As one assignment's submissions show them. A plain file's name loses the words that most of them share."""
    plain = [set(fold(own_name(each)).split()) for each in submissions if not each.students]
    uses = Counter(word for words in plain for word in words)
    shared = {word for word, count in uses.items() if count >= max(2, _MOST_OF_A_CLASS * len(plain))}

    def from_name(submission: Submission) -> Known:
        words = fold(own_name(submission)).split()
        own = [word for word in words if word not in shared]
        return from_word(" ".join(own) if own and own != words else own_name(submission))

    return [[_known(each, student) for student in each.students] or [from_name(each)] for each in submissions]


def from_word(word: str) -> Known:
    kind = "email" if "@" in word else "sid" if word.isdigit() else ""
    return Known(word, {kind: word.casefold()} if kind else {})


def merge(assignments: list[list[Known]]) -> dict[Known, Known]:
    """Each to the one who stands for that student. Keys decide; a name does only if nobody else could have it."""
    by_key: dict[tuple[str, str], Known] = {}
    by_name: dict[str, list[Known]] = defaultdict(list)
    shared_names = {name for each in assignments for name, count in Counter(map(_name, each)).items() if count > 1}
    merged = {}
    everyone = [each for students in assignments for each in students]
    kinds = {key: kind for each in everyone for kind, key in each.keys.items() if kind != "sid"}
    for new in sorted(everyone, key=lambda each: (not each.keys, each.name.isdigit())):
        if new.name.isdigit() and new.name in kinds:  # a number that was typed alone may be the LMS's
            new.keys = {kinds[new.name]: new.name}
        known = next((by_key[key] for key in new.keys.items() if key in by_key), None)
        if known is None:
            possible = [each for each in by_name[_name(new)] if each.keys.keys().isdisjoint(new.keys)]
            if len(possible) == 1 and _name(new) not in shared_names:
                known = possible[0]
            else:
                known = Known(new.name)
                for each in [known, *possible] if possible else ():
                    each.has_namesake = True
        known.keys = new.keys | known.keys
        by_key |= dict.fromkeys(new.keys.items(), known)
        by_name[_name(new)] += [known] * (known not in by_name[_name(new)])
        merged[new] = known
    return merged


def name_letters(name: str) -> str:
    """The same wherever the name starts, and however it is spaced.

    Moodle's downloads write Ada D'Arc as "Ada DArc", and Canvas's as "darcada".
    """
    letters = fold(name).replace(" ", "")
    if not letters.isalpha():  # 1230 is not 2301
        return name_key(name) or name
    return min(letters[at:] + letters[:at] for at in range(len(letters)))


def _known(submission: Submission, student: Student) -> Known:
    keys = {submission.lms: lasting_id(submission, student), "sid": student.sid, "email": student.email.casefold()}
    return Known(student.name, {kind: key for kind, key in keys.items() if key})


def _name(student: Known) -> str:
    return name_letters(student.name)
