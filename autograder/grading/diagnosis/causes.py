"""Gives each question that lost points its root cause. Where that is not sure, the diagnosis stays general.

Names and lines come from the notebook's own text, and messages from a run that met no hidden test. Of the runs that
did, only choices from fixed lists are used.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from autograder.grading.diagnosis import exceptions, outcomes, source
from autograder.grading.diagnosis.evidence import Evidence, gather
from autograder.grading.reading.steps import Step
from autograder.grading.reading.tests import public_source
from autograder.grading.scoresheet import Scored, Scoresheet
from autograder.grading.second_chances.repair import Repair
from autograder.model.assignment import Case
from autograder.model.diagnosis import Diagnosis, Failure
from autograder.model.result import CellError, Outcome

_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")


class Diagnoser:
    def __init__(
        self, sheet: Scoresheet, scored: Scored, repairs: list[Repair], carried: Mapping[str, list[str]]
    ) -> None:
        """`scored` is the run of the repaired copy, and `carried` comes from `carry_forward`."""
        self._sheet, self._scored, self._repairs, self._carried = sheet, scored, repairs, carried
        self._flow, self._lost = sheet.flow(scored.draft), sheet.lost
        refused = sorted({error.cell for error in sheet.first.run.errors if error.kind in _SYNTAX_ERRORS})
        self._unreadable = [sheet.first.draft[number - 1] for number in refused]

    def diagnose(self) -> tuple[dict[str, Diagnosis], list[CellError]]:
        """By question name, and the notebook's own errors."""
        sheet, held = self._sheet, {hold.question for hold in self._sheet.result.holds}
        tests = [test for test in self._flow.order if test in self._lost and sheet.name(test) not in held]
        plain = {test: self._without_a_run(test) for test in tests}
        unexplained = [
            test for test in tests if not plain[test] and (test in self._carried or not self._upstream(test))
        ]
        evidence = gather(sheet, self._scored, unexplained)
        failed = exceptions.failed_cells(self._flow, evidence.errors)
        found: dict[str, Diagnosis] = {}
        for test in tests:
            diagnosis = plain[test] or self._from_cells(test, failed) or self._from_tests(test, evidence)
            if diagnosis.kind == "earlier question" and (root := found.get(diagnosis.question)):
                diagnosis.library = root.library
                diagnosis.question = root.question if root.kind == "earlier question" else diagnosis.question
            if diagnosis.kind == "earlier cell" and diagnosis in found.values():  # its details are told once
                diagnosis = Diagnosis("earlier cell", cell=diagnosis.cell, line=diagnosis.line)
            found[sheet.name(test)] = diagnosis
        at_fault = [test for test in tests if found[sheet.name(test)].kind != "earlier question"]
        return found, exceptions.root_errors(self._flow, evidence.errors, at_fault)

    def _upstream(self, test: str) -> list[str]:
        return self._flow.upstream(test, [each for each in self._lost if each not in self._sheet.breaches])

    def _after_a_mistake(self, test: str) -> Diagnosis | None:
        if test in self._carried:
            return Diagnosis("unknown", question=self._sheet.name(self._carried[test][0]))
        upstream = self._upstream(test)
        return Diagnosis("earlier question", question=self._sheet.name(upstream[0])) if upstream else None

    def _without_a_run(self, test: str) -> Diagnosis | None:
        flow = self._flow
        if breach := self._sheet.breaches.get(test):
            return Diagnosis("forbidden", breach.rule, cell=breach.cell, line=breach.line, code=breach.code)
        found = source.syntax_error(flow, test, self._unreadable)
        if found and found.kind == "earlier cell":
            found = source.no_answer(flow, test) or self._after_a_mistake(test) or found
        found = found or self._left_out_line(test) or source.no_answer(flow, test) or source.no_return(flow, test)
        if found and found.kind in ("unanswered", "undefined") and not self._student_knows(test, found.name):
            found.name = ""
        return found or self._stopped(test)

    def _student_knows(self, test: str, name: str) -> bool:
        """A name that only a hidden test uses must not be told."""
        context = self._sheet.context
        texts = [cell.cell.source for cell in self._flow.draft]
        texts += [text for entry in context.bundle.entries for text in entry.stub]
        texts.append(public_source(context.bundle.tests[test], context.questions[test]).replace("\\n", "\n"))
        return bool(re.search(rf"\b{re.escape(name)}\b", "\n".join(texts)))

    def _left_out_line(self, test: str) -> Diagnosis | None:
        """Such as the import of a library that we lack, and that this answer does use."""
        for each in self._repairs:
            if each.error and each.drops & self._flow.trace(test).missing.keys():
                found = exceptions.raised(each.error.kind, each.error.message, None)
                found.cell, found.line, found.code = each.cell.number, each.line, each.cell.line(each.line)
                found.kind = found.kind if found.library or each.drops & self._flow.answers(test) else "earlier cell"
                return found
        return None

    def _stopped(self, test: str) -> Diagnosis | None:
        flow, stops = self._flow, self._sheet.result.stops
        for step in sorted(flow.trace(test).steps, key=lambda step: step.at):
            for stop in stops:
                if stop.cell == step.cell.number and step.span.first <= stop.line <= step.span.last:
                    found = source.at_line(
                        "stopped" if flow.owner(step) == test else "earlier cell", step.cell, stop.line
                    )
                    found.error = stop.cause
                    return self._after_a_mistake(test) or found
        if causes := [stop.cause for stop in stops if stop.question == self._sheet.name(test)]:
            return self._after_a_mistake(test) or Diagnosis("stopped", error=causes[0])
        is_unreached = test not in self._carried and len(self._sheet.outcomes[test]) < len(
            self._sheet.result.verdicts[test]
        )
        return Diagnosis("stopped", error=stops[-1].cause) if is_unreached and stops else None

    def _from_cells(self, test: str, failed_cells: list[exceptions.FailedCell]) -> Diagnosis | None:
        flow = self._flow
        for failed in failed_cells:
            # An answer that got full marks was not harmed by an error at its end.
            is_harmless = flow.owner(failed.step) not in (None, *self._lost) and not failed.step.code.binds
            is_needed = failed.step in flow.trace(test).steps and not is_harmless
            if not is_needed and flow.reaching(test).isdisjoint(failed.skipped):
                continue
            error, owner = failed.error, flow.owner(failed.origin)
            found = exceptions.raised(error.kind, error.message, (failed.origin, failed.line))
            if self._follows_a_mistake(test, failed) and not (owner == test and self._is_surely_own(found)):
                if test in self._carried:
                    continue
                return self._after_a_mistake(test)
            if owner != test and not found.library:
                found.kind = "earlier cell"
            return found
        return None

    def _follows_a_mistake(self, test: str, failed: exceptions.FailedCell) -> bool:
        trace, upstream = self._flow.behind(failed.step), self._upstream(test)
        owners = {self._flow.owner(step) for step in (failed.step, failed.origin, *trace.steps)}
        return any(each in owners or self._flow.answers(each) & trace.missing.keys() for each in upstream)

    def _is_surely_own(self, error: Diagnosis) -> bool:
        """Whether no earlier answer, however wrong, could have caused it."""
        name = exceptions.unknown_name(error.error, error.message)
        is_an_answer = any(name in self._flow.answers(test) for test in self._flow.targets)
        is_misspelt = bool(name) and not is_an_answer and not self._flow.touching(name)
        return is_misspelt or bool(error.library) or error.message.startswith("module ")

    def _from_tests(self, test: str, evidence: Evidence) -> Diagnosis:
        flow, found = self._flow, None
        if test in evidence.public_failures:
            case, outcome = evidence.public_failures[test]
            place = exceptions.own_line(flow, outcome.failure.frames if outcome.failure else [], flow.check(test))
            found = self._from_public_test(test, case, outcome, place)
            if self._is_surely_own(found) and not (place and flow.owner(place[0]) in set(self._lost) - {test}):
                return found
        if earlier := self._after_a_mistake(test):
            return earlier
        # The public run has no stand-ins for `depends_on`, so it may have failed on the student's wrong helper.
        helpers = flow.targets[test].replaced & flow.trace(test).names
        misleading = [each for each in self._lost if each != test and helpers & flow.answers(each)]
        if found and not misleading:
            return found
        return replace(self._from_scoring_run(test), question=self._sheet.name(misleading[0]) if misleading else "")

    def _from_public_test(self, test: str, case: Case, outcome: Outcome, place: tuple[Step, int] | None) -> Diagnosis:
        failure, flow = outcome.failure or Failure(), self._flow
        found = Diagnosis(outcomes.kind_of(outcome))
        if found.kind == "raised" or (place and not failure.cause):
            found = exceptions.raised(failure.error, failure.message, place)
            found.code, found.hint = (
                found.code or self._line_of_a_module(failure),
                outcome.hint if failure.cause else {},
            )
            name = exceptions.unknown_name(failure.error, failure.message)
            if name and not found.code and name in flow.targets[test].reads:
                return Diagnosis("undefined", name)
        else:
            found.hint, found.advice = outcome.hint, case.failure_message
        found.example = outcomes.example(case, outcome)
        if found.example and found.error:
            found.example.got = ""
        return found

    def _line_of_a_module(self, failure: Failure) -> str:
        modules = [data for name, data in self._sheet.work.files.items() if name.endswith(".py")]
        lines = (text.strip() for function, text in reversed(failure.frames) if function != "<module>")
        return next((line[:300] for line in lines if line and any(line.encode() in data for data in modules)), "")

    def _from_scoring_run(self, test: str) -> Diagnosis:
        verdicts, cases = self._sheet.result.verdicts[test], self._sheet.context.questions[test].cases
        at = next((at for at, verdict in enumerate(verdicts) if not verdict.passed), None)
        if at is None:
            return Diagnosis("unknown")
        outcome = self._sheet.outcomes[test].get(at, Outcome(False))
        found = Diagnosis("prints" if verdicts[at].leniency == "printed, not returned" else outcomes.kind_of(outcome))
        if found.kind == "raised":
            found.error = outcomes.builtin_error(outcome)
        # An old kit gives its hint whatever the exception was.
        if outcome.failure and (outcome.failure.cause or not outcome.failure.error):
            found.hint = verdicts[at].hint
        public = [verdict.passed for verdict, case in zip(verdicts, cases, strict=True) if not case.hidden]
        found.hidden_only = bool(public) and all(public)
        return found
