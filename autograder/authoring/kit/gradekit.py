"""Outils des tests : rien à modifier ici. / Helpers for the tests: nothing to change here.

This file travels with the handout and the zip, and needs only NumPy.
"""

import contextlib
import copy
import dis
import functools
import importlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

Namespace = dict[str, Any]
_LONGEST_SHOWN = 300
_DO_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


class Hint(NamedTuple):
    """A fixed text. Students read it even for a hidden test, so it must hold none of that test's values."""

    fr: str
    en: str


UNANSWERED = Hint(
    "Cette question est sans réponse : remplacez les « ... » par votre code, sans oublier return.",
    "This question is unanswered: replace the '...' with your code, and do not forget return.",
)
RAISES = Hint(
    "Votre fonction lève une erreur. Utilise-t-elle une variable globale au lieu de son argument ?",
    "Your function raises an error. Does it use a global variable instead of its argument?",
)
WRONG_SHAPE = Hint("Le résultat n'a pas la forme demandée.", "The result does not have the shape asked for.")
_CALLED, _EXPECTED = Hint("Appel :", "Called:"), Hint("Attendu :", "Expected:")
_GOT, _LIKELY = Hint("Obtenu :", "Got:"), Hint("Piste :", "Hint:")
_RELIES = Hint("Vérifiez d'abord :", "Check first:")
_WAITING = Hint(
    "Cette cellule attend vos réponses aux questions précédentes.",
    "This cell is waiting for your answers to the questions above.",
)


class Mistake(AssertionError):
    def __init__(self, env: Namespace, hint: Hint, *facts: tuple[Hint, Hint | str]) -> None:
        lines = [f"{_say(env, label)} {_say(env, text)}" for label, text in (*facts, (_LIKELY, hint))]
        # Otter puts the message into a web page as it is.
        super().__init__("\n" + "\n".join(lines).replace("<", "‹"))
        self.hints_by_language = hint._asdict()


class Answer:
    """What a student's function returned, or the value of their variable."""

    def __init__(self, env: Namespace, label: Callable[[], str], value: Any, arguments: Any = ()) -> None:
        self._env, self._label = env, label
        self.value = value
        self.arguments = arguments  # as the function left them

    def part(self, value: Any, name: str) -> "Answer":
        """Something taken from this answer, to be checked and shown by itself."""
        return Answer(self._env, lambda: f"{self._label()} → {name}", value, self.arguments)

    def parts(self, *names: str) -> list["Answer"]:
        expected = f"({', '.join(names)})"
        hint = Hint(f"La fonction doit renvoyer {expected}.", f"The function must return {expected}.")
        self.require(isinstance(self.value, (tuple, list)) and len(self.value) == len(names), expected, hint)
        return [self.part(value, name) for value, name in zip(self.value, names, strict=True)]

    def numbers(self, hint: Hint = WRONG_SHAPE) -> Any:
        try:
            return np.asarray(self.value, dtype=float)
        except (TypeError, ValueError):
            raise self._mistake(Hint("des nombres", "numbers"), hint) from None

    def require(self, condition: Any, expected: Hint | str, hint: Hint) -> None:
        if not condition:
            raise self._mistake(expected, hint)

    def expect(
        self, expected: Any, hint: Hint, mistakes: Mapping[Hint, Any] | None = None, tolerance: float = 1e-6
    ) -> None:
        """`mistakes` gives, for each likely mistake, the value that it leads to or a test of the value."""
        got = self.numbers()
        if not close(got, expected, tolerance):
            for likely, sign in (mistakes or {}).items():
                if sign(got) if callable(sign) else close(got, sign, tolerance):
                    raise self._mistake(_show(expected), likely)
            raise self._mistake(_show(expected), hint)

    def _mistake(self, expected: Hint | str, hint: Hint) -> Mistake:
        return Mistake(self._env, hint, (_CALLED, self._label()), (_EXPECTED, expected), (_GOT, _show(self.value)))


def close(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """The same shape and nearly the same numbers. One number may come as an array of one."""
    got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    if got.shape != expected.shape and not (expected.ndim == 0 and got.size == 1):
        return False
    return bool((np.isfinite(got) & (abs(got - expected) <= tolerance * (1 + abs(expected)))).all())


def variable(env: Namespace, name: str) -> Answer:
    value = env.get(name)
    if value is None or value is ...:
        raise Mistake(env, UNANSWERED, (_CALLED, name))
    return Answer(env, lambda: name, value)


def call(env: Namespace, name: str, *arguments: Any, if_it_raises: Hint = RAISES, **keywords: Any) -> Answer:
    """Call the student's function on copies of the arguments."""

    def label() -> str:
        shown = [*map(_show, arguments), *(f"{key}={_show(value)}" for key, value in keywords.items())]
        return f"{name}({', '.join(shown)})"

    function, copies = variable(env, name).value, copy.deepcopy(arguments)
    try:
        with np.errstate(all="ignore"):
            value = function(*copies, **keywords)
    except (Exception, SystemExit) as error:
        raised = f"{type(error).__name__}: {error}"[:_LONGEST_SHOWN]
        raise Mistake(env, if_it_raises, (_CALLED, label()), (_GOT, raised)) from None
    if value is None or value is ...:
        raise Mistake(env, UNANSWERED, (_CALLED, label()), (_GOT, "None"))
    return Answer(env, label, value, copies)


def depends_on(env: Namespace, *names: str) -> Callable[[Callable[[], None]], None]:
    """Run the decorated check at once, so that a mistake in one of the named functions costs nothing here.

    The check passes if it does with the student's own functions, or else with those of the same names
    in reference.py, which only the autograder has.
    """

    def run(check: Callable[[], None]) -> None:
        references = _references(names)
        if not references:
            try:
                return check()
            except Mistake as mistake:
                mistake.args = (f"{mistake}\n{_say(env, _RELIES)} {', '.join(names)}",)
                raise
        attempts = [{}, references]
        if getattr(env, "has_stalled", False):  # one of the student's own may never return
            attempts.reverse()
        for replacements in attempts:
            try:
                with _replaced(env, replacements):
                    return check()
            except Exception as error:
                if replacements:
                    fair_failure = error
        raise fair_failure

    return run


def answered(*answers: Any) -> bool:
    """For the notebook's own cells: whether these functions and values are there yet."""
    if any(answer is None or answer is ... or _is_stub(answer) for answer in answers):
        print(_say(inspect.currentframe().f_back.f_globals, _WAITING))  # type: ignore[union-attr]
        return False
    return True


def _is_stub(function: Any) -> bool:
    return inspect.isfunction(function) and all(step.opname in _DO_NOTHING for step in dis.get_instructions(function))


def _references(names: tuple[str, ...]) -> Namespace:
    try:
        module = importlib.import_module("reference")
    except ModuleNotFoundError:
        return {}
    return {name: _forgiving(getattr(module, name)) for name in names}


@functools.cache
def _forgiving(reference: Callable[..., Any]) -> Callable[..., Any]:
    """Students rename parameters and add their own, such as eps, and then call their function that way."""
    known = list(inspect.signature(reference).parameters)

    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        values = dict(zip(known, arguments, strict=False)) | {k: v for k, v in keywords.items() if k in known}
        renamed = (value for key, value in keywords.items() if key not in known)
        return reference(**values, **dict(zip((k for k in known if k not in values), renamed, strict=False)))

    return stand_in


@contextlib.contextmanager
def _replaced(env: Namespace, replacements: Namespace) -> Iterator[None]:
    originals = {name: env.get(name) for name in replacements}
    env.update(replacements)
    try:
        yield
    finally:
        for name, original in originals.items():
            if original is None:
                del env[name]
            else:
                env[name] = original


def _say(env: Namespace, text: Hint | str) -> str:
    if isinstance(text, str):
        return text
    language = env.get("LANGUAGE")
    return getattr(text, language) if language in ("fr", "en") else f"{text.fr} / {text.en}"


def _show(value: Any) -> str:
    if isinstance(value, (np.ndarray, np.generic)) and value.dtype.kind in "biuf":
        if value.size > 24:
            return f"array({' × '.join(map(str, value.shape))})"
        value = (value.round(5) if value.dtype.kind == "f" else value).tolist()
    if type(value) is tuple:
        return f"({', '.join(map(_show, value[:8]))})"
    text = " ".join(repr(round(value, 5) if type(value) is float else value).split())
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"
