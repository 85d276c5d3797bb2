"""Finds an answer that is there, but in a text cell or under another name."""

import re

from rapidfuzz.distance import DamerauLevenshtein

from autograder.grading.reading.draft import DraftCell
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step, read_cell

_FENCE = re.compile(r"\s*```\w*\s*")


def unwritten(flow: Flow, test: str) -> list[str]:
    """The names that the test needs, and that nothing in the notebook's code gives a value."""
    return [name for name in sorted(flow.trace(test).missing) if not flow.is_written(name)]


def as_code(cell: DraftCell) -> str:
    return "\n".join("" if _FENCE.fullmatch(line) else line for line in cell.lines)


def text_cell(flow: Flow, name: str) -> int | None:
    """The index of the one text cell that is all code, and that binds this name."""
    found = [
        at
        for at, cell in enumerate(flow.draft)
        if cell.cell.kind == "markdown" and not cell.is_given and name in cell.cell.source
        if any(code.replaces(name) and not code.is_placeholder for code in read_cell(as_code(cell)))
    ]
    return found[0] if len(found) == 1 else None


def near_name(flow: Flow, name: str) -> tuple[Step, str] | None:
    """The last step to bind the one name that plainly stands for this answer's, and that name."""
    asker = next((test for test in flow.order if name in flow.answers(test)), None)
    if asker is None:
        return None
    taken = {each for target in flow.targets.values() for each in target.reads}
    own = [step for step in flow.steps[: flow.check(asker)] if step.is_own and not step.code.is_import]
    spare = {each: step for step in own for each in step.code.touches if each not in taken}
    in_place = [each for each, step in spare.items() if step.at in flow.region(asker)]
    found = [each for each in spare if _resembles(each, name, is_in_place=each in in_place)]
    if not found and not flow.touching(name) and flow.answers(asker) == {name} & flow.targets[asker].returning:
        # The stub itself was renamed, if its place holds a single function, which does not just wrap the answer.
        is_nested = any(re.search(rf"\bdef +{name}\b", cell.code) for cell in flow.draft)
        found = [each for each in in_place if spare[each].code.defines_code and len(in_place) == 1 and not is_nested]
    return (spare[found[0]], found[0]) if len(found) == 1 else None


def _resembles(written: str, asked: str, *, is_in_place: bool) -> bool:
    first, second = (name.replace("_", "").casefold() for name in (written, asked))
    if first == second:
        return True
    shorter, longer = sorted((first, second), key=len)
    is_close = DamerauLevenshtein.distance(first, second, score_cutoff=2) <= min(2, len(longer) // 4)
    return is_in_place and (is_close or (len(shorter) >= 3 and shorter in longer))
