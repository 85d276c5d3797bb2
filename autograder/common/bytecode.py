"""Compiles a file once, for the many processes that would each compile it anew."""

import functools
import importlib.util
import marshal
import warnings
from types import CodeType

_HEADER = importlib.util.MAGIC_NUMBER + (0b11).to_bytes(4, "little")  # PEP 552: valid while the source's hash matches


@functools.lru_cache(maxsize=512)
def compiled(source: str | bytes, path: str) -> bytes:
    """As a .pyc file holds it. Empty if we cannot compile it: the course's Python may be newer than ours."""
    try:
        with warnings.catch_warnings(action="ignore"):
            code = compile(source, path, "exec", optimize=0)  # a TA's `python -O` must not drop the asserts
    except (SyntaxError, ValueError, RecursionError):
        return b""
    digest = importlib.util.source_hash(source.encode() if isinstance(source, str) else source)
    return _HEADER + digest + marshal.dumps(code)


def code_of(source: str, path: str, ready: bytes) -> CodeType:
    """`ready` comes from `compiled`, perhaps under another version of Python."""
    return marshal.loads(ready[16:]) if ready.startswith(_HEADER) else compile(source, path, "exec")
