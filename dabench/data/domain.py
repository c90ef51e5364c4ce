"""Inputs with optional labels, and their fingerprint."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dabench.errors import InputError


@dataclass(frozen=True, eq=False)
class Domain:
    """`x` is a table (rows x columns of numbers) or images (rows x channels x height x width)."""

    name: str
    x: np.ndarray
    y: np.ndarray | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "x", np.asarray(self.x))
        if self.x.ndim not in (2, 4) or self.x.dtype.kind not in "biuf":
            raise InputError(
                f"the inputs of {self.name!r} must be numbers, as rows x columns or as rows x channels x height x"
                f" width, not {self.x.dtype} of shape {self.x.shape}"
            )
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
        return len(self.x)

    @property
    def labels(self) -> np.ndarray:
        """`y`, where it must exist."""
        if self.y is None:
            raise InputError(f"the domain {self.name!r} has no labels")
        return self.y

    @cached_property
    def fingerprint(self) -> str:
        content = hashlib.sha256()
        for array in (self.x,) if self.y is None else (self.x, self.y):
            content.update(f"{array.dtype.str}{array.shape}".encode())
            content.update(np.ascontiguousarray(array).data)
        return content.hexdigest()

    def take(self, rows: np.ndarray) -> "Domain":
        """A copy of these rows, which holds no reference to the others."""
        return Domain(self.name, self.x[rows], None if self.y is None else self.y[rows])

    def unlabelled(self) -> "Domain":
        return Domain(self.name, self.x)


def pool(domains: Sequence[Domain]) -> Domain:
    """Labelled domains as one."""
    if len(domains) == 1:
        return domains[0]
    return Domain(
        "+".join(domain.name for domain in domains),
        np.concatenate([domain.x for domain in domains]),
        np.concatenate([domain.labels for domain in domains]),
    )
