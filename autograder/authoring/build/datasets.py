"""Compares a shipped UCI data set with the repository's own copy."""

import json
from pathlib import Path

import pandas as pd
from ucimlrepo import fetch_ucirepo
from ucimlrepo.fetch import DatasetNotFoundError

from autograder.common.files import write_atomically
from autograder.common.text import counted


def refresh(description: Path, *, write: bool) -> tuple[bool, str]:
    """Given a *.uci.json file, return whether its data set is now known to be current, and what was found."""
    described = json.loads(description.read_bytes())
    path = description.with_name(described["data_url"])
    try:
        served = fetch_ucirepo(id=described["uci_id"]).data.original
    except (OSError, ValueError, DatasetNotFoundError):
        return False, f"{path}: the UCI server is out of reach, so nothing was compared or changed."
    shipped = pd.read_csv(path)
    if served.shape != shipped.shape or list(served.columns) != list(shipped.columns):
        difference = f"the server has {len(served)} rows, with the columns {', '.join(served.columns)}"
    elif count := int((served.ne(shipped) & ~(served.isna() & shipped.isna())).to_numpy().sum()):
        difference = f"the server's copy differs in {counted(count, 'value')}"
    else:
        return True, f"{path}: the server has the same values."
    if not write:
        return False, f"{path}: {difference}. Pass --write to take its copy."
    write_atomically(path, served.to_csv(index=False, lineterminator="\n").encode())
    return True, f"{path}: {difference}, and was written here. Build and audit the assignment again."
