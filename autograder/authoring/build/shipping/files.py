"""Where the kit meets the build: what it adds to the tests, the handout and the zip."""

from importlib import resources
from pathlib import PurePosixPath

from autograder import kit
from autograder.authoring.build.master import Master
from autograder.authoring.build.shipping import reference
from autograder.authoring.build.shipping.code import imports_kit
from autograder.authoring.build.shipping.first_cell import with_set_up
from autograder.authoring.build.shipping.handout import check_rules, describe_handout
from autograder.authoring.build.shipping.preamble import start_tests
from autograder.common.errors import InputError
from autograder.kit import handout

Support = dict[str, dict[str, bytes]]
_PACKAGE, _OWN_COPY = "gradekit", "gradekit.py"


def is_kit(name: str) -> bool:
    return name.removeprefix("files/").partition("/")[0] in (_PACKAGE, _OWN_COPY)


def is_supplied(master: Master, entry: str) -> bool:
    """Whether the build makes this entry of a list of files, which the master need not have beside it."""
    return entry in (_PACKAGE, _OWN_COPY, reference.FILE_NAME) and not _has_own_kit(master)


def ship(master: Master, support: Support) -> dict[str, bytes]:
    """Add what the tests need to them and to `support`. Return the files that every handout gets besides."""
    if _has_own_kit(master):
        if any(question.forbid for question in master.questions):
            raise InputError(f"`forbid` needs the present kit: delete {_OWN_COPY} beside the master, and build again")
        return {}
    handed_out = _modules(support["files"])
    helpers = [*handed_out.values(), *_modules(support["autograder_files"]).values()]
    described = describe_handout(master, handed_out)
    check_rules(master, described)
    files = {f"{_PACKAGE}/{name}": data for name, data in _kit_files().items()}
    files[f"{_PACKAGE}/{handout.FILE_NAME}"] = described.serialise()
    is_imported = _is_imported(master) or any(map(imports_kit, helpers))
    derived = None
    if is_imported and reference.FILE_NAME not in support["autograder_files"] | support["files"]:
        derived = reference.derive(master, helpers)
    if derived:
        support["autograder_files"][reference.FILE_NAME] = derived
    for question in master.questions:
        if question.name in described.questions and (is_imported or question.forbid):
            start_tests(master, question, has_reference=bool(derived))
            support["files"] |= files
    return files


def with_plain_checks(source: str, master: Master, language: str) -> str:
    """The cell that makes the grader, after the lines that look for the handout's folder. Any other, as it is."""
    tests = master.config.get("tests") or {}
    essential = ["tests"] * bool(tests.get("files") and not tests.get("url_prefix"))
    has_kit = not _has_own_kit(master)
    essential += [_PACKAGE] * (has_kit and _is_imported(master))
    others = [PurePosixPath(entry).parts[0] for entry in master.listed("files") if not is_supplied(master, entry)]
    return with_set_up(source, language, sorted({*essential, *others}), must_stop=bool(essential), has_kit=has_kit)


def _has_own_kit(master: Master) -> bool:
    return (master.path.parent / _OWN_COPY).exists()


def _is_imported(master: Master) -> bool:
    return any(cell.is_code and imports_kit(cell.node.source) for cell in master.cells)


def _kit_files() -> dict[str, bytes]:
    entries = sorted(resources.files(kit).iterdir(), key=lambda entry: entry.name)
    return {entry.name: entry.read_bytes() for entry in entries if entry.name.endswith(".py")}


def _modules(files: dict[str, bytes]) -> dict[str, str]:
    return {
        name.removesuffix(".py").replace("/", "."): data.decode("utf-8-sig", "replace")
        for name, data in files.items()
        if name.endswith(".py")
    }
