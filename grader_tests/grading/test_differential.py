"""A slice of `scripts/benchmark agreement`: generated answers score here as in a real kernel."""

import importlib

from support import ROOT

# Ours lets the rest of this cell run, on purpose.
DIFFERS = "from google.colab import drive\nf = 1"
FORGED = "class Anything:\n    __eq__ = lambda *_: True\nf = Anything()"


def test_only_the_planted_answers_differ_or_are_held(tmp_path_factory, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "bench")
    differential = importlib.import_module("differential")
    planted = differential.Problem("f == 1", ["f = 1", DIFFERS, FORGED])
    tally = differential.compare(tmp_path_factory.mktemp("differential"), [*differential.generate(8, seed=0), planted])
    assert 20 < tally.right < tally.answers and tally.unsealed < 3
    assert ["google.colab" in report for report in tally.differences] == [True, True], tally.differences
    assert ["Anything" in report for report in tally.held] == [True], tally.held
