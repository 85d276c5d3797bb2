"""Finds the submission that a person means by a name, an address, a number or a file."""

from collections import defaultdict
from pathlib import PurePosixPath

from autograder.common.errors import InputError
from autograder.common.text import fold, listing
from autograder.model.submission import Submission


def name_key(name: str) -> str:
    """The same for "Ada Exemple" and "EXEMPLE, Ada"."""
    return " ".join(sorted(fold(name).split()))


def own_name(submission: Submission) -> str:
    """What a plain submission's file or folder is called."""
    top = submission.file.partition("/")[0]
    return top if "/" in submission.file else PurePosixPath(top).stem


class Directory:
    def __init__(self, submissions: list[Submission]) -> None:
        self._by_file = {submission.file: submission for submission in submissions}
        self._by_word: dict[str, dict[str, Submission]] = defaultdict(dict)
        for submission in submissions:
            words = [submission.file, submission.who, *([] if submission.lms else [own_name(submission)])]
            words += [word for each in submission.students for word in (each.name, each.lms_id, each.sid, each.email)]
            for word in filter(None, words):
                self._by_word[_key(word)][submission.id] = submission

    def find(self, word: str) -> Submission | None:
        for spelling in (word, word.removeprefix("'")):
            if spelling in self._by_file:
                return self._by_file[spelling]
        matches = list(self._by_word.get(_key(word), {}).values())
        if len(matches) > 1:
            raise InputError(
                f"{word!r} could be {listing([each.file for each in matches])}: give the file or the LMS number"
            )
        return matches[0] if matches else None


def _key(word: str) -> str:
    return word.strip().casefold() if "@" in word else name_key(word) or word
