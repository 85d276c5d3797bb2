"""Finds or builds a Python that has the course's libraries."""

import json
import os
import platform
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.utils import canonicalize_name

from autograder.common.errors import InputError
from autograder.common.text import listing
from autograder.otter.archive import Bundle
from autograder.runtime.environment import install
from autograder.runtime.environment.requirements import Needs, read_needs

_PROBE = """
import json, platform, site, sys
layered = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
print(json.dumps([platform.python_version(), site.getsitepackages() + layered]))
"""
# What every student's process needs, besides what Otter brings.
_RUNTIME = ("otter-grader", "ipython", "ipykernel", "matplotlib-inline", "numpy")

Say = Callable[[str], None]


@dataclass(frozen=True)
class Environment:
    python: str
    versions: dict[str, str]
    overlay: str | None = None  # a folder with Otter 7 and what it needs, for a Python that lacks them

    @property
    def fingerprint(self) -> str:
        return install.digest(self.versions)


def current_environment() -> Environment:
    return Environment(sys.executable, {**_versions(_own_folders()), "python": platform.python_version()})


def choose_environment(bundle: Bundle, python: str | None, say: Say, *, is_draft: bool = False) -> Environment:
    """The pins of a finished zip of ours are the tested versions, so they are never given up."""
    environment = _inspect(python) if python else current_environment()
    needs = read_needs(bundle, environment.versions)
    if python:
        _check_given_python(python, environment, needs, say)
    elif needs.conda_only:
        raise InputError(
            f"the zip requires conda packages that pip cannot be trusted to provide ({listing(needs.conda_only)}): "
            "create its environment.yml with conda, and pass that environment's interpreter as --python"
        )
    elif needs.unmet(environment.versions):
        environment = _with_additions(environment, needs, say, keep_pins=bool(bundle.manifest) and not is_draft)
    if environment.versions.get("otter-grader", "").startswith("7.") and set(_RUNTIME) <= environment.versions.keys():
        return environment
    return _with_otter(environment, say)


def prune_environments() -> Path:
    shutil.rmtree(install.cache_folder(), ignore_errors=True)
    return install.cache_folder()


def _check_given_python(python: str, environment: Environment, needs: Needs, say: Say) -> None:
    unmet, excused = needs.unmet(environment.versions), environment.versions.keys() | needs.incidental
    if missing := [str(each) for each in unmet if canonicalize_name(each.name) not in excused]:
        raise InputError(f"{python} lacks what the zip requires: {listing(missing, 20)}")
    if asked := listing([*map(str, unmet), *needs.conda_only], 20):
        say(f"Taking {python} as it is, though the zip asks for {asked}.")


def _with_additions(base: Environment, needs: Needs, say: Say, *, keep_pins: bool) -> Environment:
    from autograder.runtime.environment.additions import Additions

    def make(folder: Path) -> str:
        unmet = listing([str(each) for each in needs.unmet(base.versions)])
        say(f"This Python does not meet {unmet}. Adding to it, once, in {folder}.")
        python = install.create_layer(folder, base.python, _own_folders())
        return Additions(needs, base.python, base.versions, say).install_into(python, keep_pins=keep_pins)

    asked = sorted([*needs.options, *map(str, needs.packages)])
    folder, remark = install.made_once([base.versions, _own_folders(), asked, keep_pins], make)
    if remark:
        say(remark)
    return _inspect(install.interpreter(folder))


def _with_otter(environment: Environment, say: Say) -> Environment:
    from importlib.metadata import version

    lines = [f"otter-grader=={version('otter-grader')}", *_RUNTIME[1:]]

    def make(folder: Path) -> str:
        say(f"{environment.python} lacks Otter 7. Installing, once, into {folder}: {', '.join(lines)}")
        install.install(lines, environment.python, "--target", str(folder))
        return ""

    folder, _ = install.made_once([environment.versions["python"], os.path.realpath(environment.python), lines], make)
    return replace(environment, overlay=str(folder))


def _own_folders() -> list[str]:
    return [*([site.getusersitepackages()] if site.ENABLE_USER_SITE else []), *site.getsitepackages()]


def _inspect(python: str) -> Environment:
    path = os.path.abspath(shutil.which(python) or python)
    try:
        probe = subprocess.run([path, "-I", "-c", _PROBE], capture_output=True, check=True, timeout=60)
        version, folders = json.loads(probe.stdout)
    except (OSError, subprocess.SubprocessError, ValueError):
        raise InputError(f"{python} is not a working Python interpreter") from None
    if tuple(map(int, version.split(".")[:2])) < (3, 11):
        raise InputError(f"{python} is Python {version}; grading needs 3.11 or later")
    return Environment(path, {**_versions(folders), "python": version})


def _versions(folders: list[str]) -> dict[str, str]:
    """From the names of the metadata folders: reading the files in them would take most of a rerun."""
    names = [name for folder in reversed(folders) if os.path.isdir(folder) for name in os.listdir(folder)]
    found = (re.fullmatch(r"([^-]+)-([^-]+)(?:-py[\d.]+)?\.(?:dist|egg)-info", name) for name in names)
    return {canonicalize_name(match[1]): match[2] for match in found if match}
