"""A Moodle on loopback for a class of any size, with only the plainest of the replies in lms/recorded/."""

import contextlib
import itertools
from datetime import datetime

import flask

from canvas_stand_in import DUE, serving


class Moodle:
    def __init__(self):
        self.people, self.submissions, self.files, self.grades = [], [], [], {}
        self.requests, self.latency = [], 0
        self._drafts, self._pages, self._numbers, self._clock = {}, {}, itertools.count(1), itertools.count(1)

    def enrol(self, user, name):
        self.people.append({"id": user, "fullname": name})

    def hand_in(self, user, when, files):
        time, listed = _seconds(when), []
        for name, data in files.items():
            url = f"{self.root}/webservice/pluginfile.php/{len(self.files)}"
            listed.append(
                {"filepath": "/", "filename": name, "filesize": len(data), "timemodified": time, "fileurl": url}
            )
            self.files.append(data)
        plugins = [{"type": "file", "fileareas": [{"files": listed}]}]
        self.submissions.append(
            {
                "userid": user,
                "groupid": 0,
                "attemptnumber": 0,
                "status": "submitted",
                "timemodified": time,
                "plugins": plugins,
            }
        )

    def scores(self):
        return {user: float(each["grade"]) for user, each in self.grades.items()}

    def pages(self, user):
        return [self._pages[user]]

    @contextlib.contextmanager
    def running(self):
        app = flask.Flask("moodle")
        app.before_request(lambda: self.requests.append(flask.request.path))
        app.post("/webservice/rest/server.php")(self._function)
        app.post("/webservice/upload.php")(self._upload)
        app.post("/webservice/pluginfile.php/<int:number>")(lambda number: self.files[number])
        with serving(app, self) as self.root:
            self.url = f"{self.root}/mod/assign/view.php?id=1"
            yield self

    def _upload(self):
        self._drafts[number := next(self._numbers)] = flask.request.files["file"].read().decode()
        return [{"itemid": number}]

    def _function(self):
        form = flask.request.form
        user = form.get("userid", type=int)
        match form["wsfunction"].removeprefix("mod_assign_"):
            case "core_course_get_course_module":
                return {"cm": {"course": 1, "instance": 1, "modname": "assign"}}
            case "get_assignments":
                files = {"subtype": "assignfeedback", "plugin": "file", "name": "enabled", "value": "1"}
                settings = {"duedate": _seconds(DUE), "grade": 50, "teamsubmission": False, "configs": [files]}
                return {"courses": [{"assignments": [{"id": 1, "name": "Lab 1", **settings}]}]}
            case "get_submissions":
                return {"assignments": [{"submissions": self.submissions}]}
            case "get_user_flags":
                return {"assignments": []}
            case "list_participants":
                return self.people
            case "get_participant":
                return {"duedate": _seconds(DUE)}
            case "get_grades":
                newer = [each for each in list(self.grades.values()) if each["timemodified"] >= int(form["since"])]
                return {"assignments": [{"grades": newer}]}
            case "get_submission_status":
                return {"feedback": {"grade": self.grades.get(user)}}
            case "save_grade":
                self._pages[user] = self._drafts[int(form["plugindata[files_filemanager]"])]
                grade = {"userid": user, "attemptnumber": 0, "grade": form["grade"]}
                self.grades[user] = grade | {"timemodified": next(self._clock)}
                return "null"


def _seconds(moment):
    return int(datetime.fromisoformat(moment).timestamp())
