"""A student's answer, and the checks that a test can make on it. Each check returns None or raises a Mistake."""

import contextlib
import copy
import dataclasses
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from . import calling, words
from .compare import difference, is_fitted, wrong_shape
from .context import current, is_in_master
from .difference import Difference, Terms, as_numbers, loosely, missing_or_extra, require_a_tolerance, wrong_type
from .mistake import Facts, Mistake
from .show import shorten, show
from .solutions import SolutionValue
from .words import Text, joined

Mistakes = Mapping[Text, Any]


@dataclasses.dataclass
class Call:
    """The call that an answer came from."""

    function: Any
    given: tuple[Any, ...]
    left: tuple[Any, ...]  # the copies that the function got, as it left them
    printed: str
    right: SolutionValue  # the solution's result, printed text and arguments


class Answer:
    """The value of a student's variable, what their function returned, or a part of either."""

    def __init__(
        self, name: str, label: Callable[[], str], value: Any, in_solution: SolutionValue, call: Call | None = None
    ) -> None:
        self.name, self.label, self.in_solution = name, label, in_solution
        self._value, self._call = value, call
        self._is_result = False  # of the call, rather than a part of that
        self._unchecked_parts: list[Answer] = []  # of the same tuple
        self._parts_named = ""

    def __repr__(self) -> str:
        return self.label()

    @property
    def value(self) -> Any:
        if self._value is ...:
            raise calling.unanswered(self.name)
        if self._value is None:
            raise self._nothing()
        return self._value

    @property
    def arguments(self) -> tuple[Any, ...]:
        """As the function left them."""
        return self._call.left if self._call else ()

    # Taking an answer further.

    def call(self, *arguments: Any, if_it_raises: calling.IfItRaises = "", **keywords: Any) -> "Answer":
        """Call it on copies of the arguments. An argument that is itself an Answer is passed as it is."""
        return self.through(self.value, self.in_solution.get, arguments, keywords, if_it_raises)

    def through(
        self,
        function: Any,
        right_function: Callable[[], Any],
        arguments: tuple[Any, ...],
        keywords: dict[str, Any],
        if_it_raises: calling.IfItRaises = "",
    ) -> "Answer":
        def label() -> str:
            shown = [*map(show, arguments), *(f"{key}={show(value)}" for key, value in keywords.items())]
            return f"{self.label()}({', '.join(shown)})"

        def copies(own: Callable[[Answer], Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
            given = (*arguments, *keywords.values())
            return copy.deepcopy((arguments, keywords), {id(a): own(a) for a in given if isinstance(a, Answer)})

        if not callable(function):
            raise self.mistake(Difference("wrong shape", words.NOT_A_FUNCTION))
        left, left_keywords = copies(lambda answer: answer.value)
        try:
            value, printed = calling.quietly(function, left, left_keywords)
        except (Exception, SystemExit) as error:
            if calling.is_stub(self._value):
                raise calling.unanswered(self.name) from None
            facts = {words.CALLED: label(), words.NOTE: calling.global_data_note(self._value, arguments)}
            raise calling.raised(error, facts, if_it_raises) from None
        if value is None and calling.is_stub(self._value):
            raise calling.unanswered(self.name)

        def on_solution() -> tuple[Any, str, tuple[Any, ...]]:
            given, given_keywords = copies(lambda answer: answer.in_solution.get())
            return *calling.quietly(right_function(), given, given_keywords), given

        right = SolutionValue(on_solution)
        made = Call(self._value, arguments, left, printed, right)
        result = Answer(self.name, label, value, SolutionValue(lambda: right.get()[0]), made)
        result._is_result = True
        return result

    def attribute(self, name: str) -> "Answer":
        owner = self.value
        try:
            value = getattr(owner, name)
        except AttributeError:
            is_unfitted = name.endswith("_") and hasattr(owner, "fit") and not is_fitted(owner)
            problem = words.NOT_FITTED if is_unfitted else words.NO_ATTRIBUTE
            raise self.mistake(Difference("wrong shape", problem, words.MISSING.fill(item=name))) from None
        return self._derived(f".{name}", value, lambda right: getattr(right, name))

    def method(self, name: str, /, *arguments: Any, **keywords: Any) -> "Answer":
        return self.attribute(name).call(*arguments, **keywords)

    def item(self, key: Any) -> "Answer":
        """A column of a table, or an element of a list or dictionary."""
        owner = self.value
        try:
            value = owner[key]
        except (LookupError, TypeError):
            raise self.mistake(
                Difference("wrong shape", words.WRONG_SHAPE, words.MISSING.fill(item=show(key)))
            ) from None
        return self._derived(f"[{show(key)}]", value, lambda right: right[key])

    def part(self, value: Any, name: str) -> "Answer":
        """Something that the test has taken from this answer, to be checked and shown by itself."""
        return self._derived(f" → {name}", value, _not_derivable)

    def parts(self, *names: str) -> list["Answer"]:
        """The results of a function that returns several."""
        listed = f"({', '.join(names)})"
        if not (isinstance(self.value, (tuple, list)) and len(self.value) == len(names)):
            raise self.mistake(Difference("wrong shape", words.WRONG_PARTS.fill(parts=listed)), listed)
        parts = [
            self._derived(f" → {name}", self.value[at], lambda right, at=at: right[at])  # type: ignore[misc]
            for at, name in enumerate(names)
        ]
        unchecked = list(parts)
        for part in parts:
            part._unchecked_parts, part._parts_named = unchecked, listed
        return parts

    def printed(self) -> "Answer":
        """What the call printed."""
        if (made := self._call) is None:
            raise TypeError("only a call prints")
        return Answer(
            self.name, lambda: f"{self.label()} → print", made.printed, SolutionValue(lambda: made.right.get()[1])
        )

    def numbers(self, hint: Text = "") -> Any:
        """The answer as an array of floats."""
        if (array := as_numbers(self.value)) is None:
            raise self.mistake(wrong_type(self._value, words.NUMBERS), advice=hint)
        return array.astype(float)

    # Checks.

    def expect(
        self,
        expected: Any,
        hint: Text = "",
        mistakes: Mistakes | None = None,
        tolerance: float | None = None,
        **terms: Any,
    ) -> None:
        """`hint` is general advice. `mistakes` gives each likely mistake with its value, or a test of the value."""
        if expected is None and self._value is None:
            return
        agreed = Terms(tolerance, **terms)

        def matches(sign: Any) -> bool:
            if not callable(sign):
                return not difference(self._value, sign, agreed)
            is_numeric = as_numbers(expected) is not None and not hasattr(expected, "iloc")
            with contextlib.suppress(Exception):  # an answer too unlike that mistake for its test to run
                return bool(sign(as_numbers(self._value).astype(float) if is_numeric else self._value))
            return False

        def likely() -> Text:
            return next((text for text, sign in (mistakes or {}).items() if matches(sign)), "")

        self._check(lambda value: difference(value, expected, agreed), lambda: show(expected), likely, hint)

    def same_as_solution(self, hint: Text = "", mistakes: Mistakes | None = None, **terms: Any) -> None:
        """Where the solution's function returns nothing, what it prints and does to its arguments counts instead."""
        if is_in_master():
            return self.expect(self._value, hint, mistakes, **terms)
        right = self.in_solution.get()
        if self._call is None and terms.get("tolerance") is None:  # one call of several may well give a tiny result
            require_a_tolerance([right])
        self.expect(right, hint, mistakes, **terms)
        if right is None and self._is_result and self._call:
            _, printed, left = self._call.right.get()
            if printed:
                self.printed().expect(printed, hint, **terms)
            for at, (own, expected) in enumerate(zip(self.arguments, left, strict=True), 1):
                self.part(own, f"argument {at}").expect(expected, hint, **terms)
        return None

    def expect_shape(self, shape: tuple[int, ...], hint: Text = "") -> None:
        def differs(value: Any) -> Difference | None:
            if not hasattr(value, "iloc") and (value := as_numbers(value)) is None:
                return wrong_type(self._value, words.NUMBERS)
            return None if value.shape == shape else wrong_shape(value.shape, shape)

        self._check(differs, advice=hint)

    def expect_type(self, kind: type, hint: Text = "", *, fitted: bool = False) -> None:
        def differs(value: Any) -> Difference | None:
            if not isinstance(value, kind) and not (isinstance(value, np.generic) and isinstance(value.item(), kind)):
                return wrong_type(value, kind.__name__)
            return Difference("wrong value", words.NOT_FITTED) if fitted and not is_fitted(value) else None

        self._check(differs, advice=hint)

    def expect_error(self, kind: type[Exception], *arguments: Any, **keywords: Any) -> None:
        """Calling it must raise this kind of error."""
        try:
            result = self.call(*arguments, **keywords)
        except Mistake as mistake:
            if not isinstance(mistake.error, kind):
                raise
        else:
            raise result.mistake(Difference("wrong value", words.NO_ERROR), kind.__name__)

    def expect_arguments_unchanged(self, hint: Text = "") -> None:
        pairs = zip(self._call.given if self._call else (), self.arguments, strict=True)
        for at, (given, left) in enumerate(pairs, 1):
            if not isinstance(given, Answer) and difference(left, given, Terms(0, ordered=True)):
                changed = Difference("wrong value", words.MODIFIES)
                raise self.part(left, f"argument {at}").mistake(changed, show(given), advice=hint)

    def require(self, condition: Any, expected: Text = "", hint: Text = "", *, advice: Text = "") -> None:
        """`hint` is stated as a fact, so it must be true whenever the condition is false. `advice` need not be."""
        if not condition:
            raise self.mistake(Difference("wrong value", words.TEST_FAILED), expected, hint=hint, advice=advice)

    def looks_like(
        self, kind: type | None = None, *, shape: tuple[int, ...] | None = None, columns: Iterable[Any] | None = None
    ) -> None:
        """For a public test that must not give the value away. The check tells the student so."""
        value = self.value
        if kind in (int, float):
            self.expect_shape(())
        elif kind:
            self.expect_type(kind)
        if columns is not None and (odd := missing_or_extra(self.attribute("columns").value, list(columns))):
            raise self.mistake(Difference("wrong shape", words.WRONG_COLUMNS, odd))
        if shape is not None and np.shape(value) != shape:
            raise self.mistake(wrong_shape(np.shape(value), shape))
        current.form_only.append(self.name)

    def among(self, *options: Any, several: bool = False, hint: Text = "") -> None:
        """For the public test of a multiple choice: the answer is one of the options, or a list or set of them."""
        value = self.value
        if several and not isinstance(value, (list, tuple, set, frozenset)):
            raise self.mistake(wrong_type(value, "list"), advice=hint)
        for chosen in value if several else [value]:
            if not any(_is_option(chosen, option) for option in options):
                listed = ", ".join(map(show, options))
                raise self.mistake(Difference("wrong value", words.NOT_AN_OPTION), listed, advice=hint)
        current.form_only.append(self.name)

    def mistake(self, found: Difference, expected: Text = "", *, hint: Text = "", advice: Text = "") -> Mistake:
        got = show(self._value)
        if got == expected:
            got = show(self._value, 12)
        facts = {words.EXPECTED: expected, words.GOT: got}
        if found.detail and (found.where or found.problem != words.WRONG_VALUE):
            facts[words.FIRST_DIFFERENCE] = joined(found.where and f"{found.where} →", found.detail)
        return Mistake(found.cause, found.problem, self._origin(facts), hint=hint, advice=advice)

    def _check(
        self,
        differs: Callable[[Any], Difference | None],
        expected: Callable[[], str] = str,
        likely: Callable[[], Text] = str,
        advice: Text = "",
    ) -> None:
        found = differs(self.value)
        with contextlib.suppress(ValueError):
            self._unchecked_parts.remove(self)
        if not found:
            return
        if any(part._value is not None and not differs(part._value) for part in self._unchecked_parts):
            swapped = words.SWAPPED_PARTS.fill(parts=self._parts_named)
            raise self.mistake(Difference("wrong order", swapped), expected())
        raise self.mistake(found, expected(), hint=likely(), advice=advice)

    def _derived(self, suffix: str, value: Any, step: Callable[[Any], Any]) -> "Answer":
        return Answer(
            self.name,
            lambda: self.label() + suffix,
            value,
            SolutionValue(lambda: step(self.in_solution.get())),
            self._call,
        )

    def _nothing(self) -> Mistake:
        if not (self._is_result and self._call):
            return Mistake("no return", words.IS_NONE, self._origin({}))
        if self._call.printed:
            return Mistake("prints", words.PRINTS.fill(name=words.YOUR_FUNCTION), self._origin({}))
        return Mistake("no return", words.NO_RETURN_HERE, self._origin({}))

    def _origin(self, facts: Facts) -> Facts:
        if self._call is None:
            return {words.CHECKED: self.label(), **facts}
        return {
            words.CALLED: self.label(),
            **facts,
            words.PRINTED: shorten(" ".join(self._call.printed.split())),
            words.NOTE: calling.global_data_note(self._call.function, self._call.given),
        }


def _is_option(chosen: Any, option: Any) -> bool:
    if isinstance(option, str) and isinstance(chosen, str):
        return loosely(chosen) == loosely(option)
    return not difference(chosen, option, Terms())


def _not_derivable(_: Any) -> None:
    raise TypeError("the solution has no counterpart of a `part`: use `attribute`, `item`, `method` or `parts`")
