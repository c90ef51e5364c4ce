"""Inputs with optional labels, and their fingerprint."""

import hashlib
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from dabench.data.images import ImageFiles
from dabench.data.tables import stack
from dabench.errors import InputError


@dataclass(frozen=True, eq=False)
class Domain:
    """`x` is a table (rows x columns of numbers, dense or sparse) or images (rows x channels x height x width)."""

    name: str
    x: np.ndarray
    y: np.ndarray | None = None
    _: KW_ONLY
    columns: tuple[str, ...] = ()
    """A table's column names. They are needed only where the domains of a task have different columns."""
    scaled: bool = False
    """The columns' relative scales are deliberate, so a recipe must not standardise them."""

    def __post_init__(self) -> None:
        if not isinstance(self.x, ImageFiles):
            object.__setattr__(self, "x", _canonical(self.x) if sparse.issparse(self.x) else np.asarray(self.x))
        if self.x.ndim not in (2, 4) or self.x.dtype.kind not in "biuf":
            raise InputError(
                f"the inputs of {self.name!r} must be numbers, as rows x columns or as rows x channels x height x"
                f" width, not {self.x.dtype} of shape {self.x.shape}"
            )
        object.__setattr__(self, "columns", tuple(map(str, self.columns)))
        if self.columns and {(len(self.columns),), (len(set(self.columns)),)} != {self.x.shape[1:]}:
            raise InputError(f"{self.name!r} needs one distinct name for each column of its rows {self.x.shape[1:]}")
        if self.y is not None:
            labels = np.asarray(self.y)
            if labels.dtype == object:  # as pandas gives text; its bytes are addresses, useless in a fingerprint
                if any(label is None or label != label for label in labels.flat):
                    raise InputError(f"the labels of {self.name!r} hold missing values")
                labels = np.array(labels.tolist())
            if labels.shape != (len(self),):
                raise InputError(f"{self.name!r} has {len(self)} rows but labels of shape {labels.shape}")
            object.__setattr__(self, "y", labels)

    def __len__(self) -> int:
        return self.x.shape[0]

    @property
    def labels(self) -> np.ndarray:
        """`y`, where it must exist."""
        if self.y is None:
            raise InputError(f"the domain {self.name!r} has no labels")
        return self.y

    @cached_property
    def fingerprint(self) -> str:
        x: Any = self.x
        arrays = [np.array(x.shape), x.data, x.indices, x.indptr] if sparse.issparse(x) else [x]
        if isinstance(x, ImageFiles):
            arrays = [np.array(x.shape), x.digests]
        content = hashlib.sha256(repr(self.columns).encode() if self.columns else b"")
        for array in arrays if self.y is None else (*arrays, self.y):
            content.update(f"{array.dtype.str}{array.shape}".encode())
            content.update(np.ascontiguousarray(array).data)
        return content.hexdigest()

    @property
    def traits(self) -> frozenset[str]:
        """What plugins may need of its inputs."""
        return frozenset({"images" if self.x.ndim == 4 else "tables"})

    def take(self, rows: np.ndarray) -> "Domain":
        """A copy of these rows, which holds no reference to the others."""
        return replace(self, x=self.x[rows], y=None if self.y is None else self.y[rows])

    def unlabelled(self) -> "Domain":
        return replace(self, y=None)

    def check_values(self) -> None:
        """Refuse an empty domain, and gaps in its inputs or labels."""
        if 0 in self.x.shape:
            raise InputError(f"the domain {self.name!r} is empty")
        for what, values in (("inputs", self.x.data if sparse.issparse(self.x) else self.x), ("labels", self.y)):
            if isinstance(values, np.ndarray) and values.dtype.kind == "f" and not np.isfinite(values).all():
                raise InputError(f"the {what} of {self.name!r} hold missing or infinite values")


def pool(domains: Sequence[Domain]) -> Domain:
    """Labelled domains as one."""
    if len(domains) == 1:
        return domains[0]
    return replace(
        domains[0],
        name="+".join(domain.name for domain in domains),
        x=stack(*(domain.x for domain in domains)),
        y=np.concatenate([domain.labels for domain in domains]),
    )


def check_alike(domains: Sequence[Domain]) -> None:
    """Refuse domains that cannot go through one network."""
    first = domains[0]
    for domain in domains:
        if sparse.issparse(domain.x):
            raise InputError(f"the inputs of {domain.name!r} are sparse, but this track needs dense ones")
        if domain.x.shape[1:] != first.x.shape[1:]:
            raise InputError(
                f"a row of {first.name!r} has the shape {first.x.shape[1:]}, but one of {domain.name!r}"
                f" {domain.x.shape[1:]}"
            )
        if domain.columns != first.columns:
            raise InputError(f"{first.name!r} and {domain.name!r} must have the same columns, in the same order")


def _canonical(x: Any) -> Any:
    """Sorted, without stored zeros and with the indices that scikit-learn takes: equal tables have equal bytes."""
    x = sparse.csr_array(x, copy=True)
    x.sum_duplicates()
    x.eliminate_zeros()
    if max(x.nnz, *x.shape) < 2**31:
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    return x
