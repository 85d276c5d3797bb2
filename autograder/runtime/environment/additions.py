"""Works out the least that must be added to the running Python for a zip, and installs it."""

import copy
import re
from collections.abc import Callable
from importlib.metadata import version

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from autograder.common.errors import InputError
from autograder.common.text import listing
from autograder.runtime.environment import install
from autograder.runtime.environment.requirements import COMMON_LIBRARIES, PIP_NAMES, Needs

# Building an old version of one of these takes many minutes, and then fails.
_WHEELS_ONLY = [option for name in COMMON_LIBRARIES for option in ("--only-binary", name)]
_CPU_TORCH = ["--torch-backend", "cpu"]
_HEAVY = ("torch", "tensorflow")


class Additions:
    def __init__(self, needs: Needs, python: str, versions: dict[str, str], say: Callable[[str], None]) -> None:
        self._needs, self._python, self._say = needs, python, say
        self._versions = {name: number for name, number in versions.items() if name != "python"}
        self._torch = _CPU_TORCH

    def install_into(self, python: str, *, keep_pins: bool) -> str:
        """Return what to tell the user of any pins that were given up."""
        unmet = self._needs.unmet(self._versions)
        if heavy := [each.name for each in unmet if canonicalize_name(each.name) in _HEAVY]:
            self._say(f"The zip lists {listing(heavy)}, which can take minutes and gigabytes to install.")
        given_up: list[Requirement] = []
        try:
            pins = self._resolve(unmet)
        except install.Unsatisfiable:
            if keep_pins:
                raise
            pins, given_up = self._without_old_pins(unmet)
        if any(pin.startswith("nvidia-") for pin in pins):
            self._say(
                "No CPU build could be had, so NVIDIA's libraries come too: about 6 GB. To avoid that, interrupt "
                "this, and pass --python with a Python that has what the course uses."
            )
        if pins:
            self._say(f"Installing {listing(pins, 8)}.")
            install.install([*self._needs.options, *pins], python, "--no-deps", *self._torch)
        asked = listing([str(each) for each in given_up], 8)
        return asked and f"Other versions stand in for {asked}, which cannot be installed here. Scores may differ."

    def _without_old_pins(self, unmet: list[Requirement]) -> tuple[list[str], list[Requirement]]:
        """An old zip pins versions that have no build for this Python, or that Otter 7 cannot run on.

        The well-known libraries move together, since an old one seldom works on a new NumPy.
        """
        pinned = [each for each in unmet if each.specifier]
        well_known = [each for each in pinned if canonicalize_name(each.name) in PIP_NAMES.values()]
        try:
            return self._resolve([_any_version(each) if each in well_known else each for each in unmet]), well_known
        except install.Unsatisfiable:
            return self._resolve([_any_version(each) for each in unmet]), pinned

    def _resolve(self, wanted: list[Requirement]) -> list[str]:
        """The pins that the running Python does not already have."""
        lines = [str(each) for each in wanted if each.specifier or canonicalize_name(each.name) not in self._versions]
        pins = self._new_pins(lines)
        if any(_name(pin) in self._versions for pin in pins):
            # A library is replaced, so those that are built on it must be chosen again with it.
            unmet = self._needs.unmet(self._versions)
            lines += [str(each) for each in self._needs.packages if each not in unmet and each.name in COMMON_LIBRARIES]
            lines += [name for name in COMMON_LIBRARIES if name in self._versions]
            pins = self._new_pins([*lines, f"otter-grader=={version('otter-grader')}", "ipykernel"])
        return pins

    def _new_pins(self, lines: list[str]) -> list[str]:
        if not lines:
            return []
        lines = [*self._needs.options, *lines]
        try:
            pins = install.resolve(lines, self._python, self._versions, *_WHEELS_ONLY, *self._torch)
        except InputError as error:
            if not self._torch or "torch" not in str(error):
                raise
            self._torch = []  # PyTorch's own index is out of reach, or lacks this version
            pins = install.resolve(lines, self._python, self._versions, *_WHEELS_ONLY)
        return [pin for pin in pins if pin.partition("==")[2] != self._versions.get(_name(pin))]


def _name(pin: str) -> str:
    return canonicalize_name(re.split(r"[=@\[ ]", pin)[0])


def _any_version(requirement: Requirement) -> Requirement:
    loose = copy.copy(requirement)
    loose.specifier = SpecifierSet()
    return loose
