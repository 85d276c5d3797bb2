"""Uses the preloaded libraries once in the warm parent, so that no child pays for their first use."""

import asyncio
import contextlib
import importlib
import io
import sys
import warnings
from typing import Any

import numpy as np

from autograder.otter import testfiles
from autograder.runtime.student import figures
from autograder.runtime.student.preloaded import Recorder
from autograder.runtime.wire.codec import warm_codec

# There, `import xml` is enough for `xml.etree.ElementTree`.
_LOADED_UNDER_OTTER = ("html.parser", "http.client", "xml.etree.ElementTree")


def warm_kernel(shell: Any) -> None:
    for name in _LOADED_UNDER_OTTER:
        importlib.import_module(name)
    shell.run_cell("pass\nNone")
    shell.display_formatter.format([1])
    asyncio.run(asyncio.sleep(0))
    testfiles.warm_up()
    warm_codec()


def warm_libraries(recorder: Recorder, *, draws: bool) -> None:
    uses = [("pandas", _pandas), ("sklearn.linear_model", _sklearn), ("matplotlib.pyplot", _pyplot)]
    for module, use in uses + [("matplotlib.pyplot", _fonts)] * draws:
        if module in sys.modules:
            # Only speed depends on this, and a course may pin versions that we have never seen.
            with recorder.recording(module), contextlib.suppress(Exception), warnings.catch_warnings():
                use(sys.modules[module])


def _pandas(pd: Any) -> None:
    table = pd.read_csv(io.StringIO("a,b,c\n1,2.5,x\n2,,y\n"))
    repr(table.describe())
    repr(table.groupby("c")["a"].mean())
    table.merge(table, on="c").sort_values("a_x").dropna()["c"].str.upper().value_counts()
    warm_codec(table)


def _sklearn(linear_model: Any) -> None:
    features, labels = np.arange(8.0).reshape(4, 2), np.array([0, 1, 0, 1])
    linear_model.LogisticRegression().fit(features, labels).score(features, labels)
    if pd := sys.modules.get("pandas"):
        linear_model.LinearRegression().fit(pd.DataFrame(features), pd.Series(labels))


def _pyplot(plt: Any) -> None:
    """Not through pyplot, whose first figure switches Jupyter's backend on."""
    axes = plt.Figure(figsize=(7, 3)).subplots()
    axes.plot([0, 1], label="a")
    axes.hist([0, 1], bins=2)
    axes.scatter([0], [0])
    axes.contourf(np.eye(2))
    axes.set(title="Title", xlabel="x")
    axes.legend()
    importlib.import_module("matplotlib.backends.backend_agg")
    figures.postpone_redrawing(plt)
    plt.matplotlib.backends.backend_registry.list_all()  # which searches every installed package


def _fonts(plt: Any) -> None:
    figure = plt.Figure()
    figure.subplots().imshow(np.eye(2)).axes.set_title("Title")
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")
