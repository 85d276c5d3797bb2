"""Makes unseeded randomness the same on every run, so that a submission that forgot to seed keeps one score."""

import os
import pickle
import random
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

# Arbitrary, so that it is no seed that a question would ask for.
_SEED = 1_907_364_283
_PLUMBING = (__name__, "random")
_seed_generator = random.Random.seed
# By the function that asked: a library that was preloaded has asked earlier, and must not shift the others.
_requests: Counter[tuple[object, str]] = Counter()
_forks = [0]  # how many children each of this process's ancestors had had, and then its own


def install() -> None:
    """Once, before any library that makes a generator as it is imported."""

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed_generator(self, _entropy(128) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    vars(np.random.bit_generator)["randbits"] = _entropy
    os.register_at_fork(before=_count_fork, after_in_child=_branch)


def reset() -> None:
    _requests.clear()
    _forks[:] = [0]
    random.seed(_SEED)
    np.random.seed(_SEED)


def checkpoint() -> Callable[[], None]:
    """A function that makes a forked child go on from here, as if it were this process."""
    forks, state = _forks.copy(), random.getstate()

    def resume() -> None:
        _forks[:] = forks
        random.setstate(state)

    return resume


def global_state() -> object:
    return random.getstate(), pickle.dumps(np.random.get_state())


def _entropy(bits: int) -> int:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") in _PLUMBING:
        frame = frame.f_back
    caller = frame.f_globals.get("__name__"), frame.f_code.co_qualname
    _requests[caller] += 1
    return random.Random(repr((_SEED, _forks[:-1], caller, _requests[caller]))).getrandbits(bits)


def _count_fork() -> None:
    _forks[-1] += 1


def _branch() -> None:
    """Python gives a child its own `random`, but not its own `np.random`."""
    _forks.append(0)
    random.seed(repr((_SEED, _forks)))
