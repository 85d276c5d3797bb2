"""Chooses what the warm parent imports.

It is not confined and every submission inherits it, so only libraries known to be safe to fork and
free of side effects qualify, whatever a submission asks for. Anything else is imported as usual.
"""

import re
from collections import Counter

from autograder.model.work import Work
from autograder.otter import source
from autograder.otter.archive import Bundle

SAMPLE_SIZE = 20
_LIBRARIES = "numpy|pandas|scipy|sklearn|matplotlib|seaborn|statsmodels|sympy|networkx|PIL|ucimlrepo"
_SAFE = re.compile(rf"(?:{_LIBRARIES})(?:\.[A-Za-z]\w*){{0,2}}|ipywidgets|folium(\.plugins)?")
_UNSAFE_PART = re.compile(r"\.(?:experimental|tests?|conftest|setup|backends|f2py|distutils|sandbox|examples)\b")


# Importing datascience changes how arrays print, but nearly all its second and a half goes to these.
_NEEDED_BY_DATASCIENCE = {"pandas", "matplotlib.pyplot", "scipy.stats", "scipy.optimize", "folium.plugins"}


def safe_modules(modules: set[str]) -> list[str]:
    modules = modules | (_NEEDED_BY_DATASCIENCE if "datascience" in modules else set())
    return sorted(name for name in modules if _SAFE.fullmatch(name) and not _UNSAFE_PART.search(name))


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
    return safe_modules(modules)


def datasets(bundle: Bundle) -> list[str]:
    return [name for name in bundle.student_files if name.endswith(".uci.json")]
