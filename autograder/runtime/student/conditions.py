"""Undoes the accidents by which an honest notebook would break its own tests."""

import builtins
import contextlib
import os
import re
import sys
import traceback
import warnings
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np

_BUILTINS = vars(builtins)
_originals: dict[str, Any] = {}


def remember_builtins() -> None:
    _originals.update({name: value for name, value in _BUILTINS.items() if callable(value) and name[0] != "_"})
    for name in ("exit", "quit"):  # IPython itself removes these while a cell runs
        _originals.pop(name, None)


def restore_broken_builtins() -> None:
    """Put back what was deleted or replaced by something that cannot be called. It uses no builtin itself."""
    if not _originals.items() <= _BUILTINS.items():
        for name, original in _originals.items():
            if not _originals["callable"](_BUILTINS.get(name)):
                _BUILTINS[name] = original


def restore_broken_streams(sink: Any) -> None:
    for name in ("stdout", "stderr"):
        stream: TextIO = getattr(sys, name, sink)
        try:
            stream.write("")
            stream.flush()
        except Exception:
            setattr(sys, name, sink)


@contextlib.contextmanager
def ordinary_conditions() -> Iterator[None]:
    """Python's own builtins, and warnings that stay warnings, for the time of a check."""
    replaced = {
        name: _BUILTINS[name]
        for name, original in _originals.items()
        if _BUILTINS.get(name, original) is not original and name not in ("print", "input")
    }
    _BUILTINS.update({name: _originals[name] for name in replaced})
    try:
        with (
            warnings.catch_warnings(),
            np.errstate(divide="warn", over="warn", under="ignore", invalid="warn"),
        ):
            vars(warnings)["filters"] = [each for each in warnings.filters if each[0] != "error"]
            yield
    finally:
        _BUILTINS.update(replaced)


@contextlib.contextmanager
def working_in(folder: str) -> Iterator[None]:
    """Tests name files from the notebook's folder, wherever the notebook has since gone."""
    try:
        elsewhere = os.getcwd()
    except OSError:
        elsewhere = folder
    os.chdir(folder)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            os.chdir(elsewhere)


def without_shadows(namespace: dict[str, Any], doctest: str) -> dict[str, Any]:
    """Hide variables such as `sum = 3` from a doctest that calls the builtin of that name."""
    called = _originals.keys() & re.findall(r"(?<![\w.])(\w+)\(", doctest)
    shadows = {name for name in called if not callable(namespace.get(name, len))}
    return {name: value for name, value in namespace.items() if name not in shadows} if shadows else namespace


def text_of(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        return ""


class ColabImports:
    """Lets a cell go on after `from google.colab import drive`.

    The import still fails, because notebooks test for it to find out where they are running.
    """

    def __init__(self) -> None:
        self._has_failed = self.failed_in_this_cell = False

    def next_cell(self) -> None:
        self.failed_in_this_cell = False

    def explains(self, error: BaseException) -> bool:
        if isinstance(error, ModuleNotFoundError) and error.name in ("google", "google.colab"):
            lines = [frame.line or "" for frame in traceback.extract_tb(error.__traceback__)]
            is_colab = any("colab" in line for line in lines)
        else:
            names = ("drive", "files", "google", "output", "userdata")
            is_colab = self._has_failed and isinstance(error, NameError) and error.name in names
        self._has_failed |= is_colab
        self.failed_in_this_cell |= is_colab
        return is_colab
