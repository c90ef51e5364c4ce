"""Batches indexed whole on the device, in an order that depends on the seed alone."""

import numpy as np
import torch
from torch import Tensor

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.training.recipe import neural_recipe


class Batches:
    """Full batches from shuffled passes over the rows. With fewer rows than one batch, rows repeat."""

    def __init__(self, domain: Domain, role: str, context: Context) -> None:
        self.recipe = neural_recipe(context)
        self.x = on_device(domain.x, context.device)
        self.y = None if domain.y is None else on_device(domain.y, context.device)
        draws = self.recipe.steps * self.recipe.batch_size
        passes = np.tile(np.arange(len(domain), dtype=np.int32), (-(-draws // len(domain)), 1))
        order = context.rng(f"{role} batches").permuted(passes, axis=1, out=passes).ravel()[:draws]
        self.rows = on_device(order, context.device).view(self.recipe.steps, -1)
        self.generator = torch.Generator(context.device).manual_seed(context.seed_for(f"{role} augmentation"))

    def inputs(self, step: int) -> Tensor:
        return self.recipe.augment(self.x.index_select(0, self.rows[step]), self.generator)

    def labels(self, step: int) -> Tensor:
        if self.y is None:
            raise ValueError("these rows have no labels")
        return self.y.index_select(0, self.rows[step])


def on_device(array: np.ndarray, device: str | torch.device) -> Tensor:
    return torch.from_numpy(np.require(array, requirements=["C", "W"])).to(device)
