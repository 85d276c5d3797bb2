"""Speed, scale and agreement with stock Otter. Run it on a quiet machine."""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

# Before NumPy loads, and for every contender alike: two workers on two cores need no more threads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import accidents
import compare
import copying
import differential
import gradebook
import lms
import marking
import scale


def main() -> None:
    parts: dict[str, Callable[[Path, int | None], None]] = {
        "speed": compare.speed,
        "workshop": compare.workshop,
        "cold": compare.cold,
        "release": compare.release,
        "agreement": differential.agreement,
        "catalogues": compare.catalogues,
        "accidents": accidents.accidents,
        "gradebook": gradebook.gradebook,
        "marking": marking.marking,
        "similar": copying.similar,
        "lms": lms.pull_and_push,
        "cluster": scale.cluster,
        "commands": scale.commands,
        "soak": scale.soak,
    }
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("part", nargs="?", choices=[*parts, "course"], default="speed")
    parser.add_argument("--count", type=int, help="the size of the class, or the number of cold runs")
    parser.add_argument("--zip", type=Path, help="for `course`: an autograder zip")
    parser.add_argument("--notebooks", type=Path, help="for `course`: a folder with a subfolder for each student")
    arguments = parser.parse_args()
    if arguments.part == "course":
        if not (arguments.zip and arguments.notebooks):
            parser.error("`course` needs --zip and --notebooks")
        parts["course"] = partial(compare.course, arguments.zip.resolve(), arguments.notebooks.resolve())
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        parts[arguments.part](Path(folder), arguments.count)


if __name__ == "__main__":
    main()
