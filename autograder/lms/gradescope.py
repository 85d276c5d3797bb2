"""Gradescope's export of submissions."""

import re
from typing import Any

from autograder.common.dates import parse_moment
from autograder.common.errors import InputError
from autograder.common.text import decode
from autograder.lms.interface import Claim, Entries, Lms
from autograder.model.submission import Student, Submission

_METADATA = "submission_metadata.yml"


class Gradescope(Lms):
    name = "gradescope"
    own_files = (_METADATA,)

    def claims(self, entries: Entries, assignment: str) -> list[Claim]:
        if _METADATA not in entries:
            return []
        import yaml

        text = re.sub(r"^(\.\.\.|---)\s*$", "", decode(entries[_METADATA][0].read(), _METADATA)[0], flags=re.M)
        try:
            # The base loader builds nothing but text, so an identifier keeps its leading zeros.
            document = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            return [self._claim(folder, entry) for folder, entry in document.items() if folder in entries]
        except (yaml.YAMLError, AttributeError, TypeError):
            raise InputError(f"{_METADATA} cannot be read; download the export from Gradescope again") from None

    def _claim(self, folder: str, entry: dict[str, Any]) -> Claim:
        students = [
            Student(str(each.get(":name", "")), sid=str(each.get(":sid", "")), email=str(each.get(":email", "")))
            for each in entry.get(":submitters") or []
        ]
        # The folder's number changes when a student submits again.
        keys = sorted(each.email or each.sid for each in students)
        identity = "+".join(keys) if keys and all(keys) else folder
        moment = parse_moment(str(entry.get(":created_at", "")))
        submission = Submission(f"{self.name}:{identity}", folder, lms=self.name, students=students, submitted=moment)
        return Claim(submission, attempt=folder)
