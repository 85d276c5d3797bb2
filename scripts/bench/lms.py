"""`pull` and `push` against the tests' stand-ins on loopback, which wait before each reply as a distant site would."""

import os
import sys
from pathlib import Path

import classes
from contenders import BIN, timed

from autograder import api

_LATENCY_SECONDS = 0.05


def pull_and_push(folder: Path, count: int | None) -> None:
    sys.path.insert(0, str(classes.ROOT / "grader_tests" / "helpers"))
    from canvas_stand_in import DUE, TOKEN, Canvas
    from moodle_stand_in import Moodle

    count, os.environ[api.TOKEN_VARIABLE] = count or 200, TOKEN
    built = api.build(classes.master_of(classes.LAB), folder / "built", say=lambda _: None)
    work = {"lab.ipynb": built.solution.read_bytes()}  # the same for all, so that grading it takes no time
    canvas = Canvas()
    canvas.page_size = 100
    print(f"{count} students, and {1000 * _LATENCY_SECONDS:.0f} ms before each reply")
    print("| LMS | Command | Time | Requests |\n|---|---|---|---|")
    for lms in (Moodle(), canvas):
        name = type(lms).__name__
        inbox, out = folder / name / "inbox", folder / name / "out"
        with lms.running():
            for user in range(1, count + 1):
                lms.enrol(user, f"Student {user}")
                lms.hand_in(user, DUE, work)
            lms.latency = _LATENCY_SECONDS
            pull, push = ("pull", lms.url, "-o", inbox), ("push", out, "--allow-unmarked")
            steps = {"pull": pull, "pull again": pull, "push": push, "push --yes": (*push, "--yes")}
            for label, command in (steps | {"push --yes again": (*push, "--yes")}).items():
                if label == "push":
                    api.grade(built.zip_path, inbox, out, say=lambda _: None)
                logs = [lms.requests, getattr(lms, "store_requests", [])]
                before, seconds = sum(map(len, logs)), timed(BIN / "autograder", *command).seconds
                print(f"| {name} | `{label}` | {seconds:.1f} s | {sum(map(len, logs)) - before} |", flush=True)
            if len([score for score in lms.scores().values() if score]) != count:
                raise SystemExit(f"{name} did not get every grade")
