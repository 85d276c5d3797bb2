"""For the autograder only: what the hidden tests share."""

from typing import Any

import numpy as np

import hints
from gradekit import Answer, close, solution

_GENERATOR = np.random.RandomState()


def seeded(seed: int) -> np.random.RandomState:
    """Making a new generator for each test would take ten times as long."""
    _GENERATOR.seed(seed)
    return _GENERATOR


def predict_proba(X: Any, theta: Any) -> Any:
    return solution("sigmoid")(X @ theta)


def problem(seed: int, rows: int, weights: int) -> Any:
    """X with its column of ones, overlapping classes y, and some theta."""
    random = seeded(seed)
    X = np.column_stack([np.ones(rows), random.normal(size=(rows, weights - 1))])
    y = (random.uniform(size=rows) < predict_proba(X, np.linspace(0.6, -1.2, weights))).astype(int)
    return X, y, random.normal(size=weights)


def optimum(X: Any, y: Any) -> Any:
    """By Newton's method, which has nothing in common with the student's descent."""
    theta = np.zeros(X.shape[1])
    for _ in range(8):
        p = predict_proba(X, theta)
        theta -= np.linalg.solve(X.T * (p * (1 - p)) @ X, X.T @ (p - y))
    return theta


def table(seed: int) -> Any:
    """Raw features on very different scales, and a split whose test rows are unlike the others."""
    random = seeded(seed)
    raw = random.normal([300, -40, 8], [90, 12, 4], size=(23, 3))
    order = random.permutation(23)
    raw[order[16:]] += [150, 20, -6]
    return raw, order[:16], order[16:]


def features(matrix: Answer, rows: int, columns: int) -> Any:
    """Without the ones, wherever they are: a mistake in that column is charged by its own test."""
    values = matrix.numbers()
    if values.shape != (rows, columns):
        matrix.expect_shape((rows, columns + 1), hints.ROWS)
    ones_last = values.shape[1] > columns and close(values[:, -1], np.ones(rows))
    return values[:, :columns] if ones_last else values[:, -columns:]


def check_loss(answer: Answer, y: Any, p: Any) -> None:
    right = solution("cross_entropy_loss")(y, p)
    mistakes = {
        hints.UNSUMMED: lambda got: got.size == len(y),
        hints.SUMMED: right * len(y),
        hints.UNSIGNED: -right,
        hints.LOG_BASE: lambda got: close(got, right / np.log(10), 1e-3) or close(got, right / np.log(2), 1e-3),
        hints.ONE_SIDED: -np.mean(y * np.log(p)),
    }
    # Wide enough for any sensible epsilon, whether it clips or is added.
    answer.expect(right, hints.LOSS, mistakes, tolerance=1e-3)


def check_gradient(answer: Answer, X: Any, y: Any, theta: Any) -> None:
    """Against finite differences of the loss."""
    loss, steps = solution("cross_entropy_loss"), 1e-5 * np.eye(len(theta))
    rises = [loss(y, predict_proba(X, theta + h)) - loss(y, predict_proba(X, theta - h)) for h in steps]
    slope = np.array(rises) / 2e-5
    mistakes = {
        hints.ONE_PER_WEIGHT: lambda got: got.shape != theta.shape,
        hints.NO_MEAN: slope * len(y),
        hints.WRONG_N: slope * len(y) / len(theta),
        hints.NEGATED: -slope,
        hints.NO_SIGMOID: X.T @ (X @ theta - y) / len(y),
        hints.NO_LABELS: slope + X.T @ y / len(y),
    }
    answer.expect(slope, hints.GRADIENT, mistakes, tolerance=1e-5)
