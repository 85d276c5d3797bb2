"""Grades one trusted notebook with Otter itself, in a real Jupyter kernel, as Gradescope would."""

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from autograder.common.errors import GraderError
from autograder.common.files import write_tree
from autograder.model.result import Verdict
from autograder.otter.archive import zip_bytes

_MOST_SECONDS = 3600
# Uploads and PDFs cannot change a score.
_LEFT_OUT = ("zips", "pdf", "token", "course_id", "assignment_id", "plugins")
_SCRIPT = """
import json, sys
sys.modules["rfc3987_syntax"] = None
from otter import api
results = api.grade_submission("submission.zip", "autograder.zip", quiet=True)
verdicts = {
    name: [{"passed": case.passed, "message": case.message} for case in test.test_case_results]
    for name, test in results.results.items()
}
errors = [
    {"cell_id": cell.get("id", ""), "kind": output.ename, "message": output.evalue}
    for cell in results.notebook.cells for output in cell.get("outputs", []) if output.output_type == "error"
]
with open("trial.json", "w") as file:
    json.dump({"verdicts": verdicts, "errors": errors}, file)
"""


@dataclass
class RaisedError:
    cell_id: str
    kind: str
    message: str


@dataclass
class OtterResult:
    verdicts: dict[str, list[Verdict]]
    errors: list[RaisedError]


@contextlib.contextmanager
def started_trial(
    members: dict[str, bytes], submission: dict[str, bytes], python: str, overlay: str | None
) -> Iterator[Callable[[], OtterResult]]:
    """Yields a function that waits for it. `members` are those of the autograder zip. Nothing is confined."""
    config = json.loads(members.get("otter_config.json", b"{}"))
    config = {key: value for key, value in config.items() if key not in _LEFT_OUT}
    # The user's own `python3` kernel may be another Python.
    kernel = {"argv": [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"], "display_name": "Python 3"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files = {
            "autograder.zip": zip_bytes({**members, "otter_config.json": json.dumps(config).encode()}),
            "submission.zip": zip_bytes(submission),
            "kernels/python3/kernel.json": json.dumps({**kernel, "language": "python"}).encode(),
        }
        write_tree(Path(scratch), files)
        variables = dict.fromkeys(("JUPYTER_PATH", "IPYTHONDIR", "TMPDIR"), scratch) | {"PYTHONOPTIMIZE": ""}
        variables |= {"PYTHONPATH": overlay} if overlay else {}
        with (log := Path(scratch, "log")).open("wb") as errors:
            process = subprocess.Popen(
                [python, "-c", _SCRIPT],
                cwd=scratch,
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )

        def outcome() -> OtterResult:
            try:
                if process.wait(_MOST_SECONDS):
                    raise GraderError(log.read_text(errors="replace").strip().rpartition("\n")[2][:200])
            except subprocess.TimeoutExpired:
                raise GraderError(f"it did not finish in {_MOST_SECONDS} s") from None
            return msgspec.json.decode(Path(scratch, "trial.json").read_bytes(), type=OtterResult)

        try:
            yield outcome
        finally:
            process.kill()  # its kernel ends with it
            process.wait()
