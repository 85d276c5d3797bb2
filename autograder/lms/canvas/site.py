"""An assignment on a Canvas site, through its REST API."""

import contextlib
import hashlib
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from autograder.common.errors import GraderError, InputError
from autograder.lms.client import Client, Reply
from autograder.lms.site import NEVER, Account, Declined, Page, Party, RemoteFile, Upload, same_grade
from autograder.model.submission import Student


class _Assignment(Struct):
    name: str
    due_at: datetime | None = None
    points_possible: float | None = None
    grading_type: str = "points"
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = None
    anonymize_students: bool | None = None


class _Attachment(Struct):
    id: int
    display_name: str = ""
    size: int = 0
    url: str = ""


class _Comment(Struct):
    id: int
    attachments: list[_Attachment] = []


class _User(Struct, frozen=True):
    name: str = ""
    login_id: str | None = None
    sis_user_id: str | None = None
    email: str | None = None


class _Group(Struct):
    id: int | None = None
    name: str | None = None


class _Attempt(Struct, kw_only=True):
    attempt: int | None = None
    submitted_at: datetime | None = None
    attachments: list[_Attachment] | None = None


class _Submission(_Attempt, kw_only=True):
    user_id: int
    user: _User = _User()
    group: _Group | None = None
    score: float | None = None
    points_deducted: float | None = None  # by Canvas's late policy
    excused: bool | None = None
    cached_due_date: datetime | msgspec.UnsetType | None = msgspec.UNSET  # this student's own
    late: bool | None = None
    submission_history: list[_Attempt] = []
    submission_comments: list[_Comment] = []

    @property
    def entered(self) -> float | None:
        return None if self.score is None else round(self.score + (self.points_deducted or 0), 6)


class _LatePolicy(Struct):
    late_submission_deduction_enabled: bool | None = None


class _LatePolicyReply(Struct):
    late_policy: _LatePolicy | None = None


class _Failure(Struct):
    errors: Any = None
    error: Any = None

    @property
    def text(self) -> str:
        found = self.errors if isinstance(self.errors, list) else [self.errors or self.error]
        return "; ".join(str(each.get("message", each) if isinstance(each, dict) else each) for each in found if each)


class _UploadTicket(Struct):
    upload_url: str
    upload_params: dict[str, Any]


class CanvasSite:
    lms = "canvas"
    takes_bonus = keeps_grade = True

    def __init__(self, root: str, course: int, assignment: int, token: Callable[[], str]) -> None:
        self._client = Client(root, token)
        self._course, self._path = f"api/v1/courses/{course}", f"api/v1/courses/{course}/assignments/{assignment}"
        self.address = f"{root}/courses/{course}/assignments/{assignment}"

    def open(self) -> None:
        self._assignment = assignment = self._call("GET", f"{self._path}?override_assignment_dates=false", _Assignment)
        if assignment.anonymize_students:
            raise InputError("Canvas hides who handed in what until the grades are posted: grade its download instead")
        self.title, self.due = assignment.name, assignment.due_at
        has_points = assignment.grading_type not in ("pass_fail", "not_graded")
        self.maximum = (assignment.points_possible or None) if has_points else None

    def close(self) -> None:
        self._client.close()

    def parties(self) -> list[Party]:
        teams: dict[str, list[_Submission]] = {}
        for each in self._submissions("submission_history"):
            teams.setdefault(self._group(each) or str(each.user_id), []).append(each)
        return [self._party(key, members) for key, members in teams.items()]

    def download(self, file: RemoteFile, to: Path) -> None:
        self._client.download(file.url, file.size, to)

    def accounts(self) -> list[Account]:
        submissions, accounts = self._submissions(), []
        latest: dict[str, datetime] = {}
        for each in submissions:
            if (group := self._group(each)) and each.submitted_at:
                latest[group] = max(each.submitted_at, latest.get(group, each.submitted_at))
        for each in submissions:
            user, group = each.user, self._group(each)
            account = Account(
                user.name, str(each.user_id), user.login_id or "", locked="excused in Canvas" * bool(each.excused)
            )
            account.identifiers = {word.casefold() for word in (user.login_id, user.sis_user_id, user.email) if word}
            account.grade, account.attempt = each.entered, each.attempt or 0
            account.submitted = latest.get(group, each.submitted_at)
            account.graded_with = "" if self._assignment.grade_group_students_individually or each.excused else group
            accounts.append(account)
        return accounts

    def deducts_for_lateness(self) -> bool:
        response = self._client.call("GET", f"{self._course}/late_policy")
        policy = None if response.status_code == 404 else self._read(response, _LatePolicyReply).late_policy
        return bool(policy and policy.late_submission_deduction_enabled)

    def require_pages(self, *, before_grading: bool) -> None:
        """Every assignment takes comments."""

    def send(self, account: Account, grade: float | None, page: Page | None) -> None:
        path = f"{self._path}/submissions/{account.lms_id}"
        now = self._call("GET", f"{path}?include[]=submission_comments", _Submission)
        has_grade = same_grade(now.entered, grade)  # perhaps through a partner
        if now.excused or not (has_grade or same_grade(now.entered, account.grade)):
            raise Declined("the grade changed in Canvas a moment ago")
        fields: dict[str, object] = {} if has_grade else {"submission[posted_grade]": grade}
        if page and (name := _file_name(page)) != _latest_page(now, page.kind):
            fields |= {"comment[text_comment]": page.note, "comment[file_ids][]": self._upload(path, name, page.data)}
            fields |= {"comment[attempt]": now.attempt} if now.attempt else {}
        if fields:
            saved = self._call("PUT", path, _Submission, data=fields, is_repeatable=False)
            if saved.user_id == now.user_id and not same_grade(saved.entered, grade):
                raise Declined("Canvas did not keep the grade")

    def _party(self, key: str, members: list[_Submission]) -> Party:
        students = [
            Student(
                each.user.name,
                str(each.user_id),
                each.user.sis_user_id or "",
                each.user.email or "",
                (each.group and self._group(each) and each.group.name) or "",
            )
            for each in members
        ]
        attempts = {
            attempt.submitted_at: attempt.attachments or []
            for each in members
            for attempt in (*each.submission_history, each)
            if attempt.submitted_at
        }
        uploads = [
            Upload(moment, [RemoteFile(each.display_name, each.size, str(each.id), each.url) for each in files])
            for moment, files in sorted(attempts.items(), key=lambda pair: pair[0])
        ]
        due = max(map(self._own_due, members))
        return Party(f"{self.lms}:{key}", students, uploads, None if due == (self.due or NEVER) else due)

    def _own_due(self, submission: _Submission) -> datetime:
        due = (self.due if submission.cached_due_date is msgspec.UNSET else submission.cached_due_date) or NEVER
        # A teacher can also take away the mark of lateness by hand.
        return max(due, submission.submitted_at) if submission.submitted_at and submission.late is False else due

    def _group(self, submission: _Submission) -> str:
        group = submission.group
        return f"group {group.id}" if self._assignment.group_category_id and group and group.id else ""

    def _submissions(self, *included: str) -> list[_Submission]:
        query = httpx.QueryParams({"per_page": 100, "include[]": ["user", "group", *included]})
        found: dict[int, _Submission] = {}
        seen: set[str] = set()
        url = f"{self._path}/submissions?{query}"
        while url and url not in seen:
            seen.add(url)
            response = self._client.call("GET", url)
            found |= {each.user_id: each for each in self._read(response, list[_Submission])}
            url = response.links.get("next", {}).get("url", "")
        return list(found.values())

    def _upload(self, submission: str, name: str, data: bytes) -> int:
        about = {"name": name, "size": len(data), "content_type": "text/html"}
        ticket = self._call("POST", f"{submission}/comments/files", _UploadTicket, data=about)
        file = {"file": (name, data, "text/html")}
        response = self._client.call("POST", ticket.upload_url, data=ticket.upload_params, files=file, anonymous=True)
        if not response.is_success:
            raise Declined(f"Canvas's file store did not take the page (status {response.status_code})")
        if location := response.headers.get("location"):
            response = self._client.call("GET", location)
        return self._read(response, _Attachment).id

    def _call(self, method: str, url: str, kind: type[Reply], **content: Any) -> Reply:
        return self._read(self._client.call(method, url, **content), kind)

    def _read(self, response: httpx.Response, kind: type[Reply]) -> Reply:
        if response.status_code == 401 and "token" in response.text.lower():
            raise InputError("Canvas does not know this token, or it has expired: get a new one")
        if response.is_server_error:
            raise GraderError(f"Canvas failed (status {response.status_code}); run the same command to go on")
        with contextlib.suppress(msgspec.DecodeError):
            if said := msgspec.json.decode(response.content, type=_Failure).text:
                raise Declined(f"Canvas says: {self._client.quote(said)} (status {response.status_code})")
        if response.is_client_error:
            raise Declined(f"Canvas refuses (status {response.status_code})")
        return self._client.parse(response, kind)


def _file_name(page: Page) -> str:
    """A comment cannot be replaced, so its file's name tells whether a page is already there."""
    return f"{page.kind}-{hashlib.sha256(page.data).hexdigest()[:8]}.html"


def _latest_page(submission: _Submission, kind: str) -> str:
    comments = sorted(submission.submission_comments, key=lambda comment: comment.id)
    names = [file.display_name for each in comments for file in each.attachments]
    return next((name for name in reversed(names) if name.startswith(f"{kind}-") and name.endswith(".html")), "")
