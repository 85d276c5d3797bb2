"""Calls to Moodle's web services, which report an error inside a reply of status 200."""

import contextlib
from collections.abc import Callable
from typing import Any

import httpx
import msgspec

from autograder.common.errors import InputError
from autograder.lms.client import Client, Reply
from autograder.lms.moodle import replies
from autograder.lms.site import Declined

_FUNCTIONS = "webservice/rest/server.php"
# Text must come as it is stored, since a comment has to be sent back with each grade.
_AS_STORED = {"moodlewssettingraw": 1, "moodlewssettingfilter": 0, "moodlewssettingfileurl": 0}
_FOR_EVERYONE = {
    "invalidtoken": "Moodle does not know this token, or it has expired: get a new one",
    "accessexception": "the token has expired, or its service lacks a function: get one for the mobile service",
    "enablewsdescription": "this Moodle has no web services: ask its administrator, or use `autograder export`",
    "sitemaintenance": "this Moodle is under maintenance: run the same command later",
}


class Refused(Declined):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"Moodle says: {message}")
        self.code = code


class Service:
    def __init__(self, root: str, token: Callable[[], str]) -> None:
        self.client = Client(root, token, lambda url: "wstoken" if url.path.endswith(_FUNCTIONS) else "token")

    def call(self, function: str, kind: type[Reply], **arguments: Any) -> Reply:
        data = {"wsfunction": function, "moodlewsrestformat": "json", **_AS_STORED, **_fields(arguments)}
        return self._read(self.client.call("POST", _FUNCTIONS, data=data), kind)

    def lists(self, function: str, assignment: int, **arguments: Any) -> replies.Lists:
        """These functions give no error, but only a warning, to someone who may not see the lists."""
        reply = self.call(function, replies.ListsReply, assignmentids=[assignment], **arguments)
        if any(each.warningcode == "1" for each in reply.warnings):
            raise InputError("the token's owner may not grade this assignment: use a teacher's token")
        return reply.assignments[0] if reply.assignments else replies.Lists()

    def upload(self, files: dict[str, bytes]) -> int:
        """Into a new draft area, whose number is returned."""
        area = 0
        for path, content in files.items():
            folder, _, name = path.rpartition("/")
            data = {"itemid": area, "filepath": f"{folder}/"}
            response = self.client.call("POST", "webservice/upload.php", data=data, files={"file": (name, content)})
            [draft] = self._read(response, list[replies.Draft])
            if draft.error or not draft.itemid:
                raise Refused("upload", self.client.quote(draft.error))
            area = draft.itemid
        return area

    def _read(self, response: httpx.Response, kind: type[Reply]) -> Reply:
        if response.status_code == 403 and not response.content:
            raise InputError(_FOR_EVERYONE["enablewsdescription"])
        with contextlib.suppress(msgspec.DecodeError):
            failure = msgspec.json.decode(response.content, type=replies.Failure)
            if failure.errorcode in _FOR_EVERYONE:
                raise InputError(_FOR_EVERYONE[failure.errorcode])
            raise Refused(failure.errorcode, self.client.quote(failure.message or failure.error))
        return self.client.parse(response, kind)


def _fields(value: Any, name: str = "") -> dict[str, Any]:
    """Nested arguments, as PHP reads them from a form."""
    if not isinstance(value, (dict, list)):
        return {name: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {
        field: each
        for key, part in parts
        for field, each in _fields(part, f"{name}[{key}]" if name else str(key)).items()
    }
