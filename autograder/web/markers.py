"""The people who mark. Each has a link of their own, which outlives the server."""

import hmac
import secrets
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.common.errors import InputError
from autograder.common.text import fold, one_line
from autograder.gradebook.log import Topic
from autograder.gradebook.marks import login
from autograder.gradebook.store import Gradebook

MOST_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class Marker:
    name: str  # the author of their marks
    seed: str = field(default_factory=secrets.token_hex)  # of their token; empty once their link is withdrawn
    is_host: bool = False  # started the server, and so may give out links
    hides_names: bool = False
    language: str = ""  # empty for the browser's


_MARKERS = Topic("marker", Marker)
_SHARES = Topic("share", list[str])  # keyed by question: the names of those who divide it


class Tokens:
    """Made from a key that only this user can read, so that a copy of the gradebook opens no link."""

    def __init__(self, folder: Path) -> None:
        path = folder / f".marking-key-{fold(login())}"
        path.touch(0o600)
        if not path.stat().st_size:
            path.write_text(secrets.token_hex())
        self._key = path.read_bytes()

    def of(self, marker: Marker) -> str:
        return hmac.new(self._key, marker.seed.encode(), "sha256").hexdigest()[:32]

    def holder(self, book: Gradebook, token: str) -> Marker | None:
        given = token.encode(errors="replace")
        return next((each for each in everyone(book) if hmac.compare_digest(self.of(each).encode(), given)), None)


def everyone(book: Gradebook) -> list[Marker]:
    return [record.value for record in book.latest(_MARKERS) if record.value.seed]


def save(book: Gradebook, marker: Marker) -> Marker:
    return book.add(_MARKERS, marker, key=fold(marker.name)).value


def invite(book: Gradebook, name: str, *, hides_names: bool = False) -> Marker:
    """A name that is already known keeps its link."""
    name = " ".join(one_line(name).split())
    if not fold(name) or len(name) > MOST_NAME_CHARACTERS:
        raise InputError(f"a marker needs a name, of at most {MOST_NAME_CHARACTERS} characters")
    with book.transaction():
        known = book.get(_MARKERS, key=fold(name))
        if known and known.seed:
            return known
        return save(book, Marker(known.name if known else name, hides_names=hides_names))


def withdraw(book: Gradebook, marker: Marker) -> None:
    """Their link stops working and the others take their shares. Their marks stay."""
    with book.transaction():
        save(book, replace(marker, seed=""))
        for record in book.latest(_SHARES):
            set_share(book, record.key, marker.name, takes=False)


def sharers(book: Gradebook, question: str) -> list[str]:
    return book.get(_SHARES, key=question) or []


def set_share(book: Gradebook, question: str, name: str, *, takes: bool) -> None:
    with book.transaction():
        names = sharers(book, question)
        if takes != (name in names):
            book.add(_SHARES, [*names, name] if takes else [each for each in names if each != name], key=question)
