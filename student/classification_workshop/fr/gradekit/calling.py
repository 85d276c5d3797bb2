"""Looks up a student's answer and calls it, and works out why that gave nothing to check."""

import contextlib
import difflib
import dis
import io
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import words
from .context import handout, notebook
from .mistake import Facts, Mistake, from_error
from .show import is_pandas
from .words import Text

IfItRaises = Text | Mapping[Text, str]
_DO_NOTHING = {"RESUME", "NOP", "CACHE", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}
_IN_EVERY_CLASS = {"__module__", "__dict__", "__weakref__", "__doc__", "__firstlineno__", "__static_attributes__"}
_MOST_PRINTED = 2**20


def look_up(name: str) -> Any:
    absent = object()
    value = notebook().get(name, absent)
    if value is absent or value is ...:
        raise unanswered(name, is_defined=value is ...)
    return value


def unanswered(name: str, *, is_defined: bool = True) -> Mistake:
    problem = (words.UNANSWERED if is_defined else words.UNDEFINED).fill(name=name)
    if near := _near_name(name):
        # Not in the fixed text: a student's code could spell out a hidden input in a variable's name.
        return Mistake("near name", problem, {words.NOTE: words.NEAR_NAME.fill(near=near, name=name)})
    remedy = words.FILL_IT_IN.fill(name=name) if is_defined else words.RUN_ITS_CELL
    return Mistake("unanswered" if is_defined else "undefined", problem, {words.NOTE: remedy})


def is_stub(function: Any) -> bool:
    """Whether its body is still `...`. It reads only attributes, which the judge can do too."""
    try:
        if hasattr(function, "__mro__"):
            return len(function.__mro__) == 2 and _IN_EVERY_CLASS.issuperset(vars(function))
        code = function.__code__
        constants = [each for each in code.co_consts if each is not None and each is not ...]
        does_nothing = all(dis.opname[operation] in _DO_NOTHING for operation in code.co_code[::2])
        return does_nothing and constants in ([], [function.__doc__])
    except (AttributeError, TypeError):
        return False


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _MOST_PRINTED - self.tell())])
        return len(text)


def quietly(function: Callable[..., Any], arguments: Any, keywords: Any) -> tuple[Any, str]:
    """Its result, and what it printed: in a doctest, a leftover print would count as a wrong result."""
    with np.errstate(all="ignore"), contextlib.redirect_stdout(_Printed()) as printed:
        return function(*arguments, **keywords), printed.getvalue()


def raised(error: BaseException, facts: Facts, if_it_raises: IfItRaises) -> Mistake:
    """A mapping gives each likely mistake with a pattern for its error. A bare hint can only be general advice."""
    if isinstance(if_it_raises, Mapping):
        text = f"{type(error).__name__}: {error}"[:1000]
        return from_error(error, facts, hint=next((h for h, sign in if_it_raises.items() if re.search(sign, text)), ""))
    return from_error(error, facts, advice="" if isinstance(error, (NameError, AttributeError)) else if_it_raises)


def global_data_note(function: Any, arguments: Any) -> Text:
    """Points out a function that reads an array or table of the notebook's, although it is given one."""
    kinds = {type(each) for each in arguments if isinstance(each, np.ndarray) or is_pandas(each, "DataFrame", "Series")}
    if kinds and type(function) is type(global_data_note):
        for step in dis.get_instructions(function):
            if step.opname == "LOAD_GLOBAL" and type(function.__globals__.get(step.argval)) in kinds:
                return words.READS_GLOBAL.fill(name=step.argval)
    return ""


def _near_name(name: str) -> str:
    taken = {name, *handout().provided_names}.union(*(question.answers for question in handout().questions.values()))
    own = {each.casefold(): each for each in notebook() if each not in taken and not each.startswith("_")}
    longer = [each for each in own if len(name) > 3 and name.casefold() in each]
    return next((own[each] for each in difflib.get_close_matches(name.casefold(), own, 1, 0.8) + longer), "")
