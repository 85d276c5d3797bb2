"""Says which protections this machine gives."""

import platform
import sys
from dataclasses import dataclass

from autograder.common.errors import GraderError, InputError
from autograder.model.limits import Limits
from autograder.model.work import Cell, Work
from autograder.runtime.sandbox import landlock
from autograder.runtime.sandbox.guards import missing_guard

_REMEDY = (
    "Use Linux 5.13 or later with Landlock on (add `landlock` to the kernel's lsm= option) and libseccomp2 "
    "installed. On Windows use WSL2 with NAT networking; on macOS use the project's Dockerfile. "
    "Building assignments works here all the same, and so does --no-sandbox, for submissions that you trust."
)
_NO_TRACING = (
    "LIMITED  This machine does not let the grader read its own children's memory (see kernel.yama.ptrace_scope, "
    "which should be 0 or 1). Confinement is whole, but a notebook cannot change its files' modes or times, or start "
    "a multiprocessing manager. Points lost after such a call, or after a shell command, are held for you."
)


@dataclass
class Checkup:
    can_confine: bool
    lines: list[str]


def diagnose() -> Checkup:
    lines = [f"System: {platform.system()} {platform.release()}, Python {platform.python_version()}"]
    try:
        reason = missing_guard()
        can_help = not reason and _can_change_own_files()
    except (InputError, GraderError) as error:
        reason = str(error).removeprefix("cannot confine submissions: ").partition(". Grade on")[0]
    if reason:
        return Checkup(False, [*lines, f"MISSING  Confinement: {reason}", _REMEDY])
    signals = "seccomp and Landlock" if landlock.probe().scopes_signals else "seccomp"
    lines += [
        f"ok  Files: only the submission's folder and the Python installation (Landlock ABI {landlock.kernel_abi()})",
        "ok  Network: no socket reaches beyond the submission's folder (seccomp)",
        f"ok  Other processes: no signal or trace reaches them ({signals})",
        "ok  Privileges: no capabilities, and none can be gained",
        "ok  Limits: time, memory, processes, disk and output",
        f"A confined test process was refused all that it tried, with {sys.executable}.",
    ]
    return Checkup(True, lines if can_help else [*lines, _NO_TRACING])


def _can_change_own_files() -> bool:
    """Starting a grader runs the self-test, which raises if anything gets out."""
    from autograder.grading.grader import Grader
    from autograder.otter.archive import Bundle, zip_bytes
    from autograder.runtime.environment.choose import current_environment

    bundle = Bundle(zip_bytes({"tests/q.py": b"test = {'name': 'q', 'suites': [{'cases': []}]}"}))
    with Grader(bundle, current_environment(), []) as grader:
        result = grader.grade(Work("doctor.ipynb", [Cell("code", "import os\nos.chmod('.', 0o700)")]), Limits())
    if result.failure:
        raise GraderError(result.failure)
    return not result.errors
