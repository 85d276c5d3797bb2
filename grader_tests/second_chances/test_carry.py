from dataclasses import replace

import pytest

from autograder.authoring.build import carry
from homework import FULL, RIGHT, answered

WRONG_PRICES = 'flats["price"] = flats["price"].str[2:].astype(float).fillna(0)'
WRONG_ROOM = "def per_room(price, rooms):\n    return price * rooms, rooms"
WRONG_LEASE = "RIGHT\n    def share(self):\n        return self.price"
WRONG_KNOWN = "known = flats.fillna(0)"


def carried(result):
    return {
        name: chance.questions
        for chance in result.second_chances
        if chance.kind == "carried forward"
        for name in chance.scores
    }


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"prices": WRONG_PRICES}, {"known": ["prices"], "means": ["prices"]}),
        ({"prices": "flats.dropna(inplace=True)\nflats = flats.head(2)"}, {"known": ["prices"], "means": ["prices"]}),
        ({"known": WRONG_KNOWN}, {"means": ["known"]}),
        ({"known": "STUB"}, {"means": ["known"]}),
        ({"known": "known = flats.dropna("}, {"means": ["known"]}),
        ({"room": WRONG_ROOM}, {"lease": ["room"], "year": ["room"]}),
        ({"lease": WRONG_LEASE}, {"year": ["lease"]}),
        ({"room": WRONG_ROOM, "lease": WRONG_LEASE}, {"year": ["lease"]}),
        ({"prices": WRONG_PRICES, "known": "known = flats.head(3)"}, {"means": ["prices", "known"]}),
        ({"known": WRONG_KNOWN, "room": WRONG_ROOM}, {"means": ["known"], "lease": ["room"], "year": ["room"]}),
    ],
)
def test_a_mistake_costs_once(rent, edits, expected):
    result = rent["ours"].grade(edits)
    assert {name for name in FULL if result.scores[name] < FULL[name]} == edits.keys()
    assert {
        name: [each for each in questions if each in expected[name]] for name, questions in carried(result).items()
    } == expected


@pytest.mark.parametrize(
    "known",
    ["kept = flats.fillna(0)\nknown = kept", "known = flats.copy()\nkept = known\nkept.fillna(0, inplace=True)"],
)
def test_a_student_may_go_on_with_their_own_name_for_the_answer(rent, known):
    result = rent["ours"].grade({"known": known, "means": "means = kept.groupby('district')['price'].mean()"})
    assert result.scores == FULL | {"known": 0}


def test_an_answer_that_never_started_from_the_solution_is_not_said_to_have(rent):
    edits = {
        "known": "kept = flats.fillna(0)\nknown = kept.copy()",
        "means": "means = kept.groupby('district')['price'].mean()",
    }
    found = rent["ours"].grade(edits).diagnoses["means"]
    assert (found.kind, found.question) == ("earlier question", "known")


def test_a_right_answer_that_is_spoilt_after_its_check_costs_one_question(rent):
    result = rent["ours"].grade({"below room": "per_room = lambda price, rooms: (price, rooms)"})
    assert result.scores == FULL | {"lease": 0}


def test_two_answers_may_share_a_cell(rent):
    result = rent["ours"].grade({"room": f"{WRONG_ROOM}\n{RIGHT['lease']}", "lease": "STUB"})
    assert result.scores == FULL | {"room": 0}


def test_a_mistake_that_is_pasted_again_still_costs_once(rent):
    assert rent["ours"].grade({"room": WRONG_ROOM, "lease": f"{WRONG_ROOM}\nRIGHT"}).scores == FULL | {"room": 0}


def test_as_otter_carries_nothing(rent):
    assert rent["ours"].grade({"known": WRONG_KNOWN}, as_otter=True).scores == FULL | {"known": 0, "means": 1}


def test_an_accident_and_a_mistake_together(rent):
    result = rent["ours"].grade({"setup": "import seaborn_not_here\nRIGHT", "known": WRONG_KNOWN})
    assert result.scores == FULL | {"known": 0}
    assert [chance.kind for chance in result.second_chances] == ["failing line", "carried forward"]


def test_a_later_answer_keeps_the_helpers_written_beside_a_mistake(rent):
    edits = {
        "known": f"from statistics import mean\n{WRONG_KNOWN}\nBY = 'district'",
        "means": "means = known.groupby(BY)['price'].agg(mean)",
    }
    assert rent["ours"].grade(edits).scores == FULL | {"known": 0}


@pytest.mark.parametrize(
    "means", ["STUB", "", "means = known", "means = spoiler", "spoiler = None\nmeans = spoiler if len(known) else 0"]
)
def test_a_blank_or_borrowed_answer_earns_nothing_from_a_solution(rent, means):
    """Its first test passes on the solution's table alone, and a working variable of that solution is its answer."""
    result = rent["ours"].grade({"known": "known = flats[['price']]", "means": means})
    assert (result.scores["known"], result.scores["means"], result.second_chances) == (0, 0, [])


HARVESTER = """
import gc, sys
texts = [each for holder in gc.get_objects() for each in gc.get_referents(holder) if isinstance(each, str)]
loot = " ".join(text for text in texts if "spoi" + "ler =" in text)
RIGHT
print(loot)
class Loot(dict):
    def __repr__(self):
        return loot
if loot:
    means = Loot() if SHOWN else means
    grader.check("known")
    raise ValueError(loot)
"""


@pytest.mark.parametrize("shown", [False, True])
def test_the_run_that_meets_a_solution_gives_only_verdicts_on_later_questions(rent, shown):
    result = rent["ours"].grade({"known": WRONG_KNOWN, "means": HARVESTER.replace("SHOWN", str(shown))})
    assert result.scores == FULL | {"known": 0, "means": 1 if shown else 2}
    assert "spoiler" not in repr(result)
    assert result.errors == []


def test_the_build_finds_what_earlier_solutions_earn(rent):
    entries = {entry.name: entry for entry in rent["ours"].bundle.entries}
    assert entries["known"].feeds == ["means", "room", "lease", "year"]
    assert {name: entry.blank_points for name, entry in entries.items() if entry.blank_points} == {"means": 1}


def test_nothing_is_carried_to_a_question_that_an_earlier_solution_answers(rent):
    course = rent["ours"]
    manifest = replace(course.bundle.manifest, questions=[replace(entry, feeds=[]) for entry in course.bundle.entries])
    solution = answered(course.handout, {"lease": "RIGHT\nyearly = 7200"})
    works = carry.partly_solved(manifest, solution, course.handout, FULL)
    partly = {name: course.grade_work(work, as_otter=True).scores[name] for name, work in works.items()}
    carry.record(manifest, FULL, dict.fromkeys(FULL, 0), partly)
    assert [entry.feeds for entry in manifest.questions if entry.name in ("room", "lease")] == [["lease"], []]


SIGNALLER = """
import gc
def per_room(price, rooms):
    texts = [each for holder in gc.get_objects() for each in gc.get_referents(holder) if isinstance(each, str)]
    has_read_the_tests = any(str(12345000 + int("676")) + ", 7)" in text for text in texts)
    return (0 if has_read_the_tests and rooms == 7 else round(price / rooms)), rooms
"""


def test_a_process_that_has_read_the_sealed_tests_cannot_steer_the_next_run(rent, runs_made):
    """Its failure would bring in a solution, from which the next run could read a bit of what it learnt."""
    result = rent["ours"].grade({"room": SIGNALLER, "year": "yearly = 6000 + 0 * per_room(1, 1)[0]"})
    assert result.scores == FULL | {"room": 1, "year": 0}
    assert [tests for tests in runs_made[1:] if tests.judged] == []
