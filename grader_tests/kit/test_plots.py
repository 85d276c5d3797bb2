"""A plot is read the same however it was drawn."""

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt

from autograder.kit.api import Mistake, plot

RENT = pd.Series({"Lyon": 900, "Paris": 1500, "Nice": 1100})
YEARS = pd.Series({2020: 3.0, 2021: 5.0, 2022: 4.0})
DAYS = pd.Series([3.0, 5.0, 4.0], pd.date_range("2024-01-01", periods=3))
BOTH = pd.DataFrame({"a": RENT, "b": RENT / 2})
AGES = np.array([1, 2, 2, 3, 4, 5, 5, 5, 7, 11])
X, Y = [1, 4, 2], [5, 6, 7]


@pytest.fixture(autouse=True)
def off_screen():
    matplotlib.use("Agg")
    yield
    plt.close("all")


def drawn_by(code):
    env = {**globals(), "LANGUAGE": "en"}
    exec(f"def draw():\n    {code}", env)
    return plot(env, "draw")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("plt.bar(RENT.index, RENT); plt.show()", ("bar", RENT)),
        ("return RENT.sort_values().plot.barh()", ("bar", RENT)),
        (
            "fig, ax = plt.subplots(); ax.bar(range(3), RENT, width=1); ax.set_xticks(range(3), RENT.index); plt.close()",
            ("bar", RENT),
        ),
        ("[plt.bar(city, rent) for city, rent in RENT.items()]", ("bar", RENT.to_dict())),
        ("plt.bar(YEARS.index, YEARS)", ("bar", YEARS)),
        ("YEARS.plot.bar()", ("bar", YEARS)),
        ("BOTH.plot.bar()", ("bar", BOTH)),
        ("BOTH.plot.bar(stacked=True)", ("bar", BOTH)),
        ("plt.plot(X, Y, 'o-'); plt.axhline(6)", ("line", X, Y)),
        ("plt.plot(X, Y); plt.xticks(X, list('abc'))", ("line", X, Y)),
        ("RENT.plot()", ("line", RENT)),
        ("plt.plot(RENT)", ("line", RENT)),
        ("BOTH[['b', 'a']].plot()", ("line", BOTH)),
        ("DAYS.plot()", ("line", DAYS)),
        ("plt.plot(DAYS.index, DAYS)", ("line", DAYS)),
        ("plt.bar(DAYS.index, DAYS)", ("bar", DAYS)),
        ("DAYS.plot.bar()", ("bar", DAYS)),
        ("plt.scatter(DAYS.index, DAYS)", ("scatter", DAYS)),
        ("plt.scatter(X[::-1], Y[::-1], c=Y); plt.colorbar()", ("scatter", X, Y)),
        ("plt.plot(X[:1], Y[:1], 'o'); plt.scatter(X[1:], Y[1:])", ("scatter", X, Y)),
        ("pd.DataFrame({'x': X, 'y': Y}).plot.scatter('x', 'y')", ("scatter", X, Y)),
        ("plt.hist(AGES)", ("histogram", AGES)),
        ("plt.hist(AGES, 3, density=True, rwidth=0.8)", ("histogram", AGES)),
        ("plt.hist(AGES, 4, histtype='stepfilled')", ("histogram", AGES)),
        ("plt.stairs(*np.histogram(AGES))", ("histogram", AGES)),
        ("pd.Series(AGES).hist(bins=[0, 2, 5, 20])", ("histogram", AGES)),
        ("RENT.plot.pie()", ("pie", RENT)),
        ("plt.imshow([X, Y])", ("image", [X, Y])),
    ],
)
def test_the_same_plot(code, expected):
    drawn_by(code).expect(*expected)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("code", "expected", "texts", "words"),
    [
        ("plt.bar(RENT.index[::-1], RENT)", ("bar", RENT), {}, "('Lyon', 900.0) is missing"),
        ("plt.bar(range(3), RENT)", ("bar", RENT), {}, "expected data"),
        ("RENT.sort_values().plot.bar()", ("bar", RENT), {"ordered": True}, "their order is not"),
        ("RENT.plot()", ("bar", RENT), {}, "a line plot instead of a bar chart"),
        ("plt.plot(Y)", ("line", X, Y), {}, "x[0] → 0.0 instead of 1.0"),
        ("RENT.set_axis(list('abc')).plot()", ("line", RENT), {}, "expected data"),
        ("RENT.plot()", ("line", BOTH), {}, "1 series instead of 2"),
        ("plt.scatter(Y, X)", ("scatter", X, Y), {}, "expected data"),
        ("plt.hist(AGES[1:])", ("histogram", AGES), {}, "expected data"),
        ("plt.hist(AGES, [0, 3, 6])", ("histogram", AGES), {}, "expected data"),
        ("plt.figure()", ("line",), {}, "holds no plot"),
        ("...", ("line",), {}, "unanswered"),
        ("plt.plot(Z)", ("line",), {}, "name 'Z' is not defined"),
        ("plt.plot(Y); plt.xlabel('Year')", ("line",), {"xlabel": "year", "ylabel": True}, "label of the y axis"),
        ("plt.plot(Y); plt.title('Costs')", ("line",), {"title": "rent"}, "'Costs' instead of 'rent'"),
        ("plt.plot(Y, label='a')", ("line",), {"legend": True}, "legend is missing"),
        ("BOTH.plot()", ("line",), {"legend": ["a", "c"]}, "legend is missing"),
    ],
)
def test_another_plot(code, expected, texts, words):
    with pytest.raises(Mistake) as caught:
        drawn_by(code).expect(*expected, **texts)
    assert words in str(caught.value)


def test_a_variable_may_hold_the_figure_its_axes_or_its_marks():
    figure, axes = plt.subplots(1, 2)
    lines, bars = axes[0].plot(X, Y), axes[1].bar(RENT.index, RENT)
    figure.suptitle("Rents")
    plt.close()
    for drawing in (figure, axes, axes[0], lines):
        plot({"drawing": drawing}, "drawing").expect("line", X, Y, title="rent")
    plot({"drawing": figure}, "drawing").panel(1).expect("bar", RENT)
    plot({"drawing": bars}, "drawing").expect("bar", RENT)
