"""The pages, in headless Chromium."""

import json
import os
import shutil
import threading
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from autograder import api
from autograder.common.files import read_tree, write_tree
from support import code_cell, table

HOSTILE = "</pre></script><script>document.title = 'ran'</script><img src=x onerror=\"document.title = 'ran'\">"
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('my figure')"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        if not (path or list(Path(playwright.chromium.executable_path).parent.glob("*")) or os.environ.get("CI")):
            pytest.skip("Chromium could not be installed")
        yield playwright.chromium.launch(executable_path=path or playwright.chromium.executable_path)


@pytest.fixture(scope="module")
def graded(small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    # The placeholder is left as it came, and the answer follows it.
    with_figure = small.document(middle='LANGUAGE = "fr"')
    with_figure["cells"].insert(-2, {"cell_type": "markdown", "source": "Parce que."})
    with_figure["cells"].insert(-2, code_cell(PLOT))
    spy = f"def triple(x):\n    print('printed', x)\n    raise ValueError(x)\nraise ValueError({HOSTILE!r})"
    files = {
        "Ada_1_assignsubmission_file/hw.ipynb": json.dumps(with_figure).encode(),
        "Bob <img src=x onerror=alert(1)>_2_assignsubmission_file/hw.ipynb": small.notebook(essay=HOSTILE, triple=spy),
        "Cy_3_assignsubmission_file/hw.ipynb": small.notebook(),
    }
    write_tree(folder / "in", files)
    api.grade(small.zip, folder / "in", folder / "out")
    return folder / "out"


@pytest.fixture
def server(graded, tmp_path):
    with api.marking_server(shutil.copytree(graded, tmp_path / "out")) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_feedback_holds_nothing_hidden(graded):
    pages = read_tree(graded / "feedback")
    text = b"".join(pages.values()).decode()
    assert len(pages) == 3
    assert "ValueError in cell 8, line 4" in text
    assert "Pas encore corrigée" in text
    assert "triple(2) == 6" in text
    for secret in ("86419729", "259259187", "TRIPLED", "distributes", "printed"):
        assert secret not in text


def test_students_html_never_runs(browser, graded):
    page = browser.new_page(bypass_csp=True)
    paths = list(graded.rglob("*.html"))
    assert len(paths) == 5
    for path in paths:
        page.goto(path.as_uri())
        assert page.title() != "ran"
        assert page.locator("script, img, link").count() == 0
    page.goto((graded / "report.html").as_uri())
    page.get_by_role("link", name="code").first.click()
    expect(page.locator(".output_stderr")).to_contain_text(HOSTILE)


def test_marking_by_keyboard(browser, server):
    page = browser.new_page(bypass_csp=False)
    page.goto(server.url)
    expect(page.locator("#answer")).to_contain_text("my figure")
    expect(page.locator("#answer p")).to_have_text("Parce que.")
    expect(page.locator("#model")).to_contain_text("distributes")
    assert page.locator("#answer img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
    page.keyboard.type("2,5")
    page.keyboard.press("Tab")
    page.keyboard.type("Clear enough")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#answer")).to_have_text(HOSTILE)
    expect(page.locator("#reusable")).to_contain_text("Clear enough")
    page.keyboard.press("Alt+1")
    page.keyboard.type("9\n")
    expect(page.locator("#state")).to_contain_text("0 to 3")
    page.keyboard.press("Backspace")
    page.keyboard.type("1\n0")
    expect(page.locator("#progress")).to_have_text("3 of 3 marked")
    expect(page.locator("#answer")).to_contain_text("No answer was found")

    page.check("#anonymous")
    expect(page.locator("#list")).not_to_contain_text("Ada")
    page.uncheck("#anonymous")
    page.select_option("#question", "second")
    expect(page.locator("#maximum")).to_have_text("/ 2")
    page.locator("#list button").nth(1).click()
    page.keyboard.type("2\n")
    expect(page.locator("#state")).to_contain_text("needs a reason")
    page.fill("#reason", "Agreed in office hours")
    expect(page.locator("#state")).to_have_text("Saved")
    assert page.title() != "ran"

    server.shutdown()
    server.server_close()
    rows = list(table(server.folder).values())[1:]
    assert [(row["total_points_earned"], row["notes"]) for row in rows] == [
        ("9.5", ""),
        ("8.0", "overridden: second"),
        ("7.0", ""),
    ]
    feedback = next((server.folder / "feedback").glob("Bob*")).read_text()
    assert "Clear enough" in feedback
    assert "office hours" not in feedback


@pytest.mark.parametrize(("token", "host"), [("", "127.0.0.1"), ("wrong", "127.0.0.1"), (None, "elsewhere.example")])
@pytest.mark.parametrize(("path", "body"), [("", None), ("api/question?name=essay", None), ("api/mark", b"{}")])
def test_marking_needs_the_token_on_loopback(server, token, host, path, body):
    assert server.server_address[0] == "127.0.0.1"
    headers = {"X-Token": server.token if token is None else token, "Host": host}
    request = urllib.request.Request(f"http://127.0.0.1:{server.server_port}/{path}", body, headers)
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
