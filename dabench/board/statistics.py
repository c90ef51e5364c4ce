"""Intervals, the paired bootstrap and Holm's correction."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from dabench.metrics import Metric

REPLICATES = 2000
# The bootstrap holds this many numbers at a time.
BLOCK_CELLS = 2_000_000


def t_interval(values: np.ndarray) -> tuple[float, float] | None:
    """The 95% Student-t interval of the mean. None for one value or no variance."""
    if len(np.unique(values)) < 2:
        return None
    half = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values))
    return float(values.mean() - half), float(values.mean() + half)


def resample_rows(
    metric: Metric, truth: np.ndarray, predicted: np.ndarray, contrasts: np.ndarray, weights: np.ndarray | float = 1.0
) -> np.ndarray:
    """Weighted sums of the runs' scores on resampled test rows. All runs share each resample.

    `contrasts` is runs x comparisons, and the result replicates x comparisons. `weights` are the rows'.
    """
    rng, rows = np.random.default_rng(0), len(truth)
    block = max(1, BLOCK_CELLS // max(rows, len(predicted)))
    scores = []
    for start in range(0, REPLICATES, block):
        draws = rng.integers(rows, size=(min(block, REPLICATES - start), rows))
        counts = np.stack([np.bincount(drawn, minlength=rows) for drawn in draws])
        scores.append(metric.formula(truth, predicted, counts * weights) @ contrasts)
    return np.concatenate(scores)


def paired_bootstrap(gains: np.ndarray, resampled: np.ndarray | None) -> tuple[float, float, float]:
    """The 95% interval and two-sided p-value of the mean gain.

    `gains` has one value a seed, at least two. `resampled` has their mean on each resample of the test rows.
    The seeds' part is drawn from Student's t, because resampling three seeds directly finds a difference
    between equal methods about one time in four.
    """
    seeds = len(gains)
    quantiles = np.random.default_rng(1).permutation(REPLICATES) + 0.5
    seed_noise = stdtrit(seeds - 1, quantiles / REPLICATES) * gains.std(ddof=1) / np.sqrt(seeds)
    replicates = seed_noise + (gains.mean() if resampled is None else resampled)
    tail = min((replicates <= 1e-12).sum(), (replicates >= -1e-12).sum())
    low, high = np.quantile(replicates, [0.025, 0.975])
    return float(low), float(high), min(1.0, 2 * float(tail + 1) / (REPLICATES + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()
