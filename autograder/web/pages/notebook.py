"""A submission's work as the pages show it."""

from dataclasses import dataclass

from autograder.gradebook.store import Attempt
from autograder.model.result import Result
from autograder.web.answers import locate
from autograder.web.answers.render import Renderer
from autograder.web.classroom import key_of
from autograder.web.context import Visit, link


@dataclass
class OpenWork:
    renderer: Renderer
    places: dict[str, locate.Place]

    @property
    def own_cells(self) -> set[int]:
        """The numbers of those in which the student answered."""
        return {at + 1 for place in self.places.values() for at in (*place.written, *place.elsewhere)}

    def loose_files(self) -> list[tuple[str, str, bool]]:
        """Each handed-in image or document that no text has shown: its name, its address, and if it is an image."""
        shown = self.renderer
        names = (name for name in locate.readable_files(shown.files) if name not in shown.placed)
        return [
            (shown.mask.file(name), shown.address_of(shown.files[name]), bool(locate.image_type(name)))
            for name in names
        ]


def open_work(visit: Visit, attempt: Attempt) -> OpenWork:
    book, assignment, key = visit.book, visit.table.assignment, key_of(attempt.submission.id)
    work = book.work(attempt.work)
    renderer = Renderer(
        work,
        book.full_result(attempt.work, assignment.run) or Result(),
        book.files_of(attempt.work),
        lambda digest: link("file", key=key, attempt=attempt.number, digest=digest),
        visit.mask(attempt.submission),
    )
    return OpenWork(renderer, locate.places(assignment, work))
