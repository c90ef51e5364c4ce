"""Plugins used by themselves, without a grid."""

import warnings
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy.sparse import issparse

from dabench.context import generator
from dabench.data.domain import Domain
from dabench.data.tables import dense
from dabench.errors import InputError
from dabench.registry import Registry
from dabench.tracks.adaptation.columns import check_columns, with_columns
from dabench.tracks.adaptation.weighting import WeightingAdapter, effective_sample_size
from dabench.tracks.base import Dataset


class OverlapWarning(UserWarning):
    """The source hardly covers the target, so no weights can turn one into the other."""


def importance_weights(
    method: str, source: Any, target: Any, *, labels: Any = None, seed: int = 0, **params: Any
) -> np.ndarray:
    """An estimate of p_target(x) / p_source(x) for each source row, with mean 1.

    `source` and `target` are arrays, sparse matrices or DataFrames, whose columns are matched by name. `labels`
    are the source's, for the methods that use them. `params` are those that a grid would give the method.
    """
    method_class = _load("method", method)
    if not issubclass(method_class, WeightingAdapter):
        raise InputError(f"{method!r} does not estimate weights from the inputs alone; run it in a grid")
    weighter = method_class(**params)
    ours, theirs = _domain("source", source, labels), _domain("target", target, None)
    if ours.columns and theirs.columns:
        if unmatched := sorted(set(ours.columns) ^ set(theirs.columns)):
            raise InputError(f"only one of the source and the target has the columns {', '.join(unmatched)}")
        theirs = with_columns(theirs, ours.columns)
    check_columns([ours], [theirs])
    tables = [domain.x if weighter.accepts_sparse else dense(domain.x) for domain in (ours, theirs)]
    weights = weighter.finished_weights(tables[0], tables[1], _encoded(ours.y), generator(seed, "weights"))
    if weighter.board_warning:
        size = f"effective sample: {effective_sample_size(weights):,.0f} of {len(weights):,} rows"
        warnings.warn(f"{weighter.board_warning} ({size})", OverlapWarning, stacklevel=2)
    return weights


def dataset(name: str, /, **options: Any) -> Dataset:
    """The dataset plugin of that name with these options. Its `build()` gives the task."""
    return _load("dataset", name)(**options)


def _load(kind: str, name: str) -> Any:
    return resolve_name(Registry().get(kind, name).target)


def _domain(name: str, rows: Any, labels: Any) -> Domain:
    x = rows
    if not issparse(x):
        try:
            x = np.asarray(rows)
            x = x if x.dtype.kind in "biuf" else x.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"the {name} must be a table of numbers without gaps: {error}") from None
        x = x.reshape(len(x), np.prod(x.shape[1:], dtype=int)) if x.ndim else x  # one column, or images
    domain = Domain(name, x, labels, columns=getattr(rows, "columns", ()))
    domain.check_values()
    if len(domain) < 2:
        raise InputError(f"the {name} has only one row")
    return domain


def _encoded(labels: np.ndarray | None) -> np.ndarray | None:
    """Floats are values to regress on; anything else names classes."""
    return labels if labels is None or labels.dtype.kind == "f" else np.unique(labels, return_inverse=True)[1]
