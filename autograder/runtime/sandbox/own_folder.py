"""Makes calls on a submission's behalf, in its own folder and nowhere else.

Landlock does not guard modes, times or connections to a Unix socket, and its first versions neither guard
`truncate` nor allow a move between folders. seccomp cannot see paths.

The path that the caller gave only chooses among its own files. The kernel opens it strictly beneath the folder
(RESOLVE_BENEATH), and we act on that descriptor, so a link that is swapped meanwhile leads nowhere else.
Landlock keeps any outside file from being moved or linked into the folder.
"""

import contextlib
import errno
import os
import re
import socket
import struct
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from autograder.runtime.sandbox import landlock, libc, syscalls
from autograder.runtime.sandbox.notifications import Call

_WORKING_FOLDER, _NO_FOLLOW = -100, 0x100  # AT_FDCWD, AT_SYMLINK_NOFOLLOW
_BENEATH_WITHOUT_MAGIC_LINKS = 0x08 | 0x02
_NO_REPLACE_OR_EXCHANGE = 0b11  # not RENAME_WHITEOUT, which makes a device
_PLAIN_MODE = 0o1777  # no set-user-ID
_TWO_TIMES = struct.calcsize("4l")
_LONGEST_ADDRESS, _BACKLOG = 110, 64


class OwnFolder:
    def __init__(self, home: str) -> None:
        self._home = home

    def carry_out(self, call: Call) -> None:
        """Raises the OSError that the caller is to get."""
        first, second, third, fourth, fifth, _ = call.arguments
        at, here = call.integer(0), _WORKING_FOLDER

        def path(start: int, address: int) -> str:
            return _absolute(call, start, call.read_path(address) if address else "")

        match call.name:
            case "chmod":
                self._set_mode(path(here, first), second)
            case "fchmod":
                self._set_mode(path(at, 0), second)
            case "fchmodat":
                self._set_mode(path(at, second), third)
            case "chown" | "lchown":
                self._keep_owner(path(here, first))
            case "fchown":
                self._keep_owner(path(at, 0))
            case "fchownat":
                self._keep_owner(path(at, second))
            case "utimensat":
                with self._opened(path(at, second), follow=not fourth & _NO_FOLLOW) as target:
                    times = call.read(third, _TWO_TIMES) if third else None
                    libc.call("utimensat", here, target.encode(), times, 0)
            case "truncate":
                with self._opened(path(here, first)) as target:
                    os.truncate(target, second)  # which fills no disk, and the supervisor counts the new size
            case "rename" | "link":
                self._move(call.name, path(here, first), path(here, second), 0)
            case "renameat" | "linkat":
                self._move(call.name, path(at, second), path(call.integer(2), fourth), 0)
            case "renameat2":
                self._move(call.name, path(at, second), path(call.integer(2), fourth), fifth)
            case _:
                self._name_socket(call)

    def _set_mode(self, path: str, mode: int) -> None:
        with self._opened(path) as target:
            listable = 0o500 if os.path.isdir(target) else 0  # or we could not count what the folder holds
            os.chmod(target, mode & _PLAIN_MODE | listable)

    def _keep_owner(self, path: str) -> None:
        """Run by root, tar fails unless it seems able to give files away."""
        with self._opened(path, follow=False):
            pass

    def _move(self, name: str, old: str, new: str, flags: int) -> None:
        (old_folder, old_name), (new_folder, new_name) = (os.path.split(each.rstrip("/")) for each in (old, new))
        with self._opened(old_folder) as source, self._opened(new_folder) as target:
            # Neither call follows a link in the last part of a path.
            paths = _WORKING_FOLDER, os.fsencode(f"{source}/{old_name}")
            paths_to = _WORKING_FOLDER, os.fsencode(f"{target}/{new_name}")
            call = "linkat" if name.startswith("link") else "renameat2"
            libc.system_call(syscalls.number(call), *paths, *paths_to, flags & _NO_REPLACE_OR_EXCHANGE)

    def _name_socket(self, call: Call) -> None:
        """Bind or connect a new socket, and put it in the place of the caller's."""
        address = call.read(call.arguments[1], max(0, min(call.integer(2), _LONGEST_ADDRESS)))
        name = os.fsdecode(address[2:].partition(b"\0")[0])
        if not name:  # abstract names are shared by the whole machine
            raise _refusal()
        path, flags = _absolute(call, _WORKING_FOLDER, name), call.descriptor_flags(call.integer(0))
        with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM | socket.SOCK_NONBLOCK) as ours:
            if call.name == "connect":
                with self._opened(path) as target:
                    ours.connect(target)
            else:
                with self._opened(os.path.dirname(path)), ThreadPoolExecutor(1) as thread:
                    thread.submit(self._listen, ours, path).result()
            ours.setblocking(not flags & os.O_NONBLOCK)
            call.give_descriptor(ours.fileno(), flags, call.integer(0))

    def _listen(self, listener: socket.socket, path: str) -> None:
        """A socket reports the very name that it was bound to, so no descriptor will do: Landlock checks this one.

        It needs a thread of its own, since a thread stays restricted.
        """
        libc.prctl(libc.SET_NO_NEW_PRIVILEGES, 1)
        landlock.restrict_new_sockets(self._home)
        listener.bind(path)
        listener.listen(_BACKLOG)

    @contextlib.contextmanager
    def _opened(self, path: str, *, follow: bool = True) -> Iterator[str]:
        """A name that stands for this one file, whatever happens to its path."""
        if not f"{path}/".startswith(f"{self._home}/"):
            raise _refusal()
        flags = os.O_PATH | os.O_CLOEXEC | (0 if follow else os.O_NOFOLLOW)
        how = struct.pack("QQQ", flags, 0, _BENEATH_WITHOUT_MAGIC_LINKS)
        inside, home = os.fsencode(f".{path.removeprefix(self._home)}"), os.open(self._home, os.O_PATH)
        try:
            target = libc.system_call(syscalls.number("openat2"), home, inside, how, len(how))
        except OSError as error:
            raise _refusal() if error.errno == errno.EXDEV else error from None
        finally:
            os.close(home)
        try:
            yield f"/proc/self/fd/{target}"
        finally:
            os.close(target)


def _absolute(call: Call, start: int, path: str) -> str:
    if descriptor := re.fullmatch(r"/proc/self/fd/(\d{1,9})", path):  # libc's way to change a mode without following
        start, path = int(descriptor[1]), ""
    if not path and start == _WORKING_FOLDER:
        raise OSError(errno.ENOENT, "an empty path")
    if os.path.isabs(path):
        return path
    base = os.readlink(f"/proc/{call.thread}/" + ("cwd" if start == _WORKING_FOLDER else f"fd/{start}"))
    return f"{base}/{path}" if path else base


def _refusal() -> OSError:
    return OSError(errno.EPERM, "outside the submission's folder")
