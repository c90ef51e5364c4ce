"""Classifiers on frozen features. Each gives its decisions for the test rows, and its accuracy on validation."""

import warnings
from collections.abc import Callable, Iterable

import numpy as np

from dabench.data.tables import row_blocks
from dabench.metrics import decisions
from dabench.tracks.transfer.task import Few

PENALTIES = (10.0, 100.0, 1.0, 0.1)
NEIGHBOURS = (1, 3, 5, 10, 20)
Model = Callable[[np.ndarray], np.ndarray]


def best_of(models: Iterable[Model], few: Few, test: np.ndarray) -> tuple[np.ndarray, float]:
    """The earlier wins a tie."""
    scored = ((float(np.mean(decisions(model(few.validation.x)) == few.validation.y)), model) for model in models)
    accuracy, best = max(scored, key=lambda each: each[0])
    return decisions(best(test)), accuracy


def common_scale(features: np.ndarray) -> Model:
    """Centres them and gives rows a mean length of 10. A few rows cannot tell each column's own scale."""
    centre = features.mean(axis=0)
    unit = np.linalg.norm(features - centre, axis=1).mean() / 10 or 1
    return lambda x: (x - centre) / unit


def linear_probes(few: Few) -> Iterable[Model]:
    from sklearn.linear_model import LogisticRegression

    scale = common_scale(few.train.x)
    for penalty in PENALTIES:
        with warnings.catch_warnings(action="ignore"):  # of slow convergence, and of more classes than seems likely
            model = LogisticRegression(C=1 / penalty, max_iter=200).fit(scale(few.train.x), few.train.y)
        yield lambda x, model=model: model.predict(scale(x))  # type: ignore[misc]


def neighbour_votes(few: Few) -> Iterable[Model]:
    """By cosine similarity. A tie goes to the class with the nearer rows."""
    known = few.train.x / np.linalg.norm(few.train.x, axis=1, keepdims=True).clip(1e-12)
    classes = np.eye(few.train.labels.max() + 1, dtype=np.float32)[few.train.labels]

    def vote(x: np.ndarray, k: int) -> np.ndarray:
        nearest = np.argsort(-x @ known.T, axis=1, kind="stable")[:, :k]
        return (classes[nearest] * (1 + 0.5 ** np.arange(1, k + 1))[:, None]).sum(axis=1).argmax(axis=1)

    for k in (k for k in NEIGHBOURS if k <= len(known)):
        yield lambda x, k=k: np.concatenate([vote(x[rows], k) for rows in row_blocks(len(x), len(known))])  # type: ignore[misc]
