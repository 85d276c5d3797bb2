"""Says which protections this machine gives."""

import platform
import sys
from dataclasses import dataclass

from autograder.common.errors import GraderError, InputError
from autograder.runtime.sandbox import landlock
from autograder.runtime.sandbox.guards import missing_guard

_REMEDY = (
    "Use Linux 5.13 or later with Landlock on (add `landlock` to the kernel's lsm= option) and libseccomp2 "
    "installed. On Windows use WSL2 with NAT networking; on macOS use the project's Dockerfile. "
    "Building assignments works here all the same, and so does --no-sandbox, for submissions that you trust."
)


@dataclass
class Diagnosis:
    can_confine: bool
    lines: list[str]


def diagnose() -> Diagnosis:
    lines = [f"System: {platform.system()} {platform.release()}, Python {platform.python_version()}"]
    if reason := missing_guard() or _self_test():
        return Diagnosis(False, [*lines, f"MISSING  Confinement: {reason}", _REMEDY])
    abi = landlock.kernel_abi()
    signals = "seccomp and Landlock" if abi >= 6 else "seccomp"
    lines += [
        f"ok  Files: only the submission's folder and the Python installation (Landlock ABI {abi})",
        "ok  Network: no socket can be opened (seccomp)",
        f"ok  Other processes: no signal or trace reaches them ({signals})",
        "ok  Privileges: no capabilities, and none can be gained",
        "ok  Limits: time, memory, processes, disk and output",
        f"A confined test process was refused all that it tried, with {sys.executable}.",
    ]
    return Diagnosis(True, lines)


def _self_test() -> str:
    from autograder.grading.grader import Grader
    from autograder.otter.archive import Bundle, zip_bytes
    from autograder.runtime.environment.choose import current_environment

    bundle = Bundle(zip_bytes({"tests/q.py": b"test = {'name': 'q', 'suites': [{'cases': []}]}"}))
    try:
        with Grader(bundle, current_environment(), []):
            return ""
    except (InputError, GraderError) as error:
        return str(error).removeprefix("cannot confine submissions: ").partition(". Grade on")[0]
