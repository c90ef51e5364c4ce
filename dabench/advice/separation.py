"""How well a classifier tells target rows from source rows that it has not seen (Lopez-Paz and Oquab 2017)."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from dabench.data.images import thumbnails
from dabench.data.tables import Bins, Scaler
from dabench.tracks.adaptation.weighting import effective_sample_size

ROWS = 10_000
MAX_TREE_COLUMNS = 200
# A target row is beyond the source if fewer source rows than this look as much like the target.
EDGE_ROWS = 3


class Separation(NamedTuple):
    auc: float
    """0.5 for equal domains, and 1 for domains without overlap."""
    error: float
    """Its standard error if they are equal."""
    beyond: float
    """The share of target rows that lie beyond the source."""

    @property
    def excess(self) -> float:
        return self.auc - 0.5


def separation(source: np.ndarray, target: np.ndarray, weights: np.ndarray | None = None) -> Separation:
    """Of the better of a quadratic and a tree classifier. The rows are shuffled; `weights` are the source's."""
    source, target = thumbnails(source[:ROWS]), thumbnails(target[:ROWS])
    weights = np.ones(len(source)) if weights is None else weights[:ROWS]
    scale = Scaler(source, target)
    x = np.concatenate([scale(source, np.float32), scale(target, np.float32)]).clip(-6, 6)
    is_target = np.arange(len(x)) >= len(source)
    balanced = np.concatenate([weights / weights.sum(), np.full(len(target), 1 / len(target))]) * len(x) / 2
    models: list[tuple[Any, np.ndarray]] = [(LogisticRegression(C=0.1, max_iter=50), x)]
    if x.shape[1] <= MAX_TREE_COLUMNS:
        trees = HistGradientBoostingClassifier(max_iter=30, max_leaf_nodes=8, learning_rate=0.2, early_stopping=False)
        models += [(LogisticRegression(C=0.1, max_iter=50), np.hstack([x, x**2 / 2])), (trees, Bins(x)(x))]
    scored = [_held_out_scores(model, inputs, is_target, balanced) for model, inputs in models]
    aucs = [float(roc_auc_score(is_target, scores, sample_weight=balanced)) for scores in scored]
    scores = scored[int(np.argmax(aucs))]
    edge = np.sort(scores[~is_target])[-min(EDGE_ROWS, len(source))]
    error = np.sqrt((1 / effective_sample_size(weights) + 1 / len(target)) / 12)
    return Separation(max(0.5, *aucs), float(error), float(np.mean(scores[is_target] > edge)))


def _held_out_scores(model: Any, x: np.ndarray, is_target: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The even rows judge the odd ones, and the reverse."""
    scores = np.empty(len(x))
    for fit, held in ((np.s_[0::2], np.s_[1::2]), (np.s_[1::2], np.s_[0::2])):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            scores[held] = model.fit(x[fit], is_target[fit], sample_weight=weights[fit]).decision_function(x[held])
    return scores
