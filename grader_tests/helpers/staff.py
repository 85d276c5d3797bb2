"""What the tests of the staff application share."""

import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
from bs4 import BeautifulSoup

from autograder.gradebook import log
from autograder.gradebook.grades import grade_table
from autograder.gradebook.store import Gradebook
from autograder.web.classroom import key_of

HOSTILE = "</pre></script><script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"
EMILE, BOB, LI, WEI, FAY, ZED, DORA = "1234567"  # their numbers in Moodle


def rows(out):
    with Gradebook(out) as book:
        return {row.submission.students[0].lms_id: row for row in grade_table(book).rows}


def key(out, student):
    return key_of(rows(out)[student].submission.id)


def points(out, question="essay"):
    """Of those who have a mark."""
    return {number: row.points[question] for number, row in rows(out).items() if row.entry.mark(question).gives_points}


def history(out, student):
    with Gradebook(out) as book:
        return [(each.author, each.value.points) for each in book.history(log.MARKS, rows(out)[student].submission.id)]


def change_result(out, student, **changes):
    with Gradebook(out) as book:
        work, run = rows(out)[student].entry.work, book.assignment().run
        result = book.full_result(work, run)
        vars(result).update(changes)
        book.save_result(work, run, result)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Client(httpx.Client):
    """One marker, without a browser."""

    def __init__(self, link):
        super().__init__(trust_env=False, follow_redirects=True, timeout=60)
        self.base_url = self.get(link).url.join(".")

    def page(self, address):
        return BeautifulSoup(self.get(address).raise_for_status().text, "html.parser")

    def call(self, name, /, **fields):
        return self.post(f"api/{name}", json=fields)

    def answer(self, question="essay", **asked):
        return self.call("answer", question=question, tab=str(id(self)), **asked).raise_for_status().json()

    def mark(self, key, action, question="essay", **mark):
        members = self.answer(question, key=key)["members"]
        return self.call("save", action=action, question=question, members=members, mark=mark)

    def submit(self, form, **changes):
        fields = {each["name"]: each.get("value", "") for each in form.select("input[name]")}
        return self.post(form["action"], data=fields | changes)


@contextlib.contextmanager
def proxy(port, prefix, *, strips):
    """Shows a server under `prefix` on another loopback port, as JupyterHub does. Yields the address."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            if not self.path.startswith(f"{prefix}/"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path = self.path.removeprefix(prefix) if strips else self.path
            reply = client.request(self.command, path, headers=dict(self.headers), content=body)
            self.send_response_only(reply.status_code)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_POST = forward

    with (
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://localhost:{server.server_port}{prefix}/"
        finally:
            server.shutdown()
