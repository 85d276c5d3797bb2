"""Puts diagnoses and second chances into words, in French and English.

`titles` gives the handout's title of each question, by name; a question without one goes by its name.
A language other than "fr" or "en" gives both.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from autograder.kit import words
from autograder.kit.errors import explain
from autograder.kit.words import Hint, say
from autograder.model.diagnosis import Diagnosis
from autograder.model.second_chance import SecondChance
from autograder.views import reason_words

_ERRORS = ("raised", "missing library")


@dataclass
class Reason:
    """Shown in this order. All of it is plain text."""

    cause: str
    code: str = ""  # the student's own line, for a fixed-width font
    facts: list[tuple[str, str]] = field(default_factory=list)  # a label, and a value for a fixed-width font
    advice: list[str] = field(default_factory=list)


def reason(diagnosis: Diagnosis, language: str, titles: Mapping[str, str]) -> Reason:
    """What a student is told about a question that lost points."""
    stop = reason_words.STOPS.get(diagnosis.error)
    cause = words.joined(_cause(diagnosis, titles), stop or "", _where(diagnosis.cell, diagnosis.line))
    facts: list[tuple[Hint, str]] = []
    if diagnosis.message:
        facts.append((words.ERROR, f"{diagnosis.error}: {diagnosis.message}"))
    elif not stop:
        facts.append((reason_words.ERROR_KIND, diagnosis.error))
    if example := diagnosis.example:
        # A doctest with no output expects nothing. A check of the kit's may just not say what it expects.
        is_doctest = diagnosis.kind == "wrong value" and example.got and not diagnosis.hint
        nothing = f"({say(words.NOTHING, language)})" if is_doctest else ""
        facts += [(words.CALLED, example.call), (words.EXPECTED, example.expected or nothing), (words.GOT, example.got)]
    earlier = "" if diagnosis.kind == "earlier question" else diagnosis.question
    advice = [
        _explanation(diagnosis),
        diagnosis.advice,
        reason_words.STILL_FAILS.fill(question=titles.get(earlier, earlier)) if earlier else "",
        reason_words.HIDDEN_ONLY if diagnosis.hidden_only else "",
        reason_words.RUN_IT_ALL if diagnosis.kind == "misplaced" else "",
    ]
    return Reason(
        say(cause, language),
        diagnosis.code,
        [(say(label, language), value) for label, value in facts if value],
        [text for each in advice if (text := say(each, language))],
    )


def common_mistake(diagnosis: Diagnosis, language: str, titles: Mapping[str, str]) -> str:
    """One sentence that is the same for all who made this mistake, so that a class's can be counted."""
    cause = _cause(replace(diagnosis, near_name="…"), titles)
    return say(words.joined(cause, reason_words.STOPS.get(diagnosis.error) or _explanation(diagnosis)), language)


def second_chance(chance: SecondChance, language: str, titles: Mapping[str, str]) -> Reason:
    """What a student is told about a second chance that counted."""
    what = reason_words.CHANCES[chance.kind][0].fill(name=chance.name, questions=_listed(chance.questions, titles))
    raised = reason_words.RAISES_SCORE_OF.fill(questions=_listed(chance.scores, titles))
    return Reason(
        say(words.joined(what, _where(chance.cell, chance.line)), language), chance.code, [], [say(raised, language)]
    )


def staff_note(chance: SecondChance) -> str:
    """A few English words for the table's notes, or for a proposal. It leaves the scores to the caller."""
    note = reason_words.CHANCES[chance.kind][1].format(
        name=chance.name, code=chance.code[:60], questions=", ".join(chance.questions)
    )
    return f"{note} (cell {chance.cell}, line {chance.line})" if chance.cell else note


def _cause(diagnosis: Diagnosis, titles: Mapping[str, str]) -> Hint:
    if diagnosis.hint and diagnosis.kind not in (*_ERRORS, "unknown"):
        return _hint(diagnosis)
    named = reason_words.NAMED_CAUSES.get(diagnosis.kind) if diagnosis.name else None
    text = named or reason_words.CAUSES[diagnosis.kind]
    if diagnosis.kind == "raised" and not diagnosis.code:
        text = reason_words.ERROR_IN_A_TEST
    question = titles.get(diagnosis.question, diagnosis.question)
    return text.fill(question=question, name=diagnosis.name, near=diagnosis.near_name, library=diagnosis.library)


def _explanation(diagnosis: Diagnosis) -> Hint | str:
    """Of an exception, mostly. The kit's hint has one already, after the sentence that our cause replaces."""
    if diagnosis.hint and diagnosis.kind == "unknown":  # an old kit gives a hint without having seen its mistake
        return words.joined(words.ADVICE, _hint(diagnosis))
    if diagnosis.library or (diagnosis.hint and diagnosis.kind not in _ERRORS):
        return ""
    if diagnosis.hint:
        return Hint(
            *(text.removeprefix(start).strip() for text, start in zip(_hint(diagnosis), words.RAISES, strict=True))
        )
    return explain(diagnosis.error, diagnosis.message)


def _hint(diagnosis: Diagnosis) -> Hint:
    return Hint(diagnosis.hint.get("fr") or next(iter(diagnosis.hint.values())), diagnosis.hint.get("en", ""))


def _where(cell: int, line: int) -> Hint | str:
    return reason_words.WHERE.fill(cell=str(cell), line=str(line)) if cell else ""


def _listed(questions: Iterable[str], titles: Mapping[str, str]) -> Hint:
    quoted = [reason_words.QUOTED.fill(question=titles.get(name, name)) for name in questions]
    return Hint(*(", ".join(say(each, language) for each in quoted) for language in Hint._fields))
