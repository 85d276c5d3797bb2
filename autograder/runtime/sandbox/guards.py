"""Which guards are on, and whether this machine can give them."""

import sys
from dataclasses import dataclass

from autograder.common.errors import InputError
from autograder.runtime.sandbox import landlock, syscalls
from autograder.runtime.sandbox.landlock import NEWEST_ABI
from autograder.runtime.sandbox.policy import Policy

WAYS_FORWARD = (
    "Grade on Linux 5.13 or later, under WSL2 (with NAT networking, not mirrored) or in the project's "
    "container, or pass --no-sandbox if you trust every submission. `autograder doctor` says more."
)


@dataclass(frozen=True)
class Guards:
    """Single guards are switched off only by the tests that show each one to be needed."""

    landlock: bool = True
    seccomp: bool = True
    drop_capabilities: bool = True
    newest_abi: int = NEWEST_ABI

    @property
    def any(self) -> bool:
        return self.landlock or self.seccomp or self.drop_capabilities

    def policy(self) -> Policy | None:
        if not self.any:
            return None
        if reason := missing_guard():
            raise InputError(f"cannot confine submissions: {reason}. {WAYS_FORWARD}")
        features = landlock.probe(self.newest_abi) if self.landlock else None
        brokers_moves = features is not None and not features.moves_between_folders
        return Policy(
            features,
            self.drop_capabilities,
            syscalls.number("seccomp"),
            student_filter=syscalls.student_filter(brokers_moves=brokers_moves) if self.seccomp else b"",
            server_filter=syscalls.server_filter() if self.seccomp else b"",
        )


ALL_GUARDS = Guards()
NO_GUARDS = Guards(landlock=False, seccomp=False, drop_capabilities=False)


def missing_guard() -> str:
    """Why this machine cannot confine a process, or nothing if it seems able to."""
    if sys.platform != "linux":
        return "this is not Linux"
    if not landlock.kernel_abi():
        return "the kernel has no Landlock (it needs Linux 5.13 or later, with landlock in its lsm= list)"
    try:
        syscalls.student_filter(brokers_moves=False)
    except (ImportError, OSError, RuntimeError) as error:
        return f"libseccomp 2.5 or later cannot be used ({error}); install libseccomp2"
    return ""
