"""Where the token may go, and what happens when a site does not answer. No request here leaves the process."""

import httpx
import pytest

from autograder import api
from autograder.cli.main import main
from autograder.common.errors import GraderError, InputError
from autograder.lms.client import Client

ROOT = "https://lms.example"


@pytest.fixture(autouse=True)
def network(monkeypatch):
    def handle(_, request):
        request.read()
        handle.requests.append(request)
        reply = handle.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return reply

    handle.requests, handle.replies = [], []
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", handle)
    monkeypatch.setattr("autograder.lms.client.sleep", lambda seconds: None)
    return handle


def redirect(location):
    return httpx.Response(307, headers={"location": location})


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://lms.example/mod/assign/view.php?id=1", "must start with https"),
        ("http://127.0.0.1.example/courses/1/assignments/2", "must start with https"),
        ("lms.example/courses/1/assignments/2", "must start with https"),
        ("https://me:word@lms.example/courses/1/assignments/2", "leave the name and password out"),
        ("https://lms.example/course/view.php?id=1", "not the address of an assignment's page"),
    ],
)
def test_unfit_address_is_refused_before_the_token_is_asked_for(tmp_path, url, cause):
    with pytest.raises(InputError, match=cause):
        api.pull(url, tmp_path, token=pytest.fail)


def test_missing_token_names_its_variable(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv(api.TOKEN_VARIABLE, raising=False)
    assert main(["pull", f"{ROOT}/courses/1/assignments/2", "-o", str(tmp_path)]) == 2
    assert "set AUTOGRADER_TOKEN" in capsys.readouterr().err


@pytest.mark.parametrize("field", [None, lambda url: "wstoken"])
@pytest.mark.parametrize("elsewhere", ["https://files.example/x", "https://lms.example:8443/x"])
def test_token_does_not_follow_a_redirect_or_a_link_to_another_host(network, field, elsewhere):
    network.replies = [redirect(elsewhere), httpx.Response(200), httpx.Response(200)]
    client = Client(ROOT, lambda: " secret\n", field)
    client.call("POST", "api", data={"a": 1})
    client.call("POST", elsewhere, data={"a": 1})
    assert ["secret" in f"{each.headers.raw} {each.content}" for each in network.requests] == [True, False, False]
    assert not any("secret" in str(each.url) for each in network.requests)


@pytest.mark.parametrize("elsewhere", ["http://lms.example/x", "http://localhost/x"])
def test_site_cannot_lead_to_an_unencrypted_address(network, elsewhere):
    network.replies = [redirect(elsewhere)]
    with pytest.raises(GraderError, match="not encrypted"):
        Client(ROOT, lambda: "secret").call("GET", "api")
    assert len(network.requests) == 1


def test_request_that_timed_out_is_repeated_only_if_that_is_harmless(network):
    client = Client(ROOT, lambda: "secret")
    network.replies = [httpx.ReadTimeout(""), httpx.Response(200), httpx.ReadTimeout(""), httpx.Response(200)]
    assert client.call("GET", "api").is_success
    with pytest.raises(GraderError, match="it took too long"):
        client.call("PUT", "api", is_repeatable=False)
    assert len(network.replies) == 1


@pytest.mark.parametrize("page", ["mod/assign/view.php?id=1", "courses/1/assignments/2"])
def test_sign_in_page_in_place_of_an_answer_is_named(network, tmp_path, page):
    network.replies = [httpx.Response(200, text="<html>Sign in</html>")]
    with pytest.raises(GraderError, match="did not answer as an LMS does"):
        api.pull(f"{ROOT}/{page}", tmp_path, token="secret")
