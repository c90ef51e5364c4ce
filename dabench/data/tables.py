"""Operations on rows of numbers, whether dense or sparse."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from dabench.data.images import ImageFiles
from dabench.errors import InputError

MAX_DENSE_CELLS = 500_000_000
# Work on this many numbers at a time stays in the processor's cache.
BLOCK_CELLS = 1 << 18


def dense(x: Any) -> np.ndarray:
    if not sparse.issparse(x):
        return x
    rows, columns = x.shape
    if rows * columns > MAX_DENSE_CELLS:
        raise InputError(
            f"a dense copy of {rows:,} x {columns:,} sparse inputs would take"
            f" {rows * columns * x.dtype.itemsize / 1e9:.1f} GB; choose a method and recipe that accept sparse inputs"
        )
    return x.toarray()


def flat(x: np.ndarray) -> np.ndarray:
    """Images as rows of pixels; tables as they are."""
    return x if x.ndim == 2 else np.asarray(x).reshape(len(x), np.prod(x.shape[1:]))


def stack(*tables: np.ndarray) -> Any:
    if any(isinstance(table, ImageFiles) for table in tables):
        return ImageFiles.joined(tables)
    return sparse.csr_array(sparse.vstack(tables)) if any(map(sparse.issparse, tables)) else np.concatenate(tables)


def sample_rows(x: np.ndarray, limit: int, rng: np.random.Generator) -> np.ndarray:
    """At most `limit` of the rows, in a random order."""
    return x[rng.choice(x.shape[0], min(limit, x.shape[0]), replace=False)]


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices of `rows`, for work that makes `width` numbers of each row."""
    size = max(32, BLOCK_CELLS // width)
    return (slice(start, start + size) for start in range(0, rows, size))


def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """|a_i - b_j|^2. Centre dense rows first, or rounding swamps the small distances."""
    distances = dense(a @ (-2 * b).T)
    distances += (a * a).sum(axis=1)[:, None]
    distances += (b * b).sum(axis=1)
    return np.maximum(distances, 0, out=distances)


class Scaler:
    """Gives each column zero mean and unit variance over the given tables, which count equally whatever their size.

    A constant column is only centred. Images become rows of pixels, which share one scale. Sparse tables stay as they
    are: centring would fill them, and scaling would blow up their rare columns.
    """

    def __init__(self, *tables: np.ndarray) -> None:
        self.keeps_values = sparse.issparse(tables[0])
        if self.keeps_values:
            return
        rows = [flat(table) for table in tables]
        origin = rows[0][0].astype(np.float64)  # measured from a row, a constant column is exactly 0
        self.mean = origin + np.mean([_moment(x, origin, 1) for x in rows], axis=0)
        variance = np.mean([_moment(x, self.mean, 2) for x in rows], axis=0)
        if tables[0].ndim > 2:
            variance[:] = variance.mean()
        self.std = np.where(variance > 0, np.sqrt(variance), 1)

    def __call__(self, x: np.ndarray, dtype: DTypeLike = np.float64) -> np.ndarray:
        if self.keeps_values:
            return x.astype(dtype)
        x = flat(x)
        scaled = np.empty(x.shape, dtype)
        for rows in row_blocks(*x.shape):
            scaled[rows] = (x[rows] - self.mean) / self.std
        return scaled


class Bins:
    """Puts each column's values into at most 255 equally full bins.

    scikit-learn's histogram trees would do that themselves, but with sample weights it takes them far longer than
    the fit.
    """

    def __init__(self, x: np.ndarray) -> None:
        columns = np.sort(flat(x[:: 1 + len(x) // 100_000]).T)
        self.edges = [np.unique(edges) for edges in columns[:, np.linspace(0, columns.shape[1] - 1, 255).astype(int)]]

    def __call__(self, x: np.ndarray) -> np.ndarray:
        binned = np.empty((len(x), len(self.edges)), np.uint8)
        for place, (edges, column) in enumerate(zip(self.edges, flat(x).T, strict=True)):
            binned[:, place] = np.searchsorted(edges[:-1] / 2 + edges[1:] / 2, column)
        return binned


def _moment(x: np.ndarray, origin: np.ndarray, order: int) -> np.ndarray:
    return np.sum([((x[rows] - origin) ** order).sum(axis=0) for rows in row_blocks(*x.shape)], axis=0) / len(x)
