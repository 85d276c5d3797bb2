"""One verdict for a test case, from what it gave on the real objects and in the judge."""

from collections.abc import Callable

from autograder.model.result import FAILED, PASSED, Leniency, Outcome, Verdict

_NOT_REACHED = Outcome(False, f"{FAILED}\nNot reached")
_ONLY_PRINTED = f"{FAILED}\nThe expected value was printed, where the solution returns it."

Passes = Callable[[Outcome], bool]


def standard(*, as_otter: bool, solution_is_silent: bool) -> Passes:
    """How a case is read: as Otter does, or as a person would."""
    if as_otter:
        return lambda outcome: outcome.passed

    def passes(outcome: Outcome) -> bool:
        if solution_is_silent and outcome.printed:
            return outcome.passed_by_value
        return outcome.passed or outcome.passed_as_plain or outcome.only_warned

    return passes


def from_one_opinion(real: Outcome | None, passes: Passes) -> Verdict:
    real = real or _NOT_REACHED
    passed = passes(real)
    leniency: Leniency = ""
    if passed and not real.passed:
        leniency = "warning" if real.only_warned else "numpy scalar" if real.passed_as_plain else "extra print"
    elif real.passed and not passed:
        leniency = "printed, not returned"
    message = real.message if not leniency else PASSED if passed else _ONLY_PRINTED
    return Verdict(passed, message, real.hint, real.printed, leniency)


def from_two_opinions(real: Outcome | None, judged: Outcome | None, passes: Passes) -> Verdict:
    """The real objects can fail a case, but only the judge can make it pass."""
    verdict, judged = from_one_opinion(real, passes), judged or _NOT_REACHED
    if passes(judged):
        return verdict
    if verdict.passed:
        doubt = judged.limit or (judged.stopped and f"the test met a limit in the judge ({judged.stopped})")
        return Verdict(False, doubt or judged.message, opinion="cannot tell" if doubt else "contradicts")
    # Only the judge's hint is safe to show, and it is true only if the judge saw the answer as it is.
    return verdict if judged.limit or judged.stopped else from_one_opinion(judged, passes)


def agree(real: Outcome | None, judged: Outcome, passes: Passes) -> bool:
    """Whether these two settle the case, although they saw the notebook at different moments."""
    return real is not None and passes(real) == passes(judged) and (passes(judged) or not judged.limit)
