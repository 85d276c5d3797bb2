"""Serves the staff application on loopback, and keeps the files in OUT current while it runs."""

import contextlib
import gc
import logging
import socket
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from waitress import wasyncore
from waitress.server import create_server

from autograder.common.errors import InputError
from autograder.common.text import Say
from autograder.gradebook.log import Topic
from autograder.gradebook.marks import login
from autograder.gradebook.store import Gradebook
from autograder.web import markers
from autograder.web.app import MOST_BODY_BYTES, create_app
from autograder.web.classroom import Classroom
from autograder.web.context import Site
from autograder.web.publisher import Publisher

_PORT = Topic("marking port", int)
_LOOPBACK = "127.0.0.1"
_POLL_SECONDS = 0.1


class MarkingServer:
    """`name` is the marker who starts it, by default their login, and `invite` names the others who get a link.

    `public_url` is where a proxy shows it, with `{port}` standing for the port.
    """

    def __init__(
        self,
        folder: Path,
        port: int,
        say: Say,
        *,
        anonymous: bool = False,
        name: str = "",
        invite: Sequence[str] = (),
        public_url: str = "",
    ) -> None:
        if public_url and not public_url.startswith(("http://", "https://")):
            raise InputError(f"{public_url!r} is not an address: write one such as https://hub.example.edu/proxy/8000/")
        self.folder = folder
        with Gradebook(folder) as book:
            classroom = Classroom(book)  # a faulty deadline or scoring file is reported now, not in the page
            self._host = _enrol(book, name or login(), invite, anonymous=anonymous)
            tokens = markers.Tokens(folder)
            listener = _listen(book, port)
        self.server_address = listener.getsockname()
        self.server_port: int = self.server_address[1]
        public_url = urlsplit(public_url.replace("{port}", str(self.server_port)))._replace(query="").geturl()
        self._publisher = Publisher(folder, say)
        self._site = Site(folder, classroom, self._publisher, tokens, self.server_port, public_url)
        self._sockets: dict[int, Any] = {}
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's files arrive together
        self._server = create_server(
            create_app(self._site),
            map=self._sockets,
            sockets=[listener],
            threads=8,
            connection_limit=500,
            max_request_body_size=2 * MOST_BODY_BYTES,
        )
        self._stopping, self._serving = threading.Event(), threading.Lock()

    @property
    def url(self) -> str:
        return self._site.link(self._host)

    @property
    def links(self) -> dict[str, str]:
        """Each marker's address, by name."""
        with Gradebook(self.folder) as book:
            return {marker.name: self._site.link(marker) for marker in markers.everyone(book)}

    def serve_forever(self) -> None:
        with self._serving:
            while not self._stopping.is_set():
                wasyncore.loop(_POLL_SECONDS, use_poll=True, map=self._sockets, count=1)

    def shutdown(self) -> None:
        """From another thread: end `serve_forever`, and wait until it has."""
        self._stopping.set()
        with self._serving:
            pass

    def server_close(self) -> None:
        """Let the requests under way finish, and write the table and the feedback one last time."""
        self.shutdown()
        self._server.task_dispatcher.shutdown()
        wasyncore.close_all(self._sockets)
        self._publisher.close()
        gc.unfreeze()  # what the classroom froze

    def __enter__(self) -> "MarkingServer":
        return self

    def __exit__(self, *_: object) -> None:
        self.server_close()


def _enrol(book: Gradebook, host_name: str, others: Sequence[str], *, anonymous: bool) -> markers.Marker:
    with book.transaction():
        host = markers.save(book, replace(markers.invite(book, host_name), is_host=True))
        for name in others:
            markers.invite(book, name)
        for marker in markers.everyone(book) if anonymous else ():
            markers.save(book, replace(marker, hides_names=True))
    return host


def _listen(book: Gradebook, port: int) -> socket.socket:
    """With no port given, the last one again if it is free: links and open pages then keep working."""
    last = book.get(_PORT)
    if last and not port:
        with contextlib.suppress(OSError):
            return socket.create_server((_LOOPBACK, last))
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port} ({error}): choose another with --port") from None
    if port or not last:  # a second server on the same OUT must not take over the first one's links
        book.add(_PORT, listener.getsockname()[1])
    return listener
