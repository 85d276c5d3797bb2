"""Finds or builds a Python that has the course's libraries."""

import hashlib
import json
import os
import platform
import re
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from packaging.utils import canonicalize_name

from autograder.common.errors import InputError
from autograder.common.text import listing
from autograder.otter.archive import Bundle
from autograder.runtime.environment.requirements import read_needs

_PROBE = """
import json, platform, site
print(json.dumps([platform.python_version(), site.getsitepackages()]))
"""
# What every student's process needs, besides what Otter brings.
_RUNTIME = ("otter-grader", "ipython", "ipykernel", "matplotlib-inline", "numpy")


@dataclass(frozen=True)
class Environment:
    python: str
    versions: dict[str, str]
    overlay: str | None = None  # a folder with Otter 7 and what it needs, for a Python that lacks them

    @property
    def fingerprint(self) -> str:
        return _digest(self.versions)


def current_environment() -> Environment:
    folders = [*([site.getusersitepackages()] if site.ENABLE_USER_SITE else []), *site.getsitepackages()]
    return Environment(sys.executable, {**_versions(folders), "python": platform.python_version()})


def choose_environment(bundle: Bundle, python: str | None, say: Callable[[str], None]) -> Environment:
    environment = _inspect(python) if python else current_environment()
    needs = read_needs(bundle, environment.versions)
    unmet = needs.unmet(environment.versions)
    if python:
        if missing := [str(each) for each in unmet if canonicalize_name(each.name) not in environment.versions]:
            raise InputError(f"{python} lacks what the zip requires: {listing(missing, 20)}")
        if unmet or needs.conda_only:
            asked = listing([*map(str, unmet), *needs.conda_only], 20)
            say(f"Taking {python} as it is, though the zip asks for {asked}.")
    elif needs.conda_only:
        raise InputError(
            f"the zip requires conda packages that pip cannot be trusted to provide ({listing(needs.conda_only)}): "
            "create its environment.yml with conda, and pass that environment's interpreter as --python"
        )
    elif unmet:
        lines = [*needs.options, *map(str, needs.packages), *_runtime_requirements()]
        reason = f"This Python does not meet {listing([str(each) for each in unmet])}."
        folder = _installed(environment, lines, reason, say, as_venv=True)
        environment = _inspect(str(folder / "bin" / "python"))
    if environment.versions.get("otter-grader", "").startswith("7.") and set(_RUNTIME) <= environment.versions.keys():
        return environment
    folder = _installed(
        environment, _runtime_requirements(), f"{environment.python} lacks Otter 7.", say, as_venv=False
    )
    return Environment(environment.python, environment.versions, str(folder))


def prune_environments() -> Path:
    shutil.rmtree(_cache(), ignore_errors=True)
    return _cache()


def _cache() -> Path:
    return platformdirs.user_cache_path("notebook-autograder") / "environments"


def _runtime_requirements() -> list[str]:
    from importlib.metadata import version

    return [f"otter-grader=={version('otter-grader')}", *_RUNTIME[1:]]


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


def _installed(base: Environment, lines: list[str], reason: str, say: Callable[[str], None], *, as_venv: bool) -> Path:
    from filelock import FileLock

    folder = _cache() / _digest([base.versions["python"], os.path.realpath(base.python), sorted(lines), as_venv])
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "complete").exists():
            say(f"{reason} Installing, once, into {folder}: {', '.join(lines)}")
            shutil.rmtree(folder, ignore_errors=True)
            if as_venv:
                _uv("venv", "--python", base.python, str(folder))
            where = [str(folder / "bin" / "python")] if as_venv else [base.python, "--target", str(folder)]
            with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
                print(*lines, sep="\n", file=file, flush=True)
                _uv("pip", "install", "--compile-bytecode", "-r", file.name, "--python", *where)
            (folder / "complete").touch()
    return folder


def _uv(*arguments: str) -> None:
    from uv import find_uv_bin

    # From the cache folder, so that no settings file among the submissions can steer the installation.
    run = subprocess.run(
        [find_uv_bin(), "--quiet", *arguments], capture_output=True, text=True, cwd=_cache(), check=False
    )
    if run.returncode:
        cause = " ".join(re.sub(r"[×│╰├─▶]", " ", run.stderr).split())[:500]
        raise InputError(f"the zip's requirements cannot be installed ({cause}); correct them, or pass --python")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
