"""Uses the preloaded libraries once in the warm parent, so that no child pays for their first use."""

import contextlib
import io
import sys
import warnings
from typing import Any

import numpy as np

from autograder.otter import testfiles
from autograder.runtime.student import adapters, figures
from autograder.runtime.wire.codec import rehearse_codec

_DOCTEST = "test = {'name': 'q', 'suites': [{'cases': [{'code': '>>> 1\\n2'}]}]}"


def warm_lazy_paths(shell: Any, grids: list[int]) -> None:
    shell.run_cell("pass\nNone")
    testfiles.run_case(testfiles.load(_DOCTEST, "q"), 0, {})
    rehearse_codec()
    for module, use in (
        ("pandas", _pandas),
        ("sklearn.linear_model", _sklearn),
        ("matplotlib.pyplot", lambda plt: _pyplot(plt, grids)),
    ):
        if module in sys.modules:
            # Only speed depends on this, and a course may pin versions that we have never seen.
            with contextlib.suppress(Exception), warnings.catch_warnings():
                use(sys.modules[module])
    adapters.seed_everything()


def warm_fonts() -> None:
    if plt := sys.modules.get("matplotlib.pyplot"):
        figure = plt.Figure()
        figure.subplots().imshow(np.eye(2)).axes.set_title("Title")
        figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")


def _pandas(pd: Any) -> None:
    table = pd.read_csv(io.StringIO("a,b,c\n1,2.5,x\n2,,y\n"))
    repr(table.describe())
    repr(table.groupby("c")["a"].mean())
    table.merge(table, on="c").sort_values("a_x").dropna()["c"].str.upper().value_counts()
    rehearse_codec(table)


def _sklearn(linear_model: Any) -> None:
    features, labels = np.arange(8.0).reshape(4, 2), np.array([0, 1, 0, 1])
    linear_model.LogisticRegression().fit(features, labels).score(features, labels)
    if pd := sys.modules.get("pandas"):
        linear_model.LinearRegression().fit(pd.DataFrame(features), pd.Series(labels))


def _pyplot(plt: Any, grids: list[int]) -> None:
    _, axes = plt.subplots(figsize=(7, 3))
    axes.plot([0, 1], label="a")
    axes.hist([0, 1], bins=2)
    axes.scatter([0], [0])
    axes.contourf(np.eye(2))
    axes.set(title="Title", xlabel="x")
    axes.legend()
    plt.show()
    figures.install(plt, grids)
