"""Serves the marking page on loopback, to whoever holds the token."""

import secrets
import sqlite3
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import msgspec

from autograder.common.errors import InputError
from autograder.gradebook.standings import standings
from autograder.gradebook.store import Gradebook
from autograder.views.pages import render
from autograder.views.publish import publish
from autograder.views.table import FILE_NAME
from autograder.web import views

_MOST_BODY_BYTES = 2**18
_QUIET_SECONDS = 1.5  # the pages are written again once marking pauses for this long


class MarkingServer(ThreadingHTTPServer):
    def __init__(self, folder: Path, port: int, say: Callable[[str], None], *, anonymous: bool = False) -> None:
        with Gradebook(folder) as book:
            standings(book)  # a missing gradebook or a faulty deadline file is reported now, not in the page
        self.folder, self.anonymous, self._say = folder, anonymous, say
        self.token = secrets.token_urlsafe(24)
        self._changed, self._closing = threading.Event(), threading.Event()
        self._writer = threading.Thread(target=self._keep_files_current, daemon=True)
        self._writer.start()
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise InputError(f"cannot listen on port {port} ({error}): choose another with --port") from None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/?token={self.token}"

    def note_change(self) -> None:
        self._changed.set()

    def server_close(self) -> None:
        super().server_close()
        self._closing.set()
        self._changed.set()
        self._writer.join()

    def _keep_files_current(self) -> None:
        is_behind = False
        while not self._closing.is_set():
            has_changed = self._changed.wait(_QUIET_SECONDS if is_behind else None)
            self._changed.clear()
            if not self._closing.is_set():
                self._publish(table_only=has_changed)
                is_behind = has_changed
        self._publish(table_only=False)

    def _publish(self, *, table_only: bool) -> None:
        try:
            with Gradebook(self.folder) as book:
                publish(book, table_only=table_only)
        except (InputError, OSError, sqlite3.Error) as error:
            self._say(f"The marks are saved, but {FILE_NAME} and the pages could not be written: {error}")


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer
    timeout = 30

    def do_GET(self) -> None:
        self._handle(self._get)

    def do_POST(self) -> None:
        self._handle(self._post)

    def log_message(self, format: str, *args: Any) -> None:
        """Addresses hold the token."""

    def _handle(self, route: Callable[[Gradebook, str, dict[str, str]], Any]) -> None:
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        token = self.headers.get("X-Token") or query.get("token", "")
        # A web page that points its own name at 127.0.0.1 still sends that name.
        is_local = self.headers.get("Host", "").rsplit(":", 1)[0] in ("127.0.0.1", "localhost")
        self._nonce = secrets.token_urlsafe(16)
        if not is_local or not secrets.compare_digest(token.encode(errors="replace"), self.server.token.encode()):
            return self._reply(HTTPStatus.FORBIDDEN, {"error": "open the address that `autograder mark` printed"})
        try:
            with Gradebook(self.server.folder) as book:
                content = route(book, address.path, query)
        except InputError as error:
            return self._reply(HTTPStatus.BAD_REQUEST, {"error": str(error)})
        except (OSError, sqlite3.Error) as error:
            return self._reply(HTTPStatus.INTERNAL_SERVER_ERROR, {"error": str(error)})
        if content is None:
            return self._reply(HTTPStatus.NOT_FOUND, {"error": "no such page"})
        return self._reply(HTTPStatus.OK, content)

    def _get(self, book: Gradebook, path: str, query: dict[str, str]) -> Any:
        if path == "/":
            return render("mark.html", assignment=book.assignment(), nonce=self._nonce, anonymous=self.server.anonymous)
        if path == "/api/question":
            return views.question_view(book, query.get("name", ""), anonymous="anonymous" in query)
        if path == "/api/answer":
            return views.answer_view(book, query.get("key", ""), query.get("question", ""))
        return None

    def _post(self, book: Gradebook, path: str, query: dict[str, str]) -> Any:
        if path != "/api/mark":
            return None
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or len(length) > 9 or int(length) > _MOST_BODY_BYTES:
            raise InputError("the entry is too long")
        views.enter_mark(book, self.rfile.read(int(length)))
        self.server.note_change()
        return {"saved": True}

    def _reply(self, status: HTTPStatus, content: Any) -> None:
        is_page = isinstance(content, bytes)
        body = content if is_page else msgspec.json.encode(content)
        ours = f"'nonce-{self._nonce}'"
        headers = {
            "Content-Type": "text/html; charset=utf-8" if is_page else "application/json",
            "Content-Length": str(len(body)),
            "Content-Security-Policy": (
                f"default-src 'none'; script-src {ours}; style-src {ours}; img-src data:; connect-src 'self'; "
                "frame-ancestors 'none'; base-uri 'none'"
            ),
            "Cache-Control": "no-store",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
