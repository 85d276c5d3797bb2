"""Model-written accidents and slips in the logistic lab, whose tests are functions and use the kit."""

from dataclasses import replace

import pytest

from autograder.grading.grader import Grader
from autograder.intake.notebook import read_notebook
from autograder.model.work import Cell
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import current_environment
from autograder.views import reasons

SIGMOID = "def sigmoid(a):\n    return 1 / (1 + np.exp(-a))"


@pytest.fixture(scope="module")
def grade(built):
    staff = built("logistic_lab") / "autograder"
    bundle = Bundle.open(staff / "autograder.zip")
    solution = read_notebook("lab.ipynb", (staff / "logistic_lab.ipynb").read_bytes())

    def graded(*edits, end=""):
        """Each edit is a text that finds a cell, and what becomes of it: CELL stands for what it held."""
        cells = [cell for cell in solution.cells if "plt.show" not in cell.source]  # only to save time
        for text, source in edits:
            at = next(at for at, cell in enumerate(cells) if cell.kind == "code" and text in cell.source)
            source = (
                source.replace("CELL", cells[at].source)
                if isinstance(source, str)
                else cells[at].source.replace(*source)
            )
            assert source != cells[at].source
            cells[at] = replace(cells[at], source=source)
        result = grader.grade(replace(solution, cells=[*cells, Cell("code", end)]), bundle.limits)
        assert not result.failure, result.traceback
        return result

    with Grader(bundle, current_environment(), bundle.manifest.libraries) as grader:
        yield graded


def test_every_kind_of_accident_in_one_notebook(grade):
    result = grade(
        ("import numpy", "import seaborn_not_here\nname = input()\nCELL"),
        ("concrete.csv", ("data/concrete.csv", "C:/Users/me/Downloads/concrete.csv")),
        ("def prepare_features", "CELL\n\ndef prepare_features(X_raw, train_idx, test_idx):\n    ..."),
        ("def sigmoid", "def sigmoid(a):\n    ..."),
        ('check("sigmoid")', f"CELL\n{SIGMOID}"),
        ("def cross_entropy_loss", ("np.", "numpy.")),
        ("def compute_gradient", "I took this from the slides\nCELL"),
        ("def fit_sklearn", "fit_sklearn(X_train, y_train)\nCELL"),
        end="import numpy",
    )
    assert (sum(result.scores.values()), result.diagnoses, result.errors) == (26, {}, [])
    assert {chance.kind for chance in result.second_chances} >= {
        "failing line",
        "leftover stub",
        "late answer",
        "late import",
        "not code",
    }


def test_a_near_name_is_proposed_and_costs_no_other_question(grade):
    result = grade(("def sigmoid", ("def sigmoid", "def sigmoid_fn")))
    assert [(each.kind, each.scores) for each in result.proposals] == [("near name", {"sigmoid": 3})]
    assert {name: each.kind for name, each in result.diagnoses.items()} == {"sigmoid": "near name"}


def test_a_repair_does_not_get_round_a_forbidden_library(grade):
    late = "CELL\nfrom sklearn.metrics import log_loss\ndef cross_entropy_loss(y, p):\n    return log_loss(y, p, labels=[0, 1])"
    result = grade(("def cross_entropy_loss", "def cross_entropy_loss(y, p):\n    ..."), ('check("loss")', late))
    assert (result.scores["loss"], result.diagnoses["loss"].kind) == (0, "forbidden")


def test_a_forbidden_library_costs_the_question_that_uses_it_and_not_those_that_call_it(grade):
    result = grade(
        (
            "def cross_entropy_loss",
            "from sklearn.metrics import log_loss\ndef cross_entropy_loss(y, p):\n    return log_loss(y, p, labels=[0, 1])",
        )
    )
    assert {name: (each.kind, each.name) for name, each in result.diagnoses.items()} == {
        "loss": ("forbidden", "sklearn")
    }
    assert (result.scores["loss"], sum(result.scores.values())) == (0, 23)


@pytest.mark.parametrize(
    ("question", "edit", "kind", "says"),
    [
        ("sigmoid", ("def sigmoid", ("np.exp", "exp")), "raised", "name 'exp' is not defined"),
        ("sigmoid", ("def sigmoid", ("(-a)", "(-x)")), "raised", "np.exp(-x)"),
        ("sigmoid", ("def sigmoid", ("(-a)", "(-abs(a))")), "wrong value", "negative"),
        ("sigmoid", ("def sigmoid", ("(-a))", "(-a)")), "syntax error", "do not pair up"),
        ("loss", ("def cross_entropy_loss", ("np.log", "np.ln")), "raised", "no function of that name"),
        ("gradient", ("def compute_gradient", ("X @ theta", "X * theta")), "raised", "shapes do not fit"),
        (
            "training",
            ("def train_logistic", ("return theta, losses", "return losses, theta")),
            "wrong order",
            "(theta, losses)",
        ),
        ("training", ("def train_logistic", ("lr * ", "lr * 2 * ")), "wrong value", "Expected"),
        ("sklearn", ("def fit_sklearn", ("**no_penalty", "C=inf")), "raised", "name 'inf' is not defined"),
    ],
)
def test_a_slip_gets_its_true_reason_and_costs_once(grade, question, edit, kind, says):
    result = grade(edit)
    assert {name: each.kind for name, each in result.diagnoses.items()} == {question: kind}
    told = repr(reasons.reason(result.diagnoses[question], "en", {}))
    assert says in told
    assert not any(
        words in told
        for words in (
            "global variable",
            "single number",
            "column of ones",
            "too early",
            "math.exp",
            "nanswered",
            "heck first",
        )
    )


def test_a_second_mistake_is_not_laid_at_the_door_of_the_first(grade):
    swapped = ("def train_logistic", ("return theta, losses", "return losses, theta"))
    result = grade(("def sigmoid", ("np.exp", "exp")), swapped)
    found = {name: (each.kind, each.question) for name, each in result.diagnoses.items()}
    assert found == {"sigmoid": ("raised", ""), "training": ("wrong order", "sigmoid")}
