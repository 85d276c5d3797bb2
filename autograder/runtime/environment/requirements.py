"""Reads what an autograder zip needs installed. Requirements never come from a submission."""

import re
from dataclasses import dataclass, field
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.common.errors import InputError
from autograder.otter.archive import Bundle

# Otter's own machinery, for starting kernels and making PDFs. We bring our own, whatever the zip pins.
_OURS = frozenset(
    (
        *("python", "pip", "otter-grader", "jupyter", "jupyter-server", "jupyter-client", "jupyterlab"),
        *("notebook", "nb-conda-kernels", "ipykernel", "ipython", "nbconvert", "nbformat", "dill", "pypdf"),
        *("pypdf2", "rpy2", "gspread", "setuptools", "wheel", "jupytext", "tornado"),
    )
)
# conda and pip know these by the same name. A name alone proves nothing: pip's may be a stranger's project.
COMMON_LIBRARIES = (
    *("numpy", "pandas", "scipy", "matplotlib", "seaborn", "scikit-learn", "sympy", "statsmodels", "networkx"),
    *("nltk", "pillow", "plotly", "altair", "bokeh", "ipywidgets", "tqdm", "requests", "openpyxl", "pyarrow"),
    *("xarray", "numba", "scikit-image", "beautifulsoup4", "lxml", "sqlalchemy", "polars", "pyyaml", "jinja2"),
    *("joblib", "h5py", "xgboost", "geopandas", "shapely", "pytest"),
)
PIP_NAMES = {name: name for name in (*COMMON_LIBRARIES, "datascience")}
PIP_NAMES |= {"matplotlib-base": "matplotlib", "pytorch": "torch"}
RENAMED = {"sklearn": "scikit-learn"}  # pip now refuses the old name
# Until 2023, Otter put these in every zip.
_OTTER_TEMPLATE = frozenset(
    ("datascience", "matplotlib", "pandas", "ipywidgets", "scipy", "seaborn", "scikit-learn", "jinja2", "numpy")
)
_ITSELF = re.compile(r"(?:-r|--requirement)[ =]*(?:file:)?(?:\S*/)?requirements\.txt")
_CONDA_PIN = re.compile(r"[\w.-]+=[^=]+(=\S+)?")  # `conda list --export` adds the build
_INDEX_OPTION = re.compile(r"(-i|-f|--index-url|--extra-index-url|--find-links)[ =]\S+")
# A comment, what `pip-compile` adds to a pin, and options that do not say what to install.
_BESIDE_THE_POINT = re.compile(r"(?:^|\s)(?:#.*|\\$|--hash[ =]\S+|--trusted-host[ =]\S+|--pre\b|--prefer-binary)|^-e ")


@dataclass
class Needs:
    packages: list[Requirement] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    conda_only: list[str] = field(default_factory=list)
    incidental: set[str] = field(default_factory=set)  # listed by a tool, so the course may never use them

    def unmet(self, versions: dict[str, str]) -> list[Requirement]:
        return [
            each
            for each in self.packages
            if (version := versions.get(canonicalize_name(each.name))) is None
            or not each.specifier.contains(version, prereleases=True)
        ]


def read_needs(bundle: Bundle, installed: dict[str, str]) -> Needs:
    needs = Needs()
    lines = bundle.environment.get("requirements.txt", "").splitlines()
    for dependency in _conda_dependencies(bundle.environment.get("environment.yml", "")):
        if isinstance(dependency, dict):
            lines += map(str, dependency.get("pip") or [])
        elif line := _as_pip(str(dependency), installed, needs):
            lines.append(line)
    for line in filter(None, map(_bare, lines)):
        if _INDEX_OPTION.fullmatch(line):
            needs.options.append(line)
            continue
        as_pip = _as_pip(line, installed, needs) if _CONDA_PIN.fullmatch(line) else line
        if as_pip and not _ITSELF.fullmatch(line) and (requirement := _parse(as_pip)):
            needs.packages += [requirement] * (requirement not in needs.packages)
    if {"dill", "nbformat"} <= {line.strip() for line in lines}:
        needs.incidental |= _OTTER_TEMPLATE
    return needs


def _bare(line: str) -> str:
    return _BESIDE_THE_POINT.sub("", " ".join(line.split())).strip()


def _conda_dependencies(text: str) -> list[Any]:
    import yaml

    try:
        return list((yaml.safe_load(text) or {}).get("dependencies") or [])
    except (yaml.YAMLError, ValueError, AttributeError, TypeError):
        raise InputError("the zip's environment.yml is not a valid conda file; correct it and build again") from None


def _as_pip(dependency: str, installed: dict[str, str], needs: Needs) -> str:
    found = re.match(r"(?:.*::)?([\w.-]+)\s*([=<>!~]*)\s*([^=\s]*(?:,\S*)?)", dependency.strip())
    name = canonicalize_name(found[1]) if found else dependency
    if name in _OURS:
        return ""
    if re.fullmatch(r"[^=]+=[^=]+=[^=]+", dependency):
        # An export lists a whole machine, down to its C libraries.
        if name not in PIP_NAMES:
            return ""
        needs.incidental.add(PIP_NAMES[name])
    if not found or (name not in PIP_NAMES and name not in installed):
        needs.conda_only.append(dependency)
        return ""
    _, operator, version = found.groups()
    if version and operator in ("", "="):  # to conda, numpy=1.26 means any 1.26
        return f"{PIP_NAMES.get(name, name)}=={version.rstrip('.*')}.*"
    return PIP_NAMES.get(name, name) + dependency.strip()[found.end(1) :]


def _parse(line: str) -> Requirement | None:
    if re.match(r"\w+\+\w+://|https?://", line):  # a bare address: take the project's name from it
        found = re.search(r"#egg=([\w.-]+)", line) or re.search(r"/([\w]+(?:-[a-z]\w*)*)[^/]*/?$", line)
        line = f"{found[1]} @ {line}" if found else line
    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        raise InputError(f"the zip's requirement {line!r} is not understood; correct it and build again") from None
    if (name := canonicalize_name(requirement.name)) in RENAMED:
        return Requirement(RENAMED[name])  # its versions were not the library's
    applies = requirement.marker is None or requirement.marker.evaluate()
    return requirement if applies and name not in _OURS else None
