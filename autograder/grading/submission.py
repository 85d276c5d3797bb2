"""Grades one submission as a careful TA would: score it, give it its second chances, and say why points were lost."""

from dataclasses import replace

from autograder.grading.context import Context
from autograder.grading.diagnosis import evidence
from autograder.grading.diagnosis.causes import Diagnoser
from autograder.grading.scoresheet import Scored, Scoresheet
from autograder.grading.second_chances import accidents, carry
from autograder.grading.second_chances.repair import Repair
from autograder.model.result import Result
from autograder.model.work import Work

_MOST_CHARACTERS_READ = 10**6  # of code; a longer notebook gets its score and its errors, and no more


def grade_submission(context: Context, work: Work) -> Result:
    sheet = Scoresheet(context, work)
    scored = sheet.first
    is_readable = sum(len(cell.source) for cell in work.cells if cell.kind == "code") <= _MOST_CHARACTERS_READ
    is_looked_into = is_readable and bool(sheet.lost)
    is_out_of_time = any(stop.cause == "total time" for stop in sheet.result.stops)
    repairs: list[Repair] = []
    carried: dict[str, list[str]] = {}
    if is_looked_into and not context.as_otter and not is_out_of_time:
        scored, repairs = accidents.repair(sheet)
        carried = carry.carry_forward(sheet, sheet.flow(scored.draft))
        sheet.result.proposals = accidents.proposals(sheet, scored.draft) if context.diagnoses else []
    if not context.diagnoses:
        return replace(sheet.result, errors=sheet.real_errors(scored.draft, scored.run))
    if not is_looked_into:
        return replace(sheet.result, errors=evidence.gather(sheet, scored).errors)
    diagnoses, errors = Diagnoser(sheet, scored, repairs, carried).diagnose()
    return _as_shown(replace(sheet.result, diagnoses=diagnoses, errors=errors), scored)


def _as_shown(result: Result, scored: Scored) -> Result:
    """The markers see what the repaired copy displayed, under the cell numbers of the notebook as handed in."""
    result.outputs = [
        replace(each, cell=scored.draft[each.cell - 1].number)
        for each in scored.result.outputs
        if 0 < each.cell <= len(scored.draft)
    ]
    result.missing_modules = sorted({*result.missing_modules, *scored.result.missing_modules})[:20]
    return result
