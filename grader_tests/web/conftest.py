import base64
import io
import json
import os
import shutil
import threading
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from autograder import api
from autograder.common.files import write_tree
from staff import HOSTILE
from support import code_cell

PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('my figure')"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        if not (path or list(Path(playwright.chromium.executable_path).parent.glob("*")) or os.environ.get("CI")):
            pytest.skip("Chromium could not be installed")
        yield playwright.chromium.launch(executable_path=path or playwright.chromium.executable_path)


@pytest.fixture(scope="session")
def graded(small, tmp_path_factory):
    """Two blank essays, two identical ones, two others, and a hand-in with no notebook."""
    folder, image = tmp_path_factory.mktemp("pages"), io.BytesIO()
    Image.new("RGB", (30, 20)).save(image, "png")
    # The placeholder is left as it came, and the answer follows it.
    rich = small.document(middle='LANGUAGE = "fr"')
    text = "Émile Côté : **parce que** $x^2$ ![](attachment:a.png) ![](Cote-figure.png)"
    attachments = {"a.png": {"image/png": base64.b64encode(image.getvalue()).decode()}}
    rich["cells"].insert(-2, {"cell_type": "markdown", "source": text, "attachments": attachments})
    rich["cells"].insert(-2, code_cell(PLOT))
    spy = f"def triple(x):\n    print('printed', x)\n    raise ValueError(x)\nraise ValueError({HOSTILE!r})"
    files = {
        "Émile Côté_1_assignsubmission_file/hw.ipynb": json.dumps(rich).encode(),
        "Émile Côté_1_assignsubmission_file/Cote-figure.png": image.getvalue(),
        "Émile Côté_1_assignsubmission_file/tools.py": "# by Émile\ndef helper(): ...\n".encode(),
        "Bob <img src=x onerror=alert(1)>_2_assignsubmission_file/hw.ipynb": small.notebook(essay=HOSTILE, triple=spy),
        "Li Wei_3_assignsubmission_file/hw.ipynb": small.notebook(),
        "Li Wei_4_assignsubmission_file/hw.ipynb": small.notebook(end="1"),
        "Fay Dunn_5_assignsubmission_file/hw.ipynb": small.notebook(essay="It adds up."),
        "Zed Okafor_6_assignsubmission_file/hw.ipynb": small.notebook(essay="It  adds up.\n"),
        "Dora Quist_7_assignsubmission_file/DoraQ essay.pdf": b"%PDF",
    }
    write_tree(folder / "in", files)
    api.grade(small.zip, folder / "in", folder / "out")
    return folder / "out"


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "out")


@pytest.fixture
def serve(out):
    """Starts a server for Ann, with a link for Ben."""
    servers = []

    def start(**options):
        servers.append(api.marking_server(out, name="Ann", invite=["Ben"], **options))
        threading.Thread(target=servers[-1].serve_forever).start()
        return servers[-1]

    yield start
    for server in servers:
        server.server_close()
    assert not list(out.glob("*.log"))


@pytest.fixture
def tab(browser):
    """Opens an address in a browser of its own, and fails the test if a script does."""
    contexts, faults = [], []

    def open_tab(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: faults.append(dialog.message) if dialog.type == "alert" else dialog.accept())
        page.goto(url)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults
