"""SciPy's sparse matrices and arrays. Compiled code trusts their indexes, so each one is checked."""

import re
import sys
from typing import Any

import numpy as np

from autograder.runtime.wire.bounds import require

_CLASS = re.compile(r"(csr|csc|bsr|coo|dia|lil|dok)_(matrix|array)")
_MOST_SIDE = 2**28  # so that no sum of two overflows a 32-bit index


def split(value: Any) -> tuple[Any, ...] | None:
    name = type(value).__name__
    if not _CLASS.fullmatch(name) or getattr(sys.modules.get("scipy.sparse"), name, None) is not type(value):
        return None
    if value.format == "coo":
        arrays = (value.data, *value.coords)
    elif value.format == "dia":
        arrays = (value.data, value.offsets)
    else:
        rows = value.tocsr() if value.format in ("lil", "dok") else value
        arrays = (rows.data, rows.indices, rows.indptr)
    return "scipy.sparse", name, tuple(map(int, value.shape)), arrays


def _sparse(name: str, shape: tuple[int, ...], arrays: tuple[Any, ...]) -> Any:
    import scipy.sparse

    require(_CLASS.fullmatch(name) and all(type(side) is int and 0 <= side <= _MOST_SIDE for side in shape))
    require(all(type(array) is np.ndarray for array in arrays))
    data, *indexes = arrays
    require(data.dtype.kind in "biufc" and all(index.dtype.kind == "i" and index.ndim == 1 for index in indexes))
    layout = name[:3]
    if layout == "coo":  # its constructor checks the coordinates
        return getattr(scipy.sparse, name)((data, tuple(indexes)), shape=shape)
    if layout == "dia":
        require(all(abs(offset) <= sum(shape) for offset in indexes[0].tolist()))
        return getattr(scipy.sparse, name)((data, *indexes), shape=shape)
    indices, starts = indexes
    require((starts[1:] >= starts[:-1]).all())
    compressed = f"csr{name[3:]}" if layout in ("lil", "dok") else name
    matrix = getattr(scipy.sparse, compressed)((data, indices, starts), shape=shape)
    matrix.check_format(full_check=True)
    return matrix.asformat(layout)


def _overwrite(matrix: Any, changed: Any) -> None:
    vars(matrix).clear()  # with what it had noted of its own order
    vars(matrix).update(vars(changed))


OVERWRITERS = {"scipy.sparse": _overwrite}


def builders() -> dict[str, tuple[Any, ...]]:
    return {"scipy.sparse": (_sparse, str, tuple, tuple)}
