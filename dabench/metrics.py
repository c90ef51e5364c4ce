"""Scores of test rows, written so that one call serves a single run or a whole bootstrap.

Each takes `truth` (rows), `predicted` (runs x rows) and `counts` (replicates x rows: how often each row is
drawn), and returns replicates x runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

Formula = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Metric:
    formula: Formula
    higher_is_better: bool
    row_weights: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    """From `truth` and `counts`, if it is a weighted mean of `hits`."""

    def score(self, truth: np.ndarray, output: np.ndarray) -> float:
        return float(self.formula(truth, decisions(output)[None], np.ones((1, len(truth))))[0, 0])


class Combination(NamedTuple):
    """A metric that the board computes as the mean of others."""

    of: tuple[str, ...]
    relative: bool = False
    """If so, each of them counts as its gain over the baseline's score, in shares of that score."""


def decisions(output: np.ndarray) -> np.ndarray:
    """The likeliest class for probabilities. Classes, and a regression's values, stay as they are."""
    if output.dtype.kind in "iu":
        return output
    return output.argmax(axis=1) if output.ndim == 2 else output.astype(np.float64)


def weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ values.T / weights.sum(axis=1, keepdims=True)


def hits(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """A row may hold several answers, such as an episode's, which are then resampled together."""
    return (predicted == truth).reshape(*predicted.shape[:2], -1).mean(axis=2)


def accuracy(truth: np.ndarray, predicted: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return weighted_mean(hits(truth, predicted), counts)


def balanced_accuracy(truth: np.ndarray, predicted: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The mean recall over the classes that are present."""
    return accuracy(truth, predicted, _balanced(truth, counts))


def _balanced(truth: np.ndarray, counts: np.ndarray) -> np.ndarray:
    if len(counts) > len(truth):  # a loop over them would be slower
        class_sizes = counts @ (truth[:, None] == np.arange(truth.max() + 1))
    else:
        class_sizes = np.stack([np.bincount(truth, weights=drawn) for drawn in counts])
    return counts / np.maximum(class_sizes, 1)[:, truth]


def rmse(truth: np.ndarray, predicted: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.sqrt(weighted_mean((predicted - truth) ** 2, counts))


def r2(truth: np.ndarray, predicted: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For a constant truth: 1 if the prediction is exact and 0 if not, as in scikit-learn."""
    centred = (truth - truth[0])[None]
    square = weighted_mean(centred**2, counts)
    variance = square - weighted_mean(centred, counts) ** 2
    error = weighted_mean((predicted - truth) ** 2, counts)
    return 1 - np.divide(error, variance, out=(error > 0).astype(float), where=variance > 1e-12 * square)


METRICS = {
    "accuracy": Metric(accuracy, higher_is_better=True, row_weights=lambda truth, counts: counts),
    "balanced_accuracy": Metric(balanced_accuracy, higher_is_better=True, row_weights=_balanced),
    "rmse": Metric(rmse, higher_is_better=False),
    "r2": Metric(r2, higher_is_better=True),
}


def family(metric: str) -> str:
    """`accuracy` for `accuracy:left`, which is that metric on one of a task's several test sets."""
    return metric.partition(":")[0]
