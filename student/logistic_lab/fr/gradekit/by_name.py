"""Where a test starts: the student's answer of a given name."""

from typing import Any

import numpy as np

from . import calling
from .answer import Answer
from .context import is_in_master, with_name
from .difference import require_a_tolerance
from .solutions import SolutionValue, solution


def variable(*arguments: Any) -> Answer:
    """The student's variable, function or class of this name."""
    [name] = with_name(arguments)
    return Answer(name, lambda: name, calling.look_up(name), SolutionValue(lambda: solution(name)))


def call(*arguments: Any, **keywords: Any) -> Answer:
    """What the student's function or class of this name gives for the other arguments."""
    name, *rest = with_name(arguments)
    return variable(name).call(*rest, **keywords)


def same_as_solution(*arguments: Any, count: int = 20, seed: int = 0, **terms: Any) -> None:
    """Of a variable; or of a function, on a list of inputs or on those that a function of a random generator makes.

    An input is a tuple of arguments, or the only argument.
    """
    name, *rest = with_name(arguments)
    if not rest:
        return variable(name).same_as_solution(**terms)
    [inputs] = rest
    if callable(inputs):
        generator = np.random.default_rng(seed)
        inputs = [inputs(generator) for _ in range(count)]
    if not (inputs := list(inputs)):
        raise ValueError("with no inputs, every answer would pass")
    answers = []
    for given in inputs:
        answers.append(call(name, *(given if isinstance(given, tuple) else [given])))
        answers[-1].same_as_solution(**terms)
    if terms.get("tolerance") is None and not is_in_master():
        require_a_tolerance([answer.in_solution.get() for answer in answers])
    return None
