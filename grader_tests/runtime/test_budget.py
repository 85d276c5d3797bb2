"""How a submission's time is shared among its cells, its tests and its replays."""

import pytest

from autograder.model.limits import Limits
from autograder.runtime.supervisor.budget import Budget

CELL, OTHER_CELL, TICK = (1, 0), (2, 0), 0.125


def until_stopped(budget, step):
    """How long an endless step runs, and why it is stopped."""
    ticks = 1
    while not (cause := budget.charge(step, TICK)):
        ticks += 1
    return ticks * TICK, cause


@pytest.fixture
def budget():
    return Budget(Limits(cell_seconds=8, total_seconds=60))


def test_each_cell_has_its_own_time(budget):
    assert budget.charge(OTHER_CELL, 7) is None
    assert until_stopped(budget, CELL) == (8, "time")
    assert (budget.total, budget.longest_step) == (15, 7)


def test_replay_gives_a_cell_its_time_again_but_adds_to_the_total(budget):
    budget.charge(CELL, 7)
    budget.start_again()
    assert until_stopped(budget, CELL) == (8, "time")
    assert budget.total == 15


def test_question_that_hung_gets_less_time_for_each_further_case(budget):
    assert [until_stopped(budget, "q1")[0] for _ in range(5)] == [8, 4, 2, 1, 1]
    assert until_stopped(budget, "q2") == (8, "time")


def test_cell_that_hung_keeps_its_time_for_its_other_statements(budget):
    assert [until_stopped(budget, CELL)[0] for _ in range(3)] == [8, 8, 8]


def test_slow_case_that_passed_is_not_cut_short_after_another_hung(budget):
    budget.charge("q1", 3)
    budget.start_again()
    assert [until_stopped(budget, "q1")[0] for _ in range(3)] == [8, 6, 6]


def test_total_time_is_followed_by_as_much_again_in_short_rations():
    budget = Budget(Limits(cell_seconds=100, total_seconds=12))
    assert until_stopped(budget, CELL) == (12, "total time")
    assert not budget.is_spent
    assert [until_stopped(budget, (cell, 0)) for cell in range(2, 8)] == [(2, "total time")] * 6
    assert budget.is_spent
    assert budget.charge((9, 0), 0) == "total time"


def test_rations_never_fall_to_nothing():
    budget = Budget(Limits(cell_seconds=1, total_seconds=60))
    assert [until_stopped(budget, "q1")[0] for _ in range(4)] == [1, 0.5, 0.375, 0.375]
