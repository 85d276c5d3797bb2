"""An assignment on a Moodle site, through the functions of its mobile service, which a non-editing teacher may call."""

import contextlib
import html
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from autograder.common.errors import InputError
from autograder.lms.moodle import replies
from autograder.lms.moodle.service import Refused, Service
from autograder.lms.parallel import in_parallel
from autograder.lms.site import NEVER, PAGE_KINDS, Account, Declined, Page, Party, RemoteFile, Upload, same_grade
from autograder.model.submission import Student

_SEPARATE_GROUPS = 1
_DEFAULT_GROUP = "0"
_NO_GRADE = -1
_NEVER = int(NEVER.timestamp())


class MoodleSite:
    lms = "moodle"
    takes_bonus = keeps_grade = False

    def __init__(self, root: str, module: int, token: Callable[[], str]) -> None:
        self._service, self._module_id = Service(root, token), module
        self.address = f"{root}/mod/assign/view.php?id={module}"
        self._grades: dict[int, replies.Grade] = {}
        self._flags: dict[int, replies.Flags] = {}
        self._last_graded = 0  # by Moodle's clock
        self._saving = threading.Lock()  # Moodle recalculates its gradebook at each grade, so they go one at a time

    def open(self) -> None:
        self._module = self._service.call("core_course_get_course_module", replies.ModuleReply, cmid=self._module_id).cm
        courses = self._service.call(
            "mod_assign_get_assignments", replies.Courses, courseids=[self._module.course], includenotenrolledcourses=1
        )
        found = [each for course in courses.courses for each in course.assignments if each.id == self._module.instance]
        if self._module.modname != "assign" or not found:
            raise InputError(f"{self.address} is not an assignment that the token's owner can see")
        self._assignment = assignment = found[0]
        self.title, self.due = html.unescape(assignment.name), _moment(assignment.duedate)
        self.maximum = assignment.grade if assignment.grade > 0 else None

    def close(self) -> None:
        self._service.client.close()

    def parties(self) -> list[Party]:
        submissions, teams = self._read_class()
        with in_parallel(lambda key: self._party(key, teams[key], submissions.get(key)), teams) as parties:
            return list(parties)

    def download(self, file: RemoteFile, to: Path) -> None:
        self._service.client.download(file.url, file.size, to)

    def accounts(self) -> list[Account]:
        submissions, teams = self._read_class()
        self._grades, accounts = self._grades_since(0), []
        for key, members in teams.items():
            for each in members:
                identifiers = {word.casefold() for word in (each.email, each.idnumber, each.username) if word}
                account = Account(
                    each.fullname, str(each.id), each.username, identifiers, html.unescape(each.groupname)
                )
                account.is_ungrouped, grade = key == _DEFAULT_GROUP, self._grades.get(each.id)
                if latest := submissions.get(key):
                    submission, earlier_grade = self._last_real(latest, each)
                    upload, account.attempt = _upload(submission), submission.attemptnumber
                    account.submitted = upload.submitted if upload else None
                    if submission is not latest:
                        grade, account.frozen = earlier_grade, "Moodle has opened another attempt"
                account.grade = grade.points if grade else None
                accounts.append(account)
        return accounts

    def deducts_for_lateness(self) -> bool:
        return self._assignment.gradepenalty

    def require_pages(self, *, before_grading: bool) -> None:
        assignment = self._assignment
        if replies.Setting("assignfeedback", "file", "enabled", "1") not in assignment.configs:
            raise InputError(
                'the assignment takes no feedback files: have "Feedback files" ticked in its settings'
                + ("" if before_grading else ", or pass --grades-only")
            )
        if before_grading and assignment.markingworkflow:
            raise InputError("the assignment has a marking workflow, which hides practice reports from students")
        if before_grading and assignment.attemptreopenmethod == "automatic" and assignment.maxattempts != 1:
            raise InputError("Moodle would end a student's attempt at each practice report: grant attempts manually")

    def send(self, account: Account, grade: float | None, page: Page | None) -> None:
        user = int(account.lms_id)
        feedback = self._feedback(user)
        if not same_grade(feedback.grade.points if feedback.grade else None, account.grade):
            raise Declined("the grade changed in Moodle a moment ago")
        if feedback.gradefordisplay and self._is_fixed_in_gradebook(user):
            raise Declined("the grade is locked or overridden in Moodle's gradebook")
        # Saving a grade replaces the comment and the files, so those of other teachers go back with it.
        comments = [text.text for each in feedback.plugins if each.type == "comments" for text in each.editorfields]
        plugins: dict[str, object] = {
            "assignfeedbackcomments_editor": {"text": "".join(filter(None, comments)), "format": 1}
        }
        if page:
            files = {**self._files_of_others(feedback), f"/{page.kind}.html": page.data}
            plugins["files_filemanager"] = self._service.upload(files)
        with self._saving:
            since = self._last_graded
            self._service.call(
                "mod_assign_save_grade",
                type(None),
                assignmentid=self._assignment.id,
                userid=user,
                grade=_NO_GRADE if grade is None else grade,
                attemptnumber=account.attempt,
                addattempt=0,
                workflowstate=(self._flags[user].workflowstate if user in self._flags else None) or "",
                applytoall=0,
                plugindata=plugins,
            )
        if not same_grade(self._saved_grade(user, account.attempt, since), grade):  # Moodle ignores one without a word
            raise Declined("Moodle did not keep the grade: it is locked, or the assignment is graded with a rubric")

    def _read_class(self) -> tuple[dict[str, replies.Submission], dict[str, list[replies.Participant]]]:
        """The latest submissions, and who makes each. A team has the key that a download gives it."""
        assignment, teams = self._assignment, defaultdict(list)
        listed = self._service.lists("mod_assign_get_submissions", assignment.id).submissions
        flags = self._service.lists("mod_assign_get_user_flags", assignment.id).userflags
        self._flags = {each.userid: each for each in flags}
        for each in self._participants():
            is_in_team = assignment.teamsubmission and (each.groupid or not assignment.preventsubmissionnotingroup)
            teams[str(each.groupid) if is_in_team else f"user {each.id}"].append(each)
        if assignment.teamsubmission:  # each member also has a record of their own, with no files
            return {str(each.groupid): each for each in listed if not each.userid}, teams
        return {f"user {each.userid}": each for each in listed}, teams

    def _party(self, key: str, members: list[replies.Participant], latest: replies.Submission | None) -> Party:
        students = [
            Student(each.fullname, str(each.id), each.idnumber, each.email, html.unescape(each.groupname))
            for each in members
        ]
        party = Party(f"{self.lms}:{key}", students)
        if members[0].groupid:
            party.feedback_prefix = f"Group_{members[0].groupid}_assignsubmission_file/"
        if latest and (upload := _upload(self._last_real(latest, members[0])[0])):
            party.uploads = [upload]
            self._add_own_due(party, members)
        return party

    def _participants(self) -> list[replies.Participant]:
        groups = [0]
        if self._module.groupmode == _SEPARATE_GROUPS:
            allowed = self._service.call("core_group_get_activity_allowed_groups", replies.Groups, cmid=self._module_id)
            groups = groups if allowed.canaccessallgroups else [each.id for each in allowed.groups]
        found = {
            each.id: each
            for group in groups
            for each in self._service.call(
                "mod_assign_list_participants",
                list[replies.Participant],
                assignid=self._assignment.id,
                groupid=group,
                filter="",
                includeenrolments=0,
            )
        }
        return list(found.values())

    def _last_real(
        self, latest: replies.Submission, member: replies.Participant
    ) -> tuple[replies.Submission, replies.Grade | None]:
        """An attempt that was opened but not used stands for the one before it, which comes with its grade."""
        earlier = self._status(member.id).previousattempts if latest.status == "reopened" else []
        return next(((each.submission, each.grade) for each in earlier if each.submission), (latest, None))

    def _add_own_due(self, party: Party, members: list[replies.Participant]) -> None:
        dues = []
        for each in members:
            due = self._flags[each.id].extensionduedate if each.id in self._flags else 0
            try:  # no list has the overrides
                dues.append(
                    due
                    or self._service.call(
                        "mod_assign_get_participant", replies.Dates, assignid=self._assignment.id, userid=each.id
                    ).duedate
                )
            except Refused as refusal:
                if refusal.code != "userisfilteredout":
                    raise
                party.is_due_hidden = True
        if dues and (latest := max(due or _NEVER for due in dues)) != (self._assignment.duedate or _NEVER):
            party.extension = _moment(latest)

    def _status(self, user: int) -> replies.Status:
        return self._service.call(
            "mod_assign_get_submission_status", replies.Status, assignid=self._assignment.id, userid=user, groupid=0
        )

    def _feedback(self, user: int) -> replies.Feedback:
        feedback = self._status(user).feedback
        if feedback is None and self._assignment.markingworkflow and user in self._grades:
            raise Declined("the marking workflow hides comments that a grade would erase: release it, or use `export`")
        return feedback or replies.Feedback()

    def _is_fixed_in_gradebook(self, user: int) -> bool:
        with contextlib.suppress(Refused):  # to someone who may not see the gradebook; the grade is read back anyway
            reports = self._service.call(
                "gradereport_user_get_grade_items", replies.Reports, courseid=self._module.course, userid=user
            )
            items = [item for each in reports.usergrades for item in each.gradeitems if item.cmid == self._module_id]
            return any(item.gradeislocked or item.gradeisoverridden for item in items)
        return False

    def _files_of_others(self, feedback: replies.Feedback) -> dict[str, bytes]:
        files = {}
        with tempfile.TemporaryDirectory() as folder:
            for file in _files(feedback.plugins):
                if file.path not in (f"/{kind}.html" for kind in PAGE_KINDS):
                    self.download(file, copy := Path(folder, "a feedback file"))
                    files[file.path] = copy.read_bytes()
        return files

    def _grades_since(self, since: int) -> dict[int, replies.Grade]:
        grades = self._service.lists("mod_assign_get_grades", self._assignment.id, since=since).grades
        self._last_graded = max([self._last_graded, *(each.timemodified for each in grades)])
        return {each.userid: each for each in grades}

    def _saved_grade(self, user: int, attempt: int, since: int) -> float | None:
        grade = self._grades_since(since).get(user) or self._grades.get(user)
        if self._assignment.maxattempts != 1:  # the grade may have opened another attempt, and so left the list
            earlier = (each.grade for each in self._status(user).previousattempts)
            grade = next((each for each in earlier if each and each.attemptnumber == attempt), grade)
        return grade.points if grade else None


def _moment(seconds: int) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def _files(plugins: list[replies.Plugin]) -> list[RemoteFile]:
    files = (file for each in plugins if each.type == "file" for area in each.fileareas for file in area.files)
    return [
        RemoteFile(each.filepath + each.filename, each.filesize, str(each.timemodified), each.fileurl) for each in files
    ]


def _upload(submission: replies.Submission) -> Upload | None:
    files, moment = _files(submission.plugins), _moment(submission.timemodified)
    is_draft = submission.status == "draft"
    return (
        Upload(moment, files, is_draft)
        if moment and (submission.status == "submitted" or (is_draft and files))
        else None
    )
