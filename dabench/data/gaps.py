"""Fills a table's gaps with what the training rows suggest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dabench.data.domain import Domain


def medians(training: Sequence[Domain]) -> np.ndarray:
    """0 for a column that has no value there."""
    columns = (np.concatenate([domain.x[:, place] for domain in training]) for place in range(training[0].x.shape[1]))
    known = (column[~np.isnan(column)] for column in columns)
    return np.array([np.median(values) if len(values) else 0 for values in known], training[0].x.dtype)


def filled(domain: Domain, values: np.ndarray) -> Domain:
    return replace(domain, x=np.where(np.isnan(domain.x), values, domain.x))
