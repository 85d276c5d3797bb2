"""HTTP to an LMS. The token goes to the LMS's own host alone, and nothing travels unencrypted except on loopback."""

import ipaddress
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import sleep
from typing import Any, TypeVar

import httpx
import msgspec

import autograder
from autograder.common.errors import GraderError, InputError
from autograder.common.text import one_line
from autograder.lms.site import Declined

Reply = TypeVar("Reply")
_TIMEOUT = httpx.Timeout(180, connect=20)
_PAUSES = (1, 2, 4, 8, 16, 32)  # seconds before each further try
_LONGEST_PAUSE = 300
_MOST_REDIRECTS = 5
_MOST_REPLY_BYTES = 256 * 2**20
_BUSY = (502, 503, 504)


class Client:
    def __init__(
        self, root: str, token: Callable[[], str], token_field: Callable[[httpx.URL], str] | None = None
    ) -> None:
        """The token goes in a header, or else in a field of a POST's body: never in an address, which servers log."""
        try:
            self.root = httpx.URL(f"{root}/")
        except httpx.InvalidURL:
            raise InputError("the address is not a valid URL") from None
        if self.root.userinfo:
            raise InputError("leave the name and password out of the address")
        if not self.root.host or not self._is_safe(self.root):
            raise InputError("the address must start with https://, so that the token cannot be read on its way")
        self._token, self._token_field = token().strip(), token_field
        if not re.fullmatch(r"[!-~]+", self._token):
            raise InputError("the token is empty, or holds a space or an accent: copy it again")
        headers = {"User-Agent": f"notebook-autograder/{autograder.__version__}"}
        self._http = httpx.Client(timeout=_TIMEOUT, headers=headers, trust_env=not _is_loopback(self.root))

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, url: str, *, is_repeatable: bool = True, **content: Any) -> httpx.Response:
        """A request that is not repeatable is tried again only if it certainly had no effect."""
        with self._open(method, self.root.join(url), is_repeatable, content) as response:
            data = b"".join(_at_most(response, _MOST_REPLY_BYTES))
        kept = {name: response.headers[name] for name in ("link", "location") if name in response.headers}
        return httpx.Response(response.status_code, headers=kept, content=data, request=response.request)

    def download(self, url: str, size: int, to: Path) -> None:
        """Raise Declined unless exactly `size` bytes come, since an error page can come with status 200."""
        address = self.root.join(url)
        method = "POST" if self._token_field and self._is_own(address) else "GET"
        with self._open(method, address, True, {}) as response, to.open("wb") as file:
            for chunk in _at_most(response, size + 2**20) if response.is_success else ():
                file.write(chunk)
            if not response.is_success or file.tell() != size:
                raise Declined(f"{to.name} came with status {response.status_code} and {file.tell()} of {size} bytes")

    def parse(self, response: httpx.Response, kind: type[Reply]) -> Reply:
        try:
            return msgspec.json.decode(response.content, type=kind, strict=False)
        except msgspec.DecodeError as error:
            raise GraderError(
                f"{self.root.host} did not answer as an LMS does (status {response.status_code}; {self.quote(error)}): "
                "check the address, and that the site is not under maintenance"
            ) from None

    def quote(self, said: object) -> str:
        return one_line(str(said).replace(self._token, "[token]"))[:300]

    @contextmanager
    def _open(self, method: str, url: httpx.URL, repeatable: bool, content: dict[str, Any]) -> Iterator[httpx.Response]:
        try:
            response = self._patiently(method, url, repeatable, content)
            for _ in range(_MOST_REDIRECTS):
                if not response.has_redirect_location:
                    break
                response.close()
                url = url.join(response.headers["location"])
                response = self._patiently("GET", url, True, {})
            with closing(response):
                yield response
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = "it took too long" if isinstance(error, httpx.TimeoutException) else self.quote(error)
            raise GraderError(f"no answer from {url.host} ({cause}); run the same command to go on") from None

    def _patiently(self, method: str, url: httpx.URL, repeatable: bool, content: dict[str, Any]) -> httpx.Response:
        for tries, pause in enumerate(_PAUSES, 1):
            try:
                response = self._http.send(self._request(method, url, content), stream=True)
            except httpx.TransportError as error:
                if tries > 2 or not (repeatable or isinstance(error, (httpx.ConnectError, httpx.ConnectTimeout))):
                    raise
                sleep(pause)
                continue
            is_limited = response.status_code == 429 or (
                response.status_code == 403 and b"Rate Limit Exceeded" in response.read()
            )
            if not is_limited and not (repeatable and response.status_code in _BUSY):
                return response
            response.close()
            asked = response.headers.get("retry-after", "")
            sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)
        raise GraderError(f"{url.host} stays too busy to answer; run the same command later to go on")

    def _request(self, method: str, url: httpx.URL, content: dict[str, Any]) -> httpx.Request:
        if not self._is_safe(url):
            raise GraderError(f"{self.root.host} points to {url.scheme}://{url.host}, which is not encrypted")
        content = dict(content)
        if content.pop("anonymous", False) or not self._is_own(url):
            return self._http.build_request(method, url, **content)
        if not self._token_field:
            content["headers"] = {"Authorization": f"Bearer {self._token}"}
        elif method == "POST":
            content["data"] = {**content.get("data", {}), self._token_field(url): self._token}
        return self._http.build_request(method, url, **content)

    def _is_own(self, url: httpx.URL) -> bool:
        return (url.scheme, url.host, url.port) == (self.root.scheme, self.root.host, self.root.port)

    def _is_safe(self, url: httpx.URL) -> bool:
        return url.scheme == "https" or (url.scheme == "http" and _is_loopback(url) and _is_loopback(self.root))


def _is_loopback(url: httpx.URL) -> bool:
    try:
        return url.host == "localhost" or ipaddress.ip_address(url.host).is_loopback
    except ValueError:
        return False


def _at_most(response: httpx.Response, limit: int) -> Iterator[bytes]:
    for chunk in response.iter_bytes():
        if (limit := limit - len(chunk)) < 0:
            raise GraderError(f"{response.url.host} sent far more than was expected")
        yield chunk
