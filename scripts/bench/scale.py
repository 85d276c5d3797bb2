"""Every command on small and large classes, and a large class with faults in it."""

import os
import shutil
import statistics
from pathlib import Path

import classes
import contenders
import nbformat
import psutil
import yaml
from contenders import BIN, timed

_AUTOGRADER = BIN / "autograder"


def commands(folder: Path, count: int | None) -> None:
    master = classes.master_of(classes.LAB)
    singles = {
        "--help": (_AUTOGRADER, "--help"),
        "new": (_AUTOGRADER, "new", folder / "week1"),
        "build (lab, both languages)": (_AUTOGRADER, "build", master, "-o", folder / "ours"),
        "audit (lab)": (_AUTOGRADER, "audit", master),
    }
    for label, command in singles.items():
        print(f"{label}: {timed(*command).seconds:.2f} s", flush=True)
    zip_path, notebooks = classes.course_class(folder, classes.LAB, count or 2000)
    print(f"grader.check in a kernel, slowest question: {1000 * _slowest_check(folder):.0f} ms")
    large = nbformat.read(notebooks[0], 4)
    next(c for c in large.cells if c.cell_type == "code").outputs = [
        nbformat.v4.new_output("stream", text="x" * 50 * 2**20)
    ]
    (folder / "large" / "student0000").mkdir(parents=True)
    nbformat.write(large, folder / "large" / "student0000" / "large.ipynb")
    print("| Class | grade | Memory | Rerun | export | totals |\n" + "|---" * 6 + "|")
    for size in (1, 200, len(notebooks)):
        for notebook in notebooks[:size]:
            shutil.copytree(
                notebook.parent,
                folder / str(size) / notebook.parent.name,
                copy_function=os.link,
                dirs_exist_ok=True,
            )
        print(f"| {size} | {_each_command(zip_path, folder / str(size))} |", flush=True)
    print(f"| One of 50 MB | {_each_command(zip_path, folder / 'large')} |")


def cluster(folder: Path, count: int | None) -> None:
    """A Dask cluster on this machine, beside the local pool."""
    from distributed import LocalCluster

    zip_path, notebooks = classes.course_class(folder, classes.LAB, count or 200)
    with LocalCluster(n_workers=contenders.WORKERS, threads_per_worker=1, dashboard_address=None) as dask:
        for path in (notebooks[0].parent, folder / "class"):
            local, remote = folder / f"{path.name}-local", folder / f"{path.name}-dask"
            here = contenders.ours(zip_path, path, local).seconds
            grade = ("grade", "-a", zip_path, path, "-o", remote, "--scheduler", dask.scheduler_address)
            there = timed(_AUTOGRADER, *grade).seconds
            if (rows := contenders.our_rows(local)) != contenders.our_rows(remote):
                raise SystemExit("the cluster's table differs from the local one")
            print(f"A class of {len(rows) - 1}: {here:.1f} s here, {there:.1f} s through Dask", flush=True)


def soak(folder: Path, count: int | None) -> None:
    zip_path, notebooks = classes.course_class(folder, classes.LAB, count or 1000)
    cases = yaml.safe_load((classes.ROOT / "grader_tests/cases/code.yaml").read_text()).values()
    faults = [case["middle"] for case in cases if "middle" in case and ("stop" in case or "error" in case)]
    for turn, path in enumerate(notebooks[::10]):
        notebook = nbformat.read(path, 4)
        notebook.cells.insert(12, nbformat.v4.new_code_cell(f"import os\n{faults[turn % len(faults)]}"))
        nbformat.write(notebook, path)
    (scratch := folder / "scratch").mkdir()
    os.environ["TMPDIR"] = str(scratch)
    tables = []
    for jobs in (2, 5):
        out = folder / f"out{jobs}"
        run = contenders.ours(
            zip_path,
            folder / "class",
            out,
            "-j",
            jobs,
            "--cell-timeout",
            5,
            "--memory",
            "256M",
            watch_memory=True,
        )
        quarter = len(run.memory) // 4
        medians = [statistics.median(run.memory[at * quarter : (at + 1) * quarter]) / 2**20 for at in range(4)]
        stopped = sum(row["grading_status"] not in ("Completed", "--") for row in contenders.our_rows(out).values())
        print(
            f"-j {jobs}: {run.seconds:.0f} s, {stopped} rows met a limit, MB by quarter: {[round(m) for m in medians]}",
            flush=True,
        )
        tables.append((out / "final_grades.csv").read_text().splitlines())
    left = [p.pid for p in psutil.process_iter(["cwd"]) if (p.info["cwd"] or "").startswith(str(scratch))]
    differing = [pair for pair in zip(*tables, strict=True) if pair[0] != pair[1]]
    if differing or left or any(scratch.iterdir()):
        raise SystemExit(f"differing rows: {differing}; processes left: {left}; files left: {os.listdir(scratch)}")
    print("Identical tables; no process or file left behind.")


def _each_command(zip_path: Path, path: Path) -> str:
    out, sheet = path.with_name(f"{path.name}-out"), path.with_suffix(".csv")
    first = contenders.ours(zip_path, path, out, watch_memory=True)
    again = contenders.ours(zip_path, path, out)
    sheet.write_text("Username,Lab Points Grade\n" + "".join(f"#{name},\n" for name in os.listdir(path)))
    export = timed(_AUTOGRADER, "export", out, "--into", sheet, "-o", out / "filled.csv", "--allow-unmarked")
    cells = [
        f"{first.seconds:.1f} s",
        f"{max(first.memory) / 2**20:.0f} MB",
        f"{again.seconds:.2f} s",
        f"{export.seconds:.2f} s",
    ]
    totals = timed(_AUTOGRADER, "totals", out, "-o", out / "totals.csv")
    return " | ".join([*cells, f"{totals.seconds:.2f} s"])


def _slowest_check(folder: Path) -> float:
    from datetime import datetime

    notebook = classes.executed(folder / "built/autograder/logistic_lab.ipynb", folder / "built/student/fr")
    stamps = [cell.metadata.execution for cell in notebook.cells if cell.source.startswith("grader.check")]
    spans = (map(datetime.fromisoformat, (each["iopub.execute_input"], each["shell.execute_reply"])) for each in stamps)
    return max((end - start).total_seconds() for start, end in spans)
