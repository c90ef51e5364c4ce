"""Batches indexed whole on the device, in an order that depends on the seed alone."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.data.images import ImageFiles
from dabench.ranks import team
from dabench.training.recipe import neural_recipe

# Image files that take less than this are decoded once, and not in every pass.
MAX_HELD_BYTES = 200_000_000


class Streamed:
    """Stands for the tensor of all images, of which it decodes those that are asked for."""

    def __init__(self, files: Any, device: str) -> None:
        self.files, self.shape, self.device = files, files.shape, torch.device(device)

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, rows: Tensor) -> Tensor:
        return on_device(self.files[rows.cpu().numpy()], self.device)

    def index_select(self, axis: int, rows: Tensor) -> Tensor:
        return self[rows]


class Batches:
    """Full batches from shuffled passes over the rows. With fewer rows than one batch, rows repeat."""

    def __init__(self, domain: Domain, role: str, context: Context, *, augments: bool = True) -> None:
        self.recipe, self._augments = neural_recipe(context), augments
        is_streamed = isinstance(domain.x, ImageFiles) and math.prod(domain.x.shape) > MAX_HELD_BYTES
        self.x: Any = (Streamed if is_streamed else on_device)(domain.x, context.device)
        self.y = None if domain.y is None else on_device(domain.y, context.device)
        self._generators = torch.Generator(context.device), torch.Generator(context.device)
        self._seed = context.seed_for(f"{role} augmentation")
        size = len(domain)

        @lru_cache(maxsize=2)
        def shuffled(epoch: int) -> Tensor:
            return on_device(context.rng(f"{role} pass {epoch}").permutation(size), context.device)

        self._shuffled = shuffled
        self.restart()

    @property
    def generator(self) -> torch.Generator:
        """Ranks augment their shares differently, and all else alike."""
        return self._generators[team.is_sharding]

    def restart(self) -> None:
        """So that what follows a stage is the same whether it was trained or read from the cache."""
        for generator, offset in zip(self._generators, (0, team.rank), strict=True):
            generator.manual_seed(self._seed + offset)
        self._held: Tensor | None = None

    def sample(self, limit: int) -> Tensor:
        """Up to `limit` distinct rows, in random order."""
        return self._shuffled(0)[:limit]

    def rows(self, step: int, limit: int | None = None) -> Tensor:
        """The step's batch, or the first `limit` of it. Under DDP, this rank's equal share of that."""
        rows = self._rows_of(step) if self._held is None else self._held
        if not team.is_sharding:
            return rows[:limit]
        return rows[team.rank :: team.size][: -(-min(limit or len(rows), len(rows)) // team.size)]

    def hold(self, step: int) -> None:
        """From now on `rows` gives one tensor, which each call fills with a step's rows."""
        self._held = self._rows_of(step) if self._held is None else self._held.copy_(self._rows_of(step))

    def _rows_of(self, step: int) -> Tensor:
        size, batch_size = len(self.x), self.recipe.batch_size
        start, stop = step * batch_size, (step + 1) * batch_size
        epochs = range(start // size, (stop - 1) // size + 1)
        return torch.cat(
            [self._shuffled(epoch)[max(start - epoch * size, 0) : stop - epoch * size] for epoch in epochs]
        )

    def inputs(self, rows: Tensor) -> Tensor:
        return self.augmented(self.plain(rows))

    def plain(self, rows: Tensor) -> Tensor:
        return self.x.index_select(0, rows)

    def augmented(self, x: Tensor) -> Tensor:
        return self.recipe.augment(x, self.generator) if self._augments else x

    def labels(self, rows: Tensor) -> Tensor:
        if self.y is None:
            raise ValueError("these rows have no labels")
        return self.y.index_select(0, rows)


def on_device(array: np.ndarray, device: str | torch.device) -> Tensor:
    tensor = torch.from_numpy(np.require(np.asarray(array), requirements=["C", "W"]))
    return tensor.to(device, widest_float(device) if tensor.dtype == torch.float64 else None)


def widest_float(device: str | torch.device) -> torch.dtype:
    return torch.float32 if torch.device(device).type == "mps" else torch.float64
