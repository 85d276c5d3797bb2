"""Installs libraries with uv, once, into the user's cache."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from autograder.common.errors import InputError


class Unsatisfiable(InputError):
    """The index was reached, and has no set of versions that meets these requirements."""


def cache_folder() -> Path:
    return platformdirs.user_cache_path("notebook-autograder") / "environments"


def made_once(key: object, make: Callable[[Path], str]) -> tuple[Path, str]:
    """The folder that `make` filled for this key, and the remark that it returned."""
    from filelock import FileLock

    folder = cache_folder() / digest(key)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            remark = make(folder)
            (folder / "complete").write_text(remark, "utf-8")
    return folder, (folder / "complete").read_text("utf-8")


def create_layer(folder: Path, python: str, beneath: list[str]) -> str:
    """A virtual environment that also sees the libraries in the folders beneath it. Return its interpreter."""
    uv("venv", "--python", python, str(folder))
    [own] = folder.glob("[lL]ib/site-packages" if os.name == "nt" else "lib/*/site-packages")
    lines = [f"import site; site.addsitedir({path!a})\n" for path in beneath]
    (own / "running_python.pth").write_text("".join(lines), "ascii")
    return interpreter(folder)


def interpreter(folder: Path) -> str:
    return str(folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def resolve(lines: list[str], python: str, preferred: dict[str, str], *options: str) -> list[str]:
    """Every package that these need, pinned, at the preferred version wherever that will do."""
    with tempfile.TemporaryDirectory() as scratch:
        wanted, pins = Path(scratch, "wanted.in"), Path(scratch, "pins.txt")
        wanted.write_text("\n".join(lines), "utf-8")
        pins.write_text("".join(f"{name}=={version}\n" for name, version in preferred.items()), "utf-8")
        uv("pip", "compile", str(wanted), "-o", str(pins), "--no-header", "--no-annotate", "--python", python, *options)
        return pins.read_text("utf-8").splitlines()


def install(lines: list[str], python: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (wanted := Path(scratch, "wanted.txt")).write_text("\n".join(lines), "utf-8")
        uv("pip", "install", "--compile-bytecode", "-r", str(wanted), "--python", python, *options)


def uv(*arguments: str) -> None:
    from uv import find_uv_bin

    # From the cache folder, so that no settings file among the submissions can steer the installation.
    run = subprocess.run(
        [find_uv_bin(), "--quiet", *arguments], capture_output=True, text=True, cwd=cache_folder(), check=False
    )
    if run.returncode:
        cause = " ".join(re.sub(r"[×│╰├─▶]", " ", run.stderr).split())[:500]
        kind = Unsatisfiable if "No solution found" in cause else InputError
        raise kind(f"the zip's requirements cannot be installed ({cause}); correct them, or pass --python")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
