"""The marking page: which answer to show, and all that goes around it. Nothing here changes the gradebook."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from autograder.gradebook.grades import Row
from autograder.model.assignment import Question
from autograder.web.answers import groups, markup
from autograder.web.answers.groups import Group
from autograder.web.classroom import key_of
from autograder.web.context import Visit, current_visit, link
from autograder.web.pages.fields import Page, sent
from autograder.web.pages.notebook import open_work
from autograder.web.pages.queue import Case
from autograder.web.pages.rubric import listed_items
from autograder.web.pages.saving import members_of
from autograder.web.pages.selection import Filter, Selection

routes = Blueprint("marking", __name__)
_REUSABLE_COMMENTS = 9


@dataclass
class _Asked:
    question: str
    tab: str
    key: str = ""  # the submission on show
    move: Literal["", "next", "previous", "unmarked"] = ""
    anywhere: str = ""  # set once the marker has offered to go beyond their share
    item: str = ""
    by: str = ""
    show: str = ""

    @property
    def wanted(self) -> Filter:
        return Filter(self.item, self.by, self.show)


@routes.get("/mark")
def page() -> ResponseReturnValue:
    visit = current_visit()
    questions = sorted(visit.table.assignment.questions, key=lambda each: not each.manual)
    if "question" not in request.args:
        waiting = (each for each in questions if any(groups.is_waiting(row, each) for row in visit.table.rows))
        first = next(waiting, questions[0] if questions else None)
        return redirect(link("mark", question=first.name) if first else "overview")
    question = visit.question(request.args["question"])
    entry = visit.table.assignment.described(question.name)
    texts = [visit.t.pick(entry.prompt), visit.t.pick(entry.model_answer)] if entry else ["", ""]
    prompt, model = map(markup.markdown, texts)
    solution = markup.python("\n\n".join(entry.solution)) if entry and not model else ""
    return visit.render(
        "mark.html", question=question, questions=questions, prompt=prompt, model=model, solution=solution
    )


@routes.get("/answers")
def answers() -> str:
    visit = current_visit()
    selection = Selection(visit, visit.question(request.args.get("question", "")))
    wanted = Filter(*(request.args.get(name, "") for name in ("item", "by", "show")))
    found, name = selection.matching(wanted), selection.question.name
    return visit.render(
        "answers.html",
        question=selection.question,
        wanted=wanted,
        page=Page.of(found),
        count=sum(len(each.rows) for each in found),
        items=listed_items(visit, name),
        authors=sorted({row.entry.marks[name].author for row in visit.table.rows if name in row.entry.marks} - {""}),
    )


@routes.post("/api/answer")
def answer() -> dict[str, object]:
    visit, asked = current_visit(), sent(_Asked)
    selection, presence = Selection(visit, visit.question(asked.question)), visit.site.presence
    with presence.lock:
        row = _destination(visit, selection, asked)
        presence.claim(asked.tab, visit.marker.name, asked.question, key_of(row.submission.id) if row else "")
    parts = _surroundings(visit, selection, row, asked)
    if row is None:
        finished = visit.render(
            "marking/finished.html", selection=selection, asked=asked, then=_next_question(visit, asked)
        )
        return {"key": "", "parts": {**parts, "answer": finished}}
    question, group, t = selection.question, selection.group_of(row), visit.t
    mark = row.entry.mark(question.name)
    return {
        "key": key_of(row.submission.id),
        "members": members_of(group.rows, question.name),
        "stale": groups.is_stale(row, question.name),
        "saved": _saved_by(visit, row, question),
        "automatic": t.typed(row.scores[question.name].automatic),
        "typed": {
            "points": t.typed(mark.points),
            "items": mark.items,
            "adjustment": t.typed(mark.adjustment, signed=True),
            "comment": mark.comment,
            "reason": mark.reason,
        },
        "parts": {**parts, "answer": _answer(visit, selection, row, group), "comments": _comments(visit, question)},
    }


@routes.post("/api/presence")
def stay() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Asked)
    visit.site.presence.claim(asked.tab, visit.marker.name, asked.question, asked.key)
    return _surroundings(visit, Selection(visit, visit.question(asked.question)), visit.row(asked.key), asked)


@routes.post("/api/leave")
def leave() -> dict[str, str]:
    current_visit().site.presence.release(request.form.get("tab", ""))
    return {}


@routes.post("/api/notebook")
def notebook() -> dict[str, str]:
    visit, asked = current_visit(), sent(_Asked)
    row = visit.row(asked.key)
    work = open_work(visit, row.entry.attempt) if row.entry.work else None
    place = work.places.get(asked.question) if work else None
    here = {at + 1 for at in (*place.written, *place.given)} if place else set()
    return {"notebook-cells": visit.render("marking/notebook.html", row=row, work=work, here=here)}


def _destination(visit: Visit, selection: Selection, asked: _Asked) -> Row | None:
    row = visit.row(asked.key) if asked.key else None
    if row and not asked.move:
        return row
    current = selection.group_of(row) if row else None
    if asked.move == "unmarked" and selection.question.manual and not asked.wanted:
        return _next_to_mark(visit, selection, current, asked)
    admitted = {id(each) for each in selection.matching(asked.wanted)}
    ordered = selection.groups[::-1] if asked.move == "previous" else selection.groups
    start = next((at + 1 for at, each in enumerate(ordered) if each is current), 0)
    return next((each.rows[0] for each in ordered[start:] if id(each) in admitted), row)


def _next_to_mark(visit: Visit, selection: Selection, current: Group | None, asked: _Asked) -> Row | None:
    """One that nobody has open, or failing that, one that only this marker has: that tab may be long gone."""
    open_in, me = visit.site.presence.elsewhere(asked.tab, asked.question), visit.marker.name
    waiting = [each for each in groups.following(selection.groups, current) if each.is_waiting]
    if me in selection.sharers and not asked.anywhere:
        waiting = [each for each in waiting if groups.owner(each, selection.sharers) == me]
    free = (each for allowed in (set(), {me}) for each in waiting if _viewers(each, open_in) <= allowed)
    return next((each.rows[0] for each in free), None)


def _viewers(group: Group, open_in: dict[str, set[str]]) -> set[str]:
    return {name for row in group.rows for name in open_in.get(key_of(row.submission.id), ())}


def _saved_by(visit: Visit, row: Row, question: Question) -> str:
    record = row.entry.marks.get(question.name)
    if record is None or not (record.value.gives_points or record.value.comment):
        return ""
    return visit.t("Saved by {who}, {time}", who=visit.author(record), time=visit.t.moment(record.time))


def _next_question(visit: Visit, asked: _Asked) -> Question | None:
    others = (each for each in visit.table.assignment.questions if each.name != asked.question)
    return next((each for each in others if any(groups.is_waiting(row, each) for row in visit.table.rows)), None)


def _surroundings(visit: Visit, selection: Selection, row: Row | None, asked: _Asked) -> dict[str, str]:
    question = selection.question
    open_in = visit.site.presence.elsewhere(asked.tab, question.name)
    company = _viewers(selection.group_of(row), open_in) - {visit.marker.name} if row else set()
    rubric = visit.table.rules.rubrics[question.name]
    return {
        "progress": visit.render("marking/progress.html", selection=selection, wanted=asked.wanted),
        "unpublished": visit.render("parts/unpublished.html"),
        "company": visit.render("marking/company.html", names=sorted(company)),
        "rubric": visit.render(
            "marking/rubric.html", question=question, rubric=rubric, items=listed_items(visit, question.name)
        ),
    }


def _answer(visit: Visit, selection: Selection, row: Row, group: Group) -> str:
    question = selection.question
    work = open_work(visit, row.entry.attempt) if row.entry.work else None
    return visit.render(
        "marking/answer.html",
        question=question,
        row=row,
        group=group,
        is_split=row.submission.id in selection.split,
        is_stale=groups.is_stale(row, question.name),
        work=work,
        place=work and work.places[question.name],
        cases=[] if question.manual else [Case(row, each) for each in row.concerns if question.name in each.questions],
    )


def _comments(visit: Visit, question: Question) -> str:
    """The commonest lines, in the order of their first use, so that their numbers seldom move."""
    records = (row.entry.marks[question.name] for row in visit.table.rows if question.name in row.entry.marks)
    ordered = sorted((each for each in records if each.value.comment), key=lambda each: each.number)
    uses = Counter(line.strip() for each in ordered for line in each.value.comment.splitlines() if line.strip())
    commonest = dict(uses.most_common(_REUSABLE_COMMENTS))
    return visit.render("marking/comments.html", lines=[line for line in uses if line in commonest])
