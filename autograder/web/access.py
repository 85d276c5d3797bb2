"""Who may ask for what.

Every address is `t/TOKEN/PAGE`, and pages link to each other by relative addresses. So there is no cookie for another
port or site to borrow, two markers can share a browser, and a proxy may put any prefix in front, stripped or not.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from flask import Request

if TYPE_CHECKING:
    from _typeshed.wsgi import StartResponse, WSGIApplication, WSGIEnvironment

TOKEN = "autograder.token"  # its key in the WSGI environment
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# For what a student made or will see: it can neither run a script nor load anything.
INERT = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'; sandbox"
_ADDRESS = re.compile(r".*/t/([\w-]+)(/.*)", re.S)
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def taking_token(application: "WSGIApplication") -> "WSGIApplication":
    """Move the token from the path to the environment. Any path without one becomes the entrance."""

    def wrapped(environ: "WSGIEnvironment", start_response: "StartResponse") -> Iterable[bytes]:
        found = _ADDRESS.fullmatch(environ["PATH_INFO"])
        environ[TOKEN], environ["PATH_INFO"] = found.groups() if found else ("", "/")
        return application(environ, start_response)

    return wrapped


def is_our_host(request: Request, public_url: str) -> bool:
    """A site that points its own name at 127.0.0.1 still sends that name."""
    return urlsplit(f"//{request.host}").hostname in (*_LOOPBACK, urlsplit(public_url).hostname or _LOOPBACK[0])


def is_cross_site(request: Request, public_url: str) -> bool:
    """Following a link from elsewhere is allowed, since that is how markers get theirs, and it changes nothing."""
    if site := request.headers.get("Sec-Fetch-Site"):
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        return site not in ("same-origin", "none") and not is_link
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] not in (request.host, urlsplit(public_url).netloc or "/")
