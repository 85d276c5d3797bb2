"""Reads an autograder zip, whether we built it or stock Otter did."""

import ast
import hashlib
import io
import json
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.common.errors import InputError
from autograder.common.text import natural_key, unicode_text
from autograder.model import manifest
from autograder.model.limits import Limits

STUBS = "student_modules/"  # where stock Otter does not look
_MOST_BYTES = 4 * 2**30
_SCORE_SETTINGS = (
    *("score_threshold", "points_possible", "show_stdout", "show_hidden", "show_all_public"),
    "force_public_test_summary",
)


class Bundle:
    def __init__(self, data: bytes, label: str = "the autograder zip") -> None:
        self.data = data
        try:
            self._read(_members(data))
        except InputError as error:
            raise InputError(f"{label} cannot be used: {error}") from None

    @classmethod
    def open(cls, path: Path) -> "Bundle":
        if not path.is_file():
            raise InputError(f"no autograder zip at {path}")
        bundle = cls(path.read_bytes(), str(path))
        if not bundle.tests and not bundle.entries:
            raise InputError(f"{path} has nothing to grade: give a question tests, or `manual: true` and points")
        return bundle

    def _read(self, members: dict[str, bytes]) -> None:
        self.digest = hashlib.sha256(
            b"".join(name.encode() + hashlib.sha256(data).digest() for name, data in sorted(members.items()))
        ).hexdigest()
        self.config = _config(members)
        _refuse_unsupported(self.config, members)
        self.manifest = manifest.parse(members[manifest.FILE_NAME]) if manifest.FILE_NAME in members else None
        self.files = {name.removeprefix("files/"): data for name, data in members.items() if name.startswith("files/")}
        self.files |= {name: data for name, data in members.items() if re.fullmatch(r"tests/(?![^/]*\.py$).*", name)}
        self.files |= {name: members[STUBS + name] for name in self.student_modules if STUBS + name in members}
        self.environment = {
            name: unicode_text(members[name]) for name in ("environment.yml", "requirements.txt") if name in members
        }
        tests = {
            found[1]: unicode_text(data)
            for name, data in members.items()
            if (found := re.fullmatch(r"tests/([^/.][^/]*)\.py", name)) and found[1] != "__init__"
        }
        order = {question.name: place for place, question in enumerate(self.entries)}
        self.tests = {
            stem: tests[stem]
            for stem in sorted(tests, key=lambda stem: (order.get(stem, len(order)), natural_key(stem)))
        }
        if not self.tests and not self.manifest:
            raise InputError("it has no tests/*.py, so it is not an Otter autograder zip")

    @property
    def entries(self) -> list[manifest.QuestionEntry]:
        return self.manifest.questions if self.manifest else []

    @property
    def name(self) -> str:
        return self.manifest.name if self.manifest else str(self.config.get("assignment_name") or "")

    @property
    def limits(self) -> Limits:
        return self.manifest.limits if self.manifest else Limits()

    @property
    def student_files(self) -> dict[str, bytes]:
        hidden = set(self.manifest.judge_only if self.manifest else ())
        return {name: data for name, data in self.files.items() if name not in hidden}

    @property
    def student_modules(self) -> list[str]:
        """The files for which a student's own copy replaces the stub in `student_files`."""
        return self.manifest.student_modules if self.manifest else []

    @property
    def score_settings(self) -> dict[str, Any]:
        return {key: self.config[key] for key in _SCORE_SETTINGS if key in self.config}

    @property
    def notes(self) -> list[str]:
        """Features that we leave out, and that cannot change a score."""
        wants_pdf = self.config.get("pdf") or self.config.get("token")
        notes = ["The zip asks for PDFs: none is made or uploaded."] if wants_pdf else []
        return notes + (["The zip's e-mail plugin is not run."] if self.config.get("plugins") else [])


def zip_bytes(members: dict[str, bytes]) -> bytes:
    """The same bytes for the same members: no times, and no compression, which varies between machines."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(members.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = (0o100755 if name in ("run_autograder", "setup.sh") else 0o100644) << 16
            archive.writestr(entry, data)
    return buffer.getvalue()


def _members(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [e for e in archive.infolist() if not re.search(r"[/\\]$|__MACOSX/", e.filename)]
            if sum(entry.file_size for entry in entries) > _MOST_BYTES:
                raise InputError("it unpacks to more than 4 GB")
            members = {entry.filename.replace("\\", "/"): archive.read(entry) for entry in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError("it is not a readable zip file") from None
    if any(name.startswith("/") or ".." in PurePosixPath(name).parts for name in members):
        raise InputError("a path in it points outside it")
    # Unpacked and zipped again, it has everything inside one folder.
    roots = {name.partition("/")[0] for name in members}
    if len(roots) == 1 and roots != {"tests"}:
        return {name.partition("/")[2]: data for name, data in members.items()}
    return members


def _config(members: dict[str, bytes]) -> dict[str, Any]:
    try:
        if "otter_config.json" in members:
            return dict(json.loads(members["otter_config.json"]))
        # Early versions of Otter wrote the settings into the script.
        found = re.search(r"^config = (\{.*?^\})", members.get("run_otter.py", b"").decode(), re.M | re.S)
        return dict(ast.literal_eval(found[1])) if found else {}
    except (ValueError, TypeError, SyntaxError):
        raise InputError("its otter_config.json is damaged") from None


def _refuse_unsupported(config: dict[str, Any], members: dict[str, bytes]) -> None:
    if str(config.get("lang")).lower() == "r" or any(re.fullmatch(r"tests/.*\.[Rr]", name) for name in members):
        raise InputError("it is an R assignment, and only Python is graded here; use `otter grade`")
    if config.get("grade_from_log"):
        raise InputError("it sets grade_from_log, which would unpickle students' logs; build it without")
    names = [next(iter(plugin)) if isinstance(plugin, dict) else plugin for plugin in config.get("plugins") or []]
    if plugins := [str(name) for name in names if not str(name).endswith("GmailNotifications")]:
        raise InputError(f"its plugins can change scores and are not run here ({', '.join(plugins)}); build it without")
