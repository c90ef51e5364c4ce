"""Random splits that keep repeated rows together and never look at labels."""

import numpy as np


def row_groups(*tables: np.ndarray) -> list[np.ndarray]:
    """For each table, one number per row; equal rows share a number, across tables too."""
    rows = np.concatenate([table.reshape(len(table), -1) for table in tables])
    if rows.dtype.kind == "f":
        rows += 0.0  # -0.0 and 0.0 are one value
    as_bytes = np.ascontiguousarray(rows).view(np.dtype((np.void, rows[0].nbytes))).ravel()
    _, first, members = np.unique(as_bytes, return_index=True, return_inverse=True)
    # Numbered by position and not by value, so that a change of units changes no split.
    return np.split(first[members], np.cumsum([len(table) for table in tables[:-1]]))


def hold_out(groups: np.ndarray, size: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The kept rows and at least `size` held-out rows, both shuffled. Neither is empty, given two groups."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = rng.permutation(len(sizes))
    taken = min(int(np.searchsorted(sizes[order].cumsum(), size)) + 1, len(sizes) - 1)
    held = np.isin(members, order[:taken])
    # Shuffled, because files are often sorted by label.
    return rng.permutation(np.flatnonzero(~held)), rng.permutation(np.flatnonzero(held))
