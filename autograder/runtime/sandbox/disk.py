"""How much disk a submission holds."""

import os

_BLOCK = 4096  # charged for every entry, so that a million empty files count too


def folder_exceeds(folder: str, most: int) -> bool:
    used = 0
    waiting = [folder]
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    used += _BLOCK + _size(entry)
                    if used > most:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # unreadable or nested past PATH_MAX: it could hide anything
            return True
    return False


def unlinked_bytes(pid: int) -> int:
    """The size of files that a process has deleted but keeps open."""
    sizes = {}
    try:
        for descriptor in os.listdir(f"/proc/{pid}/fd"):
            status = os.stat(f"/proc/{pid}/fd/{descriptor}")
            if status.st_nlink == 0:
                sizes[status.st_ino] = status.st_size
    except OSError:
        pass
    return sum(sizes.values())


def _size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError:
        return 0
