"""Gives a submission a /dev/shm of its own, as PyTorch's data loaders need: all submissions would share the real one.

libc's shm_open and shm_unlink become files at the top of the submission's folder. Any other path is let through,
where Landlock decides as usual.
"""

import os
import re

from autograder.runtime.sandbox.notifications import Call

_NAME = re.compile(r"/dev/shm/([^/]+)")
_FLAGS = os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_TRUNC


def answer(call: Call, home: str) -> None:
    path, flags = call.arguments[1:3] if call.name.endswith("at") else call.arguments[:2]
    name = _NAME.fullmatch(call.read_path(path))
    if name is None:
        call.let_through()
    elif call.name.startswith("unlink"):
        os.unlink(f"{home}/.shm-{name[1]}")
        call.finish()
    else:
        # Only the last part of this path is the submission's to change, and it is not followed.
        file = os.open(f"{home}/.shm-{name[1]}", flags & _FLAGS | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)
        try:
            call.finish(value=call.give_descriptor(file, flags))
        finally:
            os.close(file)
