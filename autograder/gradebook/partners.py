"""OUT/partners.toml: who else shares a submission's grade."""

from collections import defaultdict
from pathlib import Path

from autograder.common.errors import InputError
from autograder.gradebook import policy_file
from autograder.gradebook.entries import Entry, directory_of

FILE_NAME = "partners.toml"


def read_partners(folder: Path, entries: list[Entry]) -> dict[str, list[str]]:
    """The names, addresses or numbers of the partners, by the submission's id."""
    path = folder / FILE_NAME
    if not path.is_file():
        return {}
    directory, partners = directory_of(entries), defaultdict[str, list[str]](list)
    with policy_file.blaming(path):
        for who, names in policy_file.load(path).items():
            names = names if isinstance(names, list) else [names]
            if not all(isinstance(name, (str, int)) for name in names):
                raise InputError(f'write {who!r} as in "ada.ipynb" = ["Bob Roy"], with quotes on both sides')
            partners[directory.one(who).id] += map(str, names)
    return dict(partners)
