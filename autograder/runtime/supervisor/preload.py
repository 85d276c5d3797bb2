"""Chooses the libraries that are imported once for the class.

The warm parent is not confined and every submission inherits it, so it gets only libraries known to be safe to fork and
free of side effects. Any other is tried in a confined server, which serves only the notebooks that import it.
"""

import re
import sys
from collections import Counter

from autograder.model.work import Work
from autograder.otter import source
from autograder.otter.archive import Bundle
from autograder.runtime.wire.messages import PlannedCell

SAMPLE_SIZE = 20
_LIBRARIES = "numpy|pandas|scipy|sklearn|matplotlib|seaborn|statsmodels|sympy|networkx|PIL|ucimlrepo"
_SAFE = re.compile(rf"(?:{_LIBRARIES})(?:\.[A-Za-z]\w*){{0,2}}|ipywidgets|folium(\.plugins)?")
_UNSAFE_PART = re.compile(r"\.(?:experimental|tests?|conftest|setup|backends|f2py|distutils|sandbox|examples)\b")
_PUBLIC = re.compile(r"[A-Za-z]\w*(?:\.[A-Za-z]\w*)*")
_CONFIGURES_IMPORTS = re.compile(r"\benviron\b|putenv|%(?:set_)?env|sys\.(?:path|modules)")

# Importing datascience changes how arrays print, but nearly all its second and a half goes to these.
_NEEDED_BY_DATASCIENCE = {"pandas", "matplotlib.pyplot", "scipy.stats", "scipy.optimize", "folium.plugins"}


def safe_modules(modules: set[str]) -> list[str]:
    modules = modules | (_NEEDED_BY_DATASCIENCE if "datascience" in modules else set())
    return sorted(name for name in modules if _SAFE.fullmatch(name) and not _UNSAFE_PART.search(name))


def other_modules(bundle: Bundle, chosen: list[str]) -> frozenset[str]:
    """Those of `choose` that are left to the confined servers."""
    excluded = {"otter", *_LIBRARIES.split("|"), *sys.stdlib_module_names}
    excluded.update(re.split("[./]", name)[0] for name in bundle.files)
    return frozenset(
        name
        for name in chosen
        if _PUBLIC.fullmatch(name) and not _UNSAFE_PART.search(name)
        if name.partition(".")[0] not in excluded
    )


def imported_by(cells: list[PlannedCell], among: frozenset[str]) -> tuple[str, ...]:
    code = "\n".join(cell.source for cell in cells) if among else ""
    if _CONFIGURES_IMPORTS.search(code):
        return ()
    names = sorted(source.imported_modules(code) & among)
    # PyTorch imports this with the first optimiser, which takes as long again as importing the rest.
    return (*names, "torch._dynamo") if "torch" in names and "optim" in code else tuple(names)


def test_modules(bundle: Bundle) -> set[str]:
    return {name for text in bundle.tests.values() for name in source.imported_modules(text.replace("\\n", "\n"))}


def judge_modules(bundle: Bundle) -> set[str]:
    return (
        test_modules(bundle) | source.imported_modules("\n".join(bundle.manifest.imports)) if bundle.manifest else set()
    )


def choose(bundle: Bundle, sample: list[Work]) -> list[str]:
    """What the assignment imports, and what a fifth or more of a sample of the class does."""
    uses = Counter(
        name
        for work in sample
        for name in source.imported_modules("\n".join(cell.source for cell in work.cells if cell.kind == "code"))
    )
    modules = {name for name, count in uses.items() if count * 5 >= len(sample)} | test_modules(bundle)
    modules.update(bundle.manifest.libraries if bundle.manifest else ())
    for name, data in bundle.student_files.items():
        modules.update(source.imported_modules(data.decode(errors="ignore")) if name.endswith(".py") else ())
    if datasets(bundle):
        modules.add("ucimlrepo")
    return sorted(modules)


def datasets(bundle: Bundle) -> list[str]:
    return [name for name in bundle.student_files if name.endswith(".uci.json")]
