"""Uses the preloaded libraries once in the warm parent, so that no child pays for their first use."""

import contextlib
import io
import sys
import warnings
from typing import Any

import numpy as np

from autograder.otter_internals import testfiles
from autograder.untrusted import adapters
from autograder.wire.codec import Codec

_DOCTEST = "test = {'name': 'q', 'suites': [{'cases': [{'code': '>>> 1\\n2'}]}]}"


def warm_lazy_paths(shell: Any) -> None:
    shell.run_cell("pass\nNone")
    testfiles.run_case(testfiles.load(_DOCTEST, "q"), 0, {})
    _round_trip([np.eye(2), np.float64(1), np.allclose(1, 1), str(np.eye(2))])
    for module, use in (
        ("pandas", _pandas),
        ("sklearn.linear_model", _sklearn),
        ("matplotlib.pyplot", _pyplot),
    ):
        if module in sys.modules:
            # Only speed depends on this, and a course may pin versions that we have never seen.
            with contextlib.suppress(Exception), warnings.catch_warnings():
                use(sys.modules[module])
    adapters.seed_everything()


def _round_trip(value: Any) -> None:
    codec = Codec(repr, str)
    codec.loads(codec.dumps(value))


def _pandas(pd: Any) -> None:
    table = pd.read_csv(io.StringIO("a,b,c\n1,2.5,x\n2,,y\n"))
    repr(table.describe())
    repr(table.groupby("c")["a"].mean())
    table.merge(table, on="c").sort_values("a_x").dropna()["c"].str.upper().value_counts()
    _round_trip(table)


def _sklearn(linear_model: Any) -> None:
    features, labels = np.arange(8.0).reshape(4, 2), np.array([0, 1, 0, 1])
    linear_model.LogisticRegression().fit(features, labels).score(features, labels)


def _pyplot(plt: Any) -> None:
    _, axes = plt.subplots(figsize=(7, 3))
    axes.plot([0, 1], label="a")
    axes.hist([0, 1], bins=2)
    axes.scatter([0], [0])
    axes.set(title="Title", xlabel="x")
    axes.legend()
    plt.show()
