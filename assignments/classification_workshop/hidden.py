"""For the autograder only: what the hidden tests share."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

import hints
from gradekit import loosely, solution, variable

_GENERATOR = np.random.RandomState()


def seeded(seed: int) -> np.random.RandomState:
    """Making a new generator for each test would take ten times as long."""
    _GENERATOR.seed(seed)
    return _GENERATOR


def check_task(name: str) -> None:
    answer = variable(name)
    word = loosely(str(answer.value))
    english = next((english for french, english in hints.IN_FRENCH.items() if loosely(french) == word), word)
    answer.part(english, "word").expect(solution(name), hints.TASKS)


def clouds(seed: int, rows: int, columns: int, classes: int) -> Any:
    """Overlapping classes of unequal sizes, with columns on different scales."""
    random = seeded(seed)
    y = random.permutation(np.arange(rows) % (classes + 1) % classes)
    X = random.normal(size=(rows, columns)) + 1.2 * random.normal(size=(classes, columns))[y]
    return X * np.linspace(1, 3, columns) + 2, y


def logistic(weights: Any, intercept: float) -> LogisticRegression:
    """A model that is as good as fitted."""
    model = LogisticRegression()
    model.coef_, model.intercept_ = np.array([weights], dtype=float), np.array([intercept], dtype=float)
    model.classes_, model.n_features_in_ = np.array([0, 1]), len(weights)
    return model


def is_penalised_optimum(model: Any, X: Any, y: Any) -> bool:
    """Whether the gradient of scikit-learn's default objective vanishes there, whichever solver found it."""
    weights = np.ravel(model.coef_)
    if weights.shape != X.shape[1:]:
        return False
    errors = 1 / (1 + np.exp(-X @ weights - np.sum(model.intercept_))) - y
    return bool(abs(np.append(X.T @ errors + weights, errors.sum())).max() < 0.005 * len(y))
