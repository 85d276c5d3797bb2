"""Packs the zip: the tested versions pinned, the manifest added, the same bytes every time."""

import re
from importlib.metadata import packages_distributions

import yaml
from packaging.utils import canonicalize_name

from autograder.model import manifest
from autograder.otter.archive import STUBS, Bundle, zip_bytes
from autograder.runtime.environment.choose import Environment
from autograder.runtime.environment.requirements import RENAMED

# Otter itself imports the first two, and scikit-learn's numbers depend on the third.
_ALWAYS_PINNED = ("numpy", "pandas", "scipy")
_OUR_DISTRIBUTION = "notebook-autograder"  # which Gradescope does not have


def pack(members: dict[str, bytes], described: manifest.Manifest) -> Bundle:
    return Bundle(zip_bytes({**members, manifest.FILE_NAME: manifest.serialise(described)}), "the zip")


def pinned_environment(members: dict[str, bytes], modules: set[str], environment: Environment) -> bytes:
    document = yaml.safe_load(members["environment.yml"])
    shipped = {name.split("/")[1].removesuffix(".py") for name in members if name.startswith(("files/", STUBS))}
    dependencies = document["dependencies"]
    pip = next(entry["pip"] for entry in dependencies if isinstance(entry, dict))
    pip[:] = [RENAMED.get(re.split(r"[^\w-]", str(line).strip())[0], line) for line in pip]
    distributions = packages_distributions()
    tops = {module.partition(".")[0] for module in modules} - {"otter", "IPython", *shipped}
    wanted = {canonicalize_name(name) for top in tops for name in distributions.get(top, [top])}
    wanted.discard(_OUR_DISTRIBUTION)
    wanted.update(map(canonicalize_name, _ALWAYS_PINNED))
    for listed, operator in ((dependencies, "="), (pip, "==")):
        for at, line in enumerate(listed):
            found = isinstance(line, str) and re.fullmatch(r"\s*([\w.-]+)(\[.*\])?[\s\d.*,<>=!~a-z]*(#.*)?", line)
            if (
                found
                and (name := canonicalize_name(found[1])) in environment.versions
                and (listed is pip or name in wanted)
            ):
                listed[at] = f"{found[1]}{found[2] or ''}{operator}{_public(environment.versions[name])}"
                wanted.discard(name)
    pip += [f"{name}=={_public(environment.versions[name])}" for name in sorted(wanted & environment.versions.keys())]
    python = "python=" + ".".join(environment.versions["python"].split(".")[:2])
    document["dependencies"] = [python, *(e for e in dependencies if not re.match(r"python\b(?!-)", str(e)))]
    return yaml.safe_dump(document, sort_keys=False).encode()


def _public(version: str) -> str:
    return version.partition("+")[0]
