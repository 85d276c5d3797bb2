"""The solution's own functions and values, which only the autograder has: reference.py, derived from the master."""

import contextlib
import copy
import functools
import importlib
import inspect
import io
import os
import random
import warnings
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from . import figures
from .context import FOLDER, Namespace, current, is_in_master, notebook, with_name

_KEPT = "_by_question"


class NoSolution(Exception):
    def __init__(self) -> None:
        super().__init__(
            "this test compares with the solution, which only `autograder build` supplies, and only to hidden tests"
        )


def solution(name: str) -> Any:
    """A copy of what the solution has under this name at the end of the question."""
    if is_in_master():
        return notebook()[name]
    if not (names := _reference()):
        raise NoSolution
    if name not in names:
        raise NameError(f"the solution has not defined {name} by the end of this question")
    return _copied(names[name])


class SolutionValue:
    """What the solution gives for the steps that the test took on the student's answer.

    Nothing is run until a check asks. Then every step so far is, since one may change the object that a later one uses.
    """

    _is_replaying = False  # a step asks only for earlier ones, which must not set off later ones

    def __init__(self, step: Callable[[], Any]) -> None:
        self._step = step
        self._value: Any = None
        self._error: Exception | None = None
        if current.question:
            current.to_replay.append(self._run)

    def get(self) -> Any:
        if not current.question:
            raise NoSolution
        while current.to_replay and not SolutionValue._is_replaying:
            current.to_replay.popleft()()
        if self._error:
            raise self._error
        return self._value

    def _run(self) -> None:
        SolutionValue._is_replaying = True
        try:
            self._value = self._step()
        except Exception as error:
            self._error = error
        finally:
            SolutionValue._is_replaying = False


def depends_on(*arguments: Any) -> Callable[[Callable[[], None]], None]:
    """Run the decorated check at once, so that a mistake in the named functions or variables costs nothing here.

    The check passes if it does with the student's own, or else with the solution's in their place.
    """
    names, env = with_name(arguments), notebook()

    def run(check: Callable[[], None]) -> None:
        if not (right := _reference()):
            return check()
        attempts = [(), names]
        if getattr(env, "has_stalled", False):  # one of the student's own may never return
            attempts.reverse()
        for replaced in attempts:
            try:
                with _replaced(env, {name: _stand_in(right[name]) for name in replaced}):
                    return check()
            except Exception as error:
                if replaced or not names:
                    fair_failure = error
        raise fair_failure

    return run


@contextlib.contextmanager
def solving(namespace: Namespace) -> Iterator[Callable[[str, list[str]], None]]:
    """For reference.py: runs the solution without leaving a trace, and keeps each question's names as they were."""

    def keep(question: str, names: list[str]) -> None:
        kept = namespace[_KEPT][question] = namespace | {n: _copied(namespace[n]) for n in names if n in namespace}
        for name, value in list(kept.items()):
            if isinstance(value, FunctionType) and value.__globals__ is namespace:
                kept[name] = FunctionType(value.__code__, kept, name, value.__defaults__, value.__closure__)
                kept[name].__kwdefaults__ = value.__kwdefaults__
                kept[name].__dict__ = vars(value)

    namespace |= {_KEPT: {}, "display": print}
    folder, states = os.getcwd(), (random.getstate(), np.random.get_state())
    os.chdir(FOLDER)
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield keep
    finally:
        os.chdir(folder)
        random.setstate(states[0])
        np.random.set_state(states[1])


def _reference() -> Namespace:
    """Empty in a handout."""
    try:
        names = vars(importlib.import_module("reference"))
    except ModuleNotFoundError as error:
        if error.name != "reference":
            raise
        return {}
    return names.get(_KEPT, {}).get(current.question, names)


def _copied(value: Any) -> Any:
    if isinstance(value, ModuleType) or callable(value) or figures.is_drawing(value):
        return value
    try:
        return copy.deepcopy(value)
    except TypeError:  # such as an open file or a generator
        return value


def _stand_in(right: Any) -> Any:
    return _forgiving(right) if isinstance(right, FunctionType) else _copied(right)


@functools.cache
def _forgiving(reference: Callable[..., Any]) -> Callable[..., Any]:
    """Students rename parameters and add their own, such as eps, and then call their function that way."""
    parameters = inspect.signature(reference).parameters
    if any(each.kind is not each.POSITIONAL_OR_KEYWORD for each in parameters.values()):
        return lambda *arguments, **keywords: reference(*arguments, **keywords)
    known = list(parameters)

    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        values = dict(zip(known, arguments, strict=False)) | {k: v for k, v in keywords.items() if k in known}
        renamed = (value for key, value in keywords.items() if key not in known)
        return reference(**values, **dict(zip((k for k in known if k not in values), renamed, strict=False)))

    return stand_in


@contextlib.contextmanager
def _replaced(env: Namespace, replacements: Namespace) -> Iterator[None]:
    absent = object()
    originals = {name: env.get(name, absent) for name in replacements}
    env.update(replacements)
    try:
        yield
    finally:
        for name, original in originals.items():
            if original is absent:
                del env[name]
            else:
                env[name] = original
