"""The staff application with a large class, in Chromium. One notebook is graded, and the rest are copies of it."""

import copy
import random
import shutil
import statistics
import threading
import time
from pathlib import Path

import classes
from playwright.sync_api import Page, sync_playwright

from autograder import api
from autograder.gradebook import log
from autograder.gradebook.grades import grade_table
from autograder.gradebook.store import Gradebook
from autograder.model.mark import Mark
from autograder.model.result import Hold
from autograder.model.submission import Student, Submission
from autograder.views.publish import publish
from autograder.web.answers.locate import places
from autograder.web.classroom import key_of

_BLANK, _FAILING, _HELD, _MARKED = 0.1, 0.1, 0.02, 0.5  # shares of the class, or for failing, of answers
_ANSWERS, _ROUNDS = 40, 3
# From the key press until the frame after the next answer has been put in the page.
_NEXT = """async () => {
  const answer = document.getElementById("answer");
  const shown = new Promise((done) => new MutationObserver(done).observe(answer, { childList: true }));
  const start = performance.now();
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  await shown;
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def marking(folder: Path, count: int | None) -> None:
    count, out = count or 2000, folder / "out"
    question, key = _fill(folder, out, count)
    started = time.perf_counter()
    with api.marking_server(out) as server, sync_playwright() as playwright:
        print(f"A class of {count}, half marked. The server starts in {time.perf_counter() - started:.1f} s.")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.url)
        page.wait_for_selector("#who")
        print("| What | Median, ms | Slowest, ms |\n|---|---|---|")
        _report("Save a mark and show the next answer", [_mark_one(page) for _ in range(min(_ANSWERS, count // 4))])
        base = page.url.partition("?")[0].rpartition("/")[0]
        for address in (
            *("overview", "students", "students?search=ud+7", "students?bar=8&sort=total", f"student?key={key}"),
            *(
                f"mark?question={question}",
                f"answers?question={question}",
                "queue",
                "overrides",
                "history",
                "rules",
                "team",
            ),
        ):
            _report(address.partition("=")[0], [_load(page, f"{base}/{address}") for _ in range(_ROUNDS)])


def _mark_one(page: Page) -> float:
    page.keyboard.type("2")
    return page.evaluate(_NEXT)


def _load(page: Page, url: str) -> float:
    response = page.goto(url)
    assert response and response.ok, url
    return page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart")


def _report(label: str, milliseconds: list[float]) -> None:
    print(f"| {label} | {statistics.median(milliseconds):.0f} | {max(milliseconds):.0f} |", flush=True)


def _fill(folder: Path, out: Path, count: int) -> tuple[str, str]:
    """Return the written question, and one student's key."""
    built = api.build(classes.master_of(classes.LAB), folder / "built", say=lambda _: None)
    api.grade(built.zip_path, built.solution, out, say=lambda _: None)
    dice = random.Random(count)
    with Gradebook(out) as book:
        table = grade_table(book)
        assignment, digest = table.assignment, table.rows[0].entry.work
        work, right = book.work(digest), book.full_result(digest, assignment.run)
        essay = next(question for question in assignment.questions if question.manual)
        cell = work.cells[places(assignment, work)[essay.name].written[-1]]
        words = cell.source.split()
        if right is None:
            raise SystemExit("the solution was not graded")
        with book.transaction():
            for number in range(count):
                cell.source = "" if dice.random() < _BLANK else " ".join(dice.choices(words, k=90)) + r" $e^{\theta_j}$"
                work.cells[0].id = str(number)
                stored, result = book.store_work(work), copy.deepcopy(right)
                for question in (each for each in assignment.questions if each.test and dice.random() < _FAILING):
                    result.scores[question.name] = 0
                    result.verdicts[question.test][-1].passed = False
                    result.holds += [Hold(question.name, "disagreement", question.points)] * (dice.random() < _HELD)
                student = Student(f"Étudiant {dice.randrange(count)}", str(number))
                book.add_attempt(1, Submission(f"s{number}", f"{number}/lab.ipynb", students=[student]), stored)
                book.save_result(stored, assignment.run, result)
                if dice.random() < _MARKED:
                    mark = Mark(dice.randint(0, 3), f"Comment {number % 20}", work=stored, maximum=essay.points)
                    book.add(log.MARKS, mark, submission=f"s{number}", key=essay.name, author="Ann")
        publish(book)
    return essay.name, key_of("s0")
