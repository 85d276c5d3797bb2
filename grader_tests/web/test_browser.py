"""The staff application, in headless Chromium."""

import signal
import subprocess

import pytest
from playwright.sync_api import expect

from autograder.model.result import Hold
from autograder.model.second_chance import SecondChance
from staff import BOB, EMILE, FAY, LI, WEI, ZED, change_result, history, key, points, proxy, rows, wait_until
from support import COMMAND, table


def go(page, address):
    page.goto(f"{page.url.partition('?')[0].rpartition('/')[0]}/{address}")


def open_answer(page, out, student, question="essay"):
    go(page, f"mark?question={question}&key={key(out, student)}")
    expect(page.get_by_label("Points").first).to_be_focused()


def test_marking_by_keyboard(tab, serve, out):
    server = serve()
    page = tab(server.url)
    keys, state = page.keyboard, page.locator("#state")
    expect(page.locator("#who")).to_have_text("2 blank answers")
    expect(page.locator(".guide")).to_contain_text("distributes")
    for slip in ("3,5", "10", "1,2,3", "-1", "2/4"):
        keys.type(f"{slip}\n")
        expect(state).to_have_text("Not saved: give 0 to 3 points.")
    assert not history(out, LI)
    keys.type("0\n1\n1\n1\n")  # faster than the answers come
    expect(page.locator("#answer")).to_contain_text("Every answer to this question is marked.")
    assert points(out) == {LI: 0, WEI: 0, FAY: 1, ZED: 1, EMILE: 1, BOB: 1}
    assert page.title() != "ran"

    open_answer(page, out, EMILE)
    expect(page.locator("#answer strong")).to_have_text("parce que")
    expect(page.locator("#answer msup")).to_be_visible()
    expect(page.locator("#answer .output pre")).to_contain_text("my figure")
    widths = page.locator("#answer img").evaluate_all(
        "all => Promise.all(all.map(i => i.decode().then(() => i.naturalWidth)))"
    )
    assert widths[:2] == [30, 30] and widths[2] > 100
    keys.press("n")
    expect(page.locator("#notebook")).to_contain_text("def triple")
    keys.press("n")
    keys.type("2,5")
    keys.press("Tab")
    keys.type("Clear enough")
    page.reload()
    expect(page.get_by_label("Comment to the student")).to_have_value("Clear enough")
    assert points(out)[EMILE] == 1
    go(page, "overview")
    page.locator("#outbox").get_by_role("link", name="Open this answer").click()
    expect(state).to_have_text("Not saved yet: press Enter.")
    keys.press("Enter")
    expect(page.locator("#mark")).to_be_hidden()
    expect(page.locator("#outbox")).to_be_empty()

    open_answer(page, out, ZED)
    keys.press("s")
    expect(page.locator("#who")).to_have_text("Zed Okafor")
    keys.press("Alt+1")
    keys.type("3\n")
    expect(page.locator("#mark")).to_be_hidden()
    assert (points(out)[FAY], points(out)[ZED], rows(out)[ZED].entry.mark("essay").comment) == (1, 3, "Clear enough")
    keys.press("Control+z")
    expect(page.get_by_label("Points").first).to_have_value("1")

    open_answer(page, out, BOB, "second")
    keys.type("2\n")
    expect(state).to_contain_text("needs a reason")
    keys.type("Agreed in office hours\n")
    expect(page.locator("#who")).to_have_text("Émile Côté")
    server.server_close()
    totals = {row["student"][:3]: row["total_points_earned"] for row in table(out).values()}
    assert (totals["Émi"], totals["Bob"], totals["Zed"]) == ("9.5", "8.0", "8.0")
    assert "Clear enough" in next((out / "feedback").glob("*mile*")).read_text()
    assert "office hours" not in next((out / "feedback").glob("Bob*")).read_text()


def test_a_rubric_is_written_on_the_way_and_rescores(tab, serve, out):
    page = tab(serve().url)
    keys, total, items = page.keyboard, page.get_by_label("Points").first, page.locator(".items li")
    open_answer(page, out, FAY)
    for count, (worth, text) in enumerate([("-1", "No example"), ("-0,5", "Vague")], 1):
        keys.type(f"r{worth}")
        keys.press("Tab")
        keys.type(f"{text}\n")
        expect(items).to_have_count(count)
    keys.type("ab")
    expect(total).to_have_value("1.5")
    keys.type("+0.25")
    expect(total).to_have_value("1.75")
    keys.press("Enter")
    expect(page.locator("#done")).to_have_text("2 of 6 marked")
    page.get_by_role("button", name="Edit: No example").click()
    keys.press("Control+a")
    keys.type("-2\n")
    expect(items.first).to_contain_text("−2")
    assert points(out) == {FAY: 0.75, ZED: 0.75}
    page.get_by_role("button", name="Edit: No example").click()
    page.get_by_role("button", name="Remove from every answer").click()
    expect(items).to_have_count(1)
    expect(items.locator("kbd")).to_have_text("B")
    assert points(out) == {FAY: 2.75, ZED: 2.75}
    page.get_by_role("link", name="2 answers have: Vague").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody")).to_contain_text("Fay Dunn and 1 other")


def test_two_markers_at_once(tab, serve, out):
    server = serve()
    ann = tab(server.url)
    expect(ann.locator("#who")).to_have_text("2 blank answers")
    ben = tab(server.links["Ben"])
    expect(ben.locator("#mark")).to_be_visible()
    expect(ben.locator("#who")).not_to_have_text("2 blank answers")
    for student, choice, counted in ((EMILE, "Keep theirs", [("Ann", 3)]), (BOB, "Use mine", [("Ann", 3), ("Ben", 1)])):
        open_answer(ann, out, student)
        open_answer(ben, out, student)
        expect(ben.locator("#company")).to_have_text("Ann also has this answer open.")
        ben.keyboard.type("1")
        ann.keyboard.type("3\n")
        expect(ann.locator("#done")).to_have_text(f"{len(counted)} of 6 marked")
        ben.reload()  # what he had begun is still against the older mark
        expect(ben.get_by_label("Points").first).to_have_value("1")
        ben.keyboard.press("Enter")
        expect(ben.locator("#outbox")).to_contain_text(
            "Ann marked this answer to essay in the meantime. Theirs: 3 / 3. Yours: 1 / 3."
        )
        assert history(out, student) == [("Ann", 3)]
        ben.get_by_role("button", name=choice).click()
        expect(ben.locator("#state")).to_contain_text(f"Saved by {counted[-1][0]}")
        expect(ben.get_by_label("Points").first).to_have_value(str(counted[-1][1]))
        assert history(out, student) == counted


def test_marks_outlive_the_server_and_a_lost_reply(tab, out):
    def start():
        process = subprocess.Popen([*COMMAND, "mark", out, "--name", "Ann"], stdout=subprocess.PIPE, text=True)
        processes.append(process)
        return process, process.stdout.readline().split()[-1]

    processes = []
    try:
        first, link = start()
        page = tab(link)
        expect(page.locator("#who")).to_have_text("2 blank answers")
        page.get_by_label("Comment to the student").fill("Nothing here")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#who")).not_to_have_text("2 blank answers")
        open_answer(page, out, EMILE)
        first.kill()
        first.wait()
        wait_until(lambda: "Nothing here" in next((out / "feedback").glob("Li*")).read_text())
        page.keyboard.type("1\n")
        expect(page.locator("#outbox")).to_contain_text("1 mark is not saved yet")
        expect(page.locator("#state")).to_contain_text("Not saved")
        page.keyboard.press("Control+a")
        page.keyboard.type("2\n")
        expect(page.locator("#outbox")).to_contain_text("2 marks are not saved yet")
        page.goto("about:blank")

        second, link_again = start()
        assert link_again == link
        page.route("**/api/save", lambda route: (route.fetch(), route.abort()), times=1)
        page.goto(link)
        open_answer(page, out, EMILE)
        expect(page.locator("#state")).to_contain_text("Saved by Ann")
        assert history(out, EMILE) == [("Ann", 1), ("Ann", 2)]

        page.get_by_label("Comment to the student").fill("Last words")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#who")).not_to_have_text("Émile Côté")
        second.stdout.close()  # as when the terminal is closed
        second.send_signal(signal.SIGHUP)
        second.wait(60)
        assert "Last words" in next((out / "feedback").glob("*mile*")).read_text()
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_queue_takes_one_key(tab, serve, out):
    lost = {"first": 1, "second": 2, "third": 0}
    for student in (LI, WEI, FAY):
        change_result(out, student, scores=lost, holds=[Hold("third", "disagreement", 4)])
    change_result(
        out, ZED, scores=lost, proposals=[SecondChance("near name", {"third": 3}, 9, 1, "totl = 10", "total")]
    )
    page = tab(serve().url)
    go(page, "queue")
    held = page.locator("section", has_text="Held test")
    expect(held.locator("pre").first).to_contain_text("rows.sum()")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("r")
    expect(held.locator(".case")).to_have_count(2)
    page.keyboard.press("Shift+A")
    expect(held).to_have_count(0)
    page.locator(".case", has_text="totl = 10").focus()
    page.keyboard.press("a")
    expect(page.get_by_role("link", name="4 handled")).to_be_visible()
    assert [rows(out)[each].points["third"] for each in (FAY, LI, WEI, ZED)] == [0, 4, 4, 3]
    go(page, "history")
    page.locator("tr", has_text="and 1 other").get_by_role("button", name="Undo").click()
    expect(page.locator("tbody tr").first).to_contain_text("Opened again")
    assert [rows(out)[each].points["third"] for each in (FAY, LI, WEI, ZED)] == [0, None, None, 3]


@pytest.mark.parametrize("strips", [True, False])
def test_behind_a_proxy_in_french_in_a_narrow_window(tab, serve, out, strips):
    server = serve()
    with proxy(server.server_port, "/user/ann/proxy/8000", strips=strips) as address:
        page = tab(f"{address}?{server.url.partition('?')[2]}", locale="fr-CA", viewport={"width": 640, "height": 700})
        expect(page.locator("#who")).to_have_text("2 réponses vides")
        for part in (".guide", "#who", "[name=points] >> nth=0"):
            expect(page.locator(part)).to_be_in_viewport()
        page.keyboard.type("0,5\n")
        expect(page.locator("#done")).to_have_text("Corrigées : 2 sur 6")
        assert points(out) == {LI: 0.5, WEI: 0.5}
        with page.expect_navigation():
            page.get_by_label("Masquer les noms").check()
        go(page, f"student?key={key(out, EMILE)}")
        expect(page.locator("h1").first).to_contain_text("Copie")
        expect(page.frame_locator("iframe").locator("body")).to_contain_text("Pas encore corrigée")
        for name in page.locator("#sections a").evaluate_all("all => all.map(a => a.getAttribute('href'))") * strips:
            go(page, name)
            assert page.evaluate("document.documentElement.scrollWidth") <= 640, name
            unnamed = "all => all.filter(e => !e.labels?.length && !e.ariaLabel && !e.textContent.trim()).length"
            assert page.locator("input:not([type=hidden]), select, textarea, button, a").evaluate_all(unnamed) == 0, (
                name
            )
        page.close()
