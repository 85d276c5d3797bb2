"""Several students are served at once, and none gets what is another's."""

import threading

import pytest

from autograder import api
from autograder.lms.parallel import AT_ONCE, in_parallel
from canvas_stand_in import DUE, TOKEN, Canvas
from moodle_stand_in import Moodle


@pytest.mark.parametrize("stand_in", [Canvas, Moodle])
def test_each_student_gets_their_own_grade_and_page(room, stand_in):
    users = range(1, 13)
    with stand_in().running() as lms:
        for user in users:
            lms.enrol(user, f"Student {user}.")
            lms.hand_in(user, DUE, {"lab.ipynb": room.notebook(third=user / 4)})
        lms.latency = 0.003
        assert api.pull(lms.url, room.folder / "in", token=TOKEN).new == [f"Student {user}." for user in users]
        room.grade()
        pushed, again = (api.push(room.out, yes=True, allow_unmarked=True, token=TOKEN) for _ in range(2))
    assert (pushed.failed, len(pushed.changes), again.unchanged) == ([], 12, 12)
    assert lms.scores() == {user: 5 * (3 + user / 4) for user in users}
    assert all(f"Student {user}." in lms.pages(user)[0] for user in users)


def test_calls_overlap():
    together = threading.Barrier(AT_ONCE, timeout=60)
    with in_parallel(lambda _: together.wait(), range(AT_ONCE)) as places:
        assert sorted(places) == list(range(AT_ONCE))
