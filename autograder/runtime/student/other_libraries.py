"""Imports, in a confined fork server, the libraries that are not known to be safe for the warm parent.

They stay hidden until the notebook imports them, so they must have done nothing but define themselves.
"""

import builtins
import contextlib
import importlib
import io
import logging
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.runtime import seeds
from autograder.runtime.student.preloaded import Recorder
from autograder.runtime.student.shell import NotebookShell


def preload(names: Iterable[str], already_preloaded: list[str]) -> bool:
    """False if that changed a setting on which the cells above the import could depend."""
    in_use = {name.partition(".")[0] for name in already_preloaded}
    recorder = Recorder()
    with NotebookShell.instance().builtin_trap, recorder.recording():
        pandas, matplotlib = (name in in_use and importlib.import_module(name) for name in ("pandas", "matplotlib"))
        before = _settings(pandas, matplotlib)
        for name in names:
            with contextlib.suppress(Exception):  # the notebook meets the same error itself
                importlib.import_module(name)
        is_unchanged = _settings(pandas, matplotlib) == before
    recorder.hide()
    return is_unchanged


def _settings(pandas: Any, matplotlib: Any) -> list[object]:
    found = [np.get_printoptions(), np.geterr(), seeds.global_state(), sys.getrecursionlimit(), set(vars(builtins))]
    found += [logging.root.level, logging.root.handlers.copy(), sys.stdout]
    if pandas:
        with contextlib.redirect_stdout(io.StringIO()) as options:
            pandas.describe_option()
        found += [options.getvalue(), dir(pandas.DataFrame), dir(pandas.Series)]
    if matplotlib:
        found.append(dict(dict.items(matplotlib.rcParams)))  # without choosing a backend
    return found
