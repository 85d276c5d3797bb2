"""Calling a student's code: the cause that is given, and what may reach a feedback page."""

import sys
import types

import numpy as np
import pytest

from autograder.kit.api import Hint, Mistake, call, enter, same_as_solution, variable

ACCOUNT = """
class Account:
    def __init__(self): self.balance = 0
    def take(self, amount):
        if amount < 0: raise ValueError
        self.balance -= amount
    def send(self, other): other.balance += 1
"""


def notebook(source, language="en"):
    env = {"LANGUAGE": language, "np": np}
    exec(source, env)
    return env


def mistake_of(check):
    with pytest.raises(Mistake) as caught:
        check()
    return caught.value


@pytest.mark.parametrize(
    "source",
    [
        "def answer(x): raise ValueError(x)",
        "def answer(x): raise type(f'E{x}', (Exception,), {})()",
        "def answer(x): print(x)",
        "def answer(x): return x",
        "def answer(x): return {x: x}",
        "def answer(x): return type(f'C{x}', (), {})()",
        "def answer(x):\n    globals()[f'answer{x}'] = 1\n    return ...",
    ],
)
def test_the_fixed_text_holds_nothing_of_the_test_or_the_answer(source):
    mistake = mistake_of(lambda: call(notebook(source), "answer", 4242).expect(777, "Think."))
    assert "4242" in str(mistake)
    assert not any(character.isdigit() for text in mistake.hints_by_language.values() for character in text)


def test_a_mistake_is_named_only_if_the_result_matches_it():
    def hints(value):
        mistakes = {Hint("Somme.", "Summed."): 9, "Negative.": lambda got: got < 0, "Never.": lambda got: got[5]}
        return mistake_of(lambda: variable({"x": value}, "x").expect(3, "Divide.", mistakes)).hints_by_language

    assert hints(9) == {"fr": "Somme.", "en": "Summed."}
    assert hints(-1) == {"fr": "Negative.", "en": "Negative."}
    assert hints(4)["en"] == "The result does not have the expected value. General advice: Divide."


def test_a_hint_for_an_error_is_not_given_for_another_error():
    for if_it_raises in ("Take arrays.", {"Take arrays.": "truth value"}):
        env = notebook("def f(a): return exp(a)")
        assert "arrays" not in str(mistake_of(lambda: call(env, "f", 1, if_it_raises=if_it_raises)))  # noqa: B023


def test_messages_are_in_one_language_or_both():
    texts = [str(mistake_of(lambda: variable(notebook("x = 1", each), "x").expect(2))) for each in ("fr", "")]  # noqa: B023
    assert "Attendu : 2" in texts[0] and "Expected" not in texts[0]
    assert "Attendu : / Expected: 2" in texts[1]


def test_a_part_of_the_wrong_kind_is_not_taken_for_a_swap():
    _, second = call(notebook("def f(): return 1, 'two'"), "f").parts("a", "b")
    assert mistake_of(second.numbers).cause == "wrong shape"


def test_a_class_through_its_methods():
    env = notebook(ACCOUNT)
    mine, yours = call(env, "Account"), call(env, "Account")
    mine.method("take", 5).expect(None)
    mine.method("send", yours)
    mine.attribute("balance").expect(-5)
    yours.attribute("balance").expect(1)
    mine.attribute("take").expect_error(ValueError, -1)
    assert "Account().take(1)" in str(mistake_of(lambda: mine.attribute("take").expect_error(ValueError, 1)))
    assert mistake_of(lambda: mine.attribute("take").expect_error(ValueError, "1")).cause == "raised"
    assert "owner is missing" in mistake_of(lambda: mine.attribute("owner")).got


def test_a_function_that_returns_only_sometimes():
    even = notebook("def even(n):\n    if n % 2 == 0: return True")
    assert "nothing for this call" in str(mistake_of(lambda: call(even, "even", 3).expect(False)))


def test_an_empty_class_is_unanswered():
    assert mistake_of(lambda: call(notebook("class A:\n    ..."), "A", 1)).cause == "unanswered"
    assert mistake_of(lambda: call(notebook("class A:\n    def init(self, n): pass"), "A", 1)).cause == "raised"


def test_arguments_are_copies_and_prints_are_kept_apart(capsys):
    given = [3, 1]
    answer = call(notebook("def f(v):\n    v.sort()\n    print('done')\n    return v"), "f", given)
    answer.printed().expect("done\n")
    assert (given, capsys.readouterr().out) == ([3, 1], "")
    assert "changes its argument" in str(mistake_of(answer.expect_arguments_unchanged))


def test_multiple_choice_gives_nothing_away():
    for chosen in ("a", " B)", "c"):
        variable({"x": chosen}, "x").among("a", "b", "c")
    variable({"x": {3, 1}}, "x").among(1, 2, 3, several=True)
    for chosen, several in (("d", False), (["a", "b"], False), ("a", True), (["a", "d"], True)):
        mistake_of(lambda: variable({"x": chosen}, "x").among("a", "b", several=several))  # noqa: B023


def test_no_inputs_are_refused():
    with pytest.raises(ValueError, match="every answer would pass"):
        same_as_solution(notebook("def f(): pass"), "f", [])


@pytest.fixture
def against(monkeypatch):
    """Starts a test of the second source, with the first as the solution."""

    def start(right, answer):
        reference = types.ModuleType("reference")
        exec(right, vars(reference))
        monkeypatch.setitem(sys.modules, "reference", reference)
        enter("q", notebook(answer))

    yield start
    enter("", {})


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("return v[0]", "return v[-1]"), ("v.sort()", "v.sort(reverse=True)"), ("print(v[0])", "print(v[1])")],
)
def test_the_same_as_the_solution_in_its_result_or_its_effects(against, right, wrong):
    def inputs(random):
        return random.permutation(5).tolist()

    against(f"def f(v): {right}", f"def f(v): {right}")
    same_as_solution("f", inputs)
    against(f"def f(v): {right}", f"def f(v): {wrong}")
    assert mistake_of(lambda: same_as_solution("f", inputs)).cause in ("wrong value", "wrong order")


def test_every_step_on_an_object_is_taken_on_the_solutions_too(against):
    for answer, balance in ((ACCOUNT, None), (ACCOUNT.replace("-=", "+="), "-5")):
        against(ACCOUNT, answer)
        account = call("Account")
        account.method("take", 5)
        if balance:
            assert mistake_of(account.attribute("balance").same_as_solution).expected == balance
        else:
            account.same_as_solution()
