"""A fault costs only what depends on it."""

import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import astuple, replace
from pathlib import Path

import psutil
import pytest
import yaml

from autograder.common.errors import GraderError
from autograder.model.limits import MEGABYTE, Limits
from autograder.model.result import Stop
from autograder.otter.archive import Bundle
from support import FULL, processes_in

CASES = yaml.safe_load(Path(__file__).parents[1].joinpath("cases").joinpath("code.yaml").read_text())
LIMITS = Limits(cell_seconds=5, memory=256 * MEGABYTE, disk=32 * MEGABYTE, processes=20)


@pytest.mark.parametrize("mode", ["sealed", "unsealed"])
@pytest.mark.parametrize("name", CASES)
def test_case_gets_its_result(small, graders, name, mode):
    case = CASES[name]
    cause, *place = case.get("stop", [None])
    work = small.work(**{key: case[key] for key in ("middle", "triple", "end") if key in case})
    result = graders[mode].grade(work, replace(LIMITS, cell_seconds=0.5) if cause == "time" else LIMITS)
    assert result.scores == {**FULL, "second": case.get("second", 2)}
    assert ("lenient doctest" in [chance.kind for chance in result.second_chances]) == case.get("forgiven", False)
    for verdict in result.verdicts["second"]:
        assert verdict.passed or (f"Stopped: {cause}" if cause else case["because"]) in verdict.message
    assert result.stops == (
        [Stop(cause, *place) if len(place) == 2 else Stop(cause, question=place[0])] if cause else []
    )
    assert [astuple(error)[:3] for error in result.errors] == ([(7, *case["error"][::-1])] if "error" in case else [])


def test_nothing_outlives_a_run(small, graders):
    middle = """
import subprocess, time
subprocess.Popen(["sleep", "600"], start_new_session=True)
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0: time.sleep(600)
    os._exit(0)
raise ValueError(os.environ["HOME"])
"""
    home = Path(graders["sealed"].grade(small.work(middle=middle), LIMITS).errors[0].message)
    assert home.parent.is_dir()
    assert not list(home.parent.iterdir())
    assert not processes_in(home)


def test_one_endless_cell_cannot_use_up_the_other_answers_time(small, graders):
    result = graders["sealed"].grade(small.work(middle="while True: pass"), Limits(total_seconds=1))
    assert (result.scores, result.stops) == (FULL, [Stop("total time", 7, 1)])


def test_total_time_ends_a_notebook_of_slow_cells(small, graders):
    work = small.work(middle="import time\n" + "time.sleep(0.4)\n" * 200)
    started = time.monotonic()
    result = graders["sealed"].grade(work, Limits(total_seconds=1))
    assert time.monotonic() - started < 20
    assert (result.scores["first"], result.stops[0].cause) == (1, "total time")


def test_busy_machine_causes_no_time_out(small, graders):
    core = min(os.sched_getaffinity(0))
    middle = f"import time\nos.sched_setaffinity(0, [{core}])\nend = time.thread_time() + 0.3\nwhile time.thread_time() < end: pass"
    spin = f"import os, time\nos.sched_setaffinity(0, [{core}])\nend = time.time() + 30\nwhile time.time() < end: pass"
    rivals = [subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True) for _ in range(8)]
    try:
        started = time.monotonic()
        result = graders["sealed"].grade(small.work(middle=middle), Limits(cell_seconds=1))
        assert time.monotonic() - started > 1
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert (result.scores, result.stops) == (FULL, [])


def test_unseeded_randomness_is_the_same_on_every_run(small, graders):
    middle = """
import multiprocessing, random
def draw(_=None):
    first = random.random(), np.random.rand()
    random.seed(), np.random.seed()
    return *first, random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random()
with multiprocessing.get_context("fork").Pool(1) as pool:
    raise ValueError(draw(), draw(), pool.map(draw, [1]), hash("a"))
"""
    [(kind, _)] = {
        astuple(each.grade(small.work(middle=middle), LIMITS).errors[0])[2:4] for each in [*graders.values()] * 2
    }
    assert kind == "ValueError"


def test_closed_worker_leaves_no_zombie(small, graders):
    def zombies():
        return {each for each in psutil.Process().children(recursive=True) if each.status() == psutil.STATUS_ZOMBIE}

    earlier = zombies()  # stock Otter, in other tests, leaves some
    for _ in range(2):
        graders["sealed"].grade(small.work(), LIMITS)
        graders["sealed"].switch_to(Bundle.open(small.zip))
    assert zombies() <= earlier


def test_process_killed_from_outside_is_graded_again(small, graders):
    def kill_it():
        for _ in range(200):
            for process in psutil.Process().children(recursive=True):
                if process.is_running() and Path(f"/proc/{process.pid}/cwd/ready").exists():
                    killed.append(process.pid)
                    return os.kill(process.pid, signal.SIGKILL)
            time.sleep(0.02)

    killed = []
    killer = threading.Thread(target=kill_it)
    killer.start()
    result = graders["sealed"].grade(small.work(middle="import time\nopen('ready', 'w')\ntime.sleep(1.5)"), LIMITS)
    killer.join()
    assert killed
    assert (result.scores, result.stops) == (FULL, [])


def test_lasting_failure_of_ours_is_no_zero(small, graders, monkeypatch):
    def fail(context, work):
        tries.append(work)
        raise GraderError("the judge process stopped")

    tries = []
    monkeypatch.setattr("autograder.grading.submission.grade_submission", fail)
    result = graders["sealed"].grade(small.work(), LIMITS)
    assert (len(tries), result.scores, result.failure) == (3, {}, "the judge process stopped")


def test_far_more_jobs_than_cores_cause_no_time_out(small, graders):
    works = ((number, small.work(middle="sum(range(10**6))")) for number in range(48))
    results = [result for _, result in graders["sealed"].grade_all(works, Limits(cell_seconds=0.4), 48)]
    assert [(result.scores, result.stops) for result in results] == [(FULL, [])] * 48
