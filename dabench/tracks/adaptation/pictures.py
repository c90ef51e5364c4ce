"""What a record keeps so that a page can draw it. Nothing here affects a score."""

from collections.abc import Iterator

import numpy as np

from dabench.data.domain import Domain, pool
from dabench.data.tables import dense
from dabench.tracks.adaptation.method import Adapter
from dabench.tracks.adaptation.splitting import Splits
from dabench.tracks.adaptation.view import View

DRAWN_ROWS, KEPT_COMPONENTS = 200, 16


def pictures(method: Adapter, splits: Splits, view: View) -> Iterator[tuple[str, np.ndarray]]:
    if method.sheet is not None:
        if method.sheet.dtype != np.uint8 or method.sheet.shape[2:] != (3,) or not method.sheet.size:
            raise ValueError(f"sheet must be height x width x 3 bytes, not {method.sheet.dtype} {method.sheet.shape}")
        yield "sheet", method.sheet
    if method.source_row_weights is not None and splits.source_train[0].x.shape[1:] == (1,):
        yield "weight_curve", _weight_curve(method.source_row_weights, splits)
    source, target = view(_some(pool([*map(_some, splits.source_train)]))), view(_some(splits.target_test))
    if source.x.shape[1:] == target.x.shape[1:] and (features := method.learnt_features(source.x, target.x)):
        yield "feature_map", _feature_map(np.concatenate(features), source, target)


def _weight_curve(weights: np.ndarray, splits: Splits) -> np.ndarray:
    """Rows of the input, its weight and its true weight or NaN, by rising input."""
    x = dense(pool(splits.source_train).x)[:, 0]
    truth = np.full(len(x), np.nan) if splits.true_weights is None else splits.true_weights
    rows = np.argsort(x, kind="stable")[_spread(len(x))]
    return np.column_stack([x, weights / weights.mean(), truth])[rows].astype(np.float32)


def _feature_map(features: np.ndarray, source: Domain, target: Domain) -> np.ndarray:
    """Rows of whether it is the target's, its label, and the leading principal components of its features."""
    left, lengths, _ = np.linalg.svd(np.nan_to_num(features - features.mean(axis=0)), full_matrices=False)
    is_target = np.arange(len(features)) >= len(source)
    labels = np.concatenate([source.labels, target.labels])
    return np.column_stack([is_target, labels, (left * lengths)[:, :KEPT_COMPONENTS]]).astype(np.float32)


def _some(domain: Domain) -> Domain:
    return domain.take(_spread(len(domain)))


def _spread(rows: int) -> np.ndarray:
    return np.linspace(0, rows - 1, min(rows, DRAWN_ROWS)).round().astype(int)
