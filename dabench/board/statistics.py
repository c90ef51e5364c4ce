"""Intervals, the paired bootstrap and Holm's correction."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import stdtrit

from dabench.metrics import Metric, hits, weighted_mean

SIGNIFICANCE = 0.05
REPLICATES = 2000
POSITIONS = np.linspace(0, 1, REPLICATES)
# The bootstrap holds this many numbers at a time.
BLOCK_CELLS = 2_000_000


def is_significant(p_value: float | None) -> bool:
    return p_value is not None and p_value < SIGNIFICANCE


def t_interval(values: np.ndarray) -> tuple[float, float] | None:
    """The 95% Student-t interval of the mean. None for one value or no variance."""
    if len(np.unique(values)) < 2:
        return None
    half = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values))
    return float(values.mean() - half), float(values.mean() + half)


def resample_rows(
    metric: Metric, truth: np.ndarray, predicted: np.ndarray, contrasts: Any, weights: np.ndarray | None = None
) -> np.ndarray:
    """Weighted sums of the runs' scores on resampled test rows. All runs share each resample.

    `contrasts` is runs x comparisons, and the result replicates x comparisons. `weights` are the rows'.
    """
    rows = len(truth)
    blocks = [_all_counts(rows)] if rows * REPLICATES <= BLOCK_CELLS else _counts(rows)
    weighted = (counts if weights is None else counts * weights for counts in blocks)
    size = max(1, BLOCK_CELLS // max(min(REPLICATES, BLOCK_CELLS // rows), truth.size))
    runs = [slice(start, start + size) for start in range(0, len(predicted), size)]
    parts = [(predicted[some], contrasts[some]) for some in runs] if runs[1:] else [(predicted, contrasts)]
    if metric.row_weights:  # a mean of differences is the difference of the means, and far less work
        differences: Any = sum(theirs.T @ hits(truth, some) for some, theirs in parts)
        return np.concatenate([weighted_mean(differences, metric.row_weights(truth, counts)) for counts in weighted])
    return np.concatenate(
        [sum(metric.formula(truth, some, counts) @ theirs for some, theirs in parts) for counts in weighted]
    )


def _counts(rows: int) -> Iterator[np.ndarray]:
    """Blocks of replicates x rows: how often each row is drawn."""
    rng, block = np.random.default_rng(0), max(1, BLOCK_CELLS // rows)
    for start in range(0, REPLICATES, block):
        draws = rng.integers(rows, size=(min(block, REPLICATES - start), rows))
        yield np.stack([np.bincount(drawn, minlength=rows) for drawn in draws]).astype(np.float64)


@lru_cache(maxsize=4)
def _all_counts(rows: int) -> np.ndarray:
    return next(_counts(rows))


@lru_cache(maxsize=64)
def _t_draws(seeds: int) -> np.ndarray:
    return stdtrit(seeds - 1, (np.random.default_rng(1).permutation(REPLICATES) + 0.5) / REPLICATES)


def paired_bootstrap(gains: np.ndarray, resampled: np.ndarray | None) -> tuple[float, float, float]:
    """The 95% interval and two-sided p-value of the mean gain.

    `gains` has one value a seed, at least two. `resampled` has their mean on each resample of the test rows.
    The seeds' part is drawn from Student's t, because resampling three seeds directly finds a difference
    between equal methods about one time in four.
    """
    seeds = len(gains)
    seed_noise = _t_draws(seeds) * gains.std(ddof=1) / np.sqrt(seeds)
    replicates = np.sort(seed_noise + (gains.mean() if resampled is None else resampled))
    tail = min((replicates <= 1e-12).sum(), (replicates >= -1e-12).sum())
    low, high = np.interp([0.025, 0.975], POSITIONS, replicates)
    return round(float(low), 12) + 0.0, round(float(high), 12) + 0.0, min(1.0, 2 * float(tail + 1) / (REPLICATES + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()
