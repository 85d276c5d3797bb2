"""`similar` beside copydetect, on model-written classes with planted copies, and its cost on a large one."""

import csv
import itertools
import json
import os
import sys
from pathlib import Path

import nbformat
from classes import ROOT
from contenders import BIN, timed

from autograder import api
from autograder.common.files import write_tree

Scores = dict[frozenset[int], float]
_SEEDS, _PLANTED_SHARE = (11, 12, 13), 0.1


def similar(folder: Path, count: int | None) -> None:
    sys.path.insert(0, str(ROOT / "grader_tests" / "helpers"))
    from copies import master_text, planted_class
    from masters import write_master

    built = api.build(write_master(folder / "source", master_text()), folder / "built")
    handout = nbformat.read(built.handouts[0], 4)
    for seed, size in (*((each, count or 200) for each in _SEEDS), (14, 1000), (15, 2000)):
        notebooks, planted = planted_class(handout, size, int(size * _PLANTED_SHARE), seed)
        here = folder / str(seed)
        write_tree(here / "class", {f"{at}.ipynb": json.dumps(each).encode() for at, each in enumerate(notebooks)})
        api.grade(built.zip_path, here / "class", here / "out")
        run = timed(BIN / "autograder", "similar", here / "out")
        memory = max(timed(BIN / "autograder", "similar", here / "out", watch_memory=True).memory)
        with (here / "out" / "staff" / "similar.csv").open(newline="") as file:
            rows = [row for row in csv.DictReader(file) if row["file_b"] != "(solution)"]
        pairs = [frozenset(int(Path(row[side]).stem) for side in ("file_a", "file_b")) for row in rows]
        ours = {pair: float(row["score"]) for pair, row in zip(pairs, rows, strict=True)}
        alarms = sum(row["stands_out"] == "yes" and pair not in planted for pair, row in zip(pairs, rows, strict=True))
        peer = f"{_misses(_copydetect(here, notebooks, handout), set(planted))}" if seed in _SEEDS else "not run"
        print(
            f"{size} submissions, {len(planted)} planted pairs: {_misses(ours, set(planted))} missed "
            f"(copydetect: {peer}), {alarms} honest pairs stand out; "
            f"{run.seconds:.1f} s, {memory / 2**20:.0f} MB",
            flush=True,
        )


def _misses(scores: Scores, planted: set[frozenset[int]]) -> int:
    """Planted pairs that are not ranked above every honest pair."""
    luckiest = max((score for pair, score in scores.items() if pair not in planted), default=0)
    return sum(scores.get(pair, 0) <= luckiest for pair in planted)


def _copydetect(
    folder: Path, notebooks: list[dict[str, list[dict[str, str]]]], handout: nbformat.NotebookNode
) -> Scores:
    """With its defaults, on each notebook's code, and with the handout as boilerplate."""
    sys.path.append(os.environ["RIVALS_FOLDER"])
    from copydetect import CopyDetector

    code = ["\n".join(c["source"] for c in each["cells"] if c["cell_type"] == "code") for each in (*notebooks, handout)]
    files = {f"code/{at}.py": text.encode() for at, text in enumerate(code[:-1])}
    write_tree(folder, files | {"given/handout.py": code[-1].encode()})
    detector = CopyDetector([folder / "code"], boilerplate_dirs=[folder / "given"], extensions=["py"], silent=True)
    detector.run()
    numbers = [int(Path(name).stem) for name in detector.test_files]
    return {
        frozenset((numbers[a], numbers[b])): float(detector.similarity_matrix[a, b].mean())
        for a, b in itertools.combinations(range(len(numbers)), 2)
    }
