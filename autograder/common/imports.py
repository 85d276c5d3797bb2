"""Keeps a slow import out of the way."""

import contextlib
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def without_iri_grammar() -> Iterator[None]:
    """Wherever JupyterLab is installed, importing nbformat spends a second on a grammar that it never uses."""
    is_ours = sys.modules.setdefault("rfc3987_syntax", None) is None  # type: ignore[arg-type]
    try:
        yield
    finally:
        if is_ours:
            del sys.modules["rfc3987_syntax"]
