"""Seeded generators of tests and answers, for `differential`. Only the oracle knows which answers are right.

Most YAML files here hold groups in which any of the `tests` fits any of the `answers`; the first answer is the
solution. A group may have a `setup` for its tests, and an `answer` into which each answer goes. A test ends with an
expression that must be true or, after the word `show`, look as it does with the solution.
"""

import functools
import random
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import yaml

# The first cell of every notebook.
IMPORTS = """import collections, contextlib, copy, dataclasses, enum, functools, io, itertools, json, math, re, typing
import datetime as dt
import numpy as np
import pandas as pd
from decimal import Decimal
from fractions import Fraction"""
_OTHER_ANSWERS = 4


@dataclass
class Problem:
    test: str
    answers: list[str]  # each defines `f`, and the first is the solution; a line `# --- TAGS` starts a cell
    shows: bool = False


def generate(count: int, seed: int) -> list[Problem]:
    return [_FAMILIES[number % len(_FAMILIES)](random.Random(f"{seed} {number}")) for number in range(count)]


@functools.cache
def _load(name: str) -> dict[str, Any]:
    return yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8"))


def _fill(text: str, **values: object) -> str:
    return Template(text).safe_substitute(values)


def _pick(rng: random.Random, setup: str, tests: Sequence[str], answers: Sequence[str]) -> Problem:
    *steps, last = rng.choice(tests).splitlines()
    others = rng.sample(answers[1:], min(_OTHER_ANSWERS, len(answers) - 1))
    test = "\n".join([*setup.splitlines(), *steps, last.removeprefix("show ")])
    return Problem(test, [answers[0], *others], last.startswith("show "))


def _from_groups(name: str, rng: random.Random) -> Problem:
    groups = list(_load(name).values())
    [group] = rng.choices(groups, [len(each["tests"]) for each in groups])
    frame = group.get("answer", "$answer")
    margin = "    " if "    $answer" in frame else ""
    answers = [_fill(frame, answer=textwrap.indent(each, margin).lstrip()) for each in group["answers"]]
    return _pick(rng, group.get("setup", ""), group["tests"], answers)


def _nested_value(rng: random.Random) -> Problem:
    shape = rng.random()
    expected, *others = (_nested(random.Random(shape), style, 3) for style in (None, rng, rng, rng))
    tests = [
        f"f() == {expected}",
        f"{expected} == f() and not f() != {expected}",
        f"copy.copy(f()) in [None, {expected}]",
        "show f()",
        "show len(f()), str(f())",
        "show [type(each).__name__ for each in f()]",
    ]
    classes = _load("parts")["container classes"]
    return _pick(rng, "", tests, [f"{classes}f = lambda: {value}" for value in (expected, *others)])


def _nested(shape: random.Random, style: random.Random | None, depth: int) -> str:
    """`shape` decides the value. `style` decides how it is written, and now and then makes it wrong."""
    parts = _load("parts")
    if depth == 0 or (depth < 3 and shape.random() < 0.4):
        slip = bool(style and style.random() < 0.05)
        return _fill(shape.choice(parts["keys"] + parts["other leaves"]), n=shape.randint(1, 5) + slip)
    kind, ways = shape.choice(list(parts["containers"].items()))
    items = [_nested(shape, style, depth - 1) for _ in range(2)]
    if kind == "dict":
        items = [f"{_fill(shape.choice(parts['keys']), n=place)}: {item}" for place, item in enumerate(items, 1)]
    return _fill(style.choice(ways) if style and style.random() < 0.4 else ways[0], items=", ".join(items))


def _table(rng: random.Random) -> Problem:
    parts = _load("parts")
    columns = rng.sample(parts["columns"], rng.randint(1, 6))
    content = ", ".join(f"'c{place}': {column}" for place, column in enumerate(columns))
    setup = f"n = np.arange({rng.choice((4, 300))})\n"
    setup += f"table = pd.DataFrame({{{content}}}).set_axis({rng.choice(parts['indexes'])})"
    tests = ["pd.testing.assert_frame_equal(f(table), table)\nTrue", "f(table).equals(table)"]
    tests += [f"show f(table){part}" for part in ("", ".dtypes", ".index", ".iloc[-1].tolist()", ".to_csv()[:200]")]
    return _pick(rng, setup, tests, [f"f = lambda table: {each}" for each in parts["rewritten tables"]])


def _mutation(rng: random.Random) -> Problem:
    mutable = rng.choice(_load("parts")["mutable values"])
    starts = ["", "x = copy.deepcopy(x); ", "x = copy.copy(x); "]
    rng.shuffle(starts)
    answers = [f"def f(x):\n    {start}{change}\n    return x" for start in starts for change in mutable["changes"]]
    call = rng.choice(("y = f(x)", "y = f(x=x)", "[y] = map(f, [x])"))
    read = mutable["reading"]
    tests = [f"show {read}", f"show y is x, {read}", f"before = {read}\nx = y\nshow before, {read}"]
    return _pick(rng, f"x = {mutable['value']}\n{call}", tests, answers)


def _habit(rng: random.Random) -> Problem:
    number = rng.randint(2, 999)
    return _pick(
        rng, "", [f"f == {number}"], [_fill(each, n=number) for each in ("f = $n", *_load("habits")["habits"])]
    )


_FAMILIES: tuple[Callable[[random.Random], Problem], ...] = (
    *(_nested_value, _table, _mutation, _habit),
    *(functools.partial(_from_groups, name) for name in ("classes", "substitutes", "copies", "functions", "tables")),
    _habit,
    *(functools.partial(_from_groups, name) for name in ("classes", "numerical", "models")),
)
