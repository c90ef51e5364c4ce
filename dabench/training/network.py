"""The recipe's network: preprocessing, backbone and head, and prediction with it."""

import math
from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.data.tables import Scaler
from dabench.ranks import from_each_rank, team
from dabench.training.batches import on_device, widest_float
from dabench.training.layers import Backbone, output_size
from dabench.training.recipe import neural_recipe

PREDICTION_ROWS, PREDICTION_CELLS = 256, 2_500_000


class Standardise(nn.Module):
    """Zero mean and unit variance by the training rows' statistics. A constant column is only centred."""

    mean: Tensor
    std: Tensor

    def __init__(self, table: np.ndarray, device: str) -> None:
        super().__init__()
        scaler = Scaler(table)
        self.register_buffer("mean", torch.as_tensor(scaler.mean, dtype=widest_float(device)))
        self.register_buffer("std", torch.as_tensor(scaler.std, dtype=widest_float(device)))

    def forward(self, x: Tensor) -> Tensor:
        return ((x.to(self.mean.dtype) - self.mean) / self.std).float()

    def undo(self, x: Tensor) -> Tensor:
        return x * self.std + self.mean


class StandardiseEachImage(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return F.layer_norm(x.float(), x.shape[1:]).contiguous(memory_format=torch.channels_last)


class AsFloat(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.float()


def preprocessing(backbone: Backbone, data: Domain, device: str) -> nn.Module:
    if (own := backbone.preprocessing(data)) is not None:
        return own
    return StandardiseEachImage() if data.x.ndim == 4 else AsFloat() if data.scaled else Standardise(data.x, device)


def features_by(backbone: Backbone, data: Domain, device: str) -> np.ndarray:
    """Outside any run."""
    layers = nn.Sequential(preprocessing(backbone, data, device), backbone)
    return apply_to_rows(layers.to(device, memory_format=torch.channels_last), layers, data.x).cpu().numpy()  # type: ignore[call-overload]


class Encoder(nn.Module):
    """Preprocessing and backbone. Its initial weights depend on the seed alone, so all methods start alike."""

    def __init__(self, data: Domain, context: Context, backbone: Any = None) -> None:
        """With the recipe's backbone, unless another is given."""
        super().__init__()
        torch.manual_seed(context.seed_for("network"))
        if backbone is None:
            backbone = neural_recipe(context).make_backbone(data.x.shape[1:], context)
        self.preprocess, self.backbone = preprocessing(backbone, data, context.device), backbone
        self.feature_size = output_size(nn.Sequential(self.preprocess, backbone.cpu()), data.x.shape[1:])

    def encode(self, x: Tensor) -> Tensor:
        return self.backbone(self.preprocess(x))

    def lower_half(self) -> nn.Module:
        """Its own layers up to the middle block, with rows of numbers as their output."""
        blocks = self.backbone.blocks()
        return nn.Sequential(self.preprocess, *blocks[: (len(blocks) + 1) // 2], nn.Flatten())

    def features(self, x: np.ndarray) -> np.ndarray:
        return apply_to_rows(self, self.encode, x).cpu().numpy()


class Head(nn.Linear):
    """Gives logits, or for regression one column of standardised values."""

    def __init__(self, features: int, data: Domain, classes: int | None, context: Context) -> None:
        super().__init__(features, classes or 1)
        self.label_smoothing = neural_recipe(context).label_smoothing
        self.label_scale = None if classes else Standardise(data.labels[:, None], context.device)

    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        """One loss a row: cross-entropy, or the squared error in standard deviations."""
        if self.label_scale is None:
            return F.cross_entropy(outputs, labels, reduction="none", label_smoothing=self.label_smoothing)
        return (outputs[:, 0] - self.label_scale(labels)) ** 2

    def predictions(self, outputs: Tensor) -> np.ndarray:
        """Probabilities, or values in the labels' own units."""
        scale = self.label_scale
        return (outputs.softmax(dim=1) if scale is None else scale.undo(outputs[:, 0])).cpu().numpy()


class Network(Encoder):
    def __init__(self, data: Domain, classes: int | None, context: Context, backbone: Any = None) -> None:
        super().__init__(data, context, backbone)
        self.head = Head(self.feature_size, data, classes, context)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.encode(x))

    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        return self.head.losses(outputs, labels)

    def outputs(self, x: np.ndarray) -> Tensor:
        return apply_to_rows(self, self, x)

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.head.predictions(self.outputs(x))


@torch.no_grad()
def apply_to_rows(owner: nn.Module, layers: Callable[[Tensor], Tensor], x: np.ndarray) -> Tensor:
    """With `owner` in evaluation mode, so that no row's result depends on another row."""
    modes = {layer: layer.training for layer in owner.modules()}
    owner.eval()
    device = next(chain(owner.parameters(), owner.buffers()), torch.empty(0)).device
    size = max(1, min(PREDICTION_ROWS, PREDICTION_CELLS // math.prod(x.shape[1:])))
    starts, is_shared = range(0, len(x), size), team.size > 1 and not team.is_sharding
    own = starts[team.rank :: team.size] if is_shared else starts
    blocks = [layers(on_device(x[start : start + size], device)) for start in own]
    if is_shared:  # each block once, however unevenly they divide
        shares = from_each_rank([block.cpu() for block in blocks])
        blocks = [shares[place % team.size][place // team.size].to(device) for place in range(len(starts))]
    for layer, training in modes.items():
        layer.training = training
    return torch.cat(blocks).float()
