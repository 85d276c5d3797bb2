"""A small Canvas on loopback, written from the documentation of its API, with a file store on a second port."""

import contextlib
import itertools
import logging
import threading
import time
from collections import defaultdict

import flask
from werkzeug.serving import make_server

TOKEN = "7~stand-in-token"
DUE = "2026-10-06T03:59:59Z"
_ASSIGNMENT = "/api/v1/courses/12/assignments/345"


class Canvas:
    def __init__(self):
        self.assignment = {"id": 345, "name": "Lab 1", "due_at": DUE, "points_possible": 50.0, "grading_type": "points"}
        self.submissions, self.files, self.late_policy = {}, {}, None
        self.requests, self.store_requests = [], []
        self.faults = defaultdict(list)  # by method: replies to give first, or None to let a request through
        self.lose_reply = False  # of the next PUT, once it has taken effect
        self.page_size = 2  # Canvas may give fewer than were asked for
        self.latency = 0  # seconds before each reply
        self._numbers = itertools.count(9000)

    def enrol(self, user, name, group=None, **more):
        self.submissions[user] = {
            "user_id": user,
            "user": {"id": user, "name": name, "login_id": f"u{user}", "sis_user_id": None},
            "group": {"id": group, "name": group and f"Team {group}"},
            **dict.fromkeys(("attempt", "submitted_at", "score", "points_deducted", "excused")),
            "cached_due_date": self.assignment["due_at"],
            "submission_history": [],
            "submission_comments": [],
            **more,
        }

    def hand_in(self, user, when, files):
        attachments = [self._store(name, data) for name, data in files.items()]
        for each in self._team(user):
            attempt = {"attempt": (each["attempt"] or 0) + 1, "submitted_at": when, "attachments": attachments}
            each.update(attempt, submission_history=[*each["submission_history"], attempt])

    def scores(self):
        return {user: each["score"] for user, each in self.submissions.items()}

    def pages(self, user):
        comments = self.submissions[user]["submission_comments"]
        return [self.files[file["id"]][1].decode() for comment in comments for file in comment["attachments"]]

    @property
    def writes(self):
        return [request for request in self.requests if request[0] != "GET"]

    @contextlib.contextmanager
    def running(self):
        with serving(self._site(), self) as self.root, serving(self._file_store(), self) as self.store:
            self.url = f"{self.root}/courses/12/assignments/345"
            yield self

    def _team(self, user):
        group = self.submissions[user]["group"]["id"]
        return [
            each
            for each in self.submissions.values()
            if each["user_id"] == user or (group and each["group"]["id"] == group)
        ]

    def _store(self, name, data):
        number = next(self._numbers)
        self.files[number] = (
            {"id": number, "display_name": name, "size": len(data), "url": f"{self.root}/files/{number}/download"},
            data,
        )
        return self.files[number][0]

    def _shown(self, submission):
        optional = {"user", "group", "submission_history", "submission_comments"}
        hidden = optional - set(flask.request.args.getlist("include[]"))
        return {key: value for key, value in submission.items() if key not in hidden}

    def _site(self):
        app, request = flask.Flask("canvas"), flask.request

        @app.before_request
        def check():
            self.requests.append((request.method, request.full_path))
            if request.headers.get("Authorization") != f"Bearer {TOKEN}":
                return {"errors": [{"message": "Invalid access token."}]}, 401
            return self.faults[request.method].pop(0) if self.faults[request.method] else None

        app.get(_ASSIGNMENT, endpoint="assignment")(lambda: self.assignment)
        app.get("/files/<int:number>/download", endpoint="file")(
            lambda number: flask.redirect(f"{self.store}/{number}")
        )
        app.get("/api/v1/files/<int:number>/create_success", endpoint="confirm")(lambda number: self.files[number][0])
        app.get(f"{_ASSIGNMENT}/submissions/<int:user>", endpoint="one")(
            lambda user: self._shown(self.submissions[user])
        )
        app.put(f"{_ASSIGNMENT}/submissions/<int:user>")(self._grade_or_comment)

        @app.get("/api/v1/courses/12/late_policy")
        def late_policy():
            return {"late_policy": self.late_policy} if self.late_policy else ({"errors": [{"message": "none"}]}, 404)

        @app.get(f"{_ASSIGNMENT}/submissions")
        def submissions():
            start, everyone = int(request.args.get("page", 0)), list(self.submissions.values())
            included = "".join(f"&include[]={each}" for each in request.args.getlist("include[]"))
            link = f'<{request.base_url}?page={start + self.page_size}{included}>; rel="next"'
            headers = {"Link": link} if everyone[start + self.page_size :] else {}
            return [self._shown(each) for each in everyone[start : start + self.page_size]], headers

        @app.post(f"{_ASSIGNMENT}/submissions/<int:user>/comments/files")
        def start_upload(user):
            return {"upload_url": f"{self.store}/", "upload_params": {"key": request.form["name"]}}

        return app

    def _grade_or_comment(self, user):
        form, submission = flask.request.form, self.submissions[user]
        if "submission[posted_grade]" in form:
            is_individual = self.assignment.get("grade_group_students_individually")
            for each in [submission] if is_individual else self._team(user):
                each["score"] = float(form["submission[posted_grade]"]) - (each["points_deducted"] or 0)
        if "comment[text_comment]" in form:
            attachments = [self.files[int(number)][0] for number in form.getlist("comment[file_ids][]")]
            comment = {"id": next(self._numbers), "attempt": form.get("comment[attempt]"), "attachments": attachments}
            submission["submission_comments"].append(comment)
        is_lost, self.lose_reply = self.lose_reply, False
        return ("Gateway Timeout", 504) if is_lost else self._shown(submission)

    def _file_store(self):
        app, request = flask.Flask("store"), flask.request
        app.before_request(lambda: self.store_requests.append(f"{request.url} {request.headers} {request.form}"))
        app.get("/<int:number>")(lambda number: self.files[number][1])

        @app.post("/")
        def upload():
            number = self._store(request.form["key"], request.files["file"].read())["id"]
            return flask.redirect(f"{self.root}/api/v1/files/{number}/create_success", 301)

        return app


@contextlib.contextmanager
def serving(app, stand_in):
    app.before_request(lambda: time.sleep(stand_in.latency))
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
