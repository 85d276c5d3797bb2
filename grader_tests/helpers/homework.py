"""Model-written hand-ins for a pandas homework in doctest format (courses/rent.txt), each told as edits of the handout."""

from dataclasses import replace

from autograder.model.work import Cell

SET_UP = 'import numpy as np\nimport pandas as pd\n\nflats = pd.read_csv("data/rent.csv")'
RIGHT = {
    "prices": 'flats["price"] = flats["price"].str.strip("$").astype(float)',
    "known": "known = flats.dropna()",
    "means": 'means = known.groupby("district")["price"].mean()',
    "room": "def per_room(price, rooms):\n    return int(np.round(price / rooms)), rooms",
    "lease": "class Lease:\n    def __init__(self, price, tenants):\n        self.price, self.tenants = price, tenants\n"
    "    def share(self):\n        return per_room(self.price, self.tenants)[0]",
    "year": "yearly = 12 * Lease(1200, 2).share()",
}
FULL = dict.fromkeys(RIGHT, 2)


def answered(handout, edits):
    """Right answers, but for the edits.

    A question's name or `setup` gives that cell's code, or a list of cells. `below NAME` adds cells under a check, and
    `end` at the end. RIGHT stands for the cell's right code and STUB for the handout's; a cell that starts with TEXT is
    a text cell.
    """
    cells, stubs = [], {}

    def written(key, name, model):
        texts = edits.get(key, ["RIGHT"] if key == name else [])
        for at, text in enumerate([texts] if isinstance(texts, str) else texts):
            text = text.replace("RIGHT", RIGHT.get(name, SET_UP)).replace("STUB", stubs.get(name, "")).strip("\n")
            cell = model if at == 0 else Cell("code", "")
            yield replace(cell, source=text.removeprefix("TEXT "), kind="markdown" if text[:5] == "TEXT " else "code")

    for cell, following in zip(handout.cells, [*handout.cells[1:], Cell("code", "")], strict=True):
        name = "setup" if cell.source == SET_UP else _checked(following)
        stubs[name] = cell.source
        cells += written(name, name, cell) if name else [cell]
        if name := _checked(cell):
            cells += written(f"below {name}", name, Cell("code", ""))
    return replace(handout, cells=[*cells, *written("end", "", Cell("code", ""))])


def _checked(cell):
    return next((name for name in RIGHT if cell.source == f'grader.check("{name}")'), "")
