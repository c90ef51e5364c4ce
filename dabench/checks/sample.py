"""The small tasks on which plugins are checked. Each track makes its own from these pieces."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dabench.data.domain import Domain
from dabench.tracks.base import Task, Track

TABLE, IMAGES = (4,), (1, 16, 16)
BRIEF = {"steps": 8, "batch_size": 16}


@dataclass(frozen=True)
class Sample:
    name: str
    track: Track[Any]
    task: Task
    tiny: Task
    """With fewer rows than a batch."""
    relabelled: Task | None = None
    """With other hidden labels."""
    other: Task | None = None
    """With other data in what methods transfer from or to."""
    other_is: str = ""
    how_to_use_it: str = ""
    baseline_uses_it: bool = False
    own_loss: str = ""
    """The member in which a method adds its term to the loss, if it has one."""
    recipe: str = "plain"
    answers: str = "predict"
    """The member whose outputs are compared."""


def blobs(
    name: str, seed: int, rows: int, shape: tuple[int, ...], classes: int | None = 3, offset: float = 0.0
) -> Domain:
    """Each class stands out in one column or pixel. Without classes, the label is a sum of two."""
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(rows, *shape)), np.arange(rows) % (classes or 3)
    columns = x.reshape(rows, -1)
    columns[np.arange(rows), y % columns.shape[1]] += 4
    labels = y if classes else columns[:, 0] - columns[:, 1]
    return Domain(name, x + offset * rng.normal(size=shape), labels)


def shuffled(domain: Domain) -> Domain:
    return replace(domain, y=np.random.default_rng(0).permutation(domain.labels))


def kind_name(shape: tuple[int, ...], classes: int | None = 3) -> str:
    return f"{'classification' if classes else 'regression'} of {'tables' if shape == TABLE else 'images'}"
