"""How far apart two domains are, from kernel matrices on a sample of each."""

from typing import NamedTuple

import numpy as np

from dabench.data.images import thumbnails
from dabench.data.splits import row_groups
from dabench.data.tables import Scaler, dense, sample_rows, squared_distances, stack

ROWS = 1000
QUICK_ROWS = 200
RIDGE = 0.3


class Distances(NamedTuple):
    proxy_a_distance: float
    """2 (1 - 2 error) of the best of three domain classifiers on held-out rows, from 0 to 2 (Ben-David et al. 2007)."""
    mmd: float
    """The root of the unbiased squared maximum mean discrepancy, or 0 (Gretton et al. 2012)."""


def distances(source: np.ndarray, target: np.ndarray, rows: int = ROWS) -> Distances:
    """On standardised columns, with the kernel exp(-|x - x'|^2 / the median of |x - x'|^2)."""
    rng, rows = np.random.default_rng(0), min(rows, source.shape[0], target.shape[0])
    source, target = (thumbnails(sample_rows(x, rows, rng)) for x in (source, target))
    scale = Scaler(source, target)
    x = stack(scale(source), scale(target))
    squares = squared_distances(x, x)
    (groups,) = row_groups(x)
    apart = squares[groups[:, None] != groups]
    if rows < 2 or not apart.any():
        return Distances(0.0, 0.0)
    exponents = squares / -np.median(apart[apart > 0][:: max(1, rows // 100)])
    kernel = np.exp(exponents)
    sign = np.repeat([-1.0, 1.0], rows)
    within = (kernel[:rows, :rows].sum() + kernel[rows:, rows:].sum() - 2 * rows) / (rows * (rows - 1))
    squared_mmd = within - 2 * kernel[:rows, rows:].mean()
    # The narrow kernel sees local changes, and the squared cosine sees changes of correlation in wide tables.
    products = dense(x @ x.T)
    squared_cosines = products**2 / np.outer(products.diagonal(), products.diagonal()).clip(1e-300)
    error = min(_held_out_error(each, sign) for each in (kernel, np.exp(8 * exponents), squared_cosines))
    return Distances(max(0.0, 2 - 4 * error), float(np.sqrt(max(0, squared_mmd))))


def quick_a_distance(source: np.ndarray, target: np.ndarray) -> float:
    """Rough, in a few milliseconds."""
    return distances(source, target, QUICK_ROWS).proxy_a_distance


def _held_out_error(kernel: np.ndarray, sign: np.ndarray) -> float:
    """Of kernel ridge regression on the signs: the even rows judge the odd ones, and the reverse."""
    wrong = 0
    for fit, held in ((np.s_[0::2], np.s_[1::2]), (np.s_[1::2], np.s_[0::2])):
        coefficients = np.linalg.solve(kernel[fit, fit] + RIDGE * np.eye(len(sign[fit])), sign[fit])
        wrong += int((sign[held] * (kernel[held, fit] @ coefficients) <= 0).sum())
    return wrong / len(sign)
