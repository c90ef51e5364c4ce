"""Random splits that keep repeated rows together."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import issparse

from dabench.data.domain import Domain
from dabench.data.images import ImageFiles
from dabench.data.tables import flat, stack

VALIDATION_FRACTION = 0.1
MAX_VALIDATION_ROWS = 5000


def row_groups(*tables: np.ndarray) -> list[np.ndarray]:
    """For each table, one number per row; equal rows share a number, across tables too."""
    rows = (table.digests if isinstance(table, ImageFiles) else flat(table) for table in tables)
    _, first, members = np.unique(_row_bytes(stack(*rows)), return_index=True, return_inverse=True)
    # Numbered by position and not by value, so that a change of units changes no split.
    return np.split(first[members], np.cumsum([table.shape[0] for table in tables[:-1]], dtype=int))


def untested(x: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that repeat no test row, and their groups."""
    groups, tested = row_groups(x, test)
    rows = np.flatnonzero(~np.isin(groups, tested))
    return rows, groups[rows]


def _row_bytes(rows: Any) -> np.ndarray:
    if issparse(rows):
        spans = (slice(*ends) for ends in pairwise(rows.indptr))
        return np.array([rows.indices[span].tobytes() + rows.data[span].tobytes() for span in spans], dtype=object)
    if rows.dtype.kind == "f":
        rows += 0.0  # -0.0 and 0.0 are one value
    return np.ascontiguousarray(rows).view(np.dtype((np.void, rows[0].nbytes))).ravel()


def hold_out(groups: np.ndarray, size: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The kept rows and at least `size` held-out rows, both shuffled. Neither is empty, given two groups."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = rng.permutation(len(sizes))
    taken = min(int(np.searchsorted(sizes[order].cumsum(), size)) + 1, len(sizes) - 1)
    held = np.isin(members, order[:taken])
    # Shuffled, because files are often sorted by label.
    return rng.permutation(np.flatnonzero(~held)), rng.permutation(np.flatnonzero(held))


def hold_out_validation(groups: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return hold_out(groups, min(round(VALIDATION_FRACTION * len(groups)), MAX_VALIDATION_ROWS), rng)


def split_off(domain: Domain, size: int) -> tuple[Domain, Domain]:
    """The rest of the domain, and at least `size` of its rows. They are the same every time."""
    kept, held = hold_out(row_groups(domain.x)[0], size, np.random.default_rng(0))
    return domain.take(kept), domain.take(held)


def even_sample(labels: np.ndarray, size: int) -> np.ndarray:
    """`size` rows with the classes as even as they can be: the first of each, then the second, and so on."""
    by_class = np.argsort(labels, kind="stable")
    place_in_class = np.empty(len(labels), int)
    place_in_class[by_class] = np.arange(len(labels)) - np.searchsorted(labels[by_class], labels[by_class])
    return np.argsort(place_in_class, kind="stable")[:size]
