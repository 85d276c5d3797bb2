"""Reads the `rubric:` of a question that is marked by hand."""

from autograder.authoring.build.master import LANGUAGES, MasterQuestion
from autograder.common.errors import InputError
from autograder.model.manifest import RubricEntry

_EXAMPLE = "write each item as in `- {points: 2, comment: Names the cause}`"


def read_rubric(question: MasterQuestion, languages: list[str]) -> list[RubricEntry]:
    items = question.config.get("rubric") or []
    if not isinstance(items, list):
        raise InputError(f"`rubric` must be a list: {_EXAMPLE}")
    return [_entry(item, question.config.get("points") or 0, languages) for item in items]


def _entry(item: object, maximum: float, languages: list[str]) -> RubricEntry:
    if not isinstance(item, dict) or item.keys() != {"points", "comment"}:
        raise InputError(f"a rubric item has `points` and `comment`, and nothing else: {_EXAMPLE}, quoting any comma")
    points, comment = item["points"], item["comment"]
    if type(points) not in (int, float) or not abs(points) <= maximum:
        raise InputError(f"a rubric item has `points: {points}`: give a number from -{maximum} to {maximum}")
    if isinstance(comment, str):
        comment = dict.fromkeys(languages, comment)
    elif not isinstance(comment, dict) or not comment.keys() <= set(LANGUAGES):
        raise InputError("a rubric comment is one text, or one for each language, as in `{fr: Juste, en: Right}`")
    if not comment or not all(isinstance(text, str) and text.strip() for text in comment.values()):
        raise InputError(f"a rubric item has no text in its comment: {_EXAMPLE}")
    return RubricEntry(float(points), {language: text.strip() for language, text in comment.items()})
