"""A real Dask scheduler and two workers, on loopback."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from autograder import api
from autograder.common.errors import InputError
from autograder.common.files import write_tree
from autograder.grading import cluster
from support import processes_in

DASK = Path(sys.executable).with_name("dask")


@pytest.fixture
def dask(tmp_path):
    """The scheduler's address, and the workers with their own folders."""
    with contextlib.ExitStack() as stack:

        def start(name, *arguments):
            (folder := tmp_path / name).mkdir()
            command = [
                DASK,
                *arguments,
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
            ]
            process = subprocess.Popen(
                command, cwd=folder, env=os.environ | {"TMPDIR": str(folder)}, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, folder

        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", tmp_path / "address.json")
        joining = ("--scheduler-file", tmp_path / "address.json", "--nthreads", "1", "--no-nanny")
        workers = [start(f"worker{number}", "worker", *joining) for number in range(2)]
        with cluster.distributed.Client(scheduler_file=str(tmp_path / "address.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((tmp_path / "address.json").read_text())["address"], workers


def test_table_equals_the_local_one_although_a_worker_is_killed(small, dask, tmp_path, monkeypatch):
    address, [(victim, folder), _] = dask
    slow = "import time\ntime.sleep(0.2)"
    files = {
        f"{n}.ipynb": small.notebook(middle=slow, triple=f"triple = lambda x: {n % 4} * x", end=str(n))
        for n in range(12)
    }
    write_tree(tmp_path / "in", {**files, "crash.ipynb": small.notebook(middle="os._exit(1)"), "empty.ipynb": b""})

    def kill_midway():
        deadline = time.monotonic() + 60
        while not list(folder.glob("autograder-*/*/home/work/[0-9]*.ipynb")):
            if time.monotonic() > deadline:
                return
            time.sleep(0.02)
        victim.kill()

    killer = threading.Thread(target=kill_midway)
    killer.start()
    assert not api.grade(small.zip, tmp_path / "in", tmp_path / "remote", scheduler=address).failures
    killer.join()
    assert victim.poll() == -9
    api.grade(small.zip, tmp_path / "in", tmp_path / "local")
    assert (tmp_path / "remote/final_grades.csv").read_bytes() == (tmp_path / "local/final_grades.csv").read_bytes()
    assert not processes_in(folder)

    versions = cluster.score_versions
    monkeypatch.setattr(cluster, "score_versions", lambda *arguments: versions(*arguments) | {"numpy": "0.1"})
    with pytest.raises(InputError, match=r"every worker refuses to grade: it has numpy .*, not 0\.1"):
        api.grade(small.zip, tmp_path / "in", tmp_path / "other", scheduler=address)
    monkeypatch.undo()

    with cluster.distributed.Client(address) as client:
        client.run(exec, "import autograder.runtime.sandbox.landlock as landlock; landlock.kernel_abi = lambda: 0", {})
    with pytest.raises(InputError, match="every worker refuses to grade: cannot confine"):
        api.grade(small.zip, tmp_path / "in", tmp_path / "other", scheduler=address)
