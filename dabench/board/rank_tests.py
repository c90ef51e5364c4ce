"""Tests that compare methods over tasks, as Demšar (2006) recommends them."""

import numpy as np
from scipy.special import chdtrc, ndtr

MAX_EXACT = 50


def mean_ranks(values: np.ndarray) -> np.ndarray:
    """From 1 for the smallest. Equal values share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") + 1) / 2


def friedman(ranks: np.ndarray) -> float:
    """The p-value for tasks x methods ranks, by the chi-squared statistic with the correction for ties."""
    methods = ranks.shape[1]
    centred = ranks - (methods + 1) / 2
    if not centred.any():
        return 1.0
    return float(chdtrc(methods - 1, (methods - 1) * np.sum(centred.sum(axis=0) ** 2) / np.sum(centred**2)))


def wilcoxon(differences: np.ndarray) -> float:
    """The two-sided p-value of the signed ranks, without the zeros. Up to `MAX_EXACT` it is exact, with ties too."""
    differences = differences[differences != 0]
    ranks = mean_ranks(np.abs(differences))
    smaller = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    if len(ranks) > MAX_EXACT:
        return float(2 * ndtr((2 * smaller - ranks.sum()) / np.sqrt(np.sum(ranks**2))))
    chances = np.ones(1)  # of each sum of doubled ranks, which are whole numbers, under random signs
    for doubled in np.rint(2 * ranks).astype(int):
        chances = (np.concatenate([chances, np.zeros(doubled)]) + np.concatenate([np.zeros(doubled), chances])) / 2
    return min(1.0, 2 * float(chances[: round(2 * smaller) + 1].sum()))
