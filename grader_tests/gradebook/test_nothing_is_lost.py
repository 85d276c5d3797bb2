"""Hand-ins, regrades, marks, imports, new rules and kills in any order, against a plain model of the class."""

import contextlib
import html
import json
import re
import statistics
from dataclasses import dataclass, field

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from autograder.gradebook import log
from autograder.gradebook.store import Gradebook
from autograder.views import outputs
from autograder.workflows import staff
from classroom import Classroom, Killed, typed
from support import table

FILES = st.sampled_from(["ada.ipynb", "bob.ipynb", "cy.ipynb"])
PICK = st.integers(0, 5)
POINTS = st.sampled_from([0, 1, 1.5, 2])
ANSWERS = st.none() | st.tuples(st.sampled_from([0, 1, 2]), st.sampled_from(["One answer.", "Another."]))
RULES = st.sampled_from([("drop", "second"), ("drop", "essay"), ("full_marks", "second"), ("bonus", "third"), None])


@dataclass
class Student:
    attempts: list = field(default_factory=list)  # each is the score of `second` and the essay, or None if empty
    chosen: int | None = None
    marks: dict = field(default_factory=dict)
    marked_essay: str | None = None  # the answer that the essay's mark was given for

    @property
    def counted(self):
        if self.chosen is not None:
            return self.attempts[self.chosen]
        return next(filter(None, reversed(self.attempts)), None)


class Course(RuleBasedStateMachine):
    def __init__(self, room):
        super().__init__()
        self.room, self.students, self.entered, self.copies = room, {}, [], []
        self.rule, self.is_generous, self.is_late = None, False, False

    @initialize()
    def start(self):
        self.hand_in("ada.ipynb", (0, "One answer."), None)

    @rule(file=FILES, answer=ANSWERS, kill=st.none() | st.integers(0, 3))
    def hand_in(self, file, answer, kill):
        self.room.hand_in(f"in/{file}", self.room.notebook(second=answer[0], essay=answer[1]) if answer else b"")
        attempts = self.students.setdefault(file, Student()).attempts
        attempts += [answer] * (attempts[-1:] != [answer])
        self._grade(kill)

    @rule(kill=st.none() | st.integers(0, 3))
    def correct_a_test(self, kill):
        self.is_generous = not self.is_generous
        self.room.rebuild(generous="second" * self.is_generous)
        self._grade(kill)

    @rule(pick=PICK, question=st.sampled_from(["essay", "second"]), points=POINTS)
    def mark_on_the_page(self, pick, question, points):
        file = self._file(pick)
        self.room.mark(file, question, points, reason="Read again" * (question != "essay"))
        self._note(file, question, points)

    @precondition(lambda self: self.rule != ("drop", "essay"))
    @rule(pick=PICK, points=POINTS, in_place=st.booleans())
    def mark_in_a_fresh_copy(self, pick, points, in_place):
        file = self._file(pick)
        text = typed(self.room.copy_of_table(), file, "essay", points)
        if self._points(self.students[file])["essay"] != points:
            self._note(file, "essay", points)
        if in_place:
            (self.room.out / "final_grades.csv").write_text(text)
            self._grade(None)
        else:
            self.room.import_sheet(text, name := f"copy{len(self.copies)}.csv")
            self.copies.append((name, text))

    @rule()
    def put_a_copy_aside(self):
        self.copies.append((f"copy{len(self.copies)}.csv", self.room.copy_of_table()))

    @precondition(lambda self: self.copies)
    @rule(pick=PICK)
    def import_an_old_copy(self, pick):
        name, text = self.copies[pick % len(self.copies)]
        assert self.room.import_sheet(text, name) == 0

    @rule(pick=PICK, attempt=st.none() | PICK)
    def choose_an_attempt(self, pick, attempt):
        student = self.students[file := self._file(pick)]
        student.chosen = None if attempt is None else attempt % len(student.attempts)
        staff.attempts(self.room.out, file, "latest" if attempt is None else str(student.chosen + 1))

    @rule(new=RULES)
    def change_the_scoring(self, new):
        self.rule = new
        self.room.set_rules("scoring.toml", f'{new[0]} = ["{new[1]}"]' if new else "")

    @rule()
    def change_the_deadline(self):
        self.is_late = not self.is_late
        text = f"due = 2026-10-0{5 if self.is_late else 7}T12:00:00Z\npercent_per_day = 10\n[submitted]\nada = 2026-10-06T09:00:00Z"
        self.room.set_rules("deadline.toml", text)

    @invariant()
    def nothing_entered_is_lost(self):
        with Gradebook(self.room.out) as book:
            history = [(each.submission, each.key, each.value.points) for each in book.history(log.MARKS)]
        assert set(self.entered) == set(history)
        for row in self.room.table().rows:
            student = self.students[row.submission.file]
            assert len(row.entry.attempts) == len(student.attempts)
            has_changed = "essay" in student.marks and student.marked_essay != (student.counted or [None])[-1]
            assert ("essay" in row.questions_with("changed answer")) == (has_changed and self.rule != ("drop", "essay"))

    @invariant()
    def every_view_shows_the_models_grade(self):
        maximum = 10 - {("drop", "second"): 2, ("drop", "essay"): 3, ("bonus", "third"): 4}.get(self.rule, 0)
        lines, computed, totals = table(self.room.out), self.room.table(), []
        assert sorted(self.students) == [row.submission.file for row in computed.rows] == list(lines)[1:]
        for row in computed.rows:
            line, points = lines[row.submission.file], self._points(self.students[row.submission.file])
            earned = sum(each or 0 for each in points.values())
            totals.append(total := max(earned - 0.1 * maximum * (self.is_late and row.page == "ada"), 0))
            assert {name: float(line[name]) if line[name] else None for name in points} == points
            page = (self.room.out / f"feedback/{row.page}.html").read_text()
            results = json.loads((self.room.out / f"results/{row.page}/results.json").read_text())
            shown = [
                float(line["total_points_earned"]),
                float(re.search(rf'"big">([\d.,]+) / {maximum}<', page)[1].replace(",", ".")),
                results.get("score", sum(test["score"] for test in results["tests"])),
                computed.scaled(row, maximum),
            ]
            assert shown == pytest.approx([total] * 4)
        mean = re.search(r"\(mean ([\d.]+)\)", html.unescape((self.room.out / "report.html").read_text()))
        assert float(mean[1]) == pytest.approx(statistics.fmean(totals), abs=0.006)

    def _grade(self, kill):
        """A kill comes after so many results, or else after so many files. The same command then resumes."""
        if kill is not None:
            written, write = [], outputs.write_atomically

            def write_or_die(*arguments, **options):
                written.append(write(*arguments, **options))
                if len(written) > kill:
                    raise Killed

            with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Killed):
                patch.setattr(self.room, "killed_after", kill)
                patch.setattr(outputs, "write_atomically", write_or_die)
                self.room.grade()
        self.room.grade()

    def _file(self, pick):
        return sorted(self.students)[pick % len(self.students)]

    def _note(self, file, question, points):
        student = self.students[file]
        student.marks[question] = points
        if question == "essay":
            student.marked_essay = (student.counted or [None])[-1]
        self.entered.append((f"file:{file}", question, points))

    def _points(self, student):
        points = dict.fromkeys(("first", "second", "third", "essay"), 0)
        if student.counted:
            points = {"first": 1, "second": 2 if self.is_generous else student.counted[0], "third": 4, "essay": None}
        points |= student.marks
        if self.rule and self.rule[0] == "drop":
            points[self.rule[1]] = 0
        if self.rule == ("full_marks", "second") and student.counted:
            points["second"] = 2
        return points


def test_nothing_is_lost_and_all_views_agree(small, tmp_path_factory, monkeypatch):
    def new_course():
        return Course(Classroom(small, tmp_path_factory.mktemp("course"), monkeypatch))

    # Shrinking a failure would take minutes.
    run_state_machine_as_test(
        new_course, settings=settings(max_examples=25, stateful_step_count=20, phases=[Phase.generate])
    )
