"""Repairs of a notebook whose cells worked in the order that the student ran them, and not from the top."""

import ast
from collections.abc import Collection, Iterator

from autograder.grading.reading.draft import Span, insert, leave_out
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step, span_of
from autograder.grading.reading.stubs import assigned, is_stub
from autograder.grading.second_chances.repair import Repair, Repaired
from autograder.model.second_chance import Kind

_MOST_REPAIRS = 40


def reorder(flow: Flow, lost: Collection[str], *, doubtful: bool = False) -> Repaired:
    """One repair at a time, since each can bring another to light.

    With `doubtful`, an answer is also taken from a cell that may be the handout's own.
    """
    repairs: list[Repair] = []
    while len(repairs) < _MOST_REPAIRS and (found := next(_candidates(flow, lost, doubtful), None)):
        flow = Flow(found[0], flow.targets)
        repairs += found[1]
    return flow.draft, repairs


def _candidates(flow: Flow, lost: Collection[str], doubtful: bool) -> Iterator[Repaired]:
    for test in filter(lost.__contains__, flow.order):
        for step in sorted(flow.trace(test).steps, key=lambda step: step.at):
            spans = [step.span] if step.is_stub and _follows_an_answer(flow, step) else _inner_stubs(step)
            if spans:
                repair = Repair.of("leftover stub", step.cell, spans[0].first, step.code.touches)
                yield leave_out(flow.draft, spans), [repair]
        for name, position in sorted(flow.trace(test).missing.items()):
            late = _late_binding(flow, test, name, position)
            if late and (doubtful or not _may_be_given(flow, late)):
                yield _moved_up(flow, test, late, {name}, position)
        if late := _late_change(flow, test):
            yield _moved_up(flow, test, late, late.code.touches, flow.check(test))


def _follows_an_answer(flow: Flow, stub: Step) -> bool:
    """And not a value that the handout provides, or that an earlier question gave the same name."""
    above = (each for name in stub.code.touches for each in flow.touching(name) if each.at < stub.at)
    real = [each for each in above if each.is_own and (each.code.assigns or each.code.touches) & stub.code.assigns]
    if not real:
        return False
    answer = max(real, key=lambda step: step.at)
    if answer.cell.question or stub.cell.question:
        askers = [test for test in flow.targets if not flow.answers(test).isdisjoint(stub.code.touches)]
        return answer.cell.question == stub.cell.question or (len(askers) == 1 and bool(answer.cell.question))
    crosses_a_check = any(answer.at < flow.check(test) <= stub.at for test in flow.targets)
    return not flow.has_text_between(answer, stub) and not (crosses_a_check and flow.checked_next(stub))


def _inner_stubs(step: Step) -> list[Span]:
    """Inside a function or class: placeholders below the line or method that fills them in."""
    spans = []
    for parent in ast.walk(step.code.node) if step.is_own and step.code.defines_code and "..." in step.text else ():
        filled: set[str] = set()
        for node in parent.body if isinstance(parent, (ast.FunctionDef, ast.ClassDef)) else ():
            if not is_stub(node):
                filled |= assigned(node)
            elif assigned(node) and assigned(node) <= filled and not getattr(node, "decorator_list", None):
                spans.append(span_of(node, step.span.cell, step.cell))
        if spans:
            break
    return spans


def _late_binding(flow: Flow, test: str, name: str, position: int) -> Step | None:
    """The one statement further down that gives this name a value. Between two, we do not choose."""
    is_answer = name in flow.answers(test)

    def fits(step: Step) -> bool:
        if step.at < position or step.is_stub or not step.code.starts_afresh(name):
            return False
        if not is_answer:
            return step.is_own or step.code.is_import or step.code.defines_code
        asker = flow.checked_next(step)
        return step.is_own and not (asker and name in flow.answers(asker))

    found = list(filter(fits, flow.touching(name)))
    if not flow.touching(name) and not any(step.at < position for step in flow.touching("*")):
        found = flow.touching("*")
    return found[0] if len({step.code.digest for step in found}) == 1 else None


def _may_be_given(flow: Flow, step: Step) -> bool:
    """A stock zip does not say which cells are the handout's. One that follows text may well give out an answer."""
    follows_text = step.span.cell > 0 and flow.draft[step.span.cell - 1].cell.kind == "markdown"
    checked = (test for test, target in flow.targets.items() if target.answers is None and flow.check(test) <= step.at)
    return follows_text and any(not flow.answers(test).isdisjoint(step.code.binds) for test in checked)


def _late_change(flow: Flow, test: str) -> Step | None:
    """An answer that alters a table in place, in the cell just below the check of a question that has no other."""
    target, region, check = flow.targets[test], flow.region(test), flow.check(test)
    below = next((step for step in flow.steps[check:] if step.at not in flow.check_steps), None)
    if below is None or not check or flow.checked_next(below) or flow.has_text_between(flow.steps[check - 1], below):
        return None
    for step in (below, *flow.rest_of_cell(below)):
        names = step.code.touches & (target.reads if target.answers is None else target.answers)
        is_blank = not any(each.at in region and each.is_own for name in names for each in flow.touching(name))
        if names and step.is_own and is_blank and not any(map(step.code.starts_afresh, names)):
            return step
    return None


def _moved_up(flow: Flow, test: str, step: Step, names: set[str], position: int) -> Repaired:
    is_answer = step.at >= flow.check(test) and not names.isdisjoint(flow.targets[test].reads)
    kind: Kind = "late import" if step.code.is_import else "late answer" if is_answer else "late definition"
    stands_alone = step.code.is_import or step.code.defines_code
    spans = (
        [Span(step.span.cell, step.span.first, step.span.last)]
        if stands_alone
        else _passage(flow, step, names, position)
    )
    stubs = [
        each.span for name in names for each in flow.touching(name) if each.is_stub and _is_for(flow, each, test, step)
    ]
    moved = [flow.draft[span.cell].only(span.first, span.last) for span in spans]
    lines = (Span(span.cell, line, line) for span in spans for line in range(span.first, span.last + 1))
    draft = insert(leave_out(leave_out(flow.draft, stubs), lines), *flow.place(position), moved)
    return draft, [
        Repair.of(
            kind,
            step.cell,
            step.span.first,
            names,
            min(names & flow.targets[test].reads or names & step.code.touches, default=""),
        )
    ]


def _is_for(flow: Flow, stub: Step, test: str, answer: Step) -> bool:
    """Whether this is the stub that the moved statement fills in."""
    return stub.at in flow.region(test) or (answer.code.defines_code and stub.at < answer.at)


def _passage(flow: Flow, step: Step, names: set[str], position: int) -> list[Span]:
    """A computed value takes its cell along, and the cells of the same question that go on with it."""
    cell = flow.steps[max(flow.start_of(step.span.cell), min(position + 1, step.at)) : step.at]
    first = max((each.at + 1 for each in cell if each.at in flow.check_steps), default=cell[0].at if cell else step.at)
    last = step.at
    for each in flow.steps[step.at + 1 :]:
        is_same_question = bool(step.cell.question) and each.cell.question == step.cell.question and each.is_own
        if each.at in flow.check_steps or not (each.span.cell == step.span.cell or is_same_question):
            break
        if names & each.code.touches or each.code.may_alter(names):
            last = each.at
    spans: dict[int, Span] = {}
    for each in flow.steps[first : last + 1]:
        spans[each.span.cell] = Span(each.span.cell, spans.get(each.span.cell, each.span).first, each.span.last)
    return list(spans.values())
