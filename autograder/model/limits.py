"""What one submission may use."""

from dataclasses import dataclass

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    """What one submission may use. The defaults are for zips whose solution we have not seen run."""

    cell_seconds: float = 120
    total_seconds: float = 900
    memory: int = 4096 * MEGABYTE
    disk: int = 512 * MEGABYTE
    output: int = 32 * MEGABYTE
    processes: int = 64
    threads: int = 256
