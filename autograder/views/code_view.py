"""A submission's code with its errors in place, for staff."""

import functools
import warnings
from typing import Any

from markupsafe import Markup

from autograder.common.imports import without_iri_grammar
from autograder.gradebook.standings import Standing
from autograder.model.result import Result
from autograder.model.work import Work
from autograder.views.pages import render
from autograder.views.words import stop_in_full

_MOST_CHARACTERS = 50_000  # of one cell


@functools.cache
def _exporter() -> Any:
    from nbconvert import HTMLExporter

    # Highlighting would take longer than grading did.
    filters = {"highlight_code": lambda source, *_, **__: Markup("<pre>{}</pre>").format(source)}
    exporter = HTMLExporter(template_name="basic", default_preprocessors=[], optimistic_validation=True)
    register = exporter.register_filter
    exporter.register_filter = lambda name, function: register(name, filters.get(name, function))  # type: ignore[method-assign]
    return exporter


def warm_up() -> None:
    """The first page takes most of a second, which a run can spend while it waits for its workers."""
    _as_html([])


def page(row: Standing, work: Work, result: Result) -> bytes:
    faults: dict[int, list[str]] = {}
    for error in result.errors:
        faults.setdefault(error.cell, []).append(f"Line {error.line}: {error.kind}: {error.message}")
    for stop in result.stops:
        faults.setdefault(stop.cell, []).append(stop_in_full(stop, "en"))
    # Code cells only: nbconvert would pass the HTML in a text cell through.
    cells = [
        {
            "cell_type": "code",
            "metadata": {},
            "execution_count": number,
            "source": cell.source[:_MOST_CHARACTERS],
            "outputs": [{"output_type": "stream", "name": "stderr", "text": "\n".join(faults[number])}]
            if number in faults
            else [],
        }
        for number, cell in enumerate(work.cells, 1)
        if cell.kind == "code"
    ]
    failed = [
        (test, verdict.message) for test, cases in result.verdicts.items() for verdict in cases if not verdict.passed
    ]
    return render("code.html", language="en", row=row, body=_as_html(cells), failed=failed)


def _as_html(cells: list[dict[str, Any]]) -> Markup:
    with without_iri_grammar():
        import nbformat

    notebook = nbformat.from_dict({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    with warnings.catch_warnings(action="ignore"):
        return Markup(_exporter().from_notebook_node(notebook)[0])
