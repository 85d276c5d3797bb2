"""The staff application's server, without a browser."""

import re
from urllib.parse import quote

import httpx

from autograder import api
from autograder.common.files import write_tree
from autograder.model.diagnosis import Diagnosis
from autograder.web.app import create_app
from classroom import typed
from staff import BOB, DORA, EMILE, FAY, LI, WEI, ZED, Client, change_result, history, key, points, rows, wait_until

DEADLINE = '# As agreed\ntimezone = "America/Toronto"\ndue = 2026-10-05T23:59:00\npercent_per_day = 10\n'


def names(page):
    return [each.text.strip() for each in page.select("tbody th")]


def test_every_route_needs_a_token_and_our_own_site(serve, out):
    server = serve()
    ann, root = Client(server.url), f"http://127.0.0.1:{server.server_port}"
    assert server.server_address[0] == "127.0.0.1"
    rules = list(create_app(None).url_map.iter_rules())
    assert len(rules) > 30
    with httpx.Client(trust_env=False) as stranger:
        for rule in rules:
            method, path = "POST" if "POST" in rule.methods else "GET", rule.rule.replace("<path:filename>", "main.js")
            for prefix in ("", "/t/wrong"):
                assert stranger.request(method, root + prefix + path).status_code == 403
            foreign = {"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}, {"Origin": "null"}
            for headers in (*foreign, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}):
                assert ann.request(method, path.lstrip("/"), headers=headers).status_code == 403
    followed = ann.get("overview", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert followed.status_code == 200
    assert "script-src 'self';" in followed.headers["Content-Security-Policy"]
    assert server.url.partition("=")[2].encode() not in (out / "gradebook.sqlite").read_bytes()
    assert next(out.glob(".marking-key*")).stat().st_mode & 0o077 == 0


def test_a_proxys_address_is_accepted_once_given(serve):
    server = serve(public_url="https://hub.example/user/ann/proxy/{port}/")
    assert server.url.startswith(f"https://hub.example/user/ann/proxy/{server.server_port}/?token=")
    ann = Client(f"http://127.0.0.1:{server.server_port}/?{server.url.partition('?')[2]}")
    headers = {"Host": "hub.example", "Origin": "https://hub.example"}
    assert ann.post("api/leave", headers=headers).status_code == 200


def test_links_shares_and_means(serve, out):
    server = serve()
    ann, ben = Client(server.url), Client(server.links["Ben"])
    assert server.url.partition("=")[2] not in ben.get("team").text
    assert ben.call("invite", name="Eve").status_code == 403
    assert ann.call("invite", name=" ben ").status_code == 400
    for client, name in ((ann, "Ann"), (ben, "Ben")):
        client.call("share", question="essay", name=name, takes=True).raise_for_status()
    for client, given in ((ben, 1), (ann, 3)):
        for turn in range(2):
            client.mark(client.answer(move="unmarked")["key"], f"{given}{turn}", points=given).raise_for_status()
        assert ("Your share is done" if client is ben else "Every answer") in client.answer(move="unmarked")["parts"][
            "answer"
        ]
    assert len(points(out)) == 6
    ann.mark(key(out, LI), "blanks", points=0)
    means = [" ".join(row.select("td")[1].text.split()) for row in ann.page("team").select("table.even tr")[1:]]
    assert means == ["3 / 3", "1 / 3"]
    ann.call("withdraw", name="Ben").raise_for_status()
    assert ben.get("overview").status_code == 403


def test_a_groups_mark_is_whole_or_nothing_and_can_be_undone(serve, out):
    server = serve()
    ann, ben = Client(server.url), Client(server.links["Ben"])
    pair = ann.answer(key=key(out, FAY))["members"]
    ben.call("split", question="essay", key=key(out, ZED), how="one")
    ben.mark(key(out, ZED), "b", points=1)
    assert ann.call("save", action="a", question="essay", members=pair, mark={"points": 3}).status_code == 409
    assert points(out) == {ZED: 1}
    ben.call("split", question="essay", key=key(out, ZED), how="rejoin")
    assert len(ann.answer(key=key(out, FAY))["members"]) == 1  # their marks differ

    first, second = (ann.mark(key(out, LI), f"a{given}", points=given).json() for given in (1, 2))
    assert ann.call("undo", **first).status_code == 409
    for change, left in ((second, {LI: 1, WEI: 1}), (first, {})):
        ann.call("undo", **change).raise_for_status()
        assert points(out) == {ZED: 1, **left}
    restore = ann.page(f"student?key={key(out, LI)}").select("form[action='api/restore']")[1]
    ben.submit(restore).raise_for_status()
    assert history(out, LI) == [("Ann", 1), ("Ann", 2), ("Ann", 1), ("Ann", None), ("Ben", 2)]
    for mark in ({"points": 4}, {"points": "many"}, {"items": ["none"]}, {"adjustment": 9}, {"comment": "x" * 30_000}):
        assert ann.mark(key(out, BOB), "bad", **mark).status_code == 400
    assert not history(out, BOB)


def test_the_list_and_the_overviews_links(serve, out):
    change_result(out, BOB, diagnoses={"second": Diagnosis("no return", "triple")})
    ann = Client(serve().url)
    assert [name[:10] for name in names(ann.page("students"))] == [
        *("Bob <img s", "Dora Quist", "Émile Côté", "Fay Dunn", "Li Wei (3)", "Li Wei (4)", "Zed Okafor")
    ]
    assert names(ann.page("students?search=COTE+emi")) == ["Émile Côté"]
    assert names(ann.page("students?show=no+work")) == ["Dora Quist"]
    assert [name[:3] for name in names(ann.page("students?sort=total&reverse=yes"))[-2:]] == ["Bob", "Dor"]
    overview = ann.page("overview")
    for bar in overview.select(".chart a"):
        assert len(names(ann.page(bar["href"]))) == int(bar.text.strip() or 0)
    failed = [each["href"] for each in overview.select("a.rate") if each.text != "100%"]
    mistakes = [each["href"] for each in overview.select("a[href*='mistake=']")]
    assert failed and mistakes
    for address in (*failed, *mistakes):
        assert [name[:3] for name in names(ann.page(address))] == ["Bob"]


def test_hidden_names_appear_on_no_page(serve, out):
    (out / "deadline.toml").write_text(DEADLINE + '[extensions]\n"Nobody Quist" = 2026-10-06T10:00:00\n')
    ben = Client(serve(anonymous=True).links["Ben"])
    ben.call("preferences", hides_names="on", language="fr")
    ben.mark(key(out, EMILE), "a", points=1)
    ben.mark(key(out, BOB), "b", "second", points=1, reason="Bob asked")
    texts = [
        str(ben.answer(question, key=key(out, each))) for each in (EMILE, FAY, DORA) for question in ("essay", "first")
    ]
    texts.append(ben.call("notebook", question="essay", tab="", key=key(out, EMILE)).text)
    seen, waiting = set(), {"overview", "handled", "students?search=Côté"}
    while waiting:
        seen.add(address := waiting.pop())
        page = ben.page(address)
        texts.append(str(page) if "search=" not in address else str(page.table))
        found = {each.get("href") or each["src"] for each in page.select("a[href], iframe")}
        waiting |= {
            each.partition("#")[0] for each in found if not re.match(r"#|mark\?|students\?.*(sort|search)", each)
        } - seen
    assert len(seen) > 30
    assert not re.findall(
        r"(?i)[eé]mile|c[oô]t[eé]\b|\bbob\b|\bwei\b|dunn|okafor|dora|quist|assignsubmission", " ".join(texts)
    )


def test_a_students_page_answers_a_regrade_request(serve, out, small, graded):
    ann, emile = Client(serve().url), key(out, EMILE)
    page = ann.page(f"student?key={emile}")
    assert all(text in page.text for text in ("def double", "def helper", "my figure", "Passed"))
    assert "ValueError" in ann.page(f"student?key={key(out, BOB)}").select_one(".tests .fault").text
    remark = page.select_one("form[action='api/remark']")
    ann.submit(remark, text="Well <b>done</b>").raise_for_status()
    assert ann.submit(remark, text="From an older page").status_code == 409
    assert "Well <b>done</b>" in ann.page(page.iframe["src"]).text

    ann.mark(key(out, FAY), "a", points=2)
    later = {"Fay Dunn_5_assignsubmission_file/hw.ipynb": small.notebook(essay="On second thoughts.", triple="")}
    write_tree(out.parent / "later", later)
    api.grade(small.zip, out.parent / "later", out)
    changed = ann.answer(key=key(out, FAY))
    assert changed["stale"] and "On second thoughts" in changed["parts"]["answer"]
    attempts = ann.page(f"student?key={key(out, FAY)}").select_one("form[action='api/attempt']")
    for choice, total in (("1", 9), ("-1", 7)):
        ann.submit(attempts, attempt=choice).raise_for_status()
        assert rows(out)[FAY].total == total
    ann.submit(attempts, attempt="0").raise_for_status()
    assert FAY not in rows(out)
    assert "Left out of the table" in ann.page(f"student?key={attempts.input['value']}").text
    assert "Fay Dunn" in ann.page("history").text


def test_rules_are_edited_in_their_files(serve, out):
    (out / "deadline.toml").write_text(DEADLINE + '[submitted]\n"3" = 2026-10-06T09:00:00\n"4" = 2026-10-06T09:00:00\n')
    (out / "scoring.toml").write_text("# Ask the instructor first\n")
    ann = Client(serve().url)
    ann.call("extension", key=key(out, WEI), until="2026-10-07T23:59").raise_for_status()
    assert (rows(out)[LI].penalty, rows(out)[WEI].penalty) == (1, 0)
    assert ann.call("extension", key=key(out, WEI), until="soon").status_code == 400
    ann.call("scoring", question="third", rule="drop").raise_for_status()
    assert ann.page("rules").select_one("#maximum").text == "6 pt"
    assert "# As agreed" in (out / "deadline.toml").read_text()
    assert "# Ask the instructor" in (out / "scoring.toml").read_text()
    wait_until(lambda: "dropped" in (out / "final_grades.csv").read_text())  # with the server still running

    good = (out / "scoring.toml").read_text()
    members = ann.answer(key=key(out, BOB))["members"]
    (out / "scoring.toml").write_text("drop = [third]")
    assert "scoring.toml" in ann.get("overview").text
    saving = {"action": "a", "question": "essay", "members": members, "mark": {"points": 1}}
    assert ann.call("save", **saving).status_code == 503  # so the browser keeps it, and tries again
    (out / "scoring.toml").write_text(good)
    assert ann.call("save", **saving).status_code == 200


def test_similar_work(serve, out, small):
    ann = Client(serve().url)
    assert "not been compared" in ann.page("similar").text
    ann.call("compare").raise_for_status()
    assert "Nothing stands out" in ann.page("similar").text
    essay = (
        "Tripling stretches evry quantity alike, so a basket of marbles grows exactly as its separate heaps would. " * 2
    )
    code = "def triple(x):\n    # pile it up thrice, lke my grandmother did\n    heap = [x for _ in 'abc']\n    return sum(heap)"
    copies = {
        f"{who}_assignsubmission_file/hw.ipynb": small.notebook(essay=essay + who[0], triple=code)
        for who in ("Gus_8", "Hal_9")
    }
    write_tree(out.parent / "copies", copies)
    api.grade(small.zip, out.parent / "copies", out)
    ann.call("compare").raise_for_status()
    link = ann.page("similar").select_one("section a")
    assert link.text == "Gus and Hal"
    pair = ann.page(link["href"])
    assert any("grandmother" in each.text for each in pair.select("mark"))
    assert "No other of the 8 submissions" in pair.text
    ann.submit(pair.select_one("form[action='api/review']"), text="Lab partners", dismiss="true").raise_for_status()
    ann.call("compare")
    page = ann.page("similar")
    assert "Nothing else stands out" in page.text and "Lab partners" in page.select("details")[-1].text
    assert ann.get(f"pair?pair={quote('no such')}").status_code == 404


def test_a_slip_in_the_table_is_shown_until_it_is_put_right(serve, out):
    table = out / "final_grades.csv"
    right = table.read_text()
    table.write_text(typed(right, rows(out)[FAY].submission.file, "essay", "two"))
    client = Client(serve(say=lambda _: None).url)
    wait_until(lambda: client.page("overview").select("#unpublished p"))
    assert "'two' is not a mark" in client.page("overview").select_one("#unpublished p").text
    table.write_text(right)
    wait_until(lambda: not client.page("overview").select("#unpublished p"))
