"""The pages that are written to OUT, in headless Chromium."""

from playwright.sync_api import expect

from autograder.common.files import read_tree
from staff import HOSTILE


def test_feedback_holds_nothing_hidden(graded):
    pages = read_tree(graded / "feedback")
    text = b"".join(pages.values()).decode()
    assert len(pages) == 7
    assert "ValueError" in text
    assert "Pas encore corrigée" in text
    assert "triple(2) == 6" in text
    for secret in ("86419729", "259259187", "TRIPLED", "distributes", "printed"):
        assert secret not in text


def test_students_html_never_runs(browser, graded):
    page = browser.new_page(bypass_csp=True)
    paths = list(graded.rglob("*.html"))
    assert len(paths) >= 8
    for path in paths:
        page.goto(path.as_uri())
        assert page.title() != "ran"
        assert page.locator("script, img, link").count() == 0
    page.goto(next(graded.glob("feedback/Bob*")).as_uri())
    expect(page.locator("main")).to_contain_text(HOSTILE)
