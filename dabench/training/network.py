"""The recipe's network: preprocessing, backbone and head, and prediction with it."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench.context import Context
from dabench.data.domain import Domain
from dabench.data.tables import Scaler
from dabench.training.batches import on_device
from dabench.training.layers import output_size
from dabench.training.recipe import neural_recipe

PREDICTION_ROWS = 256


class Standardise(nn.Module):
    """Zero mean and unit variance by the training rows' statistics. A constant column is only centred."""

    mean: Tensor
    std: Tensor

    def __init__(self, table: np.ndarray) -> None:
        super().__init__()
        scaler = Scaler(table)
        self.register_buffer("mean", torch.as_tensor(scaler.mean))
        self.register_buffer("std", torch.as_tensor(scaler.std))

    def forward(self, x: Tensor) -> Tensor:
        return ((x.double() - self.mean) / self.std).float()

    def undo(self, x: Tensor) -> Tensor:
        return x * self.std + self.mean


class StandardiseEachImage(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return F.layer_norm(x.float(), x.shape[1:]).contiguous(memory_format=torch.channels_last)


class AsFloat(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.float()


class Network(nn.Module):
    """Its initial weights depend on the seed alone, so every method starts from the same ones."""

    def __init__(self, data: Domain, classes: int | None, context: Context) -> None:
        super().__init__()
        self.label_smoothing = neural_recipe(context).label_smoothing
        self.preprocess = (
            StandardiseEachImage() if data.x.ndim == 4 else AsFloat() if data.scaled else Standardise(data.x)
        )
        self.label_scale = None if classes else Standardise(data.labels[:, None])
        torch.manual_seed(context.seed_for("network"))
        self.backbone = context.parts["backbone"](data.x.shape[1:])
        self.head = nn.Linear(output_size(self.backbone, data.x.shape[1:]), classes or 1)

    def encode(self, x: Tensor) -> Tensor:
        return self.backbone(self.preprocess(x))

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.encode(x))

    def losses(self, outputs: Tensor, labels: Tensor) -> Tensor:
        """One loss a row: cross-entropy, or the squared error in standard deviations."""
        if self.label_scale is None:
            return F.cross_entropy(outputs, labels, reduction="none", label_smoothing=self.label_smoothing)
        return (outputs[:, 0] - self.label_scale(labels)) ** 2

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Probabilities, or values in the labels' own units. No row's prediction depends on another row."""
        outputs, scale = self._apply_to_rows(self, x), self.label_scale
        return (outputs.softmax(dim=1) if scale is None else scale.undo(outputs[:, 0].double())).cpu().numpy()

    def features(self, x: np.ndarray) -> np.ndarray:
        return self._apply_to_rows(self.encode, x).cpu().numpy()

    @torch.no_grad()
    def _apply_to_rows(self, layers: Callable[[Tensor], Tensor], x: np.ndarray) -> Tensor:
        modes = {layer: layer.training for layer in self.modules()}
        self.eval()
        device = self.head.weight.device
        starts = range(0, len(x), PREDICTION_ROWS)
        outputs = torch.cat([layers(on_device(x[start : start + PREDICTION_ROWS], device)) for start in starts])
        for layer, training in modes.items():
            layer.training = training
        return outputs.float()
