"""Which of a class's written answers are the same, and in what order to mark them."""

from dataclasses import dataclass

from autograder.gradebook.grades import GradeTable
from autograder.gradebook.store import Gradebook
from autograder.model.assignment import Assignment
from autograder.model.result import Result
from autograder.web.answers import locate
from autograder.web.answers.order import by_similarity

_MOST_CHARACTERS = 3000


@dataclass(frozen=True)
class Answer:
    fingerprint: str
    text: str  # its start


class AnswerIndex:
    """Of manual questions only. Given the `earlier` one, it reads only new work."""

    def __init__(self, book: Gradebook, table: GradeTable, earlier: "AnswerIndex | None") -> None:
        self._assignment: Assignment = table.assignment
        known = earlier._by_work if earlier and earlier._assignment == table.assignment else {}
        manual = [question.name for question in table.assignment.questions if question.manual]
        self._by_work: dict[str, dict[str, Answer]] = {}
        self._ungraded = {row.entry.work for row in table.rows if not row.entry.result or row.entry.result.failure}
        for work in (row.entry.work for row in table.rows if manual and row.entry.work):
            is_known = earlier and work in known and work not in earlier._ungraded
            self._by_work[work] = known[work] if is_known else self._read(book, work, manual)
        self.ranks = {name: self._rank(name) for name in manual}  # by question, then by fingerprint

    def answer(self, work: str, question: str) -> Answer:
        return self._by_work[work][question]

    def _read(self, book: Gradebook, digest: str, questions: list[str]) -> dict[str, Answer]:
        work, files = book.work(digest), book.files_of(digest)
        result = book.full_result(digest, self._assignment.run) or Result()
        places, answers = locate.places(self._assignment, work), {}
        for name in questions:
            place = places[name]
            # Until it has run, we do not know what its figures show.
            is_alone = digest in self._ungraded
            fingerprint = digest if is_alone else locate.fingerprint(place, work, result, files)
            answers[name] = Answer(fingerprint, locate.text_of(place, work)[:_MOST_CHARACTERS])
        return answers

    def _rank(self, question: str) -> dict[str, int]:
        """Blank answers come first."""
        texts = {each[question].fingerprint: each[question].text for each in self._by_work.values()}
        written = sorted(texts.keys() - {locate.BLANK})
        order = [written[at] for at in by_similarity([texts[each] for each in written])]
        return {fingerprint: rank for rank, fingerprint in enumerate([locate.BLANK] * (locate.BLANK in texts) + order)}
