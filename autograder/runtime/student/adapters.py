"""Makes `otter.Notebook` and ucimlrepo work during grading."""

import io
import json
import os
import sys
import urllib.error
import urllib.parse
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

from autograder.common.text import fold
from autograder.otter import testfiles

_MOST_CORES_SHOWN = 4  # so that a default-sized pool fits the process limit on any machine
_datasets: list[str] = []


class Notebook:
    """`otter.Notebook` during grading. The file name is ignored, since every LMS changes it."""

    on_check: Callable[[str, dict[str, Any] | None], None]

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def check(self, question: str, global_env: dict[str, Any] | None = None) -> Any:
        Notebook.on_check(question, global_env)
        return testfiles.empty_report(str(question))

    def _do_nothing(self, *_: Any, **__: Any) -> None:
        pass

    check_all = export = to_pdf = add_plugin_files = run_plugin = _do_nothing


def install(otter: ModuleType) -> None:
    """Once, in the warm parent, after its libraries have been imported."""
    vars(otter)["Notebook"] = Notebook
    cores = min(os.cpu_count() or 1, _MOST_CORES_SHOWN)
    os.cpu_count = lambda: cores
    if hasattr(os, "process_cpu_count"):
        os.process_cpu_count = os.cpu_count
    if fetch := sys.modules.get("ucimlrepo.fetch"):
        requests = SimpleNamespace(urlopen=_open_shipped_dataset)
        vars(fetch)["urllib"] = SimpleNamespace(request=requests, parse=urllib.parse, error=urllib.error)
        vars(fetch)["ssl"] = SimpleNamespace(create_default_context=lambda **_: None)


def begin(on_check: Callable[[str, dict[str, Any] | None], None], datasets: list[str]) -> None:
    """In each student's process."""
    Notebook.on_check = on_check
    _datasets[:] = map(os.path.abspath, datasets)


def _open_shipped_dataset(url: str, **_: Any) -> io.StringIO:
    """Answer ucimlrepo's request from the assignment's *.uci.json files; its own code does the rest."""
    query = dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(url).query))
    for path in _datasets:
        with open(path, encoding="utf-8") as file:
            found: dict[str, Any] = {"additional_info": None, "intro_paper": None, **json.load(file)}
        named = "name" in query and fold(query["name"]) in fold(found["name"])
        if named or query.get("id") == str(found["uci_id"]):
            found["data_url"] = os.path.join(os.path.dirname(path), found["data_url"])
            return io.StringIO(json.dumps({"status": 200, "data": found}))
    raise urllib.error.URLError("there is no network during grading")
